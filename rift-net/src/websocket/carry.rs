//! The life of a socket after the login, at either end.

use futures_util::StreamExt;

use super::connect_options::ConnectOptions;
use super::link::Link;
use super::listen_options::ListenOptions;
use super::read::{from_client, from_server};
use super::socket::{LINGER, Socket, hang_up};
use super::write::write_all;

/// Which end this is.
#[derive(Clone, Copy)]
pub enum End<'a> {
    Server(&'a ListenOptions),
    Client(&'a ConnectOptions),
}

/// Carries messages both ways until reading fails or the link is ended, and then closes the socket.
pub async fn carry(socket: Socket, link: &Link, end: End<'_>) {
    let (mut sink, mut stream) = socket.split();
    let reading = async {
        let read = async {
            match end {
                End::Server(options) => from_client(&mut stream, link, options).await,
                End::Client(options) => from_server(&mut stream, link, options).await,
            }
        };
        tokio::select! {
            why = read => link.end(why),
            () = link.ended() => {}
        }
    };
    let writing = async {
        tokio::select! {
            // A failed write does not end the link: the peer's reason for closing may still wait to be read.
            _ = write_all(&mut sink, link, matches!(end, End::Server(_))) => {}
            () = async { link.ended().await; tokio::time::sleep(LINGER).await } => {}
        }
    };
    tokio::join!(reading, writing);
    hang_up(stream.reunite(sink).expect("both halves are of one socket")).await;
}
