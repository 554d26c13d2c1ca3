//! The WebSocket that both ends use, with or without TLS, and how it is closed.

use std::future::poll_fn;
use std::pin::Pin;
use std::time::Duration;

use futures_util::{Sink, SinkExt};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio_rustls::TlsStream;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::protocol::{CloseFrame, WebSocketConfig};

use super::error::SocketError;
use super::meter::Meter;
use super::rate::Allowance;
use crate::refusal;

/// The text message with which a server accepts a login.
pub const ACCEPTED: &str = "accepted";

/// How long a socket that is closing may take for its last messages, and how long it then waits for the peer to hang up.
pub const LINGER: Duration = Duration::from_secs(1);

/// The buffers of a socket grow to its largest frame and never shrink, so a longer message is sent in fragments.
pub const FRAME_BYTES: usize = 8 << 10;

const READ_BUFFER_BYTES: usize = 2 << 10;

/// How much a socket that is closing still reads and throws away.
const DISCARDED_BYTES: usize = 256 << 10;

pub type Socket = WebSocketStream<Box<dyn Transport>>;

/// TCP, or TLS over TCP.
pub trait Transport: AsyncRead + AsyncWrite + Send + Unpin {
    fn meter(&mut self) -> &mut Meter;
}

impl Transport for Meter {
    fn meter(&mut self) -> &mut Meter {
        self
    }
}

impl Transport for TlsStream<Meter> {
    fn meter(&mut self) -> &mut Meter {
        self.get_mut().0
    }
}

pub fn config(message_bytes: usize) -> WebSocketConfig {
    WebSocketConfig::default()
        .read_buffer_size(READ_BUFFER_BYTES)
        .write_buffer_size(0)
        // Without this bound, pongs would pile up for a peer that pings and never reads.
        .max_write_buffer_size(4 * FRAME_BYTES)
        .max_message_size(Some(message_bytes))
        .max_frame_size(Some(message_bytes))
}

pub fn closed_by_peer(frame: Option<CloseFrame>) -> SocketError {
    match frame {
        Some(frame) if !frame.reason.is_empty() => SocketError::closed(frame.reason),
        _ => SocketError::peer_has_left(),
    }
}

/// Tells a client why the server ends its connection. A failure is ignored, since the client may be gone already.
pub async fn say_why(sink: &mut (impl Sink<Message> + Unpin), why: &SocketError) {
    let close = |code, reason: &str| {
        // A control frame holds 125 bytes, two of which are the code.
        Message::Close(Some(CloseFrame { code, reason: reason[..reason.floor_char_boundary(123)].into() }))
    };
    let reason = match why {
        SocketError::Closed { reason } => return drop(sink.send(close(CloseCode::Away, reason)).await),
        SocketError::Refused { reason } => reason.clone(),
        other => other.to_string(),
    };
    if sink.send(Message::binary(refusal(&reason))).await.is_ok() {
        let _ = sink.send(close(CloseCode::Policy, "")).await;
    }
}

/// Waits for the peer to hang up. To drop a socket with unread bytes would reset it, and could lose the last messages.
pub async fn hang_up(mut socket: Socket) {
    let transport = socket.get_mut();
    transport.meter().allowance = Some(Allowance::in_all("discarded bytes", DISCARDED_BYTES));
    let discard = async {
        poll_fn(|cx| Pin::new(&mut *transport).poll_shutdown(cx)).await?;
        let mut bytes = vec![0; READ_BUFFER_BYTES];
        loop {
            let mut buffer = ReadBuf::new(&mut bytes);
            poll_fn(|cx| Pin::new(transport.meter()).poll_read(cx, &mut buffer)).await?;
            if buffer.filled().is_empty() {
                return std::io::Result::Ok(());
            }
        }
    };
    let _ = tokio::time::timeout(LINGER, discard).await;
}
