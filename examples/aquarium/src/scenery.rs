//! Weed, bubbles and ripples. The kit's step functions move them all.

use std::f32::consts::TAU;

use rift::kit::*;
use rift::prelude::*;
use serde::{Deserialize, Serialize};

use crate::game::SURFACE;
use crate::stage::placed;

/// A blade whose tip is at the entity's place, so that an `Oscillation` sways it.
#[derive(Component, Clone, Serialize, Deserialize)]
#[component(serializable)]
pub struct Weed {
    pub root: Vec2,
    #[property(range = 1.0..=30.0)]
    pub width: f32,
    #[property(hint = "color")]
    pub colour: [u8; 3],
    pub in_front: bool,
}

#[derive(Component, Clone, Serialize, Deserialize)]
#[component(serializable)]
pub struct Vent {
    pub position: Vec2,
    #[property(range = 0.0..=30.0)]
    pub bubbles_per_second: f32,
}

#[derive(Component, Clone, Serialize, Deserialize)]
#[component(serializable)]
pub struct Bubble {
    #[property(range = 1.0..=40.0)]
    pub radius: f32,
}

/// A ring that grows to this radius as its `Tween` runs.
#[derive(Component, Clone, Serialize, Deserialize)]
#[component(serializable)]
pub struct Ripple {
    pub radius: f32,
}

pub fn ripple(position: Vec2, radius: f32) -> impl Bundle {
    (Ripple { radius }, placed(position, Vec2::ZERO), Tween::new(0.8).eased(Easing::Out(Curve::Cubic)))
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

    pub FadeRipples(TweenState, Ripple) {
        run { (tween) ->
            if tween.completed {
                entity.despawn();
            }
        }
    }
}
