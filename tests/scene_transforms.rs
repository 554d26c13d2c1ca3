//! A scene's `transform` in a program that links the kit. The tests of `rift-scene` cover one that does not.

#![cfg(all(feature = "scene", feature = "kit"))]

use rift::kit::Transform;
use rift::prelude::*;
use rift::scene::{Scene, SceneWorld, Schemas};

#[test]
fn a_transform_loads_as_the_kits_type_and_is_written_back() {
    let schema =
        "[component.transform]\nposition = 'vec3'\nrotation = { type = 'vec3', default = [0, 0, 0] }\nscale = 'vec3'";
    let load = |text: &str| {
        let mut world = World::new();
        world.insert_resource(Schemas::parse("transform.toml", schema).unwrap());
        let loaded = world.load_scene(&Scene::parse("a.scene.toml", text).unwrap()).unwrap();
        assert!(loaded.diagnostics.is_empty(), "{}", loaded.diagnostics);
        world
    };
    let mut world =
        load("scene.name = ''\n[entities.a.transform]\nposition = { x = 1, y = 2, z = 3 }\nrotation = [0, 180, 0]");
    let a = world.by_name("a").unwrap();
    assert_eq!(world.get::<Transform>(a).unwrap().position.to_array(), [1.0, 2.0, 3.0]);
    assert_eq!(
        world
            .select("entities where transform.position.y == 2 and transform.rotation_quat.y > 0.99")
            .unwrap()
            .entities(),
        [a]
    );
    assert_eq!(load(&world.write_scene().unwrap().text).get::<Transform>(a), world.get::<Transform>(a));

    rift::kit::TransformSystem::run_once(&mut world).unwrap();
    assert!(!world.write_scene().unwrap().text.contains("rift."), "the kit works out the rest again");

    world.set_field(a, "transform.rotation", [0, 0, 0]).unwrap();
    assert_eq!(world.get::<Transform>(a).unwrap().rotation, Transform::IDENTITY.rotation);
}
