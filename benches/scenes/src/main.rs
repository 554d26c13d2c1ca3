//! How long a scene takes to load, against parsing its TOML alone, and how time and memory grow with its size. Also how
//! the time to unload grows with the number of scenes.
//!
//! Each measurement is a process of its own, so that all start with the same heap. Peak memory is Linux's count.

use std::error::Error;
use std::fmt::Write;
use std::process::{Command, ExitCode};
use std::time::Instant;

use rift::prelude::*;
use rift::scene::{LoadOptions, Scene, SceneWorld, Schemas};
use serde::{Deserialize, Serialize};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const ROUNDS: usize = 7;

const SCHEMAS: &str = r#"
[component.transform.fields]
position = { type = "vec3", default = [0, 0, 0] }
rotation = { type = "vec3", default = [0, 0, 0] }
scale = { type = "vec3", default = [1, 1, 1] }

[component.door.fields]
style = { type = "enum", values = ["hinged", "sliding"], default = "hinged" }
locked = { type = "bool", default = false }
open_angle = { type = "f32", default = 90.0, min = 0.0, max = 180.0 }
key = "entity"

[archetype.room]
components = ["transform"]

[archetype.door]
components = ["transform", "door"]

[archetype.guard]
components = ["transform"]
defaults.guard = { health = 10 }
"#;

#[derive(Component, Clone, Serialize, Deserialize)]
#[component(serializable)]
struct Guard {
    #[property(range = 0..=100)]
    health: i32,
    post: Entity,
}

/// Rooms of ten entities: the room, four doors (a run-time component) and five guards (a Rust one).
fn scene_text(entities: usize) -> Result<String> {
    let mut text = String::from("[scene]\nname = \"Benchmark\"\n");
    for number in 0..entities {
        let (name, room) = (format!("entities.e{number}"), number / 10 * 10);
        match number % 10 {
            0 => writeln!(text, "\n[{name}]\narchetype = \"room\"")?,
            1..=4 => {
                writeln!(text, "\n[{name}]\narchetype = \"door\"\nparent = \"e{room}\"")?;
                writeln!(text, "\n[{name}.door]\nlocked = true\nkey = \"e{}\"", room + 5)?;
            }
            _ => {
                writeln!(text, "\n[{name}]\narchetype = \"guard\"\nparent = \"e{room}\"")?;
                writeln!(text, "\n[{name}.guard]\npost = \"e{}\"", room + 1)?;
            }
        }
        writeln!(text, "\n[{name}.transform]\nposition = [{}.5, 0, {}]", number % 997, number % 89)?;
    }
    Ok(text)
}

/// Prints the seconds that one job takes, and the KiB by which it raises the peak of memory.
fn run_job(job: &str, entities: usize) -> Result<()> {
    let (text, mut world) = (scene_text(entities)?, World::new());
    world.insert_resource(Schemas::parse("schemas", SCHEMAS)?);
    let (memory, start) = (peak_memory()?, Instant::now());
    let elapsed = if job == "parse" {
        let table: toml::Table = text.parse()?;
        let elapsed = start.elapsed();
        assert_eq!(table["entities"].as_table().map(toml::Table::len), Some(entities));
        elapsed
    } else {
        let loaded = world.load_scene(&Scene::parse("benchmark", &text)?)?;
        let elapsed = start.elapsed();
        assert!(loaded.diagnostics.is_empty() && world.len() == entities);
        assert_eq!(world.query::<&Guard>().count(), entities / 2);
        elapsed
    };
    println!("{} {}", elapsed.as_secs_f64(), peak_memory()? - memory);
    Ok(())
}

/// The seconds that it takes to unload so many scenes of ten entities, one by one.
fn time_to_unload(scenes: usize) -> Result<f64> {
    let (scene, mut world) = (Scene::parse("room", &scene_text(10)?)?, World::new());
    world.insert_resource(Schemas::parse("schemas", SCHEMAS)?);
    let mut loaded = Vec::new();
    for number in 0..scenes {
        loaded.push(world.load_scene_with(&scene, LoadOptions::additive().prefix(&format!("r{number}")))?.scene);
    }
    let start = Instant::now();
    loaded.into_iter().try_for_each(|scene| world.unload_scene(scene))?;
    let elapsed = start.elapsed();
    assert!(world.is_empty());
    Ok(elapsed.as_secs_f64())
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn peak_memory() -> Result<f64> {
    let status = std::fs::read_to_string("/proc/self/status")?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next());
    Ok(peak.ok_or("the system does not report peak memory")?.parse()?)
}

fn measure(job: &str, entities: usize) -> Result<(f64, f64)> {
    let output = Command::new(std::env::current_exe()?).args([job, &entities.to_string()]).output()?;
    let printed = String::from_utf8(output.stdout)?;
    let (seconds, memory) = printed.trim().split_once(' ').ok_or_else(|| String::from_utf8_lossy(&output.stderr))?;
    Ok((seconds.parse()?, memory.parse()?))
}

fn main() -> Result<ExitCode> {
    if let [_, job, entities] = &std::env::args().collect::<Vec<_>>()[..] {
        return run_job(job, entities.parse()?).map(|()| ExitCode::SUCCESS);
    }
    let jobs = [("parse", 10_000), ("load", 10_000), ("parse", 100_000), ("load", 100_000)];
    let mut loading = jobs.map(|_| (Vec::new(), Vec::new()));
    let mut unloading = [Vec::new(), Vec::new()];
    for _ in 0..ROUNDS {
        for (samples, (job, entities)) in loading.iter_mut().zip(jobs) {
            samples.extend([measure(job, entities)?]);
        }
        for (samples, scenes) in unloading.iter_mut().zip([400, 4_000]) {
            samples.push(time_to_unload(scenes)?);
        }
    }
    let medians = loading.map(|(seconds, memory)| (median(seconds), median(memory)));
    for ((job, entities), (seconds, memory)) in jobs.into_iter().zip(medians) {
        println!("{job:5} {entities:>7} entities {:7.1} ms {:7.1} MiB", seconds * 1e3, memory / 1024.0);
    }
    let ([_, small, parse, large], [few, many]) = (medians, unloading.map(median));
    println!("unload 400 scenes {:.2} ms, and 4,000 {:.2} ms", few * 1e3, many * 1e3);
    let ratios = [
        ("load / parse, time", large.0 / parse.0, 2.0),
        ("100,000 / 10,000, time", large.0 / small.0, 15.0),
        ("100,000 / 10,000, memory", large.1 / small.1, 15.0),
        ("unloading 4,000 / 400", many / few, 15.0),
    ];
    ratios.iter().for_each(|(name, ratio, limit)| println!("{name:25} {ratio:5.2} (at most {limit})"));
    Ok(if ratios.iter().all(|(_, ratio, limit)| ratio <= limit) { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
