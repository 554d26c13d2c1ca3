//! Where entities are, each within its parent and in the world.
//!
//! glam's `Quat` and aligned types use SIMD, whose sums round differently from one platform to the next. So the
//! arithmetic here keeps to `Vec3`, `Mat3` and `libm`.

mod global;
mod local;
mod propagate;
mod table;

pub use global::GlobalTransform;
pub use local::Transform;
pub use propagate::TransformSystem;
