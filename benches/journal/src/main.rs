//! What a journal adds to the ticks of the `realm` example, at 100,000 creatures with 2,000 inputs a tick.
//!
//! Two equal worlds take turns, one with a journal and one without, so that both meet the same noise. A run is 1,000 ticks
//! of each, which holds one save.
//!
//! Arguments: the number of runs, and then `default`, `whole_checksums` or `sync_every_tick`.

#[path = "../../../examples/realm/combat.rs"]
mod combat;
#[path = "../../../examples/realm/creatures.rs"]
mod creatures;
#[path = "../../../examples/realm/death.rs"]
mod death;
#[path = "../../../examples/realm/loot.rs"]
mod loot;
#[path = "../../../examples/realm/movement.rs"]
mod movement;
#[path = "../../../examples/realm/report.rs"]
#[expect(dead_code, reason = "only its system is needed here")]
mod report;

use std::error::Error;
use std::time::Instant;

use rift::journal::{Journal, Options};
use rift::kit::{ExpirySystem, FlightSystem, Route, Tile};
use rift::prelude::*;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const CREATURES: u32 = 100_000;
const INPUTS: usize = 2_000;
/// The first of these saves the new world. There are so many that the next save falls early in the last turn, and ends in it.
const WARM_UP_TICKS: usize = 45;
const TURNS: usize = 20;
const TICKS_PER_TURN: usize = 50;

#[rift::event]
struct Walk {
    player: Entity,
    goal: Tile,
}

system! {
    Obey {
        uses { walks: events(Walk), routes: view(mut Route) }
        run {
            for walk in walks {
                if let Some(route) = routes.get_mut(walk.player) {
                    route.go_to(walk.goal);
                }
            }
        }
    }
}

game_loop! {
    Realm {
        tick = 600ms
        startup(creatures::Populate)
        pre(Obey, combat::PickTarget)
        main(movement::Movement, FlightSystem, combat::Combat)
        post(death::Die, loot::Loot, ExpirySystem, report::Count)
    }
}

struct Server {
    world: World,
    journal: Option<Journal>,
    /// Each with its home.
    players: Vec<(Entity, Tile)>,
    /// The time of each tick so far, in milliseconds.
    times: Vec<f64>,
}

impl Server {
    fn new(journal: Option<Journal>) -> Result<Self> {
        let mut world = World::new();
        world.insert_resource(creatures::Map::for_population(CREATURES));
        Realm::start(&mut world)?;
        let all = world.query::<(Entity, &creatures::Side, &Tile)>();
        let players = all.filter(|(_, side, _)| **side == creatures::Side::Player);
        let players = players.map(|(player, _, &home)| (player, home)).collect();
        Ok(Self { world, journal, players, times: Vec::new() })
    }

    fn play(&mut self, ticks: usize) -> Result<()> {
        for _ in 0..ticks {
            let tick = self.times.len();
            for number in tick * INPUTS..(tick + 1) * INPUTS {
                let (player, home) = self.players[number * 7 % self.players.len()];
                let goal = Tile::new(home.x + (number % 11) as i32, home.y + (number % 13) as i32);
                self.world.emit(Walk { player, goal });
            }
            let began = Instant::now();
            match &mut self.journal {
                Some(journal) => journal.tick::<Realm>(&mut self.world)?,
                None => Realm::tick(&mut self.world)?,
            }
            self.times.push(began.elapsed().as_secs_f64() * 1e3);
        }
        Ok(())
    }

    fn mean_and_longest(&self) -> (f64, f64) {
        let times = &self.times[WARM_UP_TICKS..];
        (times.iter().sum::<f64>() / times.len() as f64, times.iter().copied().fold(0.0, f64::max))
    }
}

const ROWS: [&str; 8] = [
    "mean tick without, ms",
    "mean tick with, ms",
    "mean with / mean without",
    "longest with / mean with",
    "longest without / mean without",
    "the tick of the snapshot / mean with",
    "a tick that saves first, ms",
    "file, MB",
];

fn run(options: &Options) -> Result<[f64; ROWS.len()]> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("realm.db");
    let mut plain = Server::new(None)?;
    let mut journalled = Server::new(Some(Journal::open_with(&path, options.clone())?))?;
    for ticks in [WARM_UP_TICKS].into_iter().chain([TICKS_PER_TURN; TURNS]) {
        plain.play(ticks)?;
        journalled.play(ticks)?;
    }
    let ((without, longest_without), (with, longest)) = (plain.mean_and_longest(), journalled.mean_and_longest());

    drop(journalled.journal.take());
    let mut recovered = World::new();
    Journal::open(&path)?.recover::<Realm>(&mut recovered)?;
    if recovered.checksum()? != plain.world.checksum()? {
        return Err("the recovered world differs from the one without a journal".into());
    }
    let (first, of_snapshot) = (journalled.times[0], journalled.times[999]);
    let megabytes = path.metadata()?.len() as f64 / 1e6;
    Ok([without, with, with / without, longest / with, longest_without / without, of_snapshot / with, first, megabytes])
}

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let runs: std::num::NonZeroUsize = arguments.next().as_deref().unwrap_or("3").parse()?;
    let options = match arguments.next().as_deref() {
        None | Some("default") => Options::new(),
        Some("whole_checksums") => Options::new().whole_checksums(true),
        Some("sync_every_tick") => Options::new().sync_every_tick(true),
        Some(other) => return Err(format!("{other} is none of default, whole_checksums and sync_every_tick").into()),
    };
    let results = (0..runs.get()).map(|_| run(&options)).collect::<Result<Vec<_>>>()?;
    for (row, name) in ROWS.iter().enumerate() {
        let mut values: Vec<f64> = results.iter().map(|result| result[row]).collect();
        values.sort_by(f64::total_cmp);
        println!("{name:38} {:8.2}   of {values:.2?}", values[values.len() / 2]);
    }
    Ok(())
}
