//! Whether two solids share some of their inside.
//!
//! parry's general tests count touching as overlapping, and iterate to a tolerance. Its closed-form distances and
//! separating axes can tell the two apart. It is handed no rotation but the identity, since it would turn vectors in SIMD.

use glam::Vec3;
use parry3d::math::Pose;
use parry3d::query::{PointQuery, details};
use parry3d::shape::{Cuboid, Segment};

use super::rotation::Rotation;
use super::solid::{Form, Solid};

/// A gap that no rounding can close, between solids that are zoomed to a size of 1.
const CLEAR_GAP: f32 = 1e-4;

pub(super) fn overlap(first: &Solid, second: &Solid) -> bool {
    // parry's tolerances are absolute, so it is handed every pair at about the same size.
    let zoom = size_of(first.form).max(size_of(second.form)).recip();
    let offset = (second.center - first.center) * zoom;
    match (zoomed(first.form, zoom), zoomed(second.form, zoom)) {
        (Form::Round { reach, radius }, Form::Round { reach: other_reach, radius: other_radius }) => {
            distance(&line(Vec3::ZERO, reach), &line(offset, other_reach)) < radius + other_radius
        }
        (Form::Box { rotation, half_size }, Form::Round { reach, radius }) => {
            is_near_box(rotation, half_size, line(offset, reach), radius)
        }
        (Form::Round { reach, radius }, Form::Box { rotation, half_size }) => {
            is_near_box(rotation, half_size, line(-offset, reach), radius)
        }
        (Form::Box { rotation, half_size }, Form::Box { rotation: other_rotation, half_size: other_half_size }) => {
            boxes_overlap(
                half_size,
                other_half_size,
                rotation.inverse().turn(offset),
                rotation.inverse().after(other_rotation),
            )
        }
    }
}

fn size_of(form: Form) -> f32 {
    match form {
        Form::Round { reach, radius } => reach.abs().max_element() + radius,
        Form::Box { half_size, .. } => half_size.max_element(),
    }
}

fn zoomed(form: Form, zoom: f32) -> Form {
    match form {
        Form::Round { reach, radius } => Form::Round { reach: reach * zoom, radius: radius * zoom },
        Form::Box { rotation, half_size } => Form::Box { rotation, half_size: half_size * zoom },
    }
}

fn line(center: Vec3, reach: Vec3) -> Segment {
    Segment::new(center - reach, center + reach)
}

fn distance(first: &Segment, second: &Segment) -> f32 {
    let (on_first, on_second) =
        details::closest_points_segment_segment_with_locations_nD((&first.a, &first.b), (&second.a, &second.b));
    first.point_at(&on_first).distance(second.point_at(&on_second))
}

/// Whether `core` comes nearer than `radius` to a box at the origin.
fn is_near_box(rotation: Rotation, half_size: Vec3, core: Segment, radius: f32) -> bool {
    let cuboid = Cuboid::new(half_size);
    let core = Segment::new(rotation.inverse().turn(core.a), rotation.inverse().turn(core.b));
    let is_near = |point| cuboid.distance_to_local_point(point, true) < radius;
    if core.a == core.b {
        return is_near(core.a);
    }
    if is_clear_of_box(half_size, &core, radius) {
        return false;
    }
    // A line that misses a box is nearest to it at one of its own ends, or at an edge.
    is_near(core.a)
        || is_near(core.b)
        || details::intersection_test_cuboid_segment(&Pose::IDENTITY, &cuboid, &core)
        || edges(half_size).any(|edge| distance(&edge, &core) < radius)
}

/// Whether the gap shows along an axis of the box, or square to both that and `core`. This spares most pairs the
/// distances to all twelve edges.
fn is_clear_of_box(half_size: Vec3, core: &Segment, radius: f32) -> bool {
    let (middle, reach) = ((core.a + core.b) / 2.0, (core.b - core.a) / 2.0);
    let shows_gap = |axis: Vec3| {
        let extents = half_size.dot(axis.abs()) + reach.dot(axis).abs() + radius * axis.length();
        middle.dot(axis).abs() - extents > CLEAR_GAP
    };
    Vec3::AXES.into_iter().any(|axis| shows_gap(axis) || shows_gap(axis.cross(reach)))
}

fn edges(half_size: Vec3) -> impl Iterator<Item = Segment> {
    (0..3).flat_map(move |axis| {
        let [along, across, up] = [0, 1, 2].map(|turn| Vec3::AXES[(axis + turn) % 3] * half_size);
        [across + up, across - up, up - across, -across - up].map(|middle| line(middle, along))
    })
}

/// `center` and `rotation` place the second box in the first one's space. Two boxes overlap unless they are apart along an
/// axis of either, or along one that is square to an axis of each.
fn boxes_overlap(half_size: Vec3, other_half_size: Vec3, center: Vec3, rotation: Rotation) -> bool {
    let overlaps_along = |axis: Vec3| {
        let outward = axis * center.dot(axis).signum();
        let other_corner = rotation.turn(other_half_size.copysign(rotation.inverse().turn(-outward))) + center;
        (other_corner - half_size.copysign(outward)).dot(outward) < 0.0
    };
    let other_axes = Vec3::AXES.map(|axis| rotation.turn(axis));
    let across = other_axes.into_iter().flat_map(|other| Vec3::AXES.map(|axis| axis.cross(other)));
    // Edges that are parallel have no such axis.
    let mut across = across.filter(|axis| axis.length() > f32::EPSILON).map(|axis| axis / axis.length());
    Vec3::AXES.into_iter().chain(other_axes).all(overlaps_along) && across.all(overlaps_along)
}
