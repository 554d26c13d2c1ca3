//! The real program, and the signals that end it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use realm_server::combat::Health;
use realm_server::game::{Game, Stored};
use realm_server::player::{News, Player};
use realm_server::protocol::Order;
use rift::console::{Session, Token};
use rift::journal::Journal;
use rift::kit::{ItemId, Quantity, Tile};
use rift::prelude::*;
use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

use crate::stage::{Playable, SECRET, Stage, journal_in, tile_of};

const TOKEN: &str = "a-token-for-this-test";
const REST: Tile = Tile::new(1, 2);

fn realm(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_realm"));
    command.args(arguments).env("REALM_SECRET", SECRET).env("RIFT_CONSOLE_TOKEN", TOKEN);
    command
}

struct Serving {
    child: Child,
    output: BufReader<ChildStdout>,
    url: String,
}

impl Serving {
    fn start(folder: &Path) -> Self {
        Self::start_with(folder, &["--npcs=200"])
    }

    fn start_with(folder: &Path, flags: &[&str]) -> Self {
        let mut command = realm(&["serve", "--port=0", "--tick-ms=20", "--max-clients=8", "--journal"]);
        let mut child = command.arg(journal_in(folder)).args(flags).stdout(Stdio::piped()).spawn().unwrap();
        let mut serving = Self { output: BufReader::new(child.stdout.take().unwrap()), child, url: String::new() };
        serving.url = serving.read_after("listening on ");
        serving
    }

    /// The rest of the next line that has these words.
    fn read_after(&mut self, words: &str) -> String {
        (&mut self.output).lines().find_map(|line| Some(line.unwrap().split_once(words)?.1.to_owned())).unwrap()
    }

    /// Gives whether the program ended well, and what it has printed since it began to listen.
    fn end_with(&mut self, signal: Signal) -> (bool, String) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
        let mut output = String::new();
        self.output.read_to_string(&mut output).unwrap();
        (self.child.wait().unwrap().success(), output)
    }
}

impl Playable for Serving {
    fn url(&self) -> String {
        self.url.clone()
    }

    fn advance(&mut self) {}
}

impl Drop for Serving {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

fn serve_until_ann_has_coins() -> (TempDir, Serving, Player) {
    let Stage { host, folder } = Stage::new();
    host.close().unwrap();
    let mut serving = Serving::start(folder.path());
    let mut ann = serving.join("ann");
    serving.earn_coins(&mut ann, REST);
    (folder, serving, ann)
}

fn assert_ann_finds(bag: &[(ItemId, Quantity)], folder: &Path) {
    let mut serving = Serving::start(folder);
    assert!(serving.try_log_in("ann", "a wrong guess").is_err());
    assert_eq!(tile_of(serving.join("bob").sight(), "ann"), None, "she must be stored until she is back");
    let ann = serving.join("ann");
    assert_eq!((&ann.sight().bag()[..], tile_of(ann.sight(), "ann")), (bag, Some(REST)));
}

#[test]
fn a_player_finds_her_things_after_sigkill() {
    let (folder, mut serving, ann) = serve_until_ann_has_coins();
    assert!(!serving.end_with(Signal::KILL).0);
    for file in ["realm.db", "realm.db-wal"] {
        assert_eq!(folder.path().join(file).metadata().unwrap().permissions().mode() & 0o077, 0, "{file} is private");
    }
    assert_ann_finds(&ann.sight().bag(), folder.path());
}

#[test]
fn sigint_stores_the_players_and_closes_the_journal() {
    let (folder, mut serving, mut ann) = serve_until_ann_has_coins();
    let (ended_well, output) = serving.end_with(Signal::INT);
    assert!(ended_well && output.contains("clients 1 ") && output.contains("saved and closed"), "{output}");
    assert!(!output.contains(SECRET));
    serving.until_dropped(&mut ann);

    assert_eq!(folder.path().read_dir().unwrap().count(), 1, "a closed journal is one file");
    let mut world = World::new();
    let recovered = Journal::open(journal_in(folder.path())).unwrap().recover::<Game>(&mut world).unwrap();
    assert_eq!((recovered.replayed, world.query::<&Stored>().count()), (0, 1));
    assert_ann_finds(&ann.sight().bag(), folder.path());
}

#[test]
fn bots_play_on_the_loopback_address_and_report() {
    let folder = tempfile::tempdir().unwrap();
    let mut serving = Serving::start(folder.path());
    assert!(serving.url.starts_with("ws://127.0.0.1:"));
    let bots = realm(&["bots", "--count=3", "--seconds=1", "--url", &serving.url]).output().unwrap();
    let report = String::from_utf8_lossy(&bots.stdout);
    assert!(bots.status.success() && report.contains("bots      3 for"), "{bots:?}");
    assert!(serving.try_log_in("bot2", "a wrong guess").is_err(), "the last bot has an account");

    let crowd = realm(&["bots", "--count=9", "--url", &serving.url]).output().unwrap();
    assert!(!crowd.status.success() && String::from_utf8_lossy(&crowd.stderr).contains("cannot log in"), "{crowd:?}");
}

/// The system lends ports from 32768 up, so no connection takes this one before its server has.
fn free_port(first: u16) -> u16 {
    (first + (std::process::id() % 1000) as u16..).find(|&port| TcpListener::bind(("127.0.0.1", port)).is_ok()).unwrap()
}

#[test]
fn one_command_runs_four_zones_with_consoles_and_metrics() {
    let (folder, port) = (tempfile::tempdir().unwrap(), free_port(17_000));
    let flags = ["--zones", "--npcs=0", "--console-port=0", &format!("--metrics-port={port}")];
    let mut serving = Serving::start_with(folder.path(), &flags);
    let console = serving.read_after("southeast: console at ");
    let mut ann = serving.join("ann");
    serving.walk(&mut ann, Tile::new(7, 7));

    let mut session = Session::connect(console.as_str(), &Token::new(TOKEN).unwrap()).unwrap();
    session.ask("set ann health.max = 1234").unwrap();
    let (mut scrape, mut text) = (TcpStream::connect(("127.0.0.1", port)).unwrap(), String::new());
    scrape.write_all(b"GET /metrics HTTP/1.0\r\n\r\n").unwrap();
    scrape.read_to_string(&mut text).unwrap();
    let value = |name: &str| {
        let line = text.lines().find(|line| line.starts_with(name) && line.contains("zone=\"southeast\""));
        line.unwrap_or_else(|| panic!("no {name} in {text}")).rsplit(' ').next().unwrap().parse::<f64>().unwrap()
    };
    assert_eq!(["rift_clients", "rift_entities", "rift_bus_up"].map(value), [1.0, 2.0, 1.0]);
    assert!(
        ["rift_tick_seconds_count", "rift_sent_bytes_total", "rift_received_bytes_total"]
            .map(value)
            .iter()
            .all(|&it| it > 0.0)
    );
    assert!(["rift_late_ticks_total", "rift_in_transit"].map(value).iter().all(|&it| it >= 0.0));

    serving.end_with(Signal::KILL);
    let mut serving = Serving::start_with(folder.path(), &flags);
    let mut ann = serving.join("ann");
    serving.until(&mut ann, |sight| sight.character().is_some_and(|(_, tile)| tile == Tile::new(7, 7)));
    assert_eq!(ann.sight().0.query::<&Health>().next().unwrap().max, 1234);
    let (ended_well, output) = serving.end_with(Signal::INT);
    assert!(ended_well && output.matches("saved and closed").count() == 4, "{output}");
    assert!(folder.path().join("realm-southeast.db").exists());
}

#[test]
#[ignore = "needs nats-server"]
fn a_player_walks_into_a_zone_whose_process_is_killed_and_is_there_when_it_is_back() {
    let (folder, port) = (tempfile::tempdir().unwrap(), free_port(18_000).to_string());
    let mut broker = Command::new("nats-server");
    broker.args(["-js", "-a", "127.0.0.1", "-p", &port, "-sd"]).arg(folder.path()).stderr(Stdio::null());
    let mut child = broker.stdout(Stdio::piped()).spawn().unwrap();
    let _broker = Serving { output: BufReader::new(child.stdout.take().unwrap()), child, url: String::new() };
    let nats = format!("--nats=127.0.0.1:{port}");
    let start = |zone| Serving::start_with(folder.path(), &["--npcs=0", "--zone", zone, &nats]);
    let [mut northwest, mut northeast, _southwest, mut southeast] =
        ["northwest", "northeast", "southwest", "southeast"].map(start);

    let (mut ann, mut bob) = (northwest.join("ann"), southeast.join("bob"));
    northwest.walk(&mut ann, Tile::new(1, 1));
    ann.say("I am coming");
    northwest.next_news(&mut ann);
    assert!(matches!(&southeast.next_news(&mut bob)[..], [News::Chat(chat)] if chat.text == "I am coming"));

    northeast.end_with(Signal::KILL);
    ann.order(Order::Walk(Tile::new(7, 1)));
    northwest.until(&mut ann, |sight| sight.character().is_none());
    start("northeast").until(&mut ann, |sight| sight.character().is_some_and(|(_, tile)| tile == Tile::new(7, 1)));
}
