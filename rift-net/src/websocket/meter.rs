//! A TCP stream that counts its bytes, and limits those that it reads.

use std::io;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::task::{Context, Poll, ready};
use std::time::Instant;

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;

use super::rate::Allowance;
use super::traffic::Counters;

/// It lies below TLS and the framing, so it also sees floods that never add up to a message, such as empty fragments.
pub struct Meter {
    stream: TcpStream,
    counters: Arc<Counters>,
    pub allowance: Option<Allowance>,
}

impl Meter {
    pub fn new(stream: TcpStream, counters: Arc<Counters>, allowance: Option<Allowance>) -> io::Result<Self> {
        stream.set_nodelay(true)?;
        Ok(Self { stream, counters, allowance })
    }
}

impl AsyncRead for Meter {
    fn poll_read(mut self: Pin<&mut Self>, cx: &mut Context<'_>, buffer: &mut ReadBuf<'_>) -> Poll<io::Result<()>> {
        let before = buffer.filled().len();
        ready!(Pin::new(&mut self.stream).poll_read(cx, buffer))?;
        let len = buffer.filled().len() - before;
        self.counters.received.fetch_add(len as u64, Ordering::Relaxed);
        if let Some(Err(error)) = self.allowance.as_mut().map(|allowance| allowance.spend(len, Instant::now())) {
            // A read that fails must not have filled the buffer.
            buffer.set_filled(before);
            return Poll::Ready(Err(io::Error::other(error)));
        }
        Poll::Ready(Ok(()))
    }
}

impl AsyncWrite for Meter {
    fn poll_write(mut self: Pin<&mut Self>, cx: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        let len = ready!(Pin::new(&mut self.stream).poll_write(cx, bytes))?;
        self.counters.sent.fetch_add(len as u64, Ordering::Relaxed);
        Poll::Ready(Ok(len))
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(cx)
    }
}
