//! Opens a socket to a server, and logs in.

use std::fmt;
use std::sync::Arc;

use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_rustls::TlsStream;
use tokio_rustls::rustls::Error as TlsError;
use tokio_rustls::rustls::pki_types::ServerName;
use tokio_tungstenite::client_async_with_config;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::http::Uri;
use tokio_tungstenite::tungstenite::protocol::frame::coding::Data;

use super::connect_options::ConnectOptions;
use super::error::{Result, SocketError};
use super::meter::Meter;
use super::read::next_data;
use super::socket::{ACCEPTED, Socket, Transport, config};
use super::tls;
use super::traffic::Counters;
use super::write::write_message;
use crate::error::printable;
use crate::wire::{Unread, tag};

/// A URL, taken apart.
pub struct Target {
    uri: Uri,
    /// Without the brackets of an IPv6 address.
    host: String,
    port: u16,
    has_tls: bool,
}

impl Target {
    pub fn parse(url: &str) -> Result<Self> {
        let parts = url.parse().ok().and_then(|uri: Uri| {
            let (has_tls, usual_port) = match uri.scheme_str()? {
                "ws" => (false, 80),
                "wss" => (true, 443),
                _ => return None,
            };
            let host = uri.host().filter(|host| !host.is_empty())?;
            // `Uri` treats a port that is out of range as absent.
            let port = if uri.authority()?.as_str().ends_with(host) { usual_port } else { uri.port_u16()? };
            Some(Self { host: host.trim_matches(['[', ']']).to_owned(), port, has_tls, uri })
        });
        parts.ok_or_else(|| SocketError::BadUrl { url: printable(url) })
    }

    pub fn unreachable(&self, reason: impl fmt::Display) -> SocketError {
        let host = format!("{}:{}", self.uri.host().unwrap_or_default(), self.port);
        SocketError::Connect { host, reason: printable(&reason.to_string()) }
    }

    async fn upgrade(&self, options: &ConnectOptions, counters: Arc<Counters>) -> Result<Socket> {
        let stream = TcpStream::connect((self.host.as_str(), self.port)).await;
        let meter = stream.and_then(|stream| Meter::new(stream, counters, None)).map_err(|e| self.unreachable(e))?;
        let transport: Box<dyn Transport> =
            if self.has_tls { Box::new(self.secure(meter, options).await?) } else { Box::new(meter) };
        let upgraded = client_async_with_config(&self.uri, transport, Some(config(options.message_bytes))).await;
        Ok(upgraded.map_err(|error| self.unreachable(error))?.0)
    }

    async fn secure(&self, meter: Meter, options: &ConnectOptions) -> Result<TlsStream<Meter>> {
        let name = ServerName::try_from(self.host.clone()).map_err(|error| self.unreachable(error))?;
        let stream = tls::connector(&options.roots)?.connect(name, meter).await;
        stream.map(TlsStream::from).map_err(|error| match error.downcast() {
            Ok(error @ TlsError::InvalidCertificate(_)) => SocketError::tls(format!(
                "{error}; {} needs a certificate for that name, from a public authority or one that is passed to \
                 `ConnectOptions::root_certificate`",
                self.host
            )),
            Ok(error) => self.unreachable(error),
            Err(error) => self.unreachable(error),
        })
    }
}

pub async fn connect(
    target: Target,
    login: String,
    options: &ConnectOptions,
    counters: Arc<Counters>,
) -> Result<Socket> {
    let ConnectOptions { handshake_timeout, login_timeout, .. } = *options;
    let mut socket = timeout(handshake_timeout, target.upgrade(options, counters))
        .await
        .map_err(|_| SocketError::TimedOut { option: "handshake_timeout", limit: handshake_timeout })??;
    timeout(login_timeout, log_in(&mut socket, login))
        .await
        .map_err(|_| SocketError::TimedOut { option: "login_timeout", limit: login_timeout })??;
    Ok(socket)
}

async fn log_in(socket: &mut Socket, login: String) -> Result<()> {
    // If the write fails, the read that follows finds the server's reason or the broken connection.
    let _ = write_message(socket, Data::Text, login.into(), || None).await;
    match next_data(socket).await? {
        Message::Text(text) if text == ACCEPTED => Ok(()),
        Message::Binary(bytes) if bytes.first() == Some(&tag::REFUSAL) => {
            Err(SocketError::refused(Unread(&bytes[1..]).text()?))
        }
        _ => Err(SocketError::malformed("it is no answer to a login")),
    }
}
