//! Scenes as a program uses them.

#[path = "../../../tests/engine/any_shape.rs"]
mod any_shape;
mod constraints;
mod editing;
mod exports;
mod files;
mod in_place;
mod lifecycle;
mod prefabs;
mod queries;
mod relations;
mod round_trips;
mod run_time;
mod schemas;
mod slips;
mod spawning;
mod timers;
mod typed;
mod write_back;

use rift::prelude::*;
use rift::scene::{Diagnostic, Problem, Scene, SceneWorld, Schemas, Value};

const SCHEMAS: &str = r#"
[component.door.fields]
style = { type = "enum", values = ["hinged", "sliding"], default = "hinged" }
locked = { type = "bool", default = false }
angle = { type = "f32", default = 90.0, min = 0, max = 180 }
key = "entity"

[component.bag]
items = { type = "array", element = "string" }
owners = { type = "array", element = "entity" }
size = "vec3"

[archetype.door]
components = ["door", "transform"]
defaults.door = { style = "sliding" }

[archetype.room]
"#;

fn world_with(schemas: &str) -> World {
    let mut world = World::new();
    world.insert_resource(Schemas::parse("schemas.toml", schemas).unwrap());
    world
}

fn named_scene(name: &str, entities: &str) -> Scene {
    Scene::parse("test.scene.toml", &format!("scene.name = '{name}'\n{entities}")).unwrap()
}

fn scene(entities: &str) -> Scene {
    named_scene("test", entities)
}

fn loaded(entities: &str) -> World {
    let mut world = world_with(SCHEMAS);
    world.load_scene(&scene(entities)).unwrap();
    world
}

fn entity(world: &World, name: &str) -> Entity {
    world.by_name(name).unwrap_or_else(|| panic!("no entity is called {name}"))
}

fn field(world: &World, name: &str, path: &str) -> Value {
    world.field(entity(world, name), path).unwrap().unwrap_or(Value::None)
}

fn names(world: &World, query: &str) -> String {
    let answer = world.select(query).unwrap();
    let name = |&entity| world.get::<Name>(entity).map_or("?", Name::as_str);
    answer.entities().iter().map(name).collect::<Vec<_>>().join(" ")
}

fn problems(diagnostics: &[Diagnostic]) -> Vec<Problem> {
    diagnostics.iter().map(Diagnostic::problem).collect()
}

fn saved_and_loaded(world: &World) -> World {
    let (mut bytes, mut copy) = (Vec::new(), World::new());
    world.save(&mut bytes).unwrap();
    copy.load(&bytes[..]).unwrap();
    copy
}
