//! Picking fights, and getting over them.

use rift::kit::{Landed, Projectile, Tile};
use rift::prelude::*;

use crate::creatures::{Side, Steered};

#[rift::component]
pub struct Health {
    pub current: i32,
    pub max: i32,
}

impl Health {
    pub fn full(max: i32) -> Self {
        Self { current: max, max }
    }
}

#[rift::component]
pub struct Strength(pub i32);

/// The creature has just attacked, and cannot yet do so again.
#[rift::component]
struct Recovering;

#[rift::relation(one)]
pub struct Targets;

#[rift::component]
pub struct Archer;

impl Archer {
    pub const RANGE: u32 = 5;
}

#[rift::component]
pub struct Venomous;

#[rift::component]
pub struct Poisoned;

/// As a component, it is the hit that an arrow carries.
#[rift::event]
#[rift::component]
pub struct Hit {
    attacker: Entity,
    victim: Entity,
    pub damage: i32,
    pub poisons: bool,
}

const TICKS_PER_SWING: u64 = 3;
const TICKS_OF_POISON: u64 = 10;
const ARROW: u32 = 10;
const SIGHT: i32 = 5;

group! {
    pub Around(Tile, Side) { position: [i32; 2] { (tile) -> [tile.x, tile.y] } }
}

system! {
    /// Now and then a creature goes for the nearest enemy in sight.
    pub PickTarget(Tile, Side, !Targets, !Steered) {
        parallel = true
        uses { neighbours: view(Entity, Side) in Around }
        run { (tile, side) ->
            if !rng.chance(if *side == Side::Player { 0.2 } else { 0.02 }) {
                return;
            }
            if let Some((enemy, _)) = neighbours.nearest([tile.x, tile.y], SIGHT).find(|(_, other)| *other != side) {
                entity.relate(Targets, enemy);
            }
        }
    }

    pub Combat { run(Attack, LandArrows, TakeHits, Poison, Heal) }

    Attack(Strength, Tile, Targets -> (Entity, Tile), Archer?, Venomous?, !Recovering) {
        parallel = true
        run { (strength, &tile, (victim, &aim), archer, venomous) ->
            let reach = if archer.is_some() { Archer::RANGE } else { 1 };
            if tile.distance(aim) > reach {
                return;
            }
            entity.add(Recovering);
            entity.after(TICKS_PER_SWING).remove::<Recovering>();
            let (damage, poisons) = (rng.range(0..=strength.0), venomous.is_some() && rng.chance(0.3));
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
        uses { hits: events(Hit), victims: view(mut Health, Targets -> (Entity)?) }
        run {
            for hit in hits {
                let Some((health, target)) = victims.get_mut(hit.victim) else { continue };
                health.current -= hit.damage;
                if target.is_none() {
                    commands.entity(hit.victim).relate(Targets, hit.attacker);
                }
                if hit.poisons {
                    commands.entity(hit.victim).add(Poisoned);
                    commands.entity(hit.victim).after(TICKS_OF_POISON).remove::<Poisoned>();
                }
            }
        }
    }

    Poison(mut Health, Poisoned) {
        run { (health) -> health.current -= 2; }
    }

    Heal(mut Health, !Poisoned, !Targets) {
        parallel = true
        when { time.tick.is_multiple_of(5) }
        run { (health) ->
            if health.current > 0 {
                health.current = (health.current + 1).min(health.max);
            }
        }
    }
}
