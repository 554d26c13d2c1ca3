//! One client: its connection, its mirror, and the events that it has been sent.

use rift::net::Client;
use rift::net::websocket::{Connection, Traffic};
use rift::prelude::*;

use crate::Result;
use crate::credentials::Credentials;
use crate::protocol::{Chat, Follow, Order, Realm, Refusal, Say};
use crate::remote::Remote;
use crate::sight::Sight;

/// An event from the server.
#[derive(Debug, PartialEq)]
pub enum News {
    Chat(Chat),
    Refusal(Refusal),
}

#[rift::resource(transient, default)]
#[derive(Default)]
struct Inbox {
    news: Vec<News>,
    follow: Option<Follow>,
}

system! {
    Listen {
        uses { lines: events(Chat), refusals: events(Refusal), follows: events(Follow), inbox: mut Inbox }
        run {
            inbox.news.extend(lines.iter().cloned().map(News::Chat));
            inbox.news.extend(refusals.iter().copied().map(News::Refusal));
            inbox.follow = follows.last().cloned();
        }
    }
}

game_loop! { Mirror { main(Listen) } }

pub struct Player {
    remote: Remote,
    /// What has gone over its connections to the zones that it has left.
    earlier_traffic: Traffic,
    connection: Connection,
    client: Client<Realm>,
    mirror: World,
}

impl Player {
    /// Blocks until the server has accepted or refused the login. The character comes into sight a tick or two later.
    pub fn log_in(remote: &Remote, credentials: &Credentials) -> Result<Self> {
        let connection = remote.connect(credentials)?;
        Ok(Self {
            remote: remote.clone(),
            earlier_traffic: Traffic::default(),
            connection,
            client: Client::new(),
            mirror: World::new(),
        })
    }

    /// Queues an order for the next [`exchange`](Self::exchange).
    pub fn order(&mut self, order: Order) {
        self.client.send(order);
    }

    /// Queues a line for the next [`exchange`](Self::exchange).
    pub fn say(&mut self, line: impl Into<String>) {
        self.client.send(Say(line.into()));
    }

    /// Sends what is queued, brings the mirror up to date, and gives the new events. It blocks only to connect to
    /// another zone, when the character has gone there.
    pub fn exchange(&mut self) -> Result<Vec<News>> {
        let tick_before = self.client.server_tick();
        self.connection.exchange(&mut self.client, &mut self.mirror)?;
        if self.client.server_tick() == tick_before {
            return Ok(Vec::new());
        }
        // A mirror keeps its events until it ticks.
        Mirror::tick(&mut self.mirror)?;
        let Inbox { news, follow } = self.mirror.remove_resource().unwrap_or_default();
        if let Some(follow) = follow {
            let connection = self.remote.follow(&follow)?;
            self.earlier_traffic = self.traffic();
            (self.connection, self.client, self.mirror) = (connection, Client::new(), World::new());
        }
        Ok(news)
    }

    pub fn sight(&self) -> Sight<'_> {
        Sight(&self.mirror)
    }

    pub fn traffic(&self) -> Traffic {
        let mut traffic = self.connection.traffic();
        traffic.bytes_received += self.earlier_traffic.bytes_received;
        traffic.bytes_sent += self.earlier_traffic.bytes_sent;
        traffic
    }
}
