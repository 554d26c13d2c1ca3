//! Components that have a schema and no Rust type.

use rift::scene::{SceneCandidate, SceneError, SceneFilter, Table};

use crate::*;

const DOORS: &str = "[entities]\ngate = { archetype = 'door', door = { locked = true, key = 'key' } }\nhatch.door.style = 'odd'\nkey.bag.size = [1, 2, 3]";

#[test]
fn a_field_is_the_entitys_then_the_archetypes_then_the_schemas() {
    let world = loaded(DOORS);
    let gate = ["locked", "style", "angle"].map(|name| field(&world, "gate", &format!("door.{name}")));
    assert_eq!(gate, [true.into(), "sliding".into(), 90.0.into()]);
    assert_eq!(world.component_names(entity(&world, "gate")), ["door", "transform"]);
}

#[test]
fn a_write_is_checked_and_a_refused_one_changes_nothing() {
    let mut world = loaded(DOORS);
    let (hatch, key) = (entity(&world, "hatch"), entity(&world, "key"));
    let before = world.checksum().unwrap();
    let refused = [
        ("door.angle", Value::from(181), Problem::OutOfRange),
        ("door.angle", f64::NAN.into(), Problem::OutOfRange),
        ("door.locked", "yes".into(), Problem::WrongType),
        ("door.style", "round".into(), Problem::BadEnumValue),
        ("door.lokced", true.into(), Problem::UndeclaredField),
        ("door.key", "nobody".into(), Problem::UnknownEntity),
        ("door.angle.x", 1.into(), Problem::WrongType),
    ];
    for (path, value, problem) in refused {
        assert_eq!(problems(world.set_field(hatch, path, value).unwrap_err().diagnostics()), [problem], "{path}");
    }
    assert!(matches!(world.set_field(key, "door.locked", true), Err(SceneError::MissingComponent { .. })));
    assert_eq!(
        world.set_component(key, "dor", Table::new()).unwrap_err().diagnostics()[0].help(),
        Some("did you mean `door`?")
    );
    assert_eq!(world.checksum().unwrap(), before);

    world.set_field(hatch, "door.key", "key").unwrap();
    world.set_field(key, "bag.size.y", 9).unwrap();
    assert_eq!([field(&world, "hatch", "door.key"), field(&world, "key", "bag.size")], [key.into(), [1, 9, 3].into()]);
}

#[test]
fn setting_angles_drops_the_quaternion_that_would_hide_them() {
    let mut world = loaded("entities.a.transform.rotation_quat = [0, 1, 0, 0]");
    world.set_field(entity(&world, "a"), "transform.rotation", [0, 0, 0]).unwrap();
    assert!(names(&world, "entities where transform.rotation_quat.y == 1").is_empty());
}

#[test]
fn a_component_comes_and_goes_and_a_stale_handle_reaches_nothing() {
    let mut world = loaded("");
    let old = world.spawn(());
    world.set_component(old, "door", Table::from_iter([("locked", true)])).unwrap();
    assert_eq!(world.field(old, "door.angle").unwrap(), Some(90.0.into()));
    world.despawn(old).unwrap();
    let new = world.spawn(());
    assert_eq!(world.field(new, "door").unwrap(), None);
    world.set_component(new, "door", Table::new()).unwrap();

    assert_eq!(world.field(old, "door").unwrap(), None);
    assert!(world.set_component(old, "door", Table::new()).is_err() && !world.remove_component(old, "door").unwrap());
    assert!(world.remove_component(new, "door").unwrap());
    assert!(world.component_names(new).is_empty());
}

#[test]
fn filters_and_groups_follow_run_time_components() {
    struct Locked;
    impl Group for Locked {
        fn filter() -> Filter {
            Filter::new()
                .with_named("door")
                .such_that(|it| it.named("door").unwrap().get("locked") == Some(&true.into()))
        }
    }
    let mut world = loaded(DOORS);
    let [gate, hatch, key] = ["gate", "hatch", "key"].map(|name| entity(&world, name));
    assert!(world.matching(&Filter::new().without_named("door")).eq([key]));
    assert!(world.matching(&Filter::new().with_named("nothing")).eq([]));
    assert!(world.group::<Locked>().eq([gate]));
    world.set_field(hatch, "door.locked", true).unwrap();
    world.remove_component(gate, "door").unwrap();
    assert!(world.group::<Locked>().eq([hatch]));
}

#[test]
fn saves_and_snapshots_hold_run_time_components() {
    let mut world = loaded(DOORS);
    let (gate, snapshot) = (entity(&world, "gate"), world.snapshot().unwrap());
    let mut copy = saved_and_loaded(&world);
    assert_eq!(copy.checksum().unwrap(), world.checksum().unwrap());
    assert_eq!(field(&copy, "gate", "door"), field(&world, "gate", "door"));
    assert_eq!(field(&copy, "gate", "door.key"), entity(&copy, "key").into());
    assert!(matches!(copy.set_field(gate, "door.locked", false), Err(SceneError::NoSchemas { .. })));

    world.set_field(gate, "door.locked", false).unwrap();
    assert_ne!(copy.checksum().unwrap(), world.checksum().unwrap());
    world.restore(&snapshot).unwrap();
    assert_eq!(field(&world, "gate", "door.locked"), true.into());
    assert!(world.set_field(gate, "door.angle", 999).is_err());
}
