//! Picking fights, and getting over them.

use rift::kit::{Landed, Projectile, Tile};
use rift::prelude::*;
use serde::{Deserialize, Serialize};

use crate::creatures::Side;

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
pub struct Archer;

impl Archer {
    pub const RANGE: u32 = 5;
}

#[derive(Component, Clone, Serialize, Deserialize)]
#[component(serializable)]
pub struct Venomous;

#[derive(Component, Clone, Serialize, Deserialize)]
#[component(serializable)]
pub struct Poisoned {
    ticks_left: u8,
}

/// As a component, it is the hit that an arrow carries.
#[derive(Event, Component, Clone, Serialize, Deserialize)]
#[event(serializable)]
#[component(serializable)]
pub struct Hit {
    attacker: Entity,
    victim: Entity,
    pub damage: i32,
    pub poisons: bool,
}

const TICKS_PER_SWING: u64 = 3;
const GIVE_UP_DISTANCE: u32 = 12;
const ARROW: u32 = 10;

/// The square of eight by eight tiles that a tile lies in.
fn zone(tile: &Tile) -> (i32, i32) {
    (tile.x >> 3, tile.y >> 3)
}

group! {
    pub ByZone(Tile, Health) { key: (i32, i32) { (tile) -> zone(tile) } }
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
            let enemies = neighbours.at(&zone(tile)).filter(|(_, _, other)| *other != side);
            if let Some((enemy, ..)) = enemies.min_by_key(|(_, other, _)| tile.distance(**other)) {
                entity.add(Target(enemy));
            }
        }
    }

    pub Combat { run(Attack, LandArrows, TakeHits, Poison, Heal) }

    Attack(mut Fighter, Tile, Target, Archer?, Venomous?) {
        parallel = true
        uses { tiles: view(Tile) }
        run { (fighter, &tile, &Target(victim), archer, venomous) ->
            let Some(&aim) = tiles.get(victim).filter(|&&aim| tile.distance(aim) < GIVE_UP_DISTANCE) else {
                return entity.remove::<Target>();
            };
            let reach = if archer.is_some() { Archer::RANGE } else { 1 };
            if tile.distance(aim) > reach || time.tick < fighter.ready_at {
                return;
            }
            fighter.ready_at = time.tick + TICKS_PER_SWING;
            let (damage, poisons) = (rng.range(0..=fighter.strength), venomous.is_some() && rng.chance(0.3));
            let hit = Hit { attacker: entity.id(), victim, damage, poisons };
            if archer.is_some() {
                commands.spawn((Projectile::create(ARROW, tile, aim, 2).homing(victim), hit));
            } else {
                commands.emit(hit);
            }
        }
    }

    LandArrows {
        uses { landings: events(Landed), arrows: view(Hit) }
        run {
            let on_target = landings.iter().filter(|landing| landing.target.is_some());
            for hit in on_target.filter_map(|landing| arrows.get(landing.projectile)) {
                commands.emit(hit.clone());
            }
        }
    }

    /// A victim that is not busy hits back.
    TakeHits {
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

    Poison(mut Poisoned, mut Health) {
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

    Heal(mut Health, !Poisoned, !Target) {
        parallel = true
        when { time.tick.is_multiple_of(5) }
        run { (health) ->
            if health.current > 0 {
                health.current = (health.current + 1).min(health.max);
            }
        }
    }
}
