//! The thread that accepts connections, and keeps their number bounded.

use std::io;
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crate::connection::{Connection, Shared};
use crate::limits::STRANGERS;

/// std cannot interrupt a blocking `accept`, so the thread looks for new connections this often.
const PAUSE: Duration = Duration::from_millis(25);

/// Dropping it frees the port, and ends each connection once its last reply is written.
pub struct Listener {
    pub address: SocketAddr,
    is_closed: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Listener {
    pub fn start(shared: Shared) -> io::Result<Self> {
        let socket = TcpListener::bind(shared.options.address)?;
        socket.set_nonblocking(true)?;
        let (address, is_closed) = (socket.local_addr()?, Arc::new(AtomicBool::new(false)));
        let (mut peers, must_end) = (Peers { shared: Arc::new(shared), all: Vec::new() }, is_closed.clone());
        let thread = thread::Builder::new().name("rift-console".to_owned()).spawn(move || {
            while !must_end.load(Ordering::SeqCst) {
                peers.all.retain(|(_, thread)| !thread.is_finished());
                match socket.accept() {
                    Ok((stream, _)) => peers.add(stream),
                    // Any other error, such as a lack of file descriptors, may pass as well.
                    Err(_) => thread::park_timeout(PAUSE),
                }
            }
            peers.all.iter().for_each(|(connection, _)| _ = connection.stream.shutdown(Shutdown::Read));
        })?;
        Ok(Self { address, is_closed, thread: Some(thread) })
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.is_closed.store(true, Ordering::SeqCst);
        if let Some(thread) = self.thread.take() {
            thread.thread().unpark();
            _ = thread.join();
        }
    }
}

struct Peers {
    shared: Arc<Shared>,
    /// The oldest first.
    all: Vec<(Arc<Connection>, JoinHandle<()>)>,
}

impl Peers {
    fn add(&mut self, stream: TcpStream) {
        if self.all.iter().filter(|(it, _)| it.is_stranger.load(Ordering::SeqCst)).count() >= STRANGERS {
            self.evict_oldest_stranger();
        }
        let connection = Arc::new(Connection { stream: Arc::new(stream), is_stranger: AtomicBool::new(true) });
        let (own, shared) = (connection.clone(), self.shared.clone());
        let thread = thread::Builder::new().name("rift-console-peer".to_owned()).spawn(move || own.run(&shared));
        self.all.extend(thread.ok().map(|thread| (connection, thread)));
    }

    /// Turning the newcomer away instead would let a few silent connections lock every operator out.
    fn evict_oldest_stranger(&mut self) {
        if let Some(index) = self.all.iter().position(|(it, _)| it.is_stranger.swap(false, Ordering::SeqCst)) {
            let (connection, thread) = self.all.remove(index);
            _ = connection.stream.shutdown(Shutdown::Both);
            _ = thread.join();
        }
    }
}
