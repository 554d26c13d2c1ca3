use glam::{Affine3, Mat3, Quat, Vec3};
use rift_macros::Component;
use serde::{Deserialize, Serialize};

use super::table::TransformTable;

/// Where an entity is within its parent, or in the world if it has none: scaled, then rotated, then moved.
///
/// A scene's `transform` table loads as this type.
///
/// ```
/// use rift::kit::{Transform, Vec3};
///
/// let turret = Transform::from_xyz(10.0, 0.0, 0.0).with_degrees(Vec3::new(0.0, 0.0, 90.0));
/// let muzzle = turret.to_affine().transform_point3(Vec3::X);
/// assert!(muzzle.distance(Vec3::new(10.0, 1.0, 0.0)) < 1e-5);
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[component(crate = rift_loop, serializable, name = "transform", category = "Transform")]
#[serde(from = "TransformTable")]
pub struct Transform {
    /// Where its origin is.
    pub position: Vec3,
    /// How it is turned. Its length does not matter, and one that is zero or not finite does not turn.
    #[serde(rename = "rotation_quat")]
    pub rotation: Quat,
    /// How it is stretched along its own axes.
    pub scale: Vec3,
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Transform {
    /// Changes nothing.
    pub const IDENTITY: Self = Self::at(Vec3::ZERO);

    /// At `position`, not turned and not scaled.
    pub const fn at(position: Vec3) -> Self {
        Self { position, rotation: Quat::IDENTITY, scale: Vec3::ONE }
    }

    /// Like [`at`](Self::at), from the three coordinates.
    pub const fn from_xyz(x: f32, y: f32, z: f32) -> Self {
        Self::at(Vec3::new(x, y, z))
    }

    /// The same, but turned about x, then y, then z, as a scene's `rotation` is. It gives the same bits everywhere.
    #[must_use]
    pub fn with_degrees(self, degrees: Vec3) -> Self {
        let [(sx, cx), (sy, cy), (sz, cz)] =
            degrees.to_array().map(|angle| libm::sincos(f64::from(angle).to_radians() / 2.0));
        let members = [
            sx * cy * cz - cx * sy * sz,
            cx * sy * cz + sx * cy * sz,
            cx * cy * sz - sx * sy * cz,
            cx * cy * cz + sx * sy * sz,
        ];
        Self { rotation: Quat::from_array(members.map(|member| member as f32)), ..self }
    }

    /// The same, but with this scale.
    #[must_use]
    pub const fn with_scale(self, scale: Vec3) -> Self {
        Self { scale, ..self }
    }

    /// The map from the entity's own space to its parent's.
    #[inline]
    pub fn to_affine(&self) -> Affine3 {
        let [x, y, z, w] = self.rotation.to_array();
        let inverse_length = (x * x + y * y + z * z + w * w).sqrt().recip();
        let axes = if inverse_length.is_normal() {
            Mat3::from_quat(Quat::from_array([x, y, z, w].map(|member| member * inverse_length)))
        } else {
            Mat3::IDENTITY
        };
        let matrix3 =
            Mat3::from_cols(axes.x_axis * self.scale.x, axes.y_axis * self.scale.y, axes.z_axis * self.scale.z);
        Affine3 { matrix3, translation: self.position }
    }
}
