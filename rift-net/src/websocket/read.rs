//! Reads a socket into its link's inbox, and notices a peer that has gone silent.

use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, Instant};

use futures_util::{Stream, StreamExt};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};
use tokio_tungstenite::tungstenite::{Error, Message};

use super::connect_options::ConnectOptions;
use super::error::{Result, SocketError};
use super::link::Link;
use super::listen_options::ListenOptions;
use super::rate::Allowance;
use super::socket::closed_by_peer;

pub trait Incoming: Stream<Item = Result<Message, Error>> + Unpin {}

impl<S: Stream<Item = Result<Message, Error>> + Unpin> Incoming for S {}

/// The next message, ping or pong. The end of the connection is an error.
pub async fn next(stream: &mut impl Incoming) -> Result<Message> {
    match stream.next().await.ok_or_else(SocketError::peer_has_left)?.map_err(SocketError::of_websocket)? {
        Message::Close(frame) => Err(closed_by_peer(frame)),
        message => Ok(message),
    }
}

/// The next message that is no ping or pong.
pub async fn next_data(stream: &mut impl Incoming) -> Result<Message> {
    loop {
        if let message @ (Message::Text(_) | Message::Binary(_)) = next(stream).await? {
            return Ok(message);
        }
    }
}

/// Reads from a client that has logged in, and returns why that has ended.
pub async fn from_client(stream: &mut impl Incoming, link: &Link, options: &ListenOptions) -> SocketError {
    let (last_pong, pongs) = watch::channel(0);
    let mut rate = Allowance::per_second("messages_per_second", options.messages_per_second);
    let reading = async {
        loop {
            let message = next(stream).await?;
            rate.spend(1, Instant::now())?;
            match message {
                // A copy, because a slice would keep the whole of a read buffer alive.
                Message::Binary(bytes) => link.deliver(bytes.to_vec(), options.inbox_bytes).await,
                Message::Pong(payload) => {
                    if let Ok(payload) = payload[..].try_into() {
                        last_pong.send_replace(u64::from_le_bytes(payload));
                    }
                }
                Message::Text(_) => return Err::<std::convert::Infallible, _>(unexpected_text()),
                _ => {}
            }
        }
    };
    tokio::select! {
        Err(why) = reading => why,
        why = demand_pongs(link, pongs, options.silence_timeout) => why,
    }
}

/// A ping queues behind the updates and cannot be guessed, so only a client that reads them can answer it. Nothing else
/// that a client sends counts as a sign of life.
async fn demand_pongs(link: &Link, mut pongs: watch::Receiver<u64>, limit: Duration) -> SocketError {
    let secret = RandomState::new();
    for round in 0u64.. {
        sleep(limit / 3).await;
        let payload = secret.hash_one(round);
        link.ping(payload);
        if timeout(limit - limit / 3, pongs.wait_for(|pong| *pong == payload)).await.is_err() {
            break;
        }
    }
    silent(limit)
}

/// Reads from a server that has accepted the login, and returns why that has ended.
pub async fn from_server(stream: &mut impl Incoming, link: &Link, options: &ConnectOptions) -> SocketError {
    let limit = options.silence_timeout;
    loop {
        let mut read = timeout(limit / 3, next(stream)).await;
        if read.is_err() {
            link.ping(0);
            read = timeout(limit - limit / 3, next(stream)).await;
        }
        match read {
            Ok(Ok(Message::Binary(bytes))) => link.deliver(bytes.to_vec(), options.inbox_bytes).await,
            // The pong goes out with the next read. A game that has hung must not be kept alive by this task.
            Ok(Ok(Message::Ping(_))) => link.game_has_kept_up().await,
            Ok(Ok(Message::Text(_))) => return unexpected_text(),
            Ok(Ok(_)) => {}
            Ok(Err(why)) => return why,
            Err(_) => return silent(limit),
        }
    }
}

fn silent(limit: Duration) -> SocketError {
    SocketError::TimedOut { option: "silence_timeout", limit }
}

fn unexpected_text() -> SocketError {
    SocketError::malformed("it is text, and after the login every message is binary")
}
