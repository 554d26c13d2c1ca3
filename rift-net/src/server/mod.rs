//! The server's end.
//!
//! An update has three steps. The *tracker* reads from the change log what was touched. The *shadow*, which holds each
//! replicated value as bytes, encodes that and notes what really differs. Then each client's *viewer* brings its *sight* up
//! to date, and the difference from the sight that the client was last told becomes its message.

mod connection;
mod mail;
mod message;
#[cfg(feature = "metrics")]
mod metrics;
mod owners;
mod shadow;
mod sight;
mod tracker;
mod viewer;

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;

use connection::Connection;
use mail::Mail;
use message::Sections;
use rift_core::__private::map_jobs;
use rift_core::World;
use shadow::Shadow;
use tracker::Tracker;
use viewer::Scratch;

use crate::error::{NetError, Result};
use crate::protocol::{Declaration, Protocol};
use crate::{ClientId, Connected, Disconnected, Limits, greeting};

/// How many clients one thread takes at a time.
const CLIENTS_PER_JOB: usize = 32;

/// Ids grow with the world's clock, which keeps them apart from those that an earlier run left anywhere in a saved world.
const IDS_PER_TICK: u64 = 1_000_000;

/// Shows each client its part of a world, and turns the clients' messages into events. It does no I/O, and all that it does
/// to the world is to emit events.
///
/// ```
/// use rift::net::{Server, replicate};
/// use rift::prelude::*;
///
/// #[rift::component] struct Door { is_open: bool }
/// replicate! { Realm { public(Door) } }
///
/// let (mut server, mut world) = (Server::<Realm>::new(), World::new());
/// let id = server.connect(&mut world);
/// let door = world.spawn(Door { is_open: false });
/// server.update(&mut world)?;
/// while let Some(_message) = server.take(id) { /* Send it to the client. */ }
///
/// // From now on there is a message only when something has changed.
/// server.update(&mut world)?;
/// assert!(server.take(id).is_none());
/// world.add(door, Door { is_open: true })?;
/// server.update(&mut world)?;
/// assert!(server.take(id).is_some());
/// # Ok::<(), rift::Error>(())
/// ```
pub struct Server<P> {
    state: State,
    protocol: PhantomData<fn() -> P>,
}

/// Apart from the protocol's type, so that this code is compiled once.
struct State {
    protocol: &'static Declaration,
    limits: Limits,
    hello_len: usize,
    connections: BTreeMap<ClientId, Connection>,
    last_id: u64,
    /// Absent until a world has been met.
    tracker: Option<Tracker>,
    shadow: Shadow,
    /// Set during an update. If a panic in user code leaves it set, the shadow is ahead of the clients' sights.
    is_updating: bool,
    #[cfg(feature = "metrics")]
    metrics: metrics::ServerMetrics,
}

impl<P: Protocol> Server<P> {
    /// A server without clients, with the default [`Limits`].
    pub fn new() -> Self {
        Self::with_limits(Limits::default())
    }

    /// A server without clients.
    pub fn with_limits(limits: Limits) -> Self {
        let protocol = P::__declaration();
        let state = State {
            protocol,
            limits,
            hello_len: greeting::hello(protocol).len(),
            connections: BTreeMap::new(),
            last_id: 0,
            tracker: None,
            shadow: Shadow::new(protocol),
            is_updating: false,
            #[cfg(feature = "metrics")]
            metrics: metrics::ServerMetrics::default(),
        };
        Self { state, protocol: PhantomData }
    }

    /// Adds a client, and emits [`Connected`]. Its id is above every id that this server has given out, and above that of
    /// every [`Owner`](crate::Owner) in the world. So load or recover the world before clients connect.
    pub fn connect(&mut self, world: &mut World) -> ClientId {
        self.state.connect(world)
    }

    /// Ends a client, drops what it has not taken, and emits [`Disconnected`]. Returns whether it was connected.
    pub fn disconnect(&mut self, world: &mut World, client: ClientId) -> bool {
        self.state.connections.remove(&client).inspect(|_| world.emit(Disconnected { client })).is_some()
    }

    /// Emits [`Disconnected`] for each client that has an [`Owner`](crate::Owner) in the world but is not connected. Call
    /// it once after a restart, so that the game tidies up after the players of the last run.
    pub fn disconnect_absent(&mut self, world: &mut World) {
        let State { tracker, protocol, shadow, connections, .. } = &mut self.state;
        for client in Tracker::of(tracker, world, protocol, shadow).owners(world).clients() {
            if !connections.contains_key(&client) {
                world.emit(Disconnected { client });
            }
        }
    }

    /// The connected clients, oldest first.
    pub fn clients(&self) -> impl ExactSizeIterator<Item = ClientId> {
        self.state.connections.keys().copied()
    }

    /// Whether a client is connected.
    pub fn is_connected(&self, client: ClientId) -> bool {
        self.state.connections.contains_key(&client)
    }

    /// The largest message that [`receive`](Self::receive) accepts, for a transport to refuse more before it has read it.
    /// That is [`Limits::input_bytes`] plus the size of a client's greeting.
    pub fn largest_message(&self) -> usize {
        self.state.limits.input_bytes.saturating_add(self.state.hello_len)
    }

    /// Takes one message from a client. An input becomes an [`Input`](crate::Input) event.
    ///
    /// # Errors
    ///
    /// If the client is unknown or has another protocol, or the message is malformed, too large or one too many. The
    /// world and the other clients are untouched then. The client stays connected until you
    /// [`disconnect`](Self::disconnect) it.
    pub fn receive(&mut self, world: &mut World, client: ClientId, message: &[u8]) -> Result<()> {
        #[cfg(feature = "metrics")]
        self.state.metrics.count_received(message);
        self.state.receive(world, client, message)
    }

    /// Prepares each client's message from the world as it is now. Call it after each tick, also after one that failed.
    ///
    /// It costs what has changed, and what the clients that have moved can see. It uses all threads.
    ///
    /// # Errors
    ///
    /// If the `Serialize` of a value fails. Clients then lack that value, and get everything else.
    pub fn update(&mut self, world: &mut World) -> Result<()> {
        #[cfg(feature = "metrics")]
        self.state.metrics.report(rift_core::__private::short_name::<P>(), self.state.connections.len());
        self.state.update(world)
    }

    /// The next message for a client. `None` if there is no news for it, or it is not connected.
    ///
    /// Send every message that you take. To hold back a slow client, do not take: its updates then merge into one.
    pub fn take(&mut self, client: ClientId) -> Option<Vec<u8>> {
        let message = self.state.take(client)?;
        #[cfg(feature = "metrics")]
        self.state.metrics.count_sent(&message);
        Some(message)
    }
}

impl State {
    fn connect(&mut self, world: &mut World) -> ClientId {
        let highest_owner = Tracker::of(&mut self.tracker, world, self.protocol, &self.shadow).owners(world).highest();
        let above = self.last_id.max(highest_owner).max(world.time().tick.saturating_mul(IDS_PER_TICK));
        // Only a forged save can hold an id so high that none is left above it.
        self.last_id = if above < u64::MAX / 2 { above } else { self.last_id } + 1;
        let client = ClientId(self.last_id);
        self.connections.insert(client, Connection::new(client));
        world.emit(Connected { client });
        client
    }

    fn receive(&mut self, world: &mut World, client: ClientId, message: &[u8]) -> Result<()> {
        let connection = self.connections.get_mut(&client).ok_or(NetError::UnknownClient { client })?;
        connection.admit(message.len(), &self.limits, self.hello_len)?;
        connection.receive(world, self.protocol, &self.shadow, message)
    }

    fn update(&mut self, world: &mut World) -> Result<()> {
        let Self { protocol, limits, connections, shadow, .. } = self;
        let tracker = Tracker::of(&mut self.tracker, world, protocol, shadow);
        if std::mem::replace(&mut self.is_updating, true) {
            tracker.forget_what_clients_see();
        }
        let mail = Mail::collect(world, protocol, &tracker.events, shadow);
        let encoded = tracker.read(world, shadow);

        let seen = connections.values().map(Connection::entities_in_sight).sum();
        let mut connections: Vec<&mut Connection> = connections.values_mut().collect();
        tracker.with_scene(world, shadow, seen, |scene| {
            map_jobs(connections.chunks_mut(CLIENTS_PER_JOB).collect(), |connections: &mut [&mut Connection]| {
                let (mut scratch, mut sections) = (Scratch::default(), Sections::new(protocol));
                for connection in connections {
                    connection.update(scene, &mail, limits, &mut scratch, &mut sections);
                }
            });
        });
        self.is_updating = false;
        encoded.and(mail.outcome)
    }

    fn take(&mut self, client: ClientId) -> Option<Vec<u8>> {
        let connection = self.connections.get_mut(&client)?;
        connection
            .take_welcome(self.protocol)
            .or_else(|| connection.take_update(Some(&self.shadow).filter(|_| !self.is_updating)?))
    }
}

impl<P: Protocol> Default for Server<P> {
    fn default() -> Self {
        Self::new()
    }
}

impl<P> fmt::Debug for Server<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server").field("clients", &self.state.connections.len()).finish_non_exhaustive()
    }
}
