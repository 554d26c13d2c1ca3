//! Weed, bubbles and ripples. The kit's step functions move them all.

use std::f32::consts::TAU;
use std::time::Duration;

use rift::kit::*;
use rift::prelude::*;

use crate::game::SURFACE;
use crate::stage::placed;

/// A blade whose tip is at the entity's place, so that an `Oscillation` sways it.
#[rift::component]
pub struct Weed {
    pub root: Vec2,
    #[property(range = 1.0..=30.0)]
    pub width: f32,
    #[property(hint = "color")]
    pub colour: [u8; 3],
    pub in_front: bool,
}

#[rift::component]
pub struct Vent {
    pub position: Vec2,
    #[property(range = 0.0..=30.0)]
    pub bubbles_per_second: f32,
}

#[rift::component]
pub struct Bubble {
    #[property(range = 1.0..=40.0)]
    pub radius: f32,
}

const RIPPLE_TIME: Duration = Duration::from_millis(800);

/// A ring that grows to this radius as its `Tween` runs.
#[rift::component(requires(Tween = Tween::new(RIPPLE_TIME.as_secs_f32()).eased(Easing::Out(Curve::Cubic))))]
pub struct Ripple {
    pub radius: f32,
}

pub fn ripple(commands: &Commands, position: Vec2, radius: f32) {
    let ripple = commands.spawn((Ripple { radius }, placed(position, Vec2::ZERO))).id();
    commands.entity(ripple).after(RIPPLE_TIME).despawn();
}

system! {
    pub BlowBubbles(Vent) {
        run { (vent) ->
            if rng.chance(vent.bubbles_per_second * time.delta) {
                let radius = 2.0 + 8.0 * rng.range(0.0..1.0_f32).powi(2);
                let rising = Kinematics {
                    acceleration: Vec2::new(0.0, -70.0 - 9.0 * radius),
                    drag: 1.2,
                    ..Kinematics::default()
                };
                let wobble = Oscillation {
                    amplitude: Vec2::new(4.0, 0.0),
                    frequency: rng.range(0.6..1.2),
                    phase: rng.range(0.0..TAU),
                };
                let drift = Vec2::new(rng.range(-28.0..28.0), 0.0);
                commands.spawn((Bubble { radius }, placed(vent.position, drift), rising, wobble)).child_of(entity.id());
            }
        }
    }

    pub PopBubbles(Bubble, Motion) {
        run { (bubble, motion) ->
            if motion.position.y < SURFACE + bubble.radius {
                entity.despawn();
            }
        }
    }
}
