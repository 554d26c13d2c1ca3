//! Bare WebSockets, for a peer that does what a `Connection` or a `Listener` never would.

use std::io::{ErrorKind, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::thread;

use rift::net::{Client, ClientId};
use tokio_tungstenite::tungstenite::{self, Message, WebSocket};

use crate::host::{DEADLINE, Host, Realm};

pub type Peer = WebSocket<TcpStream>;

pub fn tcp(host: &Host) -> TcpStream {
    let stream = TcpStream::connect(host.listener.address()).unwrap();
    stream.set_read_timeout(Some(DEADLINE)).unwrap();
    stream.set_write_timeout(Some(DEADLINE)).unwrap();
    stream
}

pub fn upgraded(host: &Host) -> Peer {
    tungstenite::client(host.url(), tcp(host)).unwrap().0
}

/// Logs in and greets, as the manual describes it.
pub fn joined(host: &mut Host) -> (ClientId, Peer) {
    let mut peer = upgraded(host);
    peer.send(Message::text("peer")).unwrap();
    assert_eq!(peer.read().unwrap(), Message::text("accepted"));
    peer.send(Message::binary(Client::<Realm>::new().take().unwrap())).unwrap();
    (host.admit("peer"), peer)
}

/// Reads up to a refusal, and gives its reason.
pub fn refusal(peer: &mut Peer) -> String {
    loop {
        if let Message::Binary(bytes) = peer.read().unwrap()
            && bytes[0] == 4
        {
            return String::from_utf8_lossy(&bytes[1..]).into_owned();
        }
    }
}

#[track_caller]
pub fn assert_hung_up(stream: &mut TcpStream) {
    if let Err(error) = stream.read_to_end(&mut Vec::new()) {
        assert!(!matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut), "it is still open");
    }
}

/// Writes these bytes over and over on another thread, and never reads, until the socket breaks.
pub fn flood(peer: &Peer, bytes: &[u8]) -> thread::JoinHandle<()> {
    let (mut stream, bytes) = (peer.get_ref().try_clone().unwrap(), bytes.repeat(64));
    thread::spawn(move || while stream.write_all(&bytes).is_ok() {})
}

/// A client's frame with a short payload, under a mask of zeros.
pub fn frame(first_byte: u8, payload: &[u8]) -> Vec<u8> {
    assert!(payload.len() < 126);
    [&[first_byte, 0x80 | payload.len() as u8, 0, 0, 0, 0], payload].concat()
}

/// The URL of a server that reads one login, runs `script`, and then answers nothing until the client hangs up.
pub fn scripted_server(script: impl FnOnce(&mut Peer) + Send + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("ws://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        let mut peer = tungstenite::accept(listener.accept().unwrap().0).unwrap();
        peer.read().unwrap();
        script(&mut peer);
        assert_hung_up(peer.get_mut());
    });
    url
}
