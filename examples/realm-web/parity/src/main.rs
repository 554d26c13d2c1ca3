//! The native half of the test: `parity-native (seed NUMBER | load FILE | strangers) TICKS SAVE`.

use std::env;
use std::error::Error;

use rift::kit::{Follow, Kinematics, Oscillation};
use rift::prelude::*;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let [start @ .., ticks, save] = &arguments[..] else { return Err("too few arguments".into()) };
    let mut world = World::new();
    match start {
        ["seed", seed] => world = parity::new_world(seed.parse()?),
        ["load", path] => world.load_from_path(path)?,
        // The module's code never names these types, so only their registration at link time lets it load them.
        ["strangers"] => {
            world = parity::new_world(0);
            world.spawn((Follow::default(), Kinematics::default(), Oscillation::default()));
        }
        _ => return Err("the first argument must be `seed`, `load` or `strangers`".into()),
    }
    print!("{}", parity::play(&mut world, ticks.parse()?)?);
    Ok(world.save_to_path(save)?)
}
