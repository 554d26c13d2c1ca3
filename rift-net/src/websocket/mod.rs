//! Carries replication over WebSockets, with or without TLS: a [`Listener`] serves a [`Server`](crate::Server), and a
//! [`Connection`] serves a [`Client`](crate::Client).
//!
//! The sockets run on threads of their own, so a game loop stays synchronous and never waits for a peer. This needs the
//! feature `websocket`. The manual's page `docs/websocket.md` has the rules and the limits.
//!
//! ```
//! use rift::net::websocket::{Connection, ListenOptions, Listener};
//! use rift::net::{Client, Server, replicate};
//! use rift::prelude::*;
//!
//! replicate! { Realm {} }
//!
//! let (mut server, mut world) = (Server::<Realm>::new(), World::new());
//! let mut listener = Listener::open(ListenOptions::port(0), |login| Ok(login.to_owned()))?;
//!
//! let (mut client, mut mirror) = (Client::<Realm>::new(), World::new());
//! let mut connection = Connection::open(&format!("ws://{}", listener.address()), "guest")?;
//!
//! let joined = listener.receive(&mut server, &mut world);
//! server.update(&mut world)?;
//! listener.send(&mut server);
//!
//! connection.wait(std::time::Duration::from_secs(60));
//! connection.exchange(&mut client, &mut mirror)?;
//! assert_eq!(joined, [(client.id().unwrap(), "guest".to_owned())]);
//! # Ok::<(), rift::Error>(())
//! ```

mod accept;
mod carry;
mod connect;
mod connect_options;
mod connection;
mod error;
mod link;
mod listen_options;
mod listener;
mod lobby;
mod login;
mod meter;
mod rate;
mod read;
mod socket;
mod tls;
mod traffic;
mod write;

pub use connect_options::ConnectOptions;
pub use connection::Connection;
pub use error::SocketError;
pub use listen_options::ListenOptions;
pub use listener::Listener;
pub use traffic::Traffic;
