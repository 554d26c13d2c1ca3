//! Finding which colliders overlap, and telling when that begins and ends.

mod arrange;
mod body;
mod collider;
mod detect;
mod events;
mod forest;
mod layers;
mod octet;
mod overlap;
mod roster;
mod rotation;
mod solid;
mod tracker;
mod tree;

pub use collider::{Collider, Shape, Trigger};
pub use detect::{ContactSystem, Contacts};
pub use events::{CollisionEnter, CollisionExit, TriggerEnter, TriggerExit};
pub use layers::Layers;
