//! Fish, and how they steer. The systems set an acceleration, and the kit's `VelocitySystem` moves them.

use std::f32::consts::TAU;

use rift::kit::*;
use rift::prelude::*;
use serde::{Deserialize, Serialize};

use crate::food::Flake;
use crate::game::{FLOOR, SURFACE, TANK};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Species {
    Neon,
    Lemon,
    Clown,
    Tang,
    Angel,
}

const LONGEST: f32 = 200.0;

#[rift::component(requires(Kinematics = swimming()))]
pub struct Fish {
    pub species: Species,
    #[property(range = 20.0..=LONGEST)]
    pub length: f32,
    #[property(range = 0.0..=200.0)]
    pub cruising_speed: f32,
    /// From -1 for left to 1 for right. In between, the fish is turning.
    #[property(hidden)]
    pub facing: f32,
    /// The phase of its tail.
    #[property(hidden)]
    pub stroke: f32,
}

fn swimming() -> Kinematics {
    let (bounds_x, bounds_y) = (Some((15.0, TANK.x - 15.0)), Some((SURFACE + 10.0, FLOOR)));
    Kinematics { bounds_x, bounds_y, bounce: 0.5, ..Kinematics::default() }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Mood {
    Fed,
    Hungry,
}

pub const SECONDS_TO_DIGEST: f32 = 20.0;

pub struct Bite;

impl FsmState for Mood {
    type Event = Bite;

    fn timeout(self) -> Option<(f32, Self)> {
        (self == Self::Fed).then_some((SECONDS_TO_DIGEST, Self::Hungry))
    }

    fn on(self, _: Bite) -> Option<Self> {
        (self == Self::Hungry).then_some(Self::Fed)
    }
}

#[rift::resource(default, category = "Behaviour")]
pub struct Instincts {
    #[property(range = 0.0..=400.0)]
    pub sight: f32,
    #[property(range = 0.0..=3.0)]
    pub cohesion: f32,
    #[property(range = 0.0..=3.0)]
    pub alignment: f32,
    #[property(range = 0.0..=20.0)]
    pub separation: f32,
    #[property(range = 0.0..=600.0)]
    pub chasing_speed: f32,
}

impl Default for Instincts {
    fn default() -> Self {
        Self { sight: 170.0, cohesion: 0.5, alignment: 1.4, separation: 8.0, chasing_speed: 210.0 }
    }
}

group! {
    pub Hungry(StateMachine<Mood>) { where { (mood) -> mood.state == Mood::Hungry } }
    pub FishAround(Motion, Fish) { position: [f32; 2] { (motion) -> motion.position.to_array() } }
    pub FoodAround(Motion, Flake) { position: [f32; 2] { (motion) -> motion.position.to_array() } }
}

system! {
    /// A fish keeps with its own kind, and out of everyone's way.
    pub School(mut Kinematics, Motion, Fish) {
        parallel = true
        uses { instincts: Instincts, others: view(Motion, Fish) in FishAround }
        run { (steering, motion, fish) ->
            let (mut gaps, mut headings, mut crowding, mut mates) = (Vec2::ZERO, Vec2::ZERO, Vec2::ZERO, 0.0);
            let reach = instincts.sight.max(0.7 * (fish.length + LONGEST));
            // The fish sees itself too, so there is a mate to divide by.
            for (other_motion, other) in others.within(motion.position.to_array(), reach) {
                let gap = other_motion.position - motion.position;
                let room = 0.7 * (fish.length + other.length);
                crowding += gap.normalize_or_zero() * (room - gap.length()).max(0.0) * other.length / room;
                if other.species == fish.species && gap.length() <= instincts.sight {
                    (gaps, headings, mates) = (gaps + gap, headings + other_motion.velocity, mates + 1.0);
                }
            }
            let margin = Vec2::splat(80.0 + fish.length);
            let open_water = motion.position.clamp(Vec2::new(0.0, SURFACE) + margin, Vec2::new(TANK.x, FLOOR) - margin);
            let level = (motion.velocity * Vec2::new(1.0, 0.7)).normalize_or(Vec2::X);

            steering.acceleration = instincts.cohesion * gaps / mates
                + instincts.alignment * (headings / mates - motion.velocity)
                - instincts.separation * crowding
                + 1.5 * (level * fish.cruising_speed - motion.velocity)
                + 2.0 * (open_water - motion.position)
                + Vec2::from_angle(rng.range(0.0..TAU)) * 90.0;
        }
    }

    /// A hungry fish forgets its school if there is food.
    pub Chase(mut Kinematics, Motion) in Hungry {
        parallel = true
        uses { instincts: Instincts, food: view(Motion) in FoodAround }
        run { (steering, motion) ->
            if let Some(flake) = food.nearest(motion.position.to_array(), f32::INFINITY).next() {
                let wanted = (flake.position - motion.position).normalize_or_zero() * instincts.chasing_speed;
                steering.acceleration = 0.5 * steering.acceleration + 4.0 * (wanted - motion.velocity);
            }
        }
    }

    /// Turns the body, and beats the tail faster at speed.
    pub Swim(mut Fish, Motion) {
        run { (fish, motion) ->
            fish.facing = tween_lerp(fish.facing, motion.velocity.x.signum(), 7.0 * time.delta);
            fish.stroke = (fish.stroke + (4.0 + 4.0 * motion.velocity.length() / fish.length) * time.delta) % TAU;
        }
    }
}
