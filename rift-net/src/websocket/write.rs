//! Writes a link's outbox to its socket.

use futures_util::stream::SplitSink;
use futures_util::{Sink, SinkExt};
use tokio_tungstenite::tungstenite::protocol::frame::Frame;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Data, OpCode};
use tokio_tungstenite::tungstenite::{Bytes, Error, Message};

use super::link::{Link, Outgoing};
use super::socket::{FRAME_BYTES, Socket, say_why};

/// Returns once the link has ended and all is written. With `says_why` the peer is told the reason.
pub async fn write_all(sink: &mut SplitSink<Socket, Message>, link: &Link, says_why: bool) -> Result<(), Error> {
    loop {
        match link.next_outgoing().await {
            Outgoing::Ping(payload) => sink.send(ping(payload)).await?,
            Outgoing::Message(message) => {
                write_message(sink, Data::Binary, message.into(), || link.take_ping()).await?
            }
            Outgoing::End(why) if says_why => {
                say_why(sink, &why).await;
                return sink.close().await;
            }
            Outgoing::End(_) => return sink.close().await,
        }
    }
}

/// Writes a message in fragments, with each ping that falls due between them.
pub async fn write_message(
    sink: &mut (impl Sink<Message, Error = Error> + Unpin),
    mut kind: Data,
    mut rest: Bytes,
    due_ping: impl Fn() -> Option<u64>,
) -> Result<(), Error> {
    loop {
        let fragment = rest.split_to(rest.len().min(FRAME_BYTES));
        sink.send(Message::Frame(Frame::message(fragment, OpCode::Data(kind), rest.is_empty()))).await?;
        if rest.is_empty() {
            return Ok(());
        }
        kind = Data::Continue;
        // A long message on a slow line must not look like silence.
        if let Some(payload) = due_ping() {
            sink.send(ping(payload)).await?;
        }
    }
}

fn ping(payload: u64) -> Message {
    Message::Ping(payload.to_le_bytes().to_vec().into())
}
