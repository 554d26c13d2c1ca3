//! The events that the server has sent, as the page gets them.

use rift::prelude::*;
use serde::Serialize;

use crate::protocol::{Chat, Follow, Refusal};
use crate::text::printable;

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum News {
    Chat {
        speaker: String,
        text: String,
    },
    /// The server did not act on an input.
    Hint {
        text: String,
    },
    Follow {
        url: String,
        ticket: String,
    },
    /// The server has turned this client away, and closes the connection.
    Refused {
        reason: String,
    },
}

#[rift::resource(transient, default)]
#[derive(Default)]
struct Inbox(Vec<News>);

system! {
    Listen {
        uses { lines: events(Chat), refusals: events(Refusal), moves: events(Follow), inbox: mut Inbox }
        run {
            for Chat { speaker, text } in lines {
                inbox.0.push(News::Chat { speaker: printable(speaker), text: printable(text) });
            }
            // Only `Mirror::probe` asks for a tile off the map, and the player need not hear of that.
            for refusal in refusals.iter().filter(|&&refusal| refusal != Refusal::OffTheMap) {
                inbox.0.push(News::Hint { text: refusal.to_string() });
            }
            for Follow { url, ticket, .. } in moves {
                inbox.0.push(News::Follow { url: url.clone(), ticket: ticket.clone() });
            }
        }
    }
}

game_loop! { Listening { main(Listen) } }

/// Takes the events that have arrived since the last call. A mirror keeps them until it ticks.
pub fn take(mirror: &mut World) -> rift::Result<Vec<News>> {
    Listening::tick(mirror)?;
    Ok(mirror.remove_resource::<Inbox>().unwrap_or_default().0)
}
