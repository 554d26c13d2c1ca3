//! The dungeon example's data, as a world to ask and to load into.

use std::sync::LazyLock;

use rift::World;
use rift::scene::Schemas;

pub const CRYPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/dungeon/crypt.scene.toml");

pub static SCHEMAS: LazyLock<Schemas> =
    LazyLock::new(|| Schemas::open(concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/dungeon/schemas")).unwrap());

pub fn empty_world() -> World {
    let mut world = World::new();
    world.insert_resource(SCHEMAS.clone());
    world
}
