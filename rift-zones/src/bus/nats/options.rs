//! How to reach and log in to a NATS server.

use std::path::{Path, PathBuf};
use std::{fmt, fs};

use async_nats::ConnectOptions;

use crate::ZoneError;
use crate::error::{Result, check_name};

/// The credentials, the TLS files and the namespace of [`Bus::nats_with`](crate::Bus::nats_with).
///
/// ```
/// use rift::zones::{Bus, NatsOptions};
///
/// let options = NatsOptions::new().user_and_password("realm", "open sesame").require_tls(true);
/// let bus = Bus::nats_with("127.0.0.1:4222", options)?;
/// assert!(Bus::nats_with("127.0.0.1:4222", NatsOptions::new().credentials_file("missing.creds")).is_err());
/// # Ok::<(), rift::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct NatsOptions {
    pub(super) namespace: String,
    pub(super) replicas: usize,
    token: Option<String>,
    user: Option<(String, String)>,
    credentials_file: Option<PathBuf>,
    require_tls: bool,
    root_certificates: Vec<PathBuf>,
    client_certificate: Option<(PathBuf, PathBuf)>,
}

impl NatsOptions {
    /// The options of `Bus::nats`: no credentials, and TLS if the server asks for it.
    pub fn new() -> Self {
        Self {
            namespace: "rift".into(),
            replicas: 1,
            token: None,
            user: None,
            credentials_file: None,
            require_tls: false,
            root_certificates: Vec::new(),
            client_certificate: None,
        }
    }

    /// What the subjects and streams begin with, so that several games can share a server. The default is `rift`.
    pub fn namespace(self, namespace: &str) -> Self {
        Self { namespace: namespace.to_owned(), ..self }
    }

    /// On how many servers of a cluster the streams are made, if they do not exist yet. The default is 1.
    pub fn replicas(self, replicas: usize) -> Self {
        Self { replicas, ..self }
    }

    /// Logs in with a token.
    pub fn token(self, token: &str) -> Self {
        Self { token: Some(token.to_owned()), ..self }
    }

    /// Logs in as a user.
    pub fn user_and_password(self, user: &str, password: &str) -> Self {
        Self { user: Some((user.to_owned(), password.to_owned())), ..self }
    }

    /// Logs in with a `.creds` file, which holds a JWT and its key. It is read anew for each connection.
    pub fn credentials_file(self, path: impl AsRef<Path>) -> Self {
        Self { credentials_file: Some(path.as_ref().to_owned()), ..self }
    }

    /// Whether to refuse a server without TLS. A `tls://` address or a certificate here says so too.
    pub fn require_tls(self, require_tls: bool) -> Self {
        Self { require_tls, ..self }
    }

    /// Trusts the authorities in this PEM file, in place of the system's.
    pub fn root_certificate(mut self, path: impl AsRef<Path>) -> Self {
        self.root_certificates.push(path.as_ref().to_owned());
        self
    }

    /// Shows the server this PEM certificate, which has this PEM key.
    pub fn client_certificate(self, certificate: impl AsRef<Path>, key: impl AsRef<Path>) -> Self {
        Self { client_certificate: Some((certificate.as_ref().to_owned(), key.as_ref().to_owned())), ..self }
    }

    /// It reads every file, so that a wrong path is an error at once and not a bus that never comes up.
    pub(super) fn for_client(&self) -> Result<ConnectOptions> {
        check_name(&self.namespace)?;
        let unusable =
            |path: &Path, cause| ZoneError::BadBus { reason: format!("cannot use {}: {cause}", path.display()) };
        let existing = |path: &PathBuf| fs::read(path).map(|_| path.clone()).map_err(|cause| unusable(path, cause));
        let has_certificate = !self.root_certificates.is_empty() || self.client_certificate.is_some();

        let mut options = ConnectOptions::new().require_tls(self.require_tls || has_certificate);
        if let Some(token) = &self.token {
            options = options.token(token.clone());
        }
        if let Some((user, password)) = &self.user {
            options = options.user_and_password(user.clone(), password.clone());
        }
        if let Some(path) = &self.credentials_file {
            let logged_in = fs::read_to_string(path).and_then(|text| options.credentials(&text));
            options = logged_in.map_err(|cause| unusable(path, cause))?;
        }
        for path in &self.root_certificates {
            options = options.add_root_certificates(existing(path)?);
        }
        if let Some((certificate, key)) = &self.client_certificate {
            options = options.add_client_certificate(existing(certificate)?, existing(key)?);
        }
        Ok(options)
    }
}

impl Default for NatsOptions {
    fn default() -> Self {
        Self::new()
    }
}

/// It leaves the secrets out.
impl fmt::Debug for NatsOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("NatsOptions").field("namespace", &self.namespace).finish_non_exhaustive()
    }
}
