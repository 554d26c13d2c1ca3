//! Finding slots by position. It knows nothing of entities or groups.

mod coordinates;
mod found;
mod grid;
mod lanes;
mod nearest;
mod tiers;
mod widening;

pub use coordinates::Coordinates;
pub use nearest::Nearest;
pub use tiers::Space;
