//! Any text is a query that runs, or an error that prints.

#![no_main]

mod dungeon;

use std::sync::LazyLock;

use rift::World;
use rift::scene::{Scene, SceneQuery, SceneWorld};

static WORLD: LazyLock<World> = LazyLock::new(|| {
    let mut world = dungeon::empty_world();
    world.load_scene(&Scene::open(dungeon::CRYPT).unwrap()).unwrap();
    world.spawn(());
    world
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    match SceneQuery::parse(text) {
        Ok(query) => {
            assert!(query.run(&WORLD).unwrap().entities().len() <= WORLD.len());
            query.unknown_names(&WORLD).iter().for_each(|warning| assert!(warning.to_string().starts_with("warning[")));
        }
        Err(error) => assert!(error.to_string().starts_with("error[")),
    }
    SceneQuery::parse(&format!("entities where name == {}", SceneQuery::quote(text))).unwrap();
});
