//! A small world, and a server in this process that ticks only when a test lets it.

use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use realm_server::combat::Health;
use realm_server::creatures::{GOBLIN, Home, Side};
use realm_server::credentials::Credentials;
use realm_server::game::{Region, new_world};
use realm_server::player::{News, Player};
use realm_server::protocol::Order;
use realm_server::remote::Remote;
use realm_server::serve::{Host, Settings};
use realm_server::sight::Sight;
use rift::kit::{DisplayName, NpcId, Tile};
use rift::net::websocket::ListenOptions;
use rift::prelude::*;
use rift::zones::{Bus, ZoneOptions};
use tempfile::TempDir;

pub const SECRET: &str = "correct: horse battery";
pub const GOBLIN_TILE: Tile = Tile::new(6, 6);
pub const MOST_ACCOUNTS: usize = 3;

/// A map of 8 by 8 tiles with one goblin. It stands still, never hits, and comes back to life too far away to return.
pub fn arena() -> World {
    let mut world = new_world(0, 1);
    let home = Home(Tile::new(1_000_000, 0));
    world.spawn((NpcId(GOBLIN), GOBLIN_TILE, Side::Npc, home, Health::full(15)));
    world
}

/// Repeats `attempt` until it holds. The deadline only ends a test that would hang.
#[track_caller]
pub fn eventually(mut attempt: impl FnMut() -> bool) {
    let began = Instant::now();
    while !attempt() {
        assert!(began.elapsed() < Duration::from_secs(60), "what the test waits for never happened");
        thread::sleep(Duration::from_millis(2));
    }
}

pub fn tile_of(sight: Sight, name: &str) -> Option<Tile> {
    sight.0.query::<(&DisplayName, &Tile)>().find(|(named, _)| named.0 == name).map(|(_, &tile)| tile)
}

/// A server that a test can play on.
pub trait Playable {
    fn url(&self) -> String;

    /// Lets the game go on a little.
    fn advance(&mut self);

    fn try_log_in(&mut self, name: &str, secret: &str) -> Result<Player, String> {
        let (remote, credentials) = (Remote::at(self.url()), Credentials::new(name, secret)?);
        thread::scope(|scope| {
            let login = scope.spawn(|| Player::log_in(&remote, &credentials).map_err(|error| error.to_string()));
            eventually(|| {
                self.advance();
                login.is_finished()
            });
            login.join().unwrap()
        })
    }

    fn join(&mut self, name: &str) -> Player {
        let mut player = self.try_log_in(name, SECRET).unwrap();
        self.until(&mut player, |sight| sight.character().is_some());
        player
    }

    #[track_caller]
    fn until(&mut self, player: &mut Player, holds: impl Fn(Sight) -> bool) {
        eventually(|| {
            self.advance();
            player.exchange().unwrap();
            holds(player.sight())
        });
    }

    #[track_caller]
    fn next_news(&mut self, player: &mut Player) -> Vec<News> {
        let mut news = Vec::new();
        eventually(|| {
            self.advance();
            news = player.exchange().unwrap();
            !news.is_empty()
        });
        news
    }

    /// Gives the reason.
    #[track_caller]
    fn until_dropped(&mut self, player: &mut Player) -> String {
        let mut error = None;
        eventually(|| {
            self.advance();
            error = player.exchange().err();
            error.is_some()
        });
        error.unwrap().to_string()
    }

    fn walk(&mut self, player: &mut Player, goal: Tile) {
        player.order(Order::Walk(goal));
        self.until(player, |sight| sight.character().is_some_and(|(_, tile)| tile == goal));
    }

    /// Kills the goblin, picks up its coins, and walks to `rest`.
    fn earn_coins(&mut self, player: &mut Player, rest: Tile) {
        player.order(Order::Attack(player.sight().nearest_monster().unwrap().0));
        self.until(player, |sight| sight.nearest_monster().is_none());
        self.walk(player, GOBLIN_TILE);
        self.until(player, |sight| !sight.bag().is_empty());
        self.walk(player, rest);
    }
}

pub struct Stage {
    pub host: Host,
    pub folder: TempDir,
}

impl Stage {
    pub fn new() -> Self {
        Self::with(arena())
    }

    pub fn with(world: World) -> Self {
        Self::open(tempfile::tempdir().unwrap(), world)
    }

    pub fn open(folder: TempDir, world: World) -> Self {
        let host = open_host(Region::Whole, journal_in(folder.path()), Bus::local(), world);
        Self { host, folder }
    }

    pub fn until_world(&mut self, holds: impl Fn(&World) -> bool) {
        eventually(|| {
            self.advance();
            holds(self.host.world())
        });
    }
}

impl Playable for Stage {
    fn url(&self) -> String {
        format!("ws://{}", self.host.address())
    }

    fn advance(&mut self) {
        self.host.tick().unwrap();
    }
}

pub fn journal_in(folder: &Path) -> PathBuf {
    folder.join("realm.db")
}

pub fn open_host(region: Region, journal: PathBuf, bus: Bus, world: World) -> Host {
    // Ticks follow each other at once here, and a ticket must outlast any delay in a client's thread.
    let zone = ZoneOptions::new().sync_every_tick(false).ticket_lifetime(Duration::from_secs(86_400));
    let (listen, origin) = (ListenOptions::port(0), "ws://127.0.0.1".to_owned());
    Host::open(Settings { region, journal, bus, zone, listen, origin, most_accounts: MOST_ACCOUNTS }, world).unwrap()
}
