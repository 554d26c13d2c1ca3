//! The types of a protocol that belong to no entity: resources, inputs and events.

use std::any::TypeId;

use rift_core::__private::TypeInfo;
use rift_core::__replicating::{EventReader, resource_digest};
use rift_core::{Entity, Event, Resource, World};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::parts::Coded;
use super::{Listed, Role};
use crate::value::{Encoded, Form, message_pack};
use crate::{ClientId, Input, Near, To, ToAll};

pub struct ResourceType {
    pub listed: Listed,
    /// A hash of its value, where the world keeps one.
    pub digest: fn(&World) -> Option<u64>,
    /// Appends its value. `None` if the world has none.
    pub encode: fn(&World, Form, &mut Vec<u8>) -> Option<Coded>,
    pub put: fn(&mut World, Encoded<'_>) -> Coded,
    pub remove: fn(&mut World),
}

pub struct InputType {
    pub listed: Listed,
    pub id: TypeId,
    /// That of `Input<E>`.
    pub wrapper: &'static TypeInfo,
    pub emit: fn(&mut World, ClientId, Encoded<'_>) -> Coded,
}

/// Who gets an event.
#[derive(Clone, Copy)]
pub enum Audience {
    One(ClientId),
    Near(Entity),
    All,
}

/// Takes the audience of an event, and a function that appends the event.
type Post<'p> = &'p mut dyn FnMut(Audience, &dyn Fn(&mut Vec<u8>) -> Coded);

pub struct EventType {
    pub listed: Listed,
    /// Those of `To<E>`, `Near<E>` and `ToAll<E>`.
    pub wrappers: [&'static TypeInfo; 3],
    /// Posts each event that the reader has not seen.
    pub read: fn(&mut World, &EventReader, Form, Post<'_>),
    pub emit: fn(&mut World, Encoded<'_>) -> Coded,
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a serializable resource, so it cannot be replicated",
    label = "declare it with `#[rift::resource]`"
)]
pub trait ReplicatedResource {
    fn resource_type() -> ResourceType;
}

#[diagnostic::do_not_recommend]
impl<R: Resource + Serialize + DeserializeOwned> ReplicatedResource for R {
    fn resource_type() -> ResourceType {
        ResourceType {
            listed: Listed::new::<R>(Role::Resource, TypeInfo::resource::<R>()),
            digest: resource_digest::<R>,
            encode: |world, form, out| Some(form.encode(world.resource::<R>()?, out)),
            put: |world, value| value.decode::<R>().map(|value| _ = world.insert_resource(value)),
            remove: |world| _ = world.remove_resource::<R>(),
        }
    }
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a serializable event, so it cannot be sent",
    label = "declare it with `#[rift::event]`"
)]
pub trait ReplicatedEvent {
    fn input_type() -> InputType;
    fn event_type() -> EventType;
}

#[diagnostic::do_not_recommend]
impl<E: Event + Clone + Serialize + DeserializeOwned> ReplicatedEvent for E {
    fn input_type() -> InputType {
        InputType {
            listed: Listed::new::<E>(Role::Input, TypeInfo::event::<E>()),
            id: TypeId::of::<E>(),
            wrapper: TypeInfo::event::<Input<E>>(),
            emit: |world, client, value| {
                // An input that a save refuses would let one client stop the journal.
                let input = Input { client, value: value.decode::<E>()? };
                message_pack(&input).map(|_| world.emit(input))
            },
        }
    }

    fn event_type() -> EventType {
        EventType {
            listed: Listed::new::<E>(Role::Event, TypeInfo::event::<E>()),
            wrappers: [TypeInfo::event::<To<E>>(), TypeInfo::event::<Near<E>>(), TypeInfo::event::<ToAll<E>>()],
            read: |world, reader, form, post| {
                let mut post = |audience, event: &E| post(audience, &|out| form.encode(event, out));
                reader.read(world, |all| all.iter().for_each(|To(client, event)| post(Audience::One(*client), event)));
                reader.read(world, |all| all.iter().for_each(|Near(at, event)| post(Audience::Near(*at), event)));
                reader.read(world, |all| all.iter().for_each(|ToAll(event)| post(Audience::All, event)));
            },
            emit: |world, event| event.decode::<E>().map(|event| world.emit(event)),
        }
    }
}
