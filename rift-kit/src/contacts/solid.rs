//! A shape as it stands in the world.

use glam::{Affine3, Mat3, Vec3};
use parry3d::bounding_volume::Aabb;

use super::Shape;
use super::rotation::Rotation;

/// How far rounding may have moved a surface, as a share of the numbers that place it.
const ROUNDING: f32 = 4.0 * f32::EPSILON;

/// The most of a dimension that is given up to rounding.
const MAX_SHRINK: f32 = 0.01;

#[derive(Clone, Copy)]
pub(super) enum Form {
    /// All within `radius` of the line from `-reach` to `reach`, in world axes. A sphere's reach is zero.
    Round {
        reach: Vec3,
        radius: f32,
    },
    Box {
        rotation: Rotation,
        half_size: Vec3,
    },
}

#[derive(Clone, Copy)]
pub(super) struct Solid {
    pub center: Vec3,
    pub form: Form,
}

impl Solid {
    /// The solid and its bounds, or `None` if it has no inside.
    ///
    /// It is shrunk by its rounding error, so that shapes which are meant to touch do not overlap.
    pub fn place(shape: Shape, frame: Affine3) -> Option<(Self, Aabb)> {
        let (center, Mat3 { x_axis, y_axis, z_axis }) = (frame.translation, frame.matrix3);
        let scale = Vec3::new(x_axis.length(), y_axis.length(), z_axis.length());
        let shrink = |dimension: f32, largest: f32| {
            dimension - (ROUNDING * (center.abs().max_element() + largest)).min(MAX_SHRINK * dimension)
        };
        let round = |reach: Vec3, radius: f32| {
            let form = Form::Round { reach, radius: shrink(radius, reach.abs().max_element() + radius) };
            (radius > 0.0).then_some((form, reach.abs() + radius))
        };
        let (form, extent) = match shape {
            Shape::Sphere { radius } => round(Vec3::ZERO, radius * scale.max_element())?,
            Shape::Capsule { length, .. } if length < 0.0 => return None,
            Shape::Capsule { radius, length } => round(y_axis * (length / 2.0), radius * scale.x.max(scale.z))?,
            Shape::Box { size } => {
                let half_size = Some(size * scale / 2.0).filter(|half| half.cmpgt(Vec3::ZERO).all())?;
                let axes = square_axes(x_axis, y_axis)?;
                let shrunk = half_size.map(|half| shrink(half, half_size.max_element()));
                (Form::Box { rotation: Rotation::from_axes(&axes), half_size: shrunk }, axes.abs() * half_size)
            }
        };
        let bounds = Aabb::from_half_extents(center, extent);
        (scale.is_finite() && bounds.extents().is_finite()).then_some((Self { center, form }, bounds))
    }
}

/// The rotation that keeps `x` and the plane of `x` and `y`. It drops shear, and mirroring, which no box shows.
fn square_axes(x: Vec3, y: Vec3) -> Option<Mat3> {
    let x = x.try_normalize()?;
    let z = x.cross(y).try_normalize()?;
    Some(Mat3::from_cols(x, z.cross(x).normalize(), z))
}
