//! Finding this tick's contacts, and comparing them with the last.

use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};
use rift_loop::{Commands, Entity, system};
use rift_macros::Resource;
use serde::{Deserialize, Serialize};

use super::overlap::overlap;
use super::solid::Solid;
use super::{Collider, CollisionEnter, CollisionExit, Layers, Trigger, TriggerEnter, TriggerExit};
use crate::GlobalTransform;

type Pair = (Entity, Entity);

/// The contacts that [`ContactSystem`] last found. Its first run inserts this resource.
#[derive(Resource, Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[resource(crate = rift_loop, serializable, name = "rift.contacts", category = "Contacts")]
pub struct Contacts {
    #[property(hidden)]
    collisions: Vec<Pair>,
    #[property(hidden)]
    triggers: Vec<Pair>,
}

impl Contacts {
    /// The `(a, b)` of each [`CollisionEnter`] that has had no exit yet, in entity order.
    pub fn collisions(&self) -> &[(Entity, Entity)] {
        &self.collisions
    }

    /// The `(trigger, other)` of each [`TriggerEnter`] that has had no exit yet, in entity order.
    pub fn triggers(&self) -> &[(Entity, Entity)] {
        &self.triggers
    }

    /// Whether two entities are in contact, of either kind and in either order. It costs a binary search.
    pub fn between(&self, a: Entity, b: Entity) -> bool {
        let holds = |pairs: &[Pair]| [(a, b), (b, a)].iter().any(|pair| pairs.binary_search(pair).is_ok());
        holds(&self.collisions) || holds(&self.triggers)
    }

    /// `bodies` are in entity order, and `bounds` are theirs.
    fn among(bodies: &[Body], bounds: &[Aabb]) -> Self {
        // The tree is built anew, so there is nothing of it to save or to go stale.
        let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, bounds);
        let mut found = Self::default();
        tree.traverse_bvtt_single_tree::<false>(&mut BvhWorkspace::default(), &mut |one, other| {
            // Rounding depends on which comes first, and the tree's shape must not decide that.
            let (a, b) = (&bodies[one.min(other) as usize], &bodies[one.max(other) as usize]);
            if a.meets.intersects(b.layers) && b.meets.intersects(a.layers) && overlap(&a.solid, &b.solid) {
                match (a.is_trigger, b.is_trigger) {
                    (false, false) => found.collisions.push((a.entity, b.entity)),
                    (true, _) => found.triggers.push((a.entity, b.entity)),
                    (false, true) => found.triggers.push((b.entity, a.entity)),
                }
            }
        });
        found.collisions.sort_unstable();
        found.triggers.sort_unstable();
        found
    }

    fn announce_changes_since(&self, before: &Self, commands: &Commands<'_>) {
        without(&before.collisions, &self.collisions).for_each(|(a, b)| commands.emit(CollisionExit { a, b }));
        without(&self.collisions, &before.collisions).for_each(|(a, b)| commands.emit(CollisionEnter { a, b }));
        for (trigger, other) in without(&before.triggers, &self.triggers) {
            commands.emit(TriggerExit { trigger, other });
        }
        for (trigger, other) in without(&self.triggers, &before.triggers) {
            commands.emit(TriggerEnter { trigger, other });
        }
    }
}

/// The pairs that are not in `removed`. Both are sorted.
fn without(pairs: &[Pair], removed: &[Pair]) -> impl Iterator<Item = Pair> {
    let mut removed = removed.iter().peekable();
    pairs.iter().copied().filter(move |pair| {
        while removed.next_if(|&earlier| earlier < pair).is_some() {}
        removed.peek() != Some(&pair)
    })
}

struct Body {
    entity: Entity,
    solid: Solid,
    layers: Layers,
    meets: Layers,
    is_trigger: bool,
}

system! {
    /// Finds the colliders that overlap, keeps [`Contacts`] current and emits an event for each contact that began or
    /// ended. List it after [`TransformSystem`](crate::TransformSystem), which places the colliders.
    ///
    /// It costs `n log n` for `n` colliders, plus the pairs whose bounding boxes meet.
    pub ContactSystem {
        uses {
            colliders: view(Entity, Collider, GlobalTransform, Trigger?),
            contacts: mut Contacts?,
        }
        run {
            let (mut bodies, mut bounds) = (Vec::with_capacity(colliders.len()), Vec::with_capacity(colliders.len()));
            for (entity, &Collider { shape, layers, meets }, global, trigger) in colliders.iter() {
                if let Some((solid, aabb)) = Solid::place(shape, global.affine()) {
                    bodies.push(Body { entity, solid, layers, meets, is_trigger: trigger.is_some() });
                    bounds.push(aabb);
                }
            }
            let found = Contacts::among(&bodies, &bounds);
            found.announce_changes_since(contacts.as_deref().unwrap_or(&Contacts::default()), commands);
            match contacts {
                Some(contacts) => *contacts = found,
                None => commands.defer(|world| _ = world.insert_resource(found)),
            }
        }
    }
}
