//! The settings for `https://`.

use std::path::Path;
use std::sync::Arc;

use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::crypto::ring;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};

use crate::Result;

pub fn acceptor(certificate: &Path, key: &Path) -> Result<TlsAcceptor> {
    let chain = CertificateDer::pem_file_iter(certificate).and_then(Iterator::collect);
    let chain = chain.map_err(|cause| format!("cannot read certificates from {}: {cause}", certificate.display()))?;
    // The parser's own error could quote a line of the key.
    let key = PrivateKeyDer::from_pem_file(key).map_err(|_| format!("cannot read a PEM key from {}", key.display()))?;
    #[allow(deprecated, reason = "the game's own sockets use ring too, so no second provider is built")]
    let builder = ServerConfig::builder_with_provider(ring::default_provider().into());
    let builder = builder.with_safe_default_protocol_versions()?;
    Ok(Arc::new(builder.with_no_client_auth().with_single_cert(chain, key)?).into())
}
