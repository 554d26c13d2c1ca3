//! A small game behind a listener, and its players.

use std::time::{Duration, Instant};

use rift::net::websocket::{ConnectOptions, Connection, ListenOptions, Listener, SocketError};
use rift::net::{Client, ClientId, Disconnected, Input, Server, replicate};
use rift::prelude::*;

/// Far more than anything here takes. It only keeps a broken test from hanging.
pub const DEADLINE: Duration = Duration::from_secs(60);

/// Changes at every tick, so there is always news.
#[rift::resource]
pub struct Beat(pub u64);

/// Makes an update as large as a test needs.
#[rift::resource]
pub struct Banner(pub String);

#[rift::event]
pub struct Say(pub String);

#[derive(Resource, Default)]
pub struct Log {
    pub said: Vec<(ClientId, String)>,
    pub left: Vec<ClientId>,
}

replicate! { pub Realm { resources(Beat, Banner) inputs(Say) } }

system! {
    Record {
        uses { log: mut Log, beat: mut Beat, said: events(Input<Say>), left: events(Disconnected) }
        run {
            beat.0 += 1;
            log.said.extend(said.iter().map(|say| (say.client, say.value.0.clone())));
            log.left.extend(left.iter().map(|left| left.client));
        }
    }
}
game_loop! { Game { main(Record) } }

pub fn options() -> ListenOptions {
    ListenOptions::port(0)
}

/// Repeats `step` until it gives something.
#[track_caller]
pub fn eventually<T>(mut step: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = step() {
            return found;
        }
        assert!(start.elapsed() < DEADLINE, "it has not happened");
        std::thread::sleep(Duration::from_millis(2));
    }
}

pub struct Host {
    pub listener: Listener<String>,
    pub server: Server<Realm>,
    pub world: World,
    pub joined: Vec<(ClientId, String)>,
    pub departures: Vec<(ClientId, SocketError)>,
    /// How large a banner each tick writes anew.
    pub banner_bytes: usize,
    /// Honest players, each of which must get the news of every tick.
    pub witnesses: Vec<Player>,
}

impl Host {
    /// Accepts every login.
    pub fn new(options: ListenOptions) -> Self {
        Self::with_login(options, |login| Ok(login.to_owned()))
    }

    pub fn with_login(
        options: ListenOptions,
        login: impl Fn(&str) -> Result<String, String> + Send + Sync + 'static,
    ) -> Self {
        let mut world = World::new();
        world.insert_resource(Beat(0));
        world.insert_resource(Log::default());
        let (listener, server) = (Listener::open(options, login).unwrap(), Server::new());
        Self { listener, server, world, joined: vec![], departures: vec![], banner_bytes: 0, witnesses: vec![] }
    }

    pub fn with_witness(options: ListenOptions) -> Self {
        let mut host = Self::new(options);
        host.add_witness();
        host
    }

    /// The witness catches up first, since a socket that is still busy rightly misses the next `send`.
    pub fn add_witness(&mut self) {
        let (_, mut witness) = self.join("witness");
        witness.reach(self.beat());
        self.witnesses.push(witness);
    }

    pub fn url(&self) -> String {
        format!("ws://{}", self.listener.address())
    }

    pub fn refusal_of(&self, login: &str) -> String {
        match Connection::open(&self.url(), login) {
            Err(SocketError::Refused { reason, .. }) => reason,
            other => panic!("`{login}` is not refused: {other:?}"),
        }
    }

    pub fn join(&mut self, login: &str) -> (ClientId, Player) {
        let player = Player::open(&self.url(), login, ConnectOptions::default()).unwrap();
        (self.admit(login), player)
    }

    /// Ticks once, which must connect this login.
    pub fn admit(&mut self, login: &str) -> ClientId {
        self.tick();
        self.joined.iter().rfind(|(_, account)| account == login).expect("it has not joined").0
    }

    pub fn beat(&self) -> u64 {
        self.world.resource::<Beat>().unwrap().0
    }

    pub fn log(&self) -> &Log {
        self.world.resource().unwrap()
    }

    pub fn tick(&mut self) {
        self.joined.extend(self.listener.receive(&mut self.server, &mut self.world));
        self.departures.extend_from_slice(self.listener.departures());
        Game::tick(&mut self.world).unwrap();
        let beat = self.beat();
        self.world.insert_resource(Banner((beat % 10).to_string().repeat(self.banner_bytes)));
        self.server.update(&mut self.world).unwrap();
        self.listener.send(&mut self.server);
        for witness in &mut self.witnesses {
            witness.reach(beat);
        }
    }

    #[track_caller]
    pub fn tick_until(&mut self, mut is_done: impl FnMut(&mut Self) -> bool) {
        eventually(|| {
            self.tick();
            is_done(self).then_some(())
        });
    }

    /// Ticks until the client is disconnected, and gives the reason.
    #[track_caller]
    pub fn departure_of(&mut self, client: ClientId) -> SocketError {
        self.tick_until(|host| host.log().left.contains(&client));
        assert!(!self.server.is_connected(client));
        self.departures.iter().find(|departure| departure.0 == client).unwrap().1.clone()
    }
}

pub struct Player {
    pub connection: Connection,
    pub client: Client<Realm>,
    pub mirror: World,
}

impl Player {
    pub fn open(url: &str, login: &str, options: ConnectOptions) -> Result<Self, SocketError> {
        Ok(Self {
            connection: Connection::open_with(url, login, options)?,
            client: Client::new(),
            mirror: World::new(),
        })
    }

    pub fn exchange(&mut self) -> Result<(), SocketError> {
        self.connection.exchange(&mut self.client, &mut self.mirror)
    }

    pub fn say(&mut self, text: &str) {
        self.client.send(Say(text.to_owned()));
        self.exchange().unwrap();
    }

    pub fn beat(&self) -> u64 {
        self.mirror.resource::<Beat>().map_or(0, |beat| beat.0)
    }

    pub fn reach(&mut self, beat: u64) {
        while self.beat() < beat {
            assert!(self.connection.wait(DEADLINE), "no news of tick {beat}");
            self.exchange().unwrap();
        }
    }

    /// Exchanges until that fails.
    pub fn end(&mut self) -> SocketError {
        eventually(|| self.exchange().err())
    }
}

/// The option that an error names.
#[track_caller]
pub fn option_of(error: &SocketError) -> &'static str {
    match error {
        SocketError::OverLimit { option, .. } | SocketError::TimedOut { option, .. } => option,
        other => panic!("it names no option: {other:?}"),
    }
}
