//! The client's end, as the game's thread sees it.

use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::time::Duration;
use std::{fmt, io};

use rift_core::World;
use tokio::runtime::{Builder, Handle, Runtime};

use super::carry::{End, carry};
use super::connect::{Target, connect};
use super::connect_options::ConnectOptions;
use super::error::{Result, SocketError};
use super::link::Link;
use super::socket::LINGER;
use super::traffic::{Counters, Traffic};
use crate::{Client, Protocol};

/// While this much waits for the socket, further inputs stay in the `Client`.
const OUTBOX_BYTES: usize = 256 << 10;

/// A WebSocket to a server, for one [`Client`]. All connections of a process share two threads.
///
/// Dropping a connection closes it in the background.
///
/// ```
/// use rift::net::websocket::{Connection, ListenOptions, Listener};
/// use rift::net::{Client, Server, replicate};
/// use rift::prelude::*;
///
/// replicate! { Realm {} }
/// # let (mut server, mut world) = (Server::<Realm>::new(), World::new());
/// # let mut listener = Listener::open(ListenOptions::port(0), |_| Ok(()))?;
/// # let url = format!("ws://{}", listener.address());
///
/// let (mut client, mut mirror) = (Client::<Realm>::new(), World::new());
/// let mut connection = Connection::open(&url, "guest")?;
/// # listener.receive(&mut server, &mut world);
/// # server.update(&mut world)?;
/// # listener.send(&mut server);
///
/// // The server's first message tells the client its id.
/// connection.wait(std::time::Duration::from_secs(60));
/// connection.exchange(&mut client, &mut mirror)?;
/// assert!(client.id().is_some());
/// # Ok::<(), rift::Error>(())
/// ```
pub struct Connection {
    link: Arc<Link>,
    counters: Arc<Counters>,
    /// Gives the outcome of the login, and closes when the socket's task ends. The lock only makes it `Sync`.
    task: Mutex<mpsc::Receiver<Result<()>>>,
    /// What `exchange` has failed with. Later messages build on a failed one, so none is applied after it.
    failure: Option<SocketError>,
}

impl Connection {
    /// Connects to a `ws://` or `wss://` URL and logs in, with the default [`ConnectOptions`]. It blocks until the login is
    /// accepted or refused.
    ///
    /// # Errors
    ///
    /// If the server cannot be reached, is not trusted, refuses the login or takes too long.
    pub fn open(url: &str, login: &str) -> Result<Self> {
        Self::open_with(url, login, ConnectOptions::default())
    }

    /// The same as [`open`](Self::open), with other options.
    pub fn open_with(url: &str, login: &str, options: ConnectOptions) -> Result<Self> {
        let (target, login) = (Target::parse(url)?, login.to_owned());
        let runtime = shared_runtime().map_err(|error| target.unreachable(error))?;
        let (link, counters) = (Arc::<Link>::default(), Arc::<Counters>::default());
        let (report, task) = mpsc::sync_channel(1);
        let (task_link, task_counters) = (link.clone(), counters.clone());
        runtime.spawn(async move {
            // Boxed, so that the room for the handshake is given back when that is over.
            let socket = match Box::pin(connect(target, login, &options, task_counters)).await {
                Ok(socket) => socket,
                Err(error) => return drop(report.send(Err(error))),
            };
            let _ = report.send(Ok(()));
            carry(socket, &task_link, End::Client(&options)).await;
        });
        task.recv().map_err(|_| SocketError::closed("its task has panicked"))??;
        Ok(Self { link, counters, task: Mutex::new(task), failure: None })
    }

    /// Sends what the client has queued, and applies what has come to the mirror. It never blocks.
    ///
    /// # Errors
    ///
    /// Once the connection has ended, with the reason, and the same at each later call. All that came before the end has
    /// been applied. To go on, open a new connection, with a new client and a new mirror.
    pub fn exchange<P: Protocol>(&mut self, client: &mut Client<P>, mirror: &mut World) -> Result<()> {
        if let Some(failure) = &self.failure {
            return Err(failure.clone());
        }
        while self.link.has_room(OUTBOX_BYTES)
            && let Some(message) = client.take()
        {
            self.link.send(message);
        }
        let (messages, end) = self.link.take_received();
        let applied = messages.iter().try_for_each(|message| client.receive(mirror, message));
        let Some(failure) = applied.err().map(SocketError::from).or(end) else { return Ok(()) };
        self.link.end(failure.clone());
        Err(self.failure.insert(failure).clone())
    }

    /// Blocks until [`exchange`](Self::exchange) has a message to apply or an error to give, for `timeout` at most. Returns
    /// whether it has.
    pub fn wait(&self, timeout: Duration) -> bool {
        self.link.wait(timeout)
    }

    /// What has gone over its socket.
    pub fn traffic(&self) -> Traffic {
        self.counters.read()
    }

    /// Closes it, and waits until the server has what [`exchange`](Self::exchange) has sent, for two seconds at most. Call
    /// it before the process exits, if the last inputs matter.
    pub fn close(mut self) {
        self.end();
        let _ = self.task.get_mut().unwrap_or_else(PoisonError::into_inner).recv_timeout(2 * LINGER);
    }

    fn end(&self) {
        self.link.end(SocketError::closed("this end has closed it"));
    }
}

/// Starts with the first connection, and lasts as long as the process. A failure to start is not kept.
fn shared_runtime() -> io::Result<Handle> {
    static RUNTIME: Mutex<Option<Runtime>> = Mutex::new(None);
    let mut slot = RUNTIME.lock().unwrap_or_else(PoisonError::into_inner);
    let runtime = match slot.take() {
        Some(runtime) => runtime,
        None => Builder::new_multi_thread().worker_threads(2).thread_name("rift-connections").enable_all().build()?,
    };
    Ok(slot.insert(runtime).handle().clone())
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.end();
    }
}

impl fmt::Debug for Connection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Connection").field("failure", &self.failure).finish_non_exhaustive()
    }
}
