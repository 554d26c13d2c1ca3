//! Turning vectors with the same bits on every platform.

use glam::{Mat3, Quat, Vec3};

/// A unit quaternion in plain floats. glam's `Quat` multiplies in SIMD, whose sums round differently from one platform to
/// the next, and the feature that stops it would do so for the whole program.
#[derive(Clone, Copy)]
pub(super) struct Rotation {
    axis: Vec3,
    w: f32,
}

impl Rotation {
    pub fn from_axes(axes: &Mat3) -> Self {
        let [x, y, z, w] = Quat::from_mat3(axes).to_array();
        Self { axis: Vec3::new(x, y, z), w }
    }

    pub fn inverse(self) -> Self {
        Self { axis: -self.axis, w: self.w }
    }

    pub fn turn(self, vector: Vec3) -> Vec3 {
        let Self { axis, w } = self;
        vector * (w * w - axis.dot(axis)) + axis * (vector.dot(axis) * 2.0) + axis.cross(vector) * (w * 2.0)
    }

    /// The rotation that turns by `first`, and then by this one.
    pub fn after(self, first: Self) -> Self {
        let (a, b) = (self.axis, first.axis);
        let axis = Vec3::new(
            self.w * b.x + a.x * first.w + a.y * b.z - a.z * b.y,
            self.w * b.y - a.x * b.z + a.y * first.w + a.z * b.x,
            self.w * b.z + a.x * b.y - a.y * b.x + a.z * first.w,
        );
        Self { axis, w: self.w * first.w - a.x * b.x - a.y * b.y - a.z * b.z }
    }
}
