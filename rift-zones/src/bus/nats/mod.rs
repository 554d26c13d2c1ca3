//! A bus on NATS JetStream. Each zone has a thread of its own for it, so that no tick waits for the broker.

mod inbox;
mod options;
mod streams;
mod worker;

use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use async_nats::ServerAddr;
use bytes::Bytes;
pub use options::NatsOptions;
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use worker::{Request, Shared, Token, Worker};

use super::{Endpoint, Status, Transport};
use crate::ZoneError;
use crate::error::Result;
use crate::identity::Identity;

/// How long a zone that closes waits for its last frames to reach the broker.
const LINGER: Duration = Duration::from_secs(2);

pub struct Nats {
    servers: Vec<ServerAddr>,
    options: NatsOptions,
}

impl Nats {
    pub fn new(address: &str, options: NatsOptions) -> Result<Self> {
        // The address is never quoted, since it may hold a password.
        let parse = |address: &str| match address.trim().parse::<ServerAddr>() {
            Ok(server) if server.has_user_pass() => Err("its address holds a login; give that in `NatsOptions`".into()),
            Ok(server) if server.is_websocket() => Err("its address must not be that of a WebSocket".into()),
            Ok(server) if !server.clone().into_inner().host_str().unwrap_or_default().is_empty() => Ok(server),
            _ => Err("its address must have the form HOST:PORT, nats://HOST:PORT or tls://HOST:PORT".into()),
        };
        let servers: Result<_, String> = address.split(',').map(parse).collect();
        let servers = servers.map_err(|reason| ZoneError::BadBus { reason })?;
        options.for_client().map(|_| Self { servers, options })
    }
}

impl Transport for Nats {
    fn join(&self, zone: &str, identity: Identity) -> Result<Box<dyn Endpoint>> {
        let failed = |cause| ZoneError::BadBus { reason: format!("its thread cannot start: {cause}") };
        let (shared, (requests, queue), (ending, has_ended)) = (Arc::default(), unbounded_channel(), mpsc::channel());
        let (servers, options) = (self.servers.clone(), self.options.clone());
        let worker = Worker { servers, options, zone: zone.to_owned(), identity, shared: Arc::clone(&shared) };
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(failed)?;
        let work = move || {
            runtime.block_on(worker.run(queue));
            drop(ending);
        };
        thread::Builder::new().name("rift-nats".into()).spawn(work).map_err(failed)?;
        Ok(Box::new(Member { shared, requests: Some(requests), has_ended, uncommitted: Vec::new() }))
    }
}

struct Member {
    shared: Arc<Shared>,
    /// To drop this ends the worker.
    requests: Option<UnboundedSender<Request>>,
    /// Closes when the worker has ended.
    has_ended: mpsc::Receiver<()>,
    /// Of the frames that `receive` has given.
    uncommitted: Vec<Token>,
}

impl Member {
    /// A worker that has ended needs nothing more.
    fn request(&self, request: Request) {
        if let Some(requests) = &self.requests {
            _ = requests.send(request);
        }
    }
}

impl Endpoint for Member {
    fn status(&self) -> Status {
        self.shared.status()
    }

    fn receive(&mut self) -> Vec<Bytes> {
        let (frames, tokens): (_, Vec<_>) = self.shared.take_frames().into_iter().unzip();
        self.uncommitted.extend(tokens);
        frames
    }

    fn acknowledge(&mut self) {
        if !self.uncommitted.is_empty() {
            let tokens = std::mem::take(&mut self.uncommitted);
            self.request(Request::Acknowledge(tokens));
        }
    }

    fn send(&mut self, to: &str, frame: Bytes) {
        self.request(Request::Publish { to: to.to_owned(), frame });
    }

    fn close(&mut self) {
        self.requests = None;
        if matches!(self.status(), Status::Up { .. }) {
            _ = self.has_ended.recv_timeout(LINGER);
        }
    }
}
