//! The TLS settings of both ends.

use std::sync::Arc;

use tokio_rustls::rustls::client::Resumption;
use tokio_rustls::rustls::crypto::{CryptoProvider, ring};
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::rustls::{ClientConfig, RootCertStore, ServerConfig};
use tokio_rustls::{TlsAcceptor, TlsConnector};

use super::error::{Result, SocketError};

/// A certificate chain and its private key, in PEM.
#[derive(Clone)]
pub struct Identity {
    pub certificate: Vec<u8>,
    pub key: Vec<u8>,
}

impl std::fmt::Debug for Identity {
    /// Leaves out the key, which must not reach a log.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Identity").finish_non_exhaustive()
    }
}

pub fn acceptor(identity: &Identity) -> Result<TlsAcceptor> {
    let chain = certificates(&identity.certificate)?;
    // The parser's own error could quote a line of the key.
    let key = PrivateKeyDer::from_pem_slice(&identity.key)
        .map_err(|_| SocketError::tls("the key is no private key in PEM; pass the file's contents, unencrypted"))?;
    let config = ServerConfig::builder_with_provider(provider())
        .with_safe_default_protocol_versions()
        .and_then(|builder| builder.with_no_client_auth().with_single_cert(chain, key))
        .map_err(|error| SocketError::tls(format!("{error}; pass a certificate and the key that belongs to it")))?;
    Ok(Arc::new(config).into())
}

pub fn connector(extra_roots: &[Vec<u8>]) -> Result<TlsConnector> {
    let mut roots = RootCertStore { roots: webpki_roots::TLS_SERVER_ROOTS.to_vec() };
    for pem in extra_roots {
        for certificate in certificates(pem)? {
            roots.add(certificate).map_err(|error| SocketError::tls(format!("a root is unusable: {error}")))?;
        }
    }
    let mut config = ClientConfig::builder_with_provider(provider())
        .with_safe_default_protocol_versions()
        .map_err(SocketError::tls)?
        .with_root_certificates(roots)
        .with_no_client_auth();
    // These settings serve one connection, so a cache of sessions would only take memory.
    config.resumption = Resumption::disabled();
    Ok(Arc::new(config).into())
}

/// The provider that the program has installed for rustls, or else ring.
#[allow(
    deprecated,
    reason = "ring lacks post-quantum key exchange, but builds far faster than the provider that has it"
)]
fn provider() -> Arc<CryptoProvider> {
    CryptoProvider::get_default().cloned().unwrap_or_else(|| Arc::new(ring::default_provider()))
}

fn certificates(pem: &[u8]) -> Result<Vec<CertificateDer<'static>>> {
    let certificates = CertificateDer::pem_slice_iter(pem).collect::<Result<Vec<_>, _>>().ok();
    (certificates.filter(|certificates| !certificates.is_empty()))
        .ok_or_else(|| SocketError::tls("a certificate is not in PEM; pass the file's contents, not its path"))
}
