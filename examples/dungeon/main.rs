//! Plays a dungeon that is written as a scene. `docs/dungeon.md` builds it step by step.

mod components;
mod systems;

use std::error::Error;
use std::path::{Path, PathBuf};

use clap::Parser;
use rift::prelude::*;
use rift::scene::{Scene, SceneWorld, Schemas};
use systems::{Dungeon, Told};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/dungeon");

/// Plays a dungeon that is written as a scene.
#[derive(Parser)]
struct Options {
    /// A folder with `crypt.scene.toml` and `schemas`
    #[arg(default_value = FOLDER, hide_default_value = true)]
    folder: PathBuf,
    /// Print the schemas of the game's Rust components, and play nothing
    #[arg(long)]
    schemas: bool,
}

fn play(folder: &Path) -> Result<Vec<String>, Box<dyn Error>> {
    let mut world = World::new();
    world.insert_resource(Schemas::open(folder.join("schemas"))?);
    let mut problems = world.load_scene(&Scene::open(folder.join("crypt.scene.toml"))?)?.diagnostics;
    problems.extend(world.check_constraints()?);
    problems.iter().for_each(|problem| eprintln!("{problem}\n"));
    if problems.has_errors() || world.select("entities where hero and fighter")?.is_empty() {
        return Err("the dungeon needs a hero, and no errors".into());
    }

    let mut story = Vec::new();
    while !world.stopped() {
        Dungeon::tick(&mut world)?;
        story.extend(world.events::<Told>().iter().map(|told| told.0.clone()));
    }

    // `treasure` has no Rust type: a designer added it with a schema.
    let mut gold = 0;
    for &item in world.select("entities where treasure and under 'hero'")?.entities() {
        gold += world.field(item, "treasure.gold")?.and_then(|gold| gold.as_i64()).unwrap_or(0);
    }
    story.push(format!("The loot is worth {gold} gold."));
    Ok(story)
}

fn main() -> Result<(), Box<dyn Error>> {
    let options = Options::parse();
    if options.schemas {
        print!("{}", components::schemas()?);
    } else {
        println!("{}", play(&options.folder)?.join("\n"));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hero_finds_the_key_and_reaches_the_vault() {
        let story = play(FOLDER.as_ref()).unwrap();
        assert_eq!(story[story.len() - 2..], ["The hero rests, with 19 health.", "The loot is worth 260 gold."]);
        assert!(
            include_str!("../../docs/dungeon.md")
                .lines()
                .collect::<Vec<_>>()
                .windows(story.len())
                .any(|lines| lines == story)
        );
    }

    #[test]
    fn the_exported_schemas_are_current() {
        assert!(include_str!("schemas/components/rust.toml").lines().eq(components::schemas().unwrap().lines()));
    }
}
