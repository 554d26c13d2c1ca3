//! Scene files, loaded as the kit's types.

use rift::kit::*;
use rift::prelude::*;
use rift::scene::{Scene, SceneWorld, Schemas};

use crate::support::{shared, shared_json};

fn position(world: &World, name: &str) -> Vec3 {
    world.get::<GlobalTransform>(world.by_name(name).unwrap()).unwrap().position()
}

#[test]
fn a_scene_places_its_entities_and_their_colliders() {
    let text = r#"
        [scene]
        name = "Yard"

        [entities.cart]
        transform = { position = [10, 0, 0], rotation = [0, 0, 90], scale = { x = 2 } }

        [entities.lamp]
        parent = "cart"
        transform.position = { x = 1.5 }
        "rift.collider".shape.sphere.radius = 1

        [entities.gate]
        transform = { position = [10, 4, 0], rotation_quat = [0, 0, 0, 1] }
        "rift.collider".shape.box.size = [1, 1, 1]
        "rift.trigger" = {}
    "#;
    let mut world = World::new();
    world.load_scene(&Scene::parse("yard.scene.toml", text).unwrap()).unwrap();
    crate::contacts::Game::tick(&mut world).unwrap();
    assert!(position(&world, "lamp").abs_diff_eq(Vec3::new(10.0, 3.0, 0.0), 1e-5));
    let [gate, lamp] = ["gate", "lamp"].map(|name| world.by_name(name).unwrap());
    assert_eq!(world.resource::<Contacts>().unwrap().triggers(), [(gate, lamp)]);
}

#[test]
#[ignore = "reads ../shared"]
fn flint_scenes_give_the_expected_world_positions() {
    let mut compared = 0;
    for (path, expected) in shared_json("flint/expected.json").as_object().unwrap() {
        let mut world = World::new();
        world.insert_resource(Schemas::open(shared("flint").join(expected["schemas"].as_str().unwrap())).unwrap());
        world.load_scene(&Scene::open(shared("flint").join(path)).unwrap()).unwrap();
        TransformSystem::run_once(&mut world).unwrap();
        for (name, due) in expected["child_world_positions"].as_object().unwrap() {
            let (got, due) = (position(&world, name), serde_json::from_value(due.clone()).unwrap());
            assert!(got.abs_diff_eq(due, 1e-4), "{path}: {name} is at {got}, not {due}");
            compared += 1;
        }
    }
    assert_eq!(compared, 107);
}
