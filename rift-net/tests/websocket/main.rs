//! The WebSocket transport, over real sockets on the loopback address.

#[cfg(unix)]
mod alone;
mod closing;
mod host;
mod logins;
#[cfg(unix)]
mod memory;
mod misbehaving;
mod peer;
mod playing;
mod silence;
mod tls;
