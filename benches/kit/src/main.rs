//! How the kit's costs grow. It exits with 1 if a ratio is over its limit.

mod contacts;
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

fn main() -> ExitCode {
    use contacts::Scene;

    let cases: [(&str, f64, Prepare); 6] = [
        ("contacts, all moving in 3D", 15.0, |count| contacts::swarm(count, Scene::Space)),
        ("contacts, all moving in 2D", 15.0, |count| contacts::swarm(count, Scene::Plane)),
        ("contacts, 3D inside one huge trigger", 15.0, |count| contacts::swarm(count, Scene::SpaceInZone)),
        ("transforms, 100 trees of 10 move", 2.0, |count| transforms::forest(count, 100)),
        ("transforms, the tip of one chain moves", 2.0, transforms::chain),
        ("transforms, every tree of 10 moves", 15.0, |count| transforms::forest(count, count / 10)),
    ];
    println!("| A tick of | 10,000 entities | 100,000 entities | Ratio | Limit |\n|---|---|---|---|---|");
    let mut code = ExitCode::SUCCESS;
    for (name, limit, prepare) in cases {
        let [small, large] = medians([10_000, 100_000].map(prepare));
        let ratio = large.div_duration_f64(small);
        println!("| {name} | {small:.2?} | {large:.2?} | {ratio:.1} | {limit} |");
        if ratio > limit {
            code = ExitCode::FAILURE;
        }
    }
    code
}
