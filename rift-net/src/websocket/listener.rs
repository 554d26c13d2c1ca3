//! The server's end, as the game's thread sees it.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::sync::{Arc, mpsc};
use std::time::Instant;
use std::{fmt, io};

use rift_core::World;
use tokio::runtime::{Builder, Runtime};
use tokio::sync::{Semaphore, watch};

use super::accept::{Acceptor, Member, bind, server_has_closed};
use super::error::{Result, SocketError};
use super::link::Link;
use super::listen_options::ListenOptions;
use super::login::Logins;
use super::socket::LINGER;
use super::tls;
use super::traffic::{Counters, Traffic};
use crate::{ClientId, Protocol, Server};

/// A client's next message is taken only while less than this waits for its socket. A little slack keeps a short delay
/// of the I/O threads from holding back an update.
const OUTBOX_BYTES: usize = 1 << 10;

/// Accepts WebSocket connections for one [`Server`]. `A` is what the login function makes of a login, such as an account.
///
/// Dropping a listener cuts its connections, and [`close`](Self::close) ends them in good order.
///
/// ```
/// use rift::net::websocket::{Connection, ListenOptions, Listener};
/// use rift::net::{Server, replicate};
/// use rift::prelude::*;
///
/// replicate! { Realm {} }
///
/// let (mut server, mut world) = (Server::<Realm>::new(), World::new());
/// let mut listener = Listener::open(ListenOptions::port(0), |login| Ok(login.to_uppercase()))?;
/// let _connection = Connection::open(&format!("ws://{}", listener.address()), "ada")?;
///
/// let (client, account) = listener.receive(&mut server, &mut world).remove(0);
/// assert!(server.is_connected(client));
/// assert_eq!(account, "ADA");
/// # Ok::<(), rift::Error>(())
/// ```
pub struct Listener<A> {
    address: SocketAddr,
    members: BTreeMap<ClientId, Arc<Member>>,
    arrivals: mpsc::Receiver<(Arc<Member>, A)>,
    departures: Vec<(ClientId, SocketError)>,
    counters: Arc<Counters>,
    /// To drop this tells every task to close.
    is_open: Option<watch::Sender<()>>,
    runtime: Option<Runtime>,
}

impl<A: Send + 'static> Listener<A> {
    /// Starts to listen. `login` gets each client's login text, and returns an account or the reason to tell the client.
    /// It runs on threads of its own, so it may be slow. A panic in it refuses that one login.
    ///
    /// # Errors
    ///
    /// If the address is taken or not allowed, or the certificate or its key is unusable.
    pub fn open(
        mut options: ListenOptions,
        login: impl Fn(&str) -> Result<A, String> + Send + Sync + 'static,
    ) -> Result<Self> {
        options.login_threads = options.login_threads.clamp(1, Semaphore::MAX_PERMITS);
        let tls = options.identity.take().as_ref().map(tls::acceptor).transpose()?;
        let address = SocketAddr::new(options.address, options.port);
        let failed = |error: io::Error| SocketError::Listen { address, kind: error.kind(), reason: error.to_string() };
        let runtime = Builder::new_multi_thread()
            .worker_threads(options.io_threads.max(1))
            .max_blocking_threads(options.login_threads)
            .thread_name("rift-listener")
            .enable_all()
            .build()
            .map_err(failed)?;
        let handle = runtime.handle().clone();
        let ((arrived, arrivals), (open, is_open)) = (mpsc::channel(), watch::channel(()));
        let mut listener = Self {
            address,
            members: BTreeMap::new(),
            arrivals,
            departures: Vec::new(),
            counters: Arc::default(),
            is_open: Some(open),
            runtime: Some(runtime),
        };

        let _in_runtime = handle.enter();
        let socket = bind(address, options.send_buffer_bytes).map_err(failed)?;
        listener.address = socket.local_addr().map_err(failed)?;
        let (logins, counters) = (Logins::new(Arc::new(login), &options), listener.counters.clone());
        handle.spawn(Arc::new(Acceptor { options, tls, logins, counters, arrivals: arrived, is_open }).run(socket));
        Ok(listener)
    }
}

impl<A> Listener<A> {
    /// Where it listens, with the port that was picked if the options said 0.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Feeds the server what has come, and disconnects the clients that have left or misbehaved. Then it connects those
    /// that have logged in, and returns them. Call it before each tick. It never blocks.
    pub fn receive<P: Protocol>(&mut self, server: &mut Server<P>, world: &mut World) -> Vec<(ClientId, A)> {
        self.departures.clear();
        self.members.retain(|&client, member| {
            let Err(why) = feed(&member.link, client, server, world) else { return true };
            member.link.end(why.clone());
            server.disconnect(world, client);
            self.departures.push((client, why));
            false
        });
        let connect = |(member, account)| {
            let client = server.connect(world);
            let member: &Member = self.members.entry(client).or_insert(member);
            // The greeting goes ahead of any refusal, so a client with another protocol finds the difference itself.
            if let Some(greeting) = server.take(client) {
                member.link.send(greeting);
            }
            (client, account)
        };
        self.arrivals.try_iter().map(connect).collect()
    }

    /// Hands each client's news to its socket. Call it after each `update`. It never blocks: the news for a client whose
    /// socket is full stays in the server, and merges with later news.
    pub fn send<P: Protocol>(&mut self, server: &mut Server<P>) {
        for (&client, member) in &self.members {
            while member.link.has_room(OUTBOX_BYTES)
                && let Some(message) = server.take(client)
            {
                member.link.send(message);
            }
        }
    }

    /// Sends a client a refusal with this reason, and closes its socket. The next [`receive`](Self::receive) disconnects
    /// it, and feeds none of its inputs. Does nothing if the client is not connected.
    pub fn kick(&mut self, client: ClientId, reason: &str) {
        if let Some(member) = self.members.get(&client) {
            member.link.end(SocketError::refused(reason));
            // If the client has closed first, that reason stays, and would let its inputs through.
            member.link.take_received();
        }
    }

    /// The clients that the last [`receive`](Self::receive) has disconnected, each with the reason.
    pub fn departures(&self) -> &[(ClientId, SocketError)] {
        &self.departures
    }

    /// What has gone over all of its sockets, also those that never logged in.
    pub fn traffic(&self) -> Traffic {
        self.counters.read()
    }

    /// Sends the last news, disconnects every client and stops listening. It waits for the sockets to close, for two
    /// seconds at most. Tick once more if systems are to see the `Disconnected` events.
    pub fn close<P: Protocol>(&mut self, server: &mut Server<P>, world: &mut World) {
        self.send(server);
        self.is_open = None;
        for (client, member) in std::mem::take(&mut self.members) {
            member.link.end(server_has_closed());
            server.disconnect(world, client);
        }
        // The channel closes when the last task has ended.
        let deadline = Instant::now() + 2 * LINGER;
        while self.arrivals.recv_timeout(deadline.saturating_duration_since(Instant::now())).is_ok() {}
        self.stop_threads();
    }

    /// It does not wait for a login function that is still running.
    fn stop_threads(&mut self) {
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}

/// Gives the server one client's messages. An error says why that client is to be disconnected.
fn feed<P: Protocol>(link: &Link, client: ClientId, server: &mut Server<P>, world: &mut World) -> Result<()> {
    if !server.is_connected(client) {
        return Err(SocketError::closed("the server has disconnected this client"));
    }
    let (messages, end) = link.take_received();
    // What a client sends just before it leaves still counts, unless it was dropped.
    if matches!(end, None | Some(SocketError::Closed { .. })) {
        messages.iter().try_for_each(|message| server.receive(world, client, message))?;
    }
    end.map_or(Ok(()), Err)
}

impl<A> Drop for Listener<A> {
    fn drop(&mut self) {
        self.stop_threads();
    }
}

impl<A> fmt::Debug for Listener<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { address, members, .. } = self;
        f.debug_struct("Listener").field("address", address).field("clients", &members.len()).finish_non_exhaustive()
    }
}
