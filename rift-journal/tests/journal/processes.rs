//! Journals in processes that are killed, or run out of room. Each test starts itself again to be that process.

use std::io::{BufRead, BufReader};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;
use std::{env, thread};

use serde::{Deserialize, Serialize, Serializer};

use crate::*;

const PATH_VARIABLE: &str = "RIFT_TEST_JOURNAL";
const SAVING: &str = "saving";
const CHANGING: &str = "changing";
const CLOSING: &str = "closing";

/// It makes a save long enough to have several parts, and tells when one begins on the journal's thread.
#[derive(Resource, Clone, Serialize, Deserialize)]
#[resource(serializable)]
struct Ballast(#[serde(serialize_with = "announce")] String);

fn announce<S: Serializer>(text: &str, serializer: S) -> Result<S::Ok, S::Error> {
    if thread::current().name() == Some("rift-journal-save") {
        println!("{SAVING}");
    }
    serializer.serialize_str(text)
}

fn changes_before(tick: u64) -> bool {
    tick.is_multiple_of(11)
}

fn before_tick(world: &mut World) {
    let tick = world.time().tick;
    if changes_before(tick) {
        world.insert_resource(Ballast(format!("{tick:10}").repeat(30_000)));
    }
    emit_inputs(world);
}

/// Plays on and on, closes now and then, and prints each tick that has returned.
fn serve(path: &Path) -> Result<(), JournalError> {
    loop {
        let (mut journal, mut world, _) = recover(path, Options::new().save_every(4).keep_saves(2))?;
        for _ in 0..9 {
            if changes_before(world.time().tick) {
                println!("{CHANGING}");
            }
            before_tick(&mut world);
            journal.tick::<Town>(&mut world)?;
            println!("{}", world.time().tick);
        }
        println!("{CLOSING}");
        journal.close(&world)?;
    }
}

struct Server {
    process: Child,
    output: BufReader<ChildStdout>,
    last_tick: u64,
}

impl Server {
    /// `setup` is shell code that runs first.
    fn start(test: &str, place: &Place, setup: &str) -> Self {
        let mut process = Command::new("sh")
            .args(["-c", &format!("{setup} exec \"$@\""), "sh"])
            .arg(env::current_exe().unwrap())
            .args(["--exact", &format!("processes::{test}"), "--nocapture", "--quiet"])
            .env(PATH_VARIABLE, &place.path)
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        Self { output: BufReader::new(process.stdout.take().unwrap()), process, last_tick: 0 }
    }

    /// `None` if the process ends first.
    fn read_until(&mut self, is_wanted: impl Fn(&str) -> bool) -> Option<String> {
        let lines = (&mut self.output).lines().map(Result::unwrap);
        lines.inspect(|line| self.last_tick = line.parse().unwrap_or(self.last_tick)).find(|line| is_wanted(line))
    }

    /// Returns the last tick that it reported.
    fn kill(mut self) -> u64 {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
        self.read_until(|_| false);
        self.last_tick
    }
}

#[test]
fn a_process_that_is_killed_200_times_loses_no_tick() {
    if let Some(path) = env::var_os(PATH_VARIABLE) {
        return serve(path.as_ref()).unwrap();
    }
    let (mut rng, mut undisturbed) = (Rng::new(14), Undisturbed::new(before_tick));
    // Each journal is also killed while it is being made.
    for _ in 0..10 {
        let (place, mut reached) = (Place::new(), 0);
        for kill in 0..20 {
            let mut server = Server::start("a_process_that_is_killed_200_times_loses_no_tick", &place, "");
            let moment = ["running", SAVING, CHANGING, CLOSING, SAVING][kill % 5];
            server.read_until(|line| line.starts_with(moment)).unwrap();
            let longest = *rng.pick(&[1_000, 5_000, 25_000]).unwrap();
            thread::sleep(Duration::from_micros(rng.range(0..longest)));
            let returned = server.kill().max(reached);

            let (_, world, _) = recover(&place.path, Options::new()).unwrap();
            reached = world.time().tick;
            assert!(reached >= returned && undisturbed.agrees_with(&world), "{reached} after {returned} at {moment}");
        }
    }
}

/// A limit on the size of its files stands in for a full disk, since it needs no privileges.
#[test]
fn a_process_that_runs_out_of_room_gets_an_error_and_loses_no_tick() {
    if let Some(path) = env::var_os(PATH_VARIABLE) {
        let error = serve(path.as_ref()).unwrap_err();
        return println!("error {} {error}", matches!(error, JournalError::Storage { .. }));
    }
    let (mut undisturbed, mut most_ticks) = (Undisturbed::new(before_tick), 0);
    for blocks in [0, 7, 30, 70, 300, 600, 700, 750, 800, 1000, 1300, 1400, 1500, 1700] {
        let (place, setup) = (Place::new(), format!("trap '' XFSZ; ulimit -f {blocks};"));
        let mut server =
            Server::start("a_process_that_runs_out_of_room_gets_an_error_and_loses_no_tick", &place, &setup);
        let error = server.read_until(|line| line.starts_with("error")).unwrap();
        assert!(error.starts_with("error true") && error.contains("town.db"), "{blocks}: {error}");
        let returned = server.kill();
        most_ticks = most_ticks.max(returned);

        let (mut journal, mut world, _) = recover(&place.path, Options::new()).unwrap();
        assert!(world.time().tick >= returned && undisturbed.agrees_with(&world), "{blocks}");
        before_tick(&mut world);
        journal.tick::<Town>(&mut world).unwrap();
        drop(journal);
        assert_recovers_as(&place, &world);
    }
    assert!(most_ticks > 4);
}
