//! Picking fights, and getting over them.

use rift::prelude::*;
use serde::{Deserialize, Serialize};

use crate::creatures::Side;
use crate::movement::Tile;

#[derive(Component, Clone, Serialize, Deserialize)]
#[component(serializable)]
pub struct Health {
    pub current: i32,
    max: i32,
}

impl Health {
    pub fn full(max: i32) -> Self {
        Self { current: max, max }
    }

    pub fn restore(&mut self) {
        self.current = self.max;
    }
}

#[derive(Component, Clone, Serialize, Deserialize)]
#[component(serializable)]
pub struct Fighter {
    strength: i32,
    ready_at: u64,
}

impl Fighter {
    pub fn new(strength: i32) -> Self {
        Self { strength, ready_at: 0 }
    }
}

#[derive(Component, Clone, Serialize, Deserialize)]
#[component(serializable)]
pub struct Target(pub Entity);

#[derive(Component, Clone, Serialize, Deserialize)]
#[component(serializable)]
pub struct Venomous;

#[derive(Component, Clone, Serialize, Deserialize)]
#[component(serializable)]
pub struct Poisoned {
    ticks_left: u8,
}

#[derive(Event, Clone, Serialize, Deserialize)]
#[event(serializable)]
pub struct Hit {
    attacker: Entity,
    victim: Entity,
    pub damage: i32,
    pub poisons: bool,
}

const TICKS_PER_SWING: u64 = 3;
const GIVE_UP_DISTANCE: i32 = 12;

group! {
    pub ByZone(Tile, Health) { key: (i32, i32) { (tile) -> tile.zone() } }
}

system! {
    /// Now and then a creature goes for the nearest enemy in its zone.
    pub PickTarget(Tile, Side, !Target) {
        parallel = true
        uses { neighbours: view(Entity, Tile, Side) in ByZone }
        run { (tile, side) ->
            if !rng.chance(if *side == Side::Player { 0.2 } else { 0.02 }) {
                return;
            }
            let enemies = neighbours.at(&tile.zone()).filter(|(_, _, other)| *other != side);
            if let Some((enemy, ..)) = enemies.min_by_key(|(_, other, _)| tile.distance(**other)) {
                entity.add(Target(enemy));
            }
        }
    }

    pub Attack(mut Fighter, Tile, Target, Venomous?) {
        parallel = true
        uses { tiles: view(Tile) }
        run { (fighter, tile, target, venomous) ->
            match tiles.get(target.0).map(|&other| tile.distance(other)) {
                None | Some(GIVE_UP_DISTANCE..) => entity.remove::<Target>(),
                Some(..=1) if time.tick >= fighter.ready_at => {
                    fighter.ready_at = time.tick + TICKS_PER_SWING;
                    commands.emit(Hit {
                        attacker: entity.id(),
                        victim: target.0,
                        damage: rng.range(0..=fighter.strength),
                        poisons: venomous.is_some() && rng.chance(0.3),
                    });
                }
                Some(_) => {}
            }
        }
    }

    /// A victim that is not busy hits back.
    pub TakeHits {
        uses { hits: events(Hit), victims: view(mut Health, Target?) }
        run {
            for hit in hits {
                let Some((health, target)) = victims.get_mut(hit.victim) else { continue };
                health.current -= hit.damage;
                if target.is_none() {
                    commands.entity(hit.victim).add(Target(hit.attacker));
                }
                if hit.poisons {
                    commands.entity(hit.victim).add(Poisoned { ticks_left: 10 });
                }
            }
        }
    }

    pub Poison(mut Poisoned, mut Health) {
        run { (poisoned, health) ->
            health.current -= 2;
            poisoned.ticks_left -= 1;
        }
        cleanup { (poisoned) ->
            if poisoned.ticks_left == 0 {
                entity.remove::<Poisoned>();
            }
        }
    }

    pub Heal(mut Health, !Poisoned, !Target) {
        parallel = true
        when { time.tick.is_multiple_of(5) }
        run { (health) ->
            if health.current > 0 {
                health.current = (health.current + 1).min(health.max);
            }
        }
    }
}
