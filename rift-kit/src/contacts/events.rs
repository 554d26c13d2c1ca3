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
    CollisionEnter = "rift.collision_enter" {
        /// The first of the two in entity order.
        a,
        /// The second.
        b,
    }
}

pair_event! {
    /// The contact of a [`CollisionEnter`] ended. Either entity may be dead by now.
    CollisionExit = "rift.collision_exit" {
        /// The first of the two in entity order.
        a,
        /// The second.
        b,
    }
}

pair_event! {
    /// A collider began to overlap a [`Trigger`](crate::Trigger).
    TriggerEnter = "rift.trigger_enter" {
        /// The zone. Of two zones it is the first in entity order.
        trigger,
        /// What entered it.
        other,
    }
}

pair_event! {
    /// The contact of a [`TriggerEnter`] ended. Either entity may be dead by now.
    TriggerExit = "rift.trigger_exit" {
        /// The zone. Of two zones it is the first in entity order.
        trigger,
        /// What left it.
        other,
    }
}
