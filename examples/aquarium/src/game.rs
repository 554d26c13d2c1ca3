//! The whole game, in the order that it runs.

use rift::kit::*;
use rift::prelude::*;

use crate::fish::{Chase, Mood, School, Swim};
use crate::food::{DropFood, Eat, OpenMouths};
use crate::scenery::{BlowBubbles, PopBubbles};
use crate::stage::{Interpolate, Remember};
use crate::stock::Stock;

/// The tank's size. The origin is at its top left, and y points down.
pub const TANK: Vec2 = Vec2::new(1000.0, 760.0);
/// The y of the water's surface.
pub const SURFACE: f32 = 36.0;
/// The y at which things stand on the sand.
pub const FLOOR: f32 = 690.0;

game_loop! {
    pub Aquarium {
        // Slower than any screen. `Interpolate` makes up the frames in between.
        tick = 30hz
        startup(Stock)
        pre(Remember, DropFood, BlowBubbles, StateMachineSystem<Mood>, OpenMouths)
        main(School, Chase, VelocitySystem, Swim, OscillationSystem, TweenSystem)
        post(PlacementSystem, TransformSystem, ContactSystem, Eat, PopBubbles)
        render(Interpolate)
    }
}
