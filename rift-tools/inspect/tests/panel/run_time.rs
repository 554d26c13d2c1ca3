use egui::accesskit::Role;
use rift::prelude::*;
use rift::scene::{Scene, SceneWorld, Schemas, Value};

use crate::support::Panel;

const SCHEMA: &str = r#"
    [component.door]
    style = { type = "enum", values = ["hinged", "sliding"], default = "hinged" }
    angle = { type = "f32", default = 90, min = 0, max = 180 }
    "hit points" = { type = "i32", min = 5 }
    key = "entity"
"#;

fn gate() -> (Panel, Entity) {
    let mut world = World::new();
    world.insert_resource(Schemas::parse("door.toml", SCHEMA).unwrap());
    let scene = "scene.name = 'Keep'\nentities.gate = { door = {}, weight = 2 }\nentities.brass = {}";
    world.load_scene(&Scene::parse("keep.scene.toml", scene).unwrap()).unwrap();
    let gate = world.by_name("gate").unwrap();
    let mut panel = Panel::paused(world);
    panel.select(gate);
    (panel, gate)
}

#[test]
fn a_run_time_component_is_edited_by_its_schema() {
    let (mut panel, gate) = gate();
    panel.drag("angle", 1.0);
    panel.click_on(Role::ComboBox, "style");
    panel.click("sliding");
    panel.click("hit points is set");
    panel.enter(Role::TextInput, "key", "brass");

    let world = panel.world();
    let fields =
        ["angle", "style", "'hit points'", "key"].map(|key| world.field(gate, &format!("door.{key}")).unwrap());
    assert_eq!(fields, [180.0.into(), "sliding".into(), 5.into(), world.by_name("brass").unwrap().into()].map(Some));

    panel.click("hit points is set");
    assert_eq!(panel.world().field(gate, "door.'hit points'").unwrap(), None);
    panel.click("Go to");
    assert_eq!(panel.inspector().selected(), panel.world().by_name("brass"));
}

#[test]
fn a_component_without_a_schema_is_edited_by_its_value() {
    let (mut panel, gate) = gate();
    panel.click("InScene");
    panel.enter(Role::SpinButton, "value", "6");
    assert_eq!(panel.world().field(gate, "weight").unwrap(), Some(Value::Integer(6)));
}

#[test]
fn the_schema_refuses_a_bad_edit() {
    let (mut panel, _) = gate();
    let before = panel.world().checksum().unwrap();
    panel.enter(Role::TextInput, "key", "bras");
    assert!(panel.shows("Not changed") && panel.shows("door.key"));
    assert_eq!(panel.world().checksum().unwrap(), before);
}
