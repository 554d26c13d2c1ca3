//! How the kit's costs grow, and how its contacts compare with rapier's. The argument `growth` or `rapier` picks one
//! table. It exits with 1 if a ratio is over its limit, or if checksums differ.

mod comparison;
mod contacts;
mod crowd;
mod transforms;

use std::process::ExitCode;
use std::time::{Duration, Instant};

const ROUNDS: usize = 15;

/// One tick of a prepared world.
type Tick = Box<dyn FnMut()>;

/// Makes a world of this many entities.
type Prepare = fn(u32) -> Tick;

/// The median time of each. They take turns, so that a busy moment slows both, and each first warms the caches.
fn medians(mut ticks: [Tick; 2]) -> [Duration; 2] {
    let mut samples = [Vec::new(), Vec::new()];
    for _ in 0..ROUNDS {
        for (tick, samples) in ticks.iter_mut().zip(&mut samples) {
            tick();
            for _ in 0..3 {
                let start = Instant::now();
                tick();
                samples.push(start.elapsed());
            }
        }
    }
    samples.map(|mut samples| {
        samples.sort();
        samples[samples.len() / 2]
    })
}

/// Prints the table, and tells whether every ratio is within its limit.
fn report_growth() -> bool {
    use contacts::Scene;

    let cases: [(&str, f64, Prepare); 7] = [
        ("contacts, all moving in 3D", 15.0, |count| contacts::swarm(count, Scene::Space)),
        ("contacts, all moving in 2D", 15.0, |count| contacts::swarm(count, Scene::Plane)),
        ("contacts, 3D inside one huge trigger", 15.0, |count| contacts::swarm(count, Scene::SpaceInZone)),
        ("contacts, all at rest in 3D", 15.0, |count| contacts::swarm(count, Scene::SpaceAtRest)),
        ("transforms, 100 trees of 10 move", 2.0, |count| transforms::forest(count, 100)),
        ("transforms, the tip of one chain moves", 2.0, transforms::chain),
        ("transforms, every tree of 10 moves", 15.0, |count| transforms::forest(count, count / 10)),
    ];
    println!("| A tick of | 10,000 entities | 100,000 entities | Ratio | Limit |\n|---|---|---|---|---|");
    let mut passes = true;
    for (name, limit, prepare) in cases {
        let [small, large] = medians([10_000, 100_000].map(prepare));
        let ratio = large.div_duration_f64(small);
        println!("| {name} | {small:.2?} | {large:.2?} | {ratio:.1} | {limit} |");
        passes &= ratio <= limit;
    }
    passes
}

fn main() -> ExitCode {
    let passes = match std::env::args().nth(1).as_deref() {
        None => {
            let grows_well = report_growth();
            println!();
            comparison::report() && grows_well
        }
        Some("growth") => report_growth(),
        Some("rapier") => comparison::report(),
        Some(other) => {
            eprintln!("there is no table `{other}`: name `growth`, `rapier` or none");
            false
        }
    };
    if passes { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
