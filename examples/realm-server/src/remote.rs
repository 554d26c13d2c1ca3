//! Which server a client joins.

use std::fs;
use std::path::PathBuf;

use rift::net::websocket::{ConnectOptions, Connection};

use crate::Result;
use crate::credentials::Credentials;
use crate::protocol::Follow;

#[derive(clap::Args, Clone)]
pub struct Remote {
    /// The server
    #[arg(long, default_value = "ws://127.0.0.1:4000")]
    url: String,
    /// Also trusts this PEM certificate, such as a self-signed one of the server's
    #[arg(long, value_name = "FILE")]
    trust: Option<PathBuf>,
}

impl Remote {
    pub fn at(url: String) -> Self {
        Self { url, trust: None }
    }

    pub fn connect(&self, credentials: &Credentials) -> Result<Connection> {
        self.open(&self.url, &credentials.to_login())
    }

    /// Connects to another zone of the same game.
    pub fn follow(&self, follow: &Follow) -> Result<Connection> {
        self.open(&follow.url, &follow.ticket)
    }

    fn open(&self, url: &str, login: &str) -> Result<Connection> {
        let mut options = ConnectOptions::default();
        if let Some(path) = &self.trust {
            let pem = fs::read(path).map_err(|cause| format!("cannot read {}: {cause}", path.display()))?;
            options = options.root_certificate(pem);
        }
        Ok(Connection::open_with(url, login, options)?)
    }
}
