//! Accepting connections, and bounding what each may cost.

use std::convert::Infallible;
use std::future::ready;
use std::sync::Arc;
use std::time::Duration;

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{sleep, timeout};
use tokio_rustls::TlsAcceptor;

use super::seats::Seats;
use super::site::Site;

/// For the TLS handshake, and again for the request.
const TIME_TO_ASK: Duration = Duration::from_secs(10);
/// For all of a connection, which carries one request. It leaves a slow phone the time to fetch the largest file.
const TIME_IN_ALL: Duration = Duration::from_secs(120);
const REQUEST_BYTES: usize = 32 << 10;

/// An error such as a lack of open files comes again at once, so the next try waits.
const PAUSE_AFTER_ERROR: Duration = Duration::from_millis(50);

pub async fn accept_all(listener: TcpListener, tls: Option<TlsAcceptor>, site: Site) {
    let (site, mut seats) = (Arc::new(site), Seats::default());
    loop {
        let Ok((stream, peer)) = listener.accept().await else {
            sleep(PAUSE_AFTER_ERROR).await;
            continue;
        };
        let Some(seat) = seats.take(peer.ip()) else { continue };
        let serving = timeout(TIME_IN_ALL, serve(stream, tls.clone(), site.clone()));
        tokio::spawn(async move {
            _ = serving.await;
            drop(seat);
        });
    }
}

async fn serve(stream: TcpStream, tls: Option<TlsAcceptor>, site: Arc<Site>) {
    let Some(tls) = tls else { return answer(stream, &site).await };
    if let Ok(Ok(stream)) = timeout(TIME_TO_ASK, tls.accept(stream)).await {
        answer(stream, &site).await;
    }
}

/// A failure concerns this peer alone. It is not logged, so that no peer can fill the log.
async fn answer(stream: impl AsyncRead + AsyncWrite + Unpin, site: &Site) {
    let service = service_fn(|request| ready(Ok::<_, Infallible>(site.answer(request.method(), request.uri().path()))));
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(TIME_TO_ASK).max_buf_size(REQUEST_BYTES).keep_alive(false);
    _ = http.serve_connection(TokioIo::new(stream), service).await;
}
