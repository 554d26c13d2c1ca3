use rift_loop::Entity;
use rift_macros::Event;
use serde::{Deserialize, Serialize};

macro_rules! pair_event {
    ($(#[$doc:meta])* $name:ident = $saved_name:literal { $($(#[$field_doc:meta])* $field:ident,)* }) => {
        $(#[$doc])*
        #[derive(Event, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[event(crate = rift_loop, serializable, name = $saved_name)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$field_doc])* pub $field: Entity,)*
        }
    };
}

pair_event! {
    /// Two colliders, neither of them a trigger, began to overlap.
    ///
    /// ```
    /// use rift::kit::{Collider, CollisionEnter, ContactSystem, Transform, TransformSystem, Vec3};
    /// use rift::prelude::*;
    ///
    /// game_loop! { Game { post(TransformSystem, ContactSystem) } }
    ///
    /// let mut world = World::new();
    /// let ball = world.spawn((Collider::sphere(1.0), Transform::IDENTITY));
    /// let wall = world.spawn((Collider::cuboid(Vec3::ONE), Transform::from_xyz(1.2, 0.0, 0.0)));
    /// Game::tick(&mut world)?;
    /// let hit = world.events::<CollisionEnter>()[0];
    /// assert_eq!((hit.a, hit.b), (ball, wall));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    CollisionEnter = "rift.collision_enter" {
        /// The first of the two in entity order.
        a,
        /// The second.
        b,
    }
}

pair_event! {
    /// The contact of a [`CollisionEnter`] ended. Either entity may be dead by now.
    ///
    /// ```
    /// use rift::kit::{Collider, CollisionExit, ContactSystem, Transform, TransformSystem, Vec3};
    /// use rift::prelude::*;
    ///
    /// game_loop! { Game { post(TransformSystem, ContactSystem) } }
    ///
    /// let mut world = World::new();
    /// let ball = world.spawn((Collider::sphere(1.0), Transform::IDENTITY));
    /// let wall = world.spawn((Collider::cuboid(Vec3::ONE), Transform::from_xyz(1.2, 0.0, 0.0)));
    /// Game::tick(&mut world)?;
    /// world.get_mut::<Transform>(ball).unwrap().position.x = -5.0;
    /// Game::tick(&mut world)?;
    /// let parting = world.events::<CollisionExit>()[0];
    /// assert_eq!((parting.a, parting.b), (ball, wall));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    CollisionExit = "rift.collision_exit" {
        /// The first of the two in entity order.
        a,
        /// The second.
        b,
    }
}

pair_event! {
    /// A collider began to overlap a [`Trigger`](crate::Trigger).
    ///
    /// ```
    /// use rift::kit::{Collider, ContactSystem, Transform, TransformSystem, Trigger, TriggerEnter};
    /// use rift::prelude::*;
    ///
    /// game_loop! { Game { post(TransformSystem, ContactSystem) } }
    ///
    /// let mut world = World::new();
    /// let pool = world.spawn((Collider::sphere(5.0), Transform::IDENTITY, Trigger));
    /// let frog = world.spawn((Collider::sphere(1.0), Transform::IDENTITY));
    /// Game::tick(&mut world)?;
    /// let entry = world.events::<TriggerEnter>()[0];
    /// assert_eq!((entry.trigger, entry.other), (pool, frog));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    TriggerEnter = "rift.trigger_enter" {
        /// The zone. Of two zones it is the first in entity order.
        trigger,
        /// What entered it.
        other,
    }
}

pair_event! {
    /// The contact of a [`TriggerEnter`] ended. Either entity may be dead by now.
    ///
    /// ```
    /// use rift::kit::{Collider, ContactSystem, Transform, TransformSystem, Trigger, TriggerExit};
    /// use rift::prelude::*;
    ///
    /// game_loop! { Game { post(TransformSystem, ContactSystem) } }
    ///
    /// let mut world = World::new();
    /// let pool = world.spawn((Collider::sphere(5.0), Transform::IDENTITY, Trigger));
    /// let frog = world.spawn((Collider::sphere(1.0), Transform::IDENTITY));
    /// Game::tick(&mut world)?;
    /// world.get_mut::<Transform>(frog).unwrap().position.x = 9.0;
    /// Game::tick(&mut world)?;
    /// let exit = world.events::<TriggerExit>()[0];
    /// assert_eq!((exit.trigger, exit.other), (pool, frog));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    TriggerExit = "rift.trigger_exit" {
        /// The zone. Of two zones it is the first in entity order.
        trigger,
        /// What left it.
        other,
    }
}
