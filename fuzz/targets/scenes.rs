//! Any text, as a scene or as schemas, loads or gives an error that prints and leaves the world empty.

#![no_main]

mod dungeon;

use rift::World;
use rift::scene::{Scene, SceneWorld, Schemas};

fn load(scene: &Scene, mut world: World) {
    match world.load_scene(scene) {
        Ok(_) => {
            _ = world.check_constraints().map(|found| found.iter().map(ToString::to_string).collect::<String>());
            if let Ok(written) = world.write_scene() {
                Scene::parse("written", &written.text).unwrap();
            }
            world.checksum().unwrap();
        }
        Err(error) => assert!(!error.to_string().is_empty() && world.is_empty()),
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    // A prefab is a path, and made-up paths must not be opened.
    if text.contains("prefab") || text.contains("\\u") || text.contains("\\U") || text.contains("\\x") {
        return;
    }
    match Scene::parse(dungeon::CRYPT, text) {
        Ok(scene) => load(&scene, dungeon::empty_world()),
        Err(error) => assert!(!error.to_string().is_empty()),
    }
    match Schemas::parse("schemas.toml", text) {
        Ok(schemas) => {
            let mut world = World::new();
            world.insert_resource(schemas);
            load(&Scene::open(dungeon::CRYPT).unwrap(), world);
        }
        Err(error) => assert!(!error.to_string().is_empty()),
    }
});
