//! Running a scenario on a server with real clients.

use std::time::{Duration, Instant};

use crate::scenario::{Crowd, Mirrored, Place, Scenario};

/// How many mirrors at most are compared with the crowd, which takes a pass over it for each.
const CHECKED_MIRRORS: usize = 2_000;

/// A server and its clients.
pub trait Engine {
    fn new(crowd: &Crowd) -> Self;

    /// Writes the new places into the server's world.
    fn apply(&mut self, moves: &[(usize, Place)]);

    /// All that the server does to replicate one tick: visibility, encoding and handing over the messages. Only this is
    /// timed. Returns the bytes for all clients.
    fn serve(&mut self) -> usize;

    /// The clients apply their messages, and answer if they must.
    fn deliver(&mut self);

    fn mirrored(&mut self, client: usize) -> Mirrored;
}

/// What one tick costs the server.
pub struct Cost {
    /// The median.
    pub time: Duration,
    /// The mean, for all clients together.
    pub bytes: usize,
    /// How many entities a mirror holds at the end, on average.
    pub in_sight: usize,
}

/// The first message, which holds all that a client sees, is not counted.
///
/// # Panics
///
/// If a mirror differs from what its client should see.
pub fn measure<E: Engine>(scenario: Scenario, ticks: usize) -> Cost {
    let mut crowd = Crowd::new(scenario);
    let mut engine = E::new(&crowd);
    engine.serve();
    engine.deliver();
    let tick = |_| {
        engine.apply(&crowd.step());
        let start = Instant::now();
        let bytes = engine.serve();
        let time = start.elapsed();
        engine.deliver();
        (time, bytes)
    };
    let (mut times, bytes): (Vec<_>, Vec<_>) = (0..ticks).map(tick).unzip();
    times.sort();

    let mut sizes = Vec::new();
    for (client, hero) in scenario.heroes().enumerate().step_by(scenario.clients.div_ceil(CHECKED_MIRRORS)) {
        let mut mirrored = engine.mirrored(client);
        mirrored.sort_unstable();
        assert_eq!(mirrored, crowd.seen_by(hero), "the mirror of client {client} is wrong");
        sizes.push(mirrored.len());
    }
    let mean = |numbers: &[usize]| numbers.iter().sum::<usize>() / numbers.len();
    Cost { time: times[ticks / 2], bytes: mean(&bytes), in_sight: mean(&sizes) }
}

pub const HEADER: &str = "| Server | Time a tick | Bytes a tick | For each client | In sight |\n|---|---|---|---|---|";

impl Cost {
    pub fn print_row(&self, name: &str, scenario: Scenario) {
        let Self { time, bytes, in_sight } = self;
        println!("| {name} | {time:.2?} | {bytes} | {} | {in_sight} |", bytes / scenario.clients);
    }
}
