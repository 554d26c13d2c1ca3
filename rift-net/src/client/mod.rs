//! The client's end.

mod held;
mod mirror;
mod update;

use std::any::TypeId;
use std::collections::VecDeque;
use std::fmt;
use std::marker::PhantomData;

use mirror::Mirror;
use rift_core::__private::world_id;
use rift_core::__replicating::as_one_operation;
use rift_core::{Entity, World};
use serde::Serialize;
use serde::de::DeserializeOwned;
use update::Update;

use crate::error::{NetError, Result, printable};
use crate::mentions::{Observer, translation};
use crate::protocol::{Declaration, HasInput, Protocol};
use crate::value::{Encoded, Form};
use crate::wire::{Unread, put_number, tag};
use crate::{ClientId, Limits, greeting};

/// Keeps a world, the *mirror*, equal to what a server shows it, and sends inputs. It does no I/O. One client serves one
/// connection and one mirror.
///
/// ```
/// use rift::net::{Client, Server, replicate};
/// use rift::prelude::*;
///
/// #[rift::component] struct Door { is_open: bool }
/// replicate! { Realm { public(Door) } }
///
/// let (mut server, mut world) = (Server::<Realm>::new(), World::new());
/// let (mut client, mut mirror) = (Client::<Realm>::new(), World::new());
/// let id = server.connect(&mut world);
/// let door = world.spawn(Door { is_open: true });
/// server.update(&mut world)?;
/// while let Some(bytes) = server.take(id) { client.receive(&mut mirror, &bytes)?; }
///
/// // The mirror has handles of its own.
/// let local = client.local(door).unwrap();
/// assert_eq!(mirror.get(local), Some(&Door { is_open: true }));
/// # Ok::<(), rift::Error>(())
/// ```
pub struct Client<P> {
    state: State,
    protocol: PhantomData<fn() -> P>,
}

/// Apart from the protocol's type, so that this code is compiled once.
struct State {
    protocol: &'static Declaration,
    limits: Limits,
    outbox: VecDeque<Vec<u8>>,
    /// Absent until the server's greeting has come.
    id: Option<ClientId>,
    /// The id of the mirror, once an update has been applied to one.
    world: Option<u64>,
    mirror: Mirror,
    tick: u64,
    missed_events: u64,
}

impl<P: Protocol> Client<P> {
    /// A client with the default [`Limits`]. Its greeting is ready to be [taken](Self::take).
    pub fn new() -> Self {
        Self::with_limits(Limits::default())
    }

    /// The same with other limits.
    pub fn with_limits(limits: Limits) -> Self {
        let protocol = P::__declaration();
        let (outbox, mirror) = ([greeting::hello(protocol)].into(), Mirror::new(protocol));
        let state = State { protocol, limits, outbox, id: None, world: None, mirror, tick: 0, missed_events: 0 };
        Self { state, protocol: PhantomData }
    }

    /// Queues an input as one message. Its handles are those of the mirror, and one that names no mirrored entity arrives
    /// dead.
    ///
    /// # Panics
    ///
    /// If the input's `Serialize` fails.
    #[track_caller]
    pub fn send<E: Serialize + DeserializeOwned + 'static>(&mut self, input: E)
    where
        P: HasInput<E>,
    {
        let inputs = &self.state.protocol.inputs;
        let index = inputs.iter().position(|input| input.id == TypeId::of::<E>());
        let index = index.expect("only `replicate!` should implement `HasInput`");
        let mut message = vec![tag::INPUT];
        put_number(&mut message, index as u64);
        match encode_for_server(&input, inputs[index].listed.form, &self.state.mirror) {
            Ok(bytes) => message.extend(bytes),
            Err(reason) => panic!("the input `{}` failed to serialize: {reason}", std::any::type_name::<E>()),
        }
        self.state.outbox.push_back(message);
    }

    /// The next message for the server.
    pub fn take(&mut self) -> Option<Vec<u8>> {
        self.state.outbox.pop_front()
    }

    /// Takes one message from the server, and applies it to the mirror. It costs what the message holds, and a pass over a
    /// list of the mirrored entities if one comes or goes.
    ///
    /// # Errors
    ///
    /// If the server has refused this client or has another protocol, or the message is malformed or past a limit. The
    /// mirror is untouched then, unless the error is [`NetError::NotMirrored`]. Later messages build on this one, so drop
    /// the connection.
    pub fn receive(&mut self, mirror: &mut World, message: &[u8]) -> Result<()> {
        self.state.receive(mirror, message)
    }

    /// The entity of the mirror that stands for one of the server's, while that is in sight.
    pub fn local(&self, server_entity: Entity) -> Option<Entity> {
        self.state.mirror.local(server_entity)
    }

    /// What the server calls this client. `None` until its first message has come.
    pub fn id(&self) -> Option<ClientId> {
        self.state.id
    }

    /// The server's `time().tick` at the last update that had news for this client, or 0.
    pub fn server_tick(&self) -> u64 {
        self.state.tick
    }

    /// How many events the server has dropped because this client was too far behind.
    pub fn missed_events(&self) -> u64 {
        self.state.missed_events
    }
}

/// Handles are replaced while a copy is read, since writing may read the value back and would then replace them twice.
fn encode_for_server<E: Serialize + DeserializeOwned>(
    input: &E,
    form: Form,
    mirror: &Mirror,
) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    let mentions = Observer::run(|observer| form.encode(input, &mut bytes).map(|()| observer.take()))?;
    if let map @ Some(_) = translation(&mentions, |mention| mirror.to_server(mention)) {
        let translated: E = Encoded { form, bytes: &bytes, map }.decode()?;
        bytes.clear();
        form.encode(&translated, &mut bytes)?;
    }
    Ok(bytes)
}

impl State {
    fn receive(&mut self, world: &mut World, message: &[u8]) -> Result<()> {
        if message.len() > self.limits.update_bytes {
            return Err(NetError::TooLarge { len: message.len(), limit: self.limits.update_bytes });
        }
        let mut unread = Unread(message);
        match (unread.byte()?, self.id) {
            (tag::REFUSAL, _) => Err(NetError::Refused { reason: printable(unread.text()?) }),
            (tag::WELCOME, None) => {
                greeting::check(self.protocol, &mut unread)?;
                let id = ClientId(unread.number()?);
                unread.finish().map(|()| self.id = Some(id))
            }
            (tag::UPDATE, Some(_)) if self.world.is_some_and(|id| id != world_id(world)) => Err(NetError::OtherMirror),
            (tag::UPDATE, Some(_)) => {
                let update = Update::read(self.protocol, &self.limits, self.mirror.entities(), unread)?;
                (self.world, self.tick) = (Some(world_id(world)), update.tick);
                self.missed_events = self.missed_events.saturating_add(update.missed_events);
                as_one_operation(world, |world| self.mirror.apply(world, update))
            }
            (_, None) => Err(NetError::malformed("a server must begin with its greeting")),
            (_, Some(_)) => Err(NetError::malformed("it is no update")),
        }
    }
}

impl<P: Protocol> Default for Client<P> {
    fn default() -> Self {
        Self::new()
    }
}

impl<P> fmt::Debug for Client<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entities = self.state.mirror.entities().len();
        f.debug_struct("Client").field("id", &self.state.id).field("entities", &entities).finish_non_exhaustive()
    }
}
