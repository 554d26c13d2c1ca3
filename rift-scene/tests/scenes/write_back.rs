use crate::typed::{HUNT, Health};
use crate::*;

fn reloaded(text: &str) -> World {
    let mut world = world_with(SCHEMAS);
    world.load_scene(&Scene::parse("written", text).unwrap()).unwrap();
    world
}

#[test]
fn a_written_world_loads_as_the_same_world() {
    let doors = "[fog]\nfar = inf\n[entities.'a \"b\"']\narchetype = 'door'\nparent = 'deer'\ndoor.key = 'wolf'\nlamp.deep.list = [{ a = 1e-9 }]";
    let world = loaded(&format!("{HUNT}\n{doors}"));
    let written = world.write_scene().unwrap();
    assert!(written.warnings.is_empty());
    let copy = reloaded(&written.text);
    for &entity in world.select("entities").unwrap().entities() {
        assert_eq!((copy.id_of(entity), copy.parent(entity)), (world.id_of(entity), world.parent(entity)));
        assert_eq!(copy.component_names(entity), world.component_names(entity));
        for name in world.component_names(entity).into_iter().filter(|name| *name != "transform") {
            assert_eq!(copy.field(entity, name).unwrap(), world.field(entity, name).unwrap());
        }
    }
    assert_eq!(copy.write_scene().unwrap().text, written.text);
}

#[test]
fn defaults_are_left_out_and_spawned_entities_get_names() {
    let mut world = loaded("[entities.old]");
    world.load_scene(&scene("[entities.gate.door]\n[entities.lost]")).unwrap();
    world.set_field(entity(&world, "gate"), "door.locked", true).unwrap();
    world.despawn(entity(&world, "lost")).unwrap();
    world.spawn((Health { current: 1, regeneration: 0.1 }, Inactive));
    let expected = r#"[scene]
last_id = 3
name = "test"

[entities.gate]
id = 1

[entities.gate.door]
locked = true

[entities.entity_4]
id = 3

[entities.entity_4.health]
current = 1
regeneration = 0.1

[entities.entity_4."rift.inactive"]
"#;
    assert_eq!(world.write_scene().unwrap().text, expected);
    assert_eq!(reloaded(expected).query::<&Inactive>().count(), 1);
}

#[test]
fn nothing_is_left_out_silently() {
    #[derive(Component)]
    struct Unmarked;
    #[derive(Component)]
    #[component(transient)]
    struct Sprite;

    let mut world = loaded("[entities]\ngate = { archetype = 'door', door.key = 'key' }\nkey = {}");
    let gate = entity(&world, "gate");
    world.add(gate, Sprite).unwrap();
    world.despawn(entity(&world, "key")).unwrap();
    world.remove_component(gate, "transform").unwrap();
    let written = world.write_scene().unwrap();
    assert_eq!(problems(&written.warnings), [Problem::Unwritable; 2]);
    assert_eq!(names(&reloaded(&written.text), "entities where door.style == 'sliding' and not transform"), "gate");

    world.add(gate, Unmarked).unwrap();
    assert!(world.write_scene().unwrap_err().to_string().contains("`Unmarked`"));
}
