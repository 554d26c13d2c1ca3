//! Rust components in scenes.

use std::collections::BTreeMap;

use rift::scene::{ComponentSchema, LoadOptions, SceneFilter};
use serde::{Deserialize, Serialize};

use crate::*;

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[component(serializable)]
pub struct Health {
    #[property(range = 0..=100)]
    pub current: u8,
    #[serde(default)]
    pub regeneration: f32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Mood {
    #[default]
    Calm,
    Angry,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Order {
    Wait,
    Follow { leader: Entity },
}

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[component(serializable, name = "hunter")]
struct Hunting {
    prey: Entity,
    friend: Option<Entity>,
    #[serde(default)]
    pack: Vec<Entity>,
    #[serde(default)]
    mood: Mood,
    #[serde(default, rename = "den")]
    #[property(range = -0.1f32..=9.0)]
    home: [f32; 3],
    order: Option<Order>,
    #[serde(default)]
    grudges: BTreeMap<Entity, u64>,
}

#[derive(Component, Clone, Serialize, Deserialize)]
#[component(serializable)]
struct Boss;

pub const HUNT: &str = "[entities]
deer.health.current = 10
[entities.wolf]
boss = {}
health = { current = 50, regeneration = 0.8 }
[entities.wolf.hunter]
prey = 'deer'
friend = ''
pack = ['wolf']
mood = 'angry'
den = { x = 1, y = 2, z = 3 }
order.Follow.leader = 'deer'
grudges = [['deer', '18446744073709551615']]";

system! {
    Bite(Hunting) {
        uses { herd: view(mut Health) }
        run { (hunter) -> herd.get_mut(hunter.prey).unwrap().current -= 3; }
    }
}

#[test]
fn a_system_runs_on_what_the_scene_says() {
    let mut world = World::new();
    for prefix in ["a", "b"] {
        let loaded = world.load_scene_with(&scene(HUNT), LoadOptions::additive().prefix(prefix)).unwrap();
        assert!(loaded.diagnostics.is_empty(), "{}", loaded.diagnostics);
    }
    let (wolf, deer) = (entity(&world, "b_wolf"), entity(&world, "b_deer"));
    let expected = Hunting {
        prey: deer,
        friend: None,
        pack: vec![wolf],
        mood: Mood::Angry,
        home: [1.0, 2.0, 3.0],
        order: Some(Order::Follow { leader: deer }),
        grudges: [(deer, u64::MAX)].into(),
    };
    assert_eq!(world.get(wolf), Some(&expected));
    Bite::run_once(&mut world).unwrap();
    assert_eq!(names(&world, "entities where health.current == 7"), "a_deer b_deer");
    assert_eq!(
        names(&world, "entities where boss and health.regeneration == 0.8 and hunter.prey == 'a_deer'"),
        "a_wolf"
    );
    assert_eq!(world.matching(&Filter::new().with_named("boss")).count(), 2);
}

#[test]
fn schemas_and_archetypes_fill_in_a_rust_component() {
    let mut world = world_with(
        "component.health.regeneration = { type = 'f32', default = 2 }\narchetype.elf.defaults.health.current = 5",
    );
    world.load_scene(&scene("entities.a.archetype = 'elf'")).unwrap();
    assert_eq!(world.get(entity(&world, "a")), Some(&Health { current: 5, regeneration: 2.0 }));
}

#[test]
fn values_that_the_type_cannot_hold_fail_the_load_together() {
    let text = "[entities]\na.health = { current = 300, regeneration = 1e39 }\nb.health = {}\nc.hunter = { mood = 'angyr', prey = 'x' }";
    let error = World::new().load_scene(&scene(text)).unwrap_err();
    let fields: Vec<_> = error.diagnostics().iter().map(|it| it.field().unwrap()).collect();
    assert_eq!(fields, ["health.current", "health.regeneration", "health.current", "hunter.mood", "hunter.prey"]);
    assert_eq!(error.diagnostics()[3].help(), Some("did you mean `angry`?"));
}

#[test]
fn a_range_or_an_extra_field_is_reported_and_kept() {
    let mut world = World::new();
    let loaded = world.load_scene(&scene("entities.a.health = { current = 101, armour = 2 }")).unwrap();
    assert_eq!(problems(&loaded.diagnostics), [Problem::OutOfRange, Problem::UndeclaredField]);
    world.set_field(entity(&world, "a"), "health.current", 1).unwrap();
    assert_eq!(names(&world, "entities where health.current == 1 and health.armour == 2"), "a");
    assert!(world.write_scene().unwrap().text.contains("armour = 2"));
}

#[test]
fn a_write_by_name_counts_as_a_change() {
    #[derive(Resource, Clone)]
    struct Changes(u32);
    system! {
        Count(changed Health) {
            uses { changes: mut Changes }
            run { changes.0 += 1; }
        }
    }
    let mut world = loaded(HUNT);
    world.insert_resource(Changes(0));
    Count::run_once(&mut world).unwrap();
    world.set_field(entity(&world, "deer"), "health.current", 9).unwrap();
    assert!(world.set_field(entity(&world, "wolf"), "health.current", 101).is_err());
    Count::run_once(&mut world).unwrap();
    assert_eq!(world.resource::<Changes>().unwrap().0, 3);
}

#[test]
fn hooks_see_final_values_and_their_commands_the_whole_scene() {
    #[derive(Component, Clone, Serialize, Deserialize)]
    #[component(serializable, on_attach = heal)]
    struct Healer {
        patient: Entity,
    }
    fn heal(_: Entity, healer: &Healer, commands: &Commands) {
        commands.entity(healer.patient).update(|health: &mut Health| health.current += 1);
        commands.spawn(Boss);
    }
    let world = loaded("[entities]\na.healer.patient = 'z'\nz.health.current = 1");
    assert_eq!(names(&world, "entities where id == 2 and health.current == 2"), "z");
    assert_eq!(names(&world, "entities where boss"), "?");
}

#[test]
fn an_exported_schema_has_the_fields_as_serde_reads_them() {
    let expected = r#"[component.hunter]

[component.hunter.fields]
den = { default = [0.0, 0.0, 0.0], max = 9.0, min = -0.1, type = "vec3" }
friend = { type = "entity" }
grudges = { default = {}, type = "map" }
mood = { default = "calm", type = "enum", values = ["calm", "angry"] }
order = { type = "any" }
pack = { default = [], element = "entity", type = "array" }
prey = { required = true, type = "entity" }
"#;
    let text = ComponentSchema::of::<Hunting>().unwrap().to_toml();
    assert_eq!(text, expected);
    assert_eq!(Schemas::parse("s", &text).unwrap().component("hunter").unwrap().to_toml(), expected);
    let health = ComponentSchema::of::<Health>().unwrap().to_toml();
    assert!(health.contains(r#"current = { max = 100, min = 0, required = true, type = "i32" }"#), "{health}");
    assert_eq!(ComponentSchema::of::<Boss>().unwrap().to_toml(), "[component.boss]\n");
}

#[test]
fn a_resource_is_read_and_written_as_a_value() {
    use rift::__private::Reflected;
    #[derive(Resource, Clone, Serialize, Deserialize)]
    #[resource(serializable)]
    struct Gravity(f32);

    let mut world = World::new();
    world.insert_resource(Gravity(9.8));
    let gravity = Reflected::resources_of(&world).next().unwrap();
    assert_eq!(gravity.read_resource(&world).unwrap(), Some(9.8.into()));
    gravity.parse(&2.into(), &|_| None).unwrap().insert_as_resource(&mut world);
    assert_eq!(world.resource::<Gravity>().unwrap().0, 2.0);
}
