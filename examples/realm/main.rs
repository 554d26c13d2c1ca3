//! A tile world on a 600 ms tick, as a small MMO server would have it.

mod combat;
mod creatures;
mod death;
mod loot;
mod movement;
mod report;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use clap::Parser;
use rift::journal::Journal;
use rift::kit::{ExpirySystem, FlightSystem};
use rift::prelude::*;

game_loop! {
    Realm {
        tick = 600ms
        startup(creatures::Populate)
        pre(combat::PickTarget)
        main(movement::Movement, FlightSystem, combat::Combat)
        post(death::Die, loot::Loot, ExpirySystem, report::Count)
    }
}

/// Simulates a tile world of players and NPCs, as fast as it will go.
#[derive(Parser)]
struct Options {
    /// How many players and NPCs live in a new world
    #[arg(long, default_value_t = 10_000, value_parser = clap::value_parser!(u32).range(..=50_000_000))]
    entities: u32,
    /// How many ticks to run, back to back
    #[arg(long, default_value_t = 100)]
    ticks: u32,
    /// Decides every roll of the dice in a new world
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Goes on from a save, which has its own entities and seed
    #[arg(long, value_name = "PATH")]
    load: Option<PathBuf>,
    /// Saves the world after the last tick
    #[arg(long, value_name = "PATH")]
    save: Option<PathBuf>,
    /// Keeps every tick in this journal, and goes on from its last one if it has any
    #[arg(long, value_name = "FILE")]
    journal: Option<PathBuf>,
    /// Prints the schedule first
    #[arg(long)]
    describe: bool,
    /// Prints the time of each system
    #[arg(long)]
    profile: bool,
}

fn play(options: &Options, out: &mut impl Write) -> rift::Result<()> {
    if options.describe {
        writeln!(out, "{}\n", Realm::describe())?;
    }
    let mut world = World::with_seed(options.seed);
    match &options.load {
        Some(path) => world.load_from_path(path)?,
        None => _ = world.insert_resource(creatures::Map::for_population(options.entities)),
    }
    let mut journal = options.journal.as_ref().map(Journal::open).transpose()?;
    if let Some(journal) = &mut journal
        && !journal.recover::<Realm>(&mut world)?.is_new
    {
        eprintln!("going on from tick {}", world.time().tick);
    }
    Realm::start(&mut world)?;
    if options.profile {
        world.start_profiling();
    }

    let began = Instant::now();
    for _ in 0..options.ticks {
        match &mut journal {
            Some(journal) => journal.tick::<Realm>(&mut world)?,
            None => Realm::tick(&mut world)?,
        }
    }
    let per_tick = began.elapsed().checked_div(options.ticks);

    if let Some(journal) = journal {
        journal.close(&world)?;
    }
    if let Some(path) = &options.save {
        world.save_to_path(path)?;
    }
    report::write(&world, out)?;
    if let Some(per_tick) = per_tick {
        writeln!(out, "time per tick   {per_tick:.2?}")?;
    }
    if let Some(profile) = world.profile() {
        writeln!(out, "\n{profile}\n")?;
    }
    Ok(writeln!(out, "checksum {:016x}", world.checksum()?)?)
}

fn main() -> ExitCode {
    match play(&Options::parse(), &mut std::io::stdout()) {
        Err(rift::Error::Io(error)) if error.kind() == std::io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
        Ok(()) => ExitCode::SUCCESS,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The report, without its timing.
    fn report(threads: usize, arguments: &[&str]) -> String {
        let options = Options::parse_from([&["realm", "--entities=800"], arguments].concat());
        let (pool, mut out) = (rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap(), Vec::new());
        pool.install(|| play(&options, &mut out)).unwrap();
        String::from_utf8(out).unwrap().lines().filter(|line| !line.starts_with("time")).collect::<Vec<_>>().join("\n")
    }

    #[test]
    fn everything_happens_and_only_the_seed_changes_it() {
        let expected = report(1, &["--ticks=120"]);
        assert!(expected.lines().all(|line| !line.ends_with(" 0")), "{expected}");
        assert_eq!(report(5, &["--ticks=120"]), expected);
        assert_ne!(report(1, &["--ticks=120", "--seed=1"]).lines().last(), expected.lines().last());
    }

    #[test]
    fn a_saved_realm_goes_on_as_if_it_had_never_stopped() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("realm.save");
        report(2, &["--ticks=70", "--save", path.to_str().unwrap()]);
        assert_eq!(report(3, &["--ticks=50", "--load", path.to_str().unwrap()]), report(1, &["--ticks=120"]));
    }

    #[test]
    fn a_journalled_realm_goes_on_from_its_last_tick() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("realm.db");
        let journal = ["--journal", path.to_str().unwrap()];
        assert_eq!(report(2, &[journal[0], journal[1], "--ticks=30"]), report(1, &["--ticks=30"]));

        // This run ends without `close`, so the next must replay its ticks.
        let (mut unclosed, mut world) = (Journal::open(&path).unwrap(), World::new());
        unclosed.recover::<Realm>(&mut world).unwrap();
        (0..40).for_each(|_| unclosed.tick::<Realm>(&mut world).unwrap());
        drop(unclosed);
        assert_eq!(report(3, &[journal[0], journal[1], "--ticks=50"]), report(1, &["--ticks=120"]));
    }
}
