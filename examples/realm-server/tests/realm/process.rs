//! The real program, and the signals that end it.

use std::io::{BufRead, BufReader, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use realm_server::game::{Game, Stored};
use realm_server::player::Player;
use rift::journal::Journal;
use rift::kit::{ItemId, Quantity, Tile};
use rift::prelude::*;
use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

use crate::stage::{Playable, SECRET, Stage, journal_in, tile_of};

const REST: Tile = Tile::new(1, 2);

fn realm(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_realm"));
    command.args(arguments).env("REALM_SECRET", SECRET);
    command
}

struct Serving {
    child: Child,
    output: BufReader<ChildStdout>,
    url: String,
}

impl Serving {
    fn start(folder: &Path) -> Self {
        let mut command = realm(&["serve", "--port=0", "--tick-ms=20", "--npcs=200", "--max-clients=8", "--journal"]);
        let mut child = command.arg(journal_in(folder)).stdout(Stdio::piped()).spawn().unwrap();
        let mut output = BufReader::new(child.stdout.take().unwrap());
        let url = (&mut output).lines().find_map(|line| Some(line.unwrap().strip_prefix("listening on ")?.to_owned()));
        Self { child, output, url: url.unwrap() }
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
