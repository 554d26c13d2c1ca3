//! Dropping food, and eating it.

use rift::kit::*;
use rift::prelude::*;

use crate::fish::{Bite, Fish, Hungry, Mood};
use crate::game::{FLOOR, SURFACE, TANK};
use crate::scenery::ripple;
use crate::stage::placed;

pub const FLAKES_IN_A_PINCH: usize = 12;
pub const TICKS_TO_DISSOLVE: u32 = 600;
const FOOD: Layers = Layers::single(1);

/// A click at this place. Input comes in as an event, so that a snapshot holds it too.
#[rift::event]
pub struct Sprinkle(pub Vec2);

#[rift::component(requires(Kinematics = sinking(), Collider = Collider::sphere(3.0).on(FOOD)))]
pub struct Flake;

fn sinking() -> Kinematics {
    let (bounds_x, bounds_y) = (Some((20.0, TANK.x - 20.0)), Some((SURFACE, FLOOR)));
    Kinematics { acceleration: Vec2::new(0.0, 45.0), drag: 1.6, bounds_x, bounds_y, ..Kinematics::default() }
}

system! {
    pub DropFood {
        uses { clicks: events(Sprinkle) }
        run {
            for &Sprinkle(position) in clicks {
                ripple(commands, position, 70.0);
                for _ in 0..FLAKES_IN_A_PINCH {
                    let velocity = Vec2::new(rng.range(-90.0..90.0), rng.range(-70.0..50.0));
                    let flake = commands.spawn((Flake, placed(position, velocity))).id();
                    commands.entity(flake).after(TICKS_TO_DISSOLVE).despawn();
                }
            }
        }
    }

    /// A fish is a trigger only while it is hungry, so a flake that it is touching already counts as entering.
    pub OpenMouths {
        uses { hungry: events(Joined<Hungry>), fed: events(Left<Hungry>), fish: view(Fish) }
        run {
            for left in fed {
                commands.entity(left.entity).remove::<Collider>();
            }
            for joined in hungry {
                let Some(fish) = fish.get(joined.entity) else { continue };
                commands.entity(joined.entity).add((Collider::sphere(0.4 * fish.length).meeting(FOOD), Trigger));
            }
        }
    }

    pub Eat {
        uses { bites: events(TriggerEnter), moods: view(mut StateMachine<Mood>), flakes: view(Motion, Flake) }
        run {
            // Despawning waits until the system ends, and two fish may reach one flake together.
            let mut eaten = Vec::new();
            for bite in bites {
                let (Some(mood), Some((flake, _))) = (moods.get_mut(bite.trigger), flakes.get(bite.other)) else {
                    continue;
                };
                let step = fsm_send(*mood, Bite);
                if step.moved_from.is_some() && !eaten.contains(&bite.other) {
                    *mood = step.machine;
                    eaten.push(bite.other);
                    commands.entity(bite.other).despawn();
                    ripple(commands, flake.position, 22.0);
                }
            }
        }
    }
}
