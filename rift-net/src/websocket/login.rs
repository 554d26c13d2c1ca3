//! Reads a login, and runs the game's login function on it.

use std::sync::Arc;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio_tungstenite::tungstenite::Message;

use super::error::{Result, SocketError};
use super::listen_options::ListenOptions;
use super::lobby::Ticket;
use super::read::next_data;
use super::socket::Socket;

pub type LoginFunction<A> = dyn Fn(&str) -> Result<A, String> + Send + Sync;

/// One of the places that `ListenOptions::connections` allows.
pub type Seat = OwnedSemaphorePermit;

pub async fn read_login(socket: &mut Socket, limit: usize) -> Result<String> {
    match next_data(socket).await? {
        Message::Text(login) if login.len() > limit => Err(SocketError::OverLimit { option: "login_bytes", limit }),
        Message::Text(login) => Ok(login.as_str().to_owned()),
        _ => Err(SocketError::malformed("the first message must be the login, as text")),
    }
}

pub struct Logins<A> {
    function: Arc<LoginFunction<A>>,
    threads: Arc<Semaphore>,
    seats: Arc<Semaphore>,
}

impl<A: Send + 'static> Logins<A> {
    pub fn new(function: Arc<LoginFunction<A>>, options: &ListenOptions) -> Self {
        let semaphore = |permits: usize| Arc::new(Semaphore::new(permits.min(Semaphore::MAX_PERMITS)));
        Self { function, threads: semaphore(options.login_threads), seats: semaphore(options.connections) }
    }

    /// Waits for a turn at the login function. To drop the future gives up the place in the queue.
    pub async fn check(&self, login: String, ticket: &Ticket) -> Result<(A, Seat)> {
        let full = || SocketError::refused("the server is full; try again later");
        if self.seats.available_permits() == 0 {
            return Err(full());
        }
        let turn = ticket.turns.clone().acquire_owned().await;
        let thread = self.threads.clone().acquire_owned().await;
        // The seat comes first, so that a login which the game has accepted is never refused for want of one.
        let seat = self.seats.clone().try_acquire_owned().map_err(|_| full())?;
        let function = self.function.clone();
        let verdict = tokio::task::spawn_blocking(move || {
            // A call cannot be stopped, so it keeps its turn even if its client leaves.
            let _held = (turn, thread);
            function(&login)
        });
        match verdict.await {
            Ok(Ok(account)) => Ok((account, seat)),
            Ok(Err(reason)) => Err(SocketError::refused(&reason)),
            // The panic's text is for the server's log alone.
            Err(_) => Err(SocketError::refused("the server has failed to check this login")),
        }
    }
}
