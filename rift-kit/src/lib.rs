//! Parts that most games need: step functions, transforms, contacts and ready entity types.
//!
//! Programs reach this crate as `rift::kit`, through the feature `kit` of `rift-ecs`. Colliders also need the feature
//! `contacts`. Nothing runs by itself: list the systems that you want in your loop.

#[cfg(feature = "contacts")]
mod contacts;
mod entities;
mod steps;
mod transform;

#[cfg(feature = "contacts")]
pub use contacts::*;
pub use entities::*;
pub use glam::{self, Quat, Vec2, Vec3};
pub use steps::*;
pub use transform::*;
