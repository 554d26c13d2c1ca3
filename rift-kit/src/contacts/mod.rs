//! Finding which colliders overlap, and telling when that begins and ends.

mod collider;
mod detect;
mod events;
mod layers;
mod overlap;
mod solid;

pub use collider::{Collider, Shape, Trigger};
pub use detect::{ContactSystem, Contacts};
pub use events::{CollisionEnter, CollisionExit, TriggerEnter, TriggerExit};
pub use layers::Layers;
