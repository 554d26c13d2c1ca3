//! Two zones, each on a thread of its own, with the default options. So each tick waits for the disk.

use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use rift::prelude::*;
use rift::zones::*;

use crate::Result;
use crate::game::{Enter, Game, Neighbour, Tally, Traveller};

/// How long a rate is measured for.
pub const SPAN: Duration = Duration::from_secs(2);

fn open(name: &str, neighbour: &str, folder: &Path, bus: &Bus, mut world: World) -> Result<Zone<Game>> {
    world.insert_resource(Neighbour(neighbour.into()));
    let zone = Zone::open(name, folder.join(name), bus.clone(), world)?;
    while zone.bus_error().is_some() {
        thread::sleep(Duration::from_millis(5));
    }
    Ok(zone)
}

/// Runs `drive` on both zones at once, from one moment, and gives their tallies.
fn run_both(
    bus: Bus,
    (traveller, count): (Traveller, u32),
    drive: impl Fn(&mut Zone<Game>, Instant) -> Result<()> + Sync,
) -> Result<Vec<Tally>> {
    let folder = tempfile::tempdir()?;
    let west = open("west", "east", folder.path(), &bus, traveller.crowd(count)?)?;
    let east = open("east", "west", folder.path(), &bus, traveller.crowd(count)?)?;
    let began = Instant::now();
    let run = |mut zone: Zone<Game>| {
        drive(&mut zone, began)?;
        Ok(zone.world().resource::<Tally>().cloned().unwrap_or_default())
    };
    thread::scope(|scope| {
        let threads = [west, east].map(|zone| scope.spawn(|| run(zone)));
        threads.into_iter().map(|thread| thread.join().expect("a zone has panicked")).collect()
    })
}

/// Hand-offs a second, in both directions together, with 4,000 travellers and zones that tick as fast as they can.
pub fn rate(bus: Bus, traveller: Traveller) -> Result<f64> {
    let ended = std::sync::Mutex::new(Duration::ZERO);
    let tallies = run_both(bus, (traveller, 2000), |zone, began| {
        while began.elapsed() < SPAN {
            zone.tick()?;
        }
        *ended.lock().expect("no holder panics") = began.elapsed();
        Ok(())
    })?;
    Ok(tallies.iter().map(|tally| tally.arrivals).sum::<u64>() as f64 / ended.into_inner()?.as_secs_f64())
}

/// The mean and the longest delay in ticks, with 200 players crossing in each tick of 50 ms.
pub fn delay(bus: Bus) -> Result<(f64, f64)> {
    let tallies = run_both(bus, (Traveller::Player, 100), |zone, began| {
        (1..=60).try_for_each(|tick| {
            thread::sleep((began + tick * Duration::from_millis(50)).saturating_duration_since(Instant::now()));
            Ok(zone.tick()?)
        })
    })?;
    let sum = |part: fn(&Tally) -> u64| tallies.iter().map(part).sum::<u64>() as f64;
    let longest = tallies.iter().map(|tally| tally.longest).max().unwrap_or(0);
    Ok((sum(|tally| tally.ticks_on_the_way) / sum(|tally| tally.arrivals), longest as f64))
}

/// The median tick of a zone that sends ten players a tick to one that is down, in its first and its last 500 of 6,000.
pub fn backlog() -> Result<(f64, f64)> {
    let folder = tempfile::tempdir()?;
    let mut west = open("west", "east", folder.path(), &Bus::local(), World::new())?;
    let time_tick = |_| {
        let began = Instant::now();
        west.emit(Enter(10));
        west.tick().map(|()| began.elapsed())
    };
    let mut times = (0..6000).map(time_tick).collect::<std::result::Result<Vec<_>, _>>()?;
    assert_eq!(west.in_transit(), 60_000);
    let median = |times: &mut [Duration]| times.select_nth_unstable(times.len() / 2).1.as_secs_f64();
    Ok((median(&mut times[..500]), median(&mut times[5500..])))
}
