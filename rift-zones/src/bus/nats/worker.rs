//! One zone's connection to the broker.
//!
//! Any trouble ends the session, and the next one begins from nothing: it connects, makes the streams if they are gone,
//! and claims the name again. So a broker that was restarted, or wiped, is no special case.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use async_nats::jetstream::message::Acker;
use async_nats::{Client, Event, ServerAddr, jetstream};
use bytes::Bytes;
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use rift_net::__private::printable;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use super::NatsOptions;
use super::inbox::Inbox;
use super::streams::{Result, Streams};
use crate::bus::Status;
use crate::identity::Identity;

const FIRST_PAUSE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);
const PATIENCE: Duration = Duration::from_millis(250);

pub enum Request {
    Publish { to: String, frame: Bytes },
    Acknowledge(Vec<Token>),
}

/// What acknowledges one frame, in the session that it came in.
pub struct Token {
    session: u64,
    acker: Acker,
}

/// What the worker and the zone's thread both reach.
#[derive(Default)]
pub struct Shared {
    status: Mutex<Option<Status>>,
    frames: Mutex<Inbox<Token>>,
}

/// Each change is one assignment or push, so a panic cannot leave a value half changed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Shared {
    pub fn status(&self) -> Status {
        lock(&self.status).clone().unwrap_or_else(|| Status::Down("the broker has not answered yet".into()))
    }

    pub fn take_frames(&self) -> Vec<(Bytes, Token)> {
        lock(&self.frames).take()
    }
}

pub struct Worker {
    pub servers: Vec<ServerAddr>,
    pub options: NatsOptions,
    pub zone: String,
    pub identity: Identity,
    pub shared: Arc<Shared>,
}

impl Worker {
    /// Runs until the zone is gone, or its name turns out to be taken.
    pub async fn run(self, mut requests: UnboundedReceiver<Request>) {
        let mut pause = FIRST_PAUSE;
        for session in 1.. {
            let Err(cause) = self.run_session(session, &mut requests).await else { return };
            let down = Status::Down(printable(&cause.to_string()));
            let was_up = matches!(lock(&self.shared.status).replace(down), Some(Status::Up { .. }));
            pause = if was_up { FIRST_PAUSE } else { LONGEST_PAUSE.min(2 * pause) };
            tokio::time::sleep(pause).await;
            // The zone sends again what is not confirmed, and the broker what is not acknowledged.
            while requests.try_recv().is_ok() {}
            self.shared.take_frames();
            if requests.is_closed() {
                return;
            }
        }
    }

    async fn run_session(&self, session: u64, requests: &mut UnboundedReceiver<Request>) -> Result<()> {
        let (report, mut troubles) = unbounded_channel();
        let options =
            self.options.for_client()?.name(format!("rift zone {}", self.zone)).event_callback(move |event| {
                if event != Event::Connected {
                    _ = report.send(event);
                }
                std::future::ready(())
            });
        // One try is the least that the client takes. If it tried on, it would outlive the session.
        let client = options.max_reconnects(1).connect(&self.servers[..]).await?;
        tokio::select! {
            outcome = self.serve(client, session, requests) => outcome,
            Some(event) = troubles.recv() => Err(format!("the connection to the broker has ended: {event}").into()),
        }
    }

    async fn serve(&self, client: Client, session: u64, requests: &mut UnboundedReceiver<Request>) -> Result<()> {
        let jetstream = jetstream::new(client.clone());
        let streams = Streams { jetstream: &jetstream, options: &self.options };
        let has_name = streams.claim(&self.zone, self.identity).await;
        if !has_name.map_err(|cause| format!("the broker keeps no names ({cause}); start it with `-js`"))? {
            *lock(&self.shared.status) = Some(Status::NameTaken);
            return Ok(());
        }
        let (mut frames, mut unstored) = (streams.frames_for(&self.zone).await?, FuturesUnordered::new());
        *lock(&self.shared.status) =
            Some(Status::Up { session, largest_frame: client.max_payload(), patience: PATIENCE });
        loop {
            tokio::select! {
                // The client lets only so many publications wait for the broker, so those that are done come first.
                biased;
                Some(stored) = unstored.next() => drop(stored?),
                frame = frames.next() => {
                    let (message, acker) = frame.ok_or("the broker has stopped delivering")??.split();
                    lock(&self.shared.frames).push(message.payload, Token { session, acker });
                }
                request = requests.recv(), if unstored.len() < 1024 => match request {
                    Some(Request::Publish { to, frame }) => {
                        unstored.push(jetstream.publish(streams.mail_subject(&to), frame).await?.into_future());
                    }
                    Some(Request::Acknowledge(tokens)) => {
                        for token in tokens.iter().filter(|token| token.session == session) {
                            token.acker.ack().await?;
                        }
                    }
                    None => break,
                },
            }
        }
        while unstored.next().await.is_some() {}
        Ok(client.flush().await?)
    }
}
