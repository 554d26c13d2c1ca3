//! Publishing this tick's contacts, and how they differ from the last.

use rift_loop::{Commands, Entity, system};
use rift_macros::Resource;
use serde::{Deserialize, Serialize};

use super::tracker::ContactTracker;
use super::{Collider, CollisionEnter, CollisionExit, Trigger, TriggerEnter, TriggerExit};
use crate::GlobalTransform;

type Pair = (Entity, Entity);

/// The contacts that [`ContactSystem`] last found. Its first run inserts this resource.
///
/// ```
/// use rift::kit::{Collider, ContactSystem, Contacts, Transform, TransformSystem, Vec3};
/// use rift::prelude::*;
///
/// game_loop! { Game { post(TransformSystem, ContactSystem) } }
///
/// let mut world = World::new();
/// let ball = world.spawn((Collider::sphere(1.0), Transform::IDENTITY));
/// let wall = world.spawn((Collider::cuboid(Vec3::ONE), Transform::from_xyz(1.2, 0.0, 0.0)));
/// Game::tick(&mut world)?;
/// assert!(world.resource::<Contacts>().unwrap().between(wall, ball));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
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

    fn of(tracker: &ContactTracker) -> Self {
        Self { collisions: tracker.collisions().collect(), triggers: tracker.triggers().collect() }
    }

    fn agrees_with(&self, tracker: &ContactTracker) -> bool {
        tracker.collisions().eq(self.collisions.iter().copied()) && tracker.triggers().eq(self.triggers.iter().copied())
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

system! {
    /// Finds the colliders that overlap, keeps [`Contacts`] current and emits an event for each contact that began or
    /// ended. List it after [`TransformSystem`](crate::TransformSystem), which places the colliders.
    ///
    /// It costs one comparison for each collider. Those that changed also cost a search, and a test for each bounding
    /// box that theirs meets. Large worlds share that work between threads.
    ///
    /// ```
    /// use rift::kit::{Collider, ContactSystem, Contacts, Transform, TransformSystem, Vec3};
    /// use rift::prelude::*;
    ///
    /// game_loop! { Game { post(TransformSystem, ContactSystem) } }
    ///
    /// let mut world = World::new();
    /// let ball = world.spawn((Collider::sphere(1.0), Transform::IDENTITY));
    /// let wall = world.spawn((Collider::cuboid(Vec3::ONE), Transform::from_xyz(1.2, 0.0, 0.0)));
    /// Game::tick(&mut world)?;
    /// assert_eq!(world.resource::<Contacts>().unwrap().collisions(), [(ball, wall)]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub ContactSystem {
        uses {
            colliders: view(Entity, Collider, GlobalTransform, Trigger?),
            contacts: mut Contacts?,
            tracker: mut ContactTracker,
        }
        run {
            tracker.update(&colliders);
            // Even if nothing moved, a restore or the program may have put other contacts there.
            if contacts.as_deref().is_some_and(|contacts| contacts.agrees_with(tracker)) {
                return;
            }
            let found = Contacts::of(tracker);
            found.announce_changes_since(contacts.as_deref().unwrap_or(&Contacts::default()), commands);
            match contacts {
                Some(contacts) => *contacts = found,
                None => commands.defer(|world| _ = world.insert_resource(found)),
            }
        }
    }
}
