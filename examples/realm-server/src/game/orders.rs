//! Checking what players ask of their characters, and setting it going.

use rift::kit::{Route, Tile};
use rift::net::{Input, To};
use rift::prelude::*;

use super::characters::ByClient;
use crate::combat::Targets;
use crate::creatures::{Map, Side};
use crate::movement::GIVE_UP_DISTANCE;
use crate::protocol::{Order, Refusal};

/// The character is on its way to where its player has sent it.
#[rift::component]
struct Walking;

system! {
    pub Orders { run(Obey, KeepWalking) }

    Obey {
        uses {
            orders: events(Input<Order>),
            map: Map,
            characters: view(Entity, Tile, Inactive?) in ByClient,
            creatures: view(Tile, Side),
        }
        run {
            for &Input { client, value: order } in orders {
                let Some((character, &tile, dead)) = characters.at(&client).next() else { continue };
                let checked = match order {
                    _ if dead.is_some() => Err(Refusal::Dead),
                    Order::Walk(goal) => check_walk(goal, map),
                    Order::Attack(target) => check_attack(tile, creatures.get(target)),
                };
                match checked.map(|()| order) {
                    Ok(Order::Walk(goal)) => commands.entity(character).add((Route::from_iter([goal]), Walking)),
                    Ok(Order::Attack(target)) => {
                        commands.entity(character).remove::<Walking>();
                        commands.entity(character).relate(Targets, target);
                    }
                    Err(refusal) => commands.emit(To(client, refusal)),
                }
            }
        }
    }

    /// A creature turns on whoever hits it. One that was told to walk does not, so a player can run from a fight.
    KeepWalking(Route, Walking) {
        run { (route) ->
            if route.is_empty() {
                entity.remove::<Walking>();
            } else {
                entity.unrelate_all::<Targets>();
            }
        }
    }
}

fn check_walk(goal: Tile, map: &Map) -> Result<(), Refusal> {
    let on_map = 0..map.side;
    if on_map.contains(&goal.x) && on_map.contains(&goal.y) { Ok(()) } else { Err(Refusal::OffTheMap) }
}

/// A target that the client cannot see has arrived as a dead handle, and so is `None` here.
fn check_attack(from: Tile, target: Option<(&Tile, &Side)>) -> Result<(), Refusal> {
    match target {
        Some((&tile, Side::Npc)) if from.distance(tile) < GIVE_UP_DISTANCE => Ok(()),
        Some((_, Side::Npc)) => Err(Refusal::TooFar),
        _ => Err(Refusal::NoEnemy),
    }
}
