//! A listener's tasks: one accepts connections, and one for each connection leads it from the handshake to its end.

use std::io;
use std::net::SocketAddr;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use futures_util::SinkExt;
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};
use tokio_rustls::{TlsAcceptor, TlsStream};
use tokio_tungstenite::accept_async_with_config;
use tokio_tungstenite::tungstenite::Message;

use super::carry::{End, carry};
use super::error::{Result, SocketError};
use super::link::Link;
use super::listen_options::ListenOptions;
use super::lobby::{Lobby, Ticket};
use super::login::{Logins, Seat, read_login};
use super::meter::Meter;
use super::rate::Allowance;
use super::read::next_data;
use super::socket::{ACCEPTED, LINGER, Socket, Transport, config, hang_up, say_why};
use super::traffic::Counters;

/// How many connections the system holds until they are accepted, if it allows as many.
const BACKLOG: u32 = 4096;

/// An error such as a lack of descriptors comes again at once, so the next try waits.
const PAUSE_AFTER_ERROR: Duration = Duration::from_millis(20);

/// A client that has logged in. Its seat is free once both the game and the socket are done with it.
pub struct Member {
    pub link: Link,
    _seat: Seat,
}

/// What all of a listener's tasks share.
pub struct Acceptor<A> {
    pub options: ListenOptions,
    pub tls: Option<TlsAcceptor>,
    pub logins: Logins<A>,
    pub counters: Arc<Counters>,
    /// Its receiver learns from its being dropped that the last task has ended.
    pub arrivals: mpsc::Sender<(Arc<Member>, A)>,
    /// Its sender is dropped when the listener closes.
    pub is_open: watch::Receiver<()>,
}

pub fn server_has_closed() -> SocketError {
    SocketError::closed("the server has shut down")
}

pub fn bind(address: SocketAddr, send_buffer_bytes: u32) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // This lets a server restart at once. On Windows it would let another program take the port.
    socket.set_reuseaddr(cfg!(unix))?;
    // Accepted sockets inherit it.
    socket.set_send_buffer_size(send_buffer_bytes)?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

impl<A: Send + 'static> Acceptor<A> {
    pub async fn run(self: Arc<Self>, listener: TcpListener) {
        let lobby = Lobby::new(self.options.pending_connections, self.options.login_threads);
        loop {
            tokio::select! {
                () = self.closed() => return drop(listener),
                accepted = listener.accept() => match accepted {
                    Ok((stream, peer)) => drop(tokio::spawn(self.clone().serve(stream, lobby.enter(peer.ip())))),
                    Err(_) => sleep(PAUSE_AFTER_ERROR).await,
                }
            }
        }
    }

    async fn closed(&self) {
        let _ = self.is_open.clone().changed().await;
    }

    async fn serve(self: Arc<Self>, stream: TcpStream, ticket: Ticket) {
        // Boxed, so that the room for the handshake is given back when that is over.
        let Some((socket, member)) = Box::pin(self.admit(stream, ticket)).await else { return };
        let link = &member.link;
        let end_with_the_listener = async {
            tokio::select! {
                () = self.closed() => link.end(server_has_closed()),
                () = link.ended() => {}
            }
        };
        tokio::join!(carry(socket, link, End::Server(&self.options)), end_with_the_listener);
    }

    /// Leads a connection through the handshake and the login, and hands it to the game or turns it away.
    async fn admit(&self, stream: TcpStream, ticket: Ticket) -> Option<(Socket, Arc<Member>)> {
        let start = Instant::now();
        let mut socket = tokio::select! {
            socket = timeout(self.options.handshake_timeout, self.upgrade(stream)) => socket.ok()??,
            () = ticket.displaced() => return None,
            () = self.closed() => return None,
        };
        let verdict = tokio::select! {
            verdict = self.log_in(&mut socket, &ticket, start) => verdict,
            () = ticket.displaced() => Err(SocketError::refused("too many are waiting to log in; try again later")),
            () = self.closed() => Err(server_has_closed()),
        };
        let (account, seat) = match verdict {
            Ok(accepted) => accepted,
            Err(why) => {
                turn_away(socket, &ticket, &why).await;
                return None;
            }
        };
        let allowance = Allowance::per_second("bytes_per_second", self.options.bytes_per_second);
        socket.get_mut().meter().allowance = Some(allowance);
        let member = Arc::new(Member { link: Link::default(), _seat: seat });
        // The game hears first, so a client whose `open` has returned is in the next `receive`.
        self.arrivals.send((member.clone(), account)).ok()?;
        // If this fails or stalls, the reader finds the socket broken or silent.
        let _ = timeout(LINGER, socket.send(Message::text(ACCEPTED))).await;
        Some((socket, member))
    }

    async fn upgrade(&self, stream: TcpStream) -> Option<Socket> {
        let allowance = Allowance::in_all("handshake_bytes", self.options.handshake_bytes);
        let meter = Meter::new(stream, self.counters.clone(), Some(allowance)).ok()?;
        let transport: Box<dyn Transport> = match &self.tls {
            Some(tls) => Box::new(TlsStream::from(Box::pin(tls.accept(meter)).await.ok()?)),
            None => Box::new(meter),
        };
        accept_async_with_config(transport, Some(config(self.options.message_bytes))).await.ok()
    }

    async fn log_in(&self, socket: &mut Socket, ticket: &Ticket, start: Instant) -> Result<(A, Seat)> {
        let ListenOptions { handshake_timeout, login_timeout, login_bytes, .. } = self.options;
        let login = timeout(handshake_timeout.saturating_sub(start.elapsed()), read_login(socket, login_bytes))
            .await
            .map_err(|_| SocketError::TimedOut { option: "handshake_timeout", limit: handshake_timeout })??;
        ticket.set_queued(true);
        tokio::select! {
            verdict = self.logins.check(login, ticket) => verdict,
            () = sleep(login_timeout) => Err(SocketError::TimedOut { option: "login_timeout", limit: login_timeout }),
            // Reading on is how a client that has left is noticed, before it costs a turn.
            early = next_data(socket) => early.and(Err(SocketError::malformed("it came before the login was accepted"))),
        }
    }
}

/// The connection keeps its place in the lobby while it closes, so that the limit counts it.
async fn turn_away(mut socket: Socket, ticket: &Ticket, why: &SocketError) {
    ticket.set_queued(false);
    let closing = async {
        let _ = timeout(LINGER, say_why(&mut socket, why)).await;
        hang_up(socket).await;
    };
    tokio::select! {
        // Even a displaced connection gets one try at writing the reason.
        biased;
        () = closing => {}
        () = ticket.displaced() => {}
    }
}
