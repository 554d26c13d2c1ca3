//! A collider that stands in the world, and the values that put it there.

use parry3d::bounding_volume::Aabb;
use rift_loop::Entity;

use super::overlap::overlap;
use super::solid::Solid;
use super::{Collider, Layers, Shape, Trigger};
use crate::GlobalTransform;

/// All that decides an entity's contacts.
pub(super) type Parts<'a> = (Entity, &'a Collider, &'a GlobalTransform, Option<&'a Trigger>);

#[derive(Clone, Copy)]
pub(super) struct Body {
    entity: Entity,
    pub is_trigger: bool,
    solid: Solid,
    layers: Layers,
    meets: Layers,
}

impl Body {
    /// The body and its bounds, or `None` if it has no inside.
    pub fn place((entity, collider, global, trigger): Parts<'_>) -> Option<(Self, Aabb)> {
        let &Collider { shape, layers, meets } = collider;
        let (solid, bounds) = Solid::place(shape, global.affine())?;
        Some((Self { entity, is_trigger: trigger.is_some(), solid, layers, meets }, bounds))
    }

    /// Whether their layers allow a contact.
    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        self.meets.intersects(other.layers) && other.meets.intersects(self.layers)
    }

    /// The two entities in the order that events name them, if their solids overlap.
    pub fn overlapping(&self, other: &Self) -> Option<(Entity, Entity)> {
        // Rounding depends on which comes first, and the way that the pair was found must not decide that.
        let (a, b) = if self.entity < other.entity { (self, other) } else { (other, self) };
        let entities = if b.is_trigger && !a.is_trigger { (b.entity, a.entity) } else { (a.entity, b.entity) };
        overlap(&a.solid, &b.solid).then_some(entities)
    }
}

/// The values of a body's [`Parts`] as bits, because `==` on floats takes -0 for 0, and NaN for a change.
#[derive(Clone, Copy, Default)]
pub(super) struct Imprint([u32; 20]);

impl Imprint {
    #[inline]
    pub fn of((_, &Collider { shape, layers, meets }, global, trigger): Parts<'_>) -> Self {
        let (kind, dimensions) = match shape {
            Shape::Sphere { radius } => (0, [radius, 0.0, 0.0]),
            Shape::Box { size } => (1, size.to_array()),
            Shape::Capsule { radius, length } => (2, [radius, length, 0.0]),
        };
        let mut bits = [0; 20];
        bits[..12].copy_from_slice(&global.affine().to_cols_array().map(f32::to_bits));
        bits[12..15].copy_from_slice(&dimensions.map(f32::to_bits));
        bits[15..19].copy_from_slice(&[kind, layers.bits(), meets.bits(), trigger.is_some().into()]);
        Self(bits)
    }

    /// It takes no branch, which makes it several times as fast as `==` on the arrays.
    #[inline]
    pub fn matches(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).fold(0, |differences, (one, other)| differences | (one ^ other)) == 0
    }
}
