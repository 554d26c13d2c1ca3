//! An exported schema must judge a value as its Rust type does.

use std::collections::BTreeMap;
use std::net::{IpAddr, SocketAddr};

use rift::Serializable;
use rift::scene::ComponentSchema;
use serde::{Deserialize, Serialize};

use crate::*;

/// Checks each case against the type alone, the type with its schema, and the schema alone, as the command has it.
#[track_caller]
fn assert_judged_alike<T: Component + Serializable>(good: &[&str], bad: &[&str]) {
    let schema = ComponentSchema::of::<T>().unwrap();
    let (name, text) = (schema.name(), schema.to_toml());
    let untyped = text.replace(&format!("component.{name}"), "component.untyped");
    for (name, text) in [(name, ""), (name, &text), ("untyped", &untyped)] {
        let schemas = Schemas::parse("s", text).unwrap();
        assert!(schemas.warnings().is_empty());
        for case in good.iter().chain(bad) {
            let report = schemas.validate(&scene(&format!("[entities.a.{name}]\n{case}"))).unwrap();
            assert_eq!(report.is_empty(), good.contains(case), "{case}\n{text}\n{report}");
        }
    }
}

fn five() -> u8 {
    5
}

#[derive(Component, Clone, Serialize, Deserialize)]
#[component(serializable)]
struct Renamed {
    #[serde(alias = "hp", alias = "zest", default = "five")]
    life: u8,
    #[serde(alias = "pace")]
    #[property(range = 0.0..=9.0)]
    speed: f32,
}

#[test]
fn a_field_may_come_under_an_alias() {
    let good = ["speed = 1", "pace = 1", "pace = 1\nhp = 2", "speed = 1\nzest = 2", "speed = 1\nlife = 2"];
    assert_judged_alike::<Renamed>(&good, &["hp = 2", "pace = 10", "pace = 1\nhp = 256", "pace = 1\nhp = 1\nlife = 1"]);

    let archetype = "[archetype.slow]\ndefaults.renamed = { pace = 1, life = 3 }";
    let mut world = world_with(&(ComponentSchema::of::<Renamed>().unwrap().to_toml() + archetype));
    world.load_scene(&scene("entities.a = { archetype = 'slow', renamed = { speed = 2, hp = 4 } }")).unwrap();
    let renamed = world.get::<Renamed>(entity(&world, "a")).unwrap();
    assert_eq!((renamed.life, renamed.speed), (4, 2.0));
}

#[test]
fn every_form_that_a_file_has_for_a_type_is_accepted() {
    #[derive(Clone, Default, Serialize, Deserialize)]
    struct Span {
        from: i32,
        to: i32,
    }
    #[derive(Clone, Serialize, Deserialize)]
    enum Open {
        Known,
        #[serde(other)]
        Unknown,
    }
    #[derive(Clone, Serialize, Deserialize)]
    enum Order {
        Wait,
        Walk(i32),
    }
    #[derive(Component, Clone, Default, Serialize, Deserialize)]
    #[component(serializable)]
    #[serde(default)]
    struct Forms {
        #[serde(default = "largest")]
        seed: u64,
        debt: i128,
        keys: Vec<u128>,
        #[serde(default = "pairs")]
        slots: BTreeMap<u8, bool>,
        cell: [i32; 2],
        tint: [f32; 3],
        span: Span,
        open: Option<Open>,
        orders: Option<[Order; 2]>,
        maybe: Option<Option<u8>>,
    }
    fn largest() -> u64 {
        u64::MAX
    }
    fn pairs() -> BTreeMap<u8, bool> {
        BTreeMap::from([(1, true)])
    }
    let good = [
        "",
        "seed = '18446744073709551615'",
        "debt = '-170141183460469231731687303715884105728'",
        "keys = [1, '340282366920938463463374607431768211455']",
        "slots = [[1, true], [2, false]]",
        "slots = { 1 = true }",
        "cell = { x = 1, y = 2 }",
        "tint = { r = 1, g = 0, b = 0.5 }",
        "span = [1, 2]",
        "open = 'Novel'",
        "orders = ['Wait', { Walk = 2 }]",
        "maybe = { 'rift.some' = { 'rift.none' = {} } }",
    ];
    let bad = [
        "seed = -1",
        "seed = '5'",
        "seed = '18446744073709551616'",
        "keys = ['-9223372036854775809']",
        "slots = [1, 2]",
        "cell = { x = 1, y = 0.5 }",
        "span = 3",
    ];
    assert_judged_alike::<Forms>(&good, &bad);
}

#[test]
fn a_field_that_is_hard_to_make_up_hides_none_after_it() {
    #[derive(Clone, Serialize, Deserialize)]
    #[serde(untagged)]
    enum Size {
        Fixed(f32),
        Named(String),
    }
    #[derive(Clone, Serialize, Deserialize)]
    #[serde(untagged)]
    enum Area {
        Disc { name: String, radius: f32, is_full: bool },
        Line { ends: [f32; 2], label: String },
    }
    #[derive(Clone, Serialize, Deserialize)]
    #[serde(tag = "kind")]
    enum Spell {
        Bolt { power: u8, name: String },
    }
    #[derive(Component, Clone, Serialize, Deserialize)]
    #[component(serializable)]
    struct Awkward {
        host: IpAddr,
        route: (IpAddr, SocketAddr),
        size: Size,
        area: Area,
        spell: Spell,
        port: u16,
        #[serde(default = "five")]
        retries: u8,
    }
    let expected = r#"area = { required = true, type = "any" }
host = { required = true, type = "string" }
port = { max = 65535, min = 0, required = true, type = "i32" }
retries = { default = 5, max = 255, min = 0, type = "i32" }
route = { required = true, type = "tuple" }
size = { required = true, type = "any" }
spell = { required = true, type = "any" }
"#;
    let text = ComponentSchema::of::<Awkward>().unwrap().to_toml();
    assert!(text.ends_with(expected), "{text}");
}
