use rift::scene::{Scene, SceneWorld, Schemas};
use serde::{Deserialize, Serialize};

use crate::*;

#[test]
fn a_set_takes_each_kind_of_value() {
    let mut host = Host::of(populated());
    for (command, answer) in [
        ("set #1 health.current = 9", "health.current = 9 (was 7)"),
        ("set \"Ann Lee\" bag.items[0]='a = b'", r#"bag.items[0] = "a = b" (was "rope")"#),
        ("set #1 bag.owner = #2", r#"bag.owner = #2 (was "")"#),
        ("set #1 bag.owner = 'Ann Lee'", "bag.owner = #1 (was #2)"),
        ("set #1 bag.owner = none", r#"bag.owner = "" (was #1)"#),
        ("set #1 bag.counts.'x=y' = 4", "bag.counts.'x=y' = 4 (was none)"),
        (
            "set #2 health = { current = 1, max = 2 }",
            "health = { current = 1, max = 2 } (was { current = 3, max = 5 })",
        ),
        ("set resource weather.wind = 0.25", "weather.wind = 0.25 (was 1.0)"),
    ] {
        assert_eq!(host.ask(command), answer);
    }
    let ann = host.world.by_name("Ann Lee").unwrap();
    assert_eq!(host.world.get(ann), Some(&Health { current: 9, max: 10 }));
    assert_eq!(host.world.get::<Bag>(ann).unwrap().counts["x=y"], 4);
    assert_eq!(host.world.resource(), Some(&Weather { wind: 0.25 }));
}

#[test]
fn a_bad_set_changes_nothing() {
    let mut host = Host::of(populated());
    let before = host.world.checksum().unwrap();
    let deep = format!("set #1 bag.items = {}{}", "[".repeat(9_000), "]".repeat(9_000));
    for (command, words) in [
        ("set #1 health.current = 101", "from 0 to 100"),
        ("set #1 health.current = 1.5", "`health.current`"),
        ("set #1 health.max = 3000000000", "`health.max`"),
        ("set #1 health.curent = 1", "did you mean `current`?"),
        ("set #1 health = { current = 1 }", "`health.max` is required"),
        ("set #1 health = { current = 1, max = 2, min = 0 }", "`health.min` is not declared"),
        ("set #1 health.current = none", "`health.current`"),
        ("set #1 health.current = 1 2", ""),
        ("set #1 health.current 1", "write `set ENTITY PATH = VALUE`"),
        ("set #1 health.current =", "write `set ENTITY PATH = VALUE`"),
        ("set #1 bag.items[4] = 'x'", "long enough"),
        ("set #1 bag.items[0] = rope", "quoted"),
        ("set #1 bag.items[0] = “rope”", "typographic quote"),
        ("set #1 bag.owner = #9", "no entity"),
        ("set #2 bag.items = []", "#2 has no serializable component called `bag`"),
        ("set resource weather.wind = 3", "from 0 to 2"),
        ("set resource weather.wind = nan", "from 0 to 2"),
        ("set resource weather.rain = 3", "not declared"),
        (&deep, ""),
    ] {
        // No tick runs, so the checksum has no other reason to move.
        let outcome = ask_while(&mut host.session, command, || host.console.serve::<Game>(&mut host.world));
        let is_explained = matches!(&outcome, Err(ConsoleError::Refused { reason, .. }) if reason.contains(words));
        assert!(is_explained, "{command}: {outcome:?}");
        assert_eq!(host.world.checksum().unwrap(), before, "{command}");
    }
}

#[test]
fn a_set_fires_no_hook_and_keeps_what_serde_skips() {
    #[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
    #[component(serializable, on_attach = sow)]
    struct Lamp {
        is_lit: bool,
        #[serde(skip)]
        handle: u32,
    }
    fn sow(_: Entity, _: &Lamp, commands: &Commands<'_>) {
        commands.spawn(());
    }

    let mut host = Host::of(World::new());
    let lamp = host.world.spawn(Lamp { is_lit: false, handle: 42 });
    host.ask("set #1 lamp.is_lit = true");
    assert!(host.world.get(lamp) == Some(&Lamp { is_lit: true, handle: 42 }));
    assert_eq!(host.world.len(), 2);
}

#[test]
fn a_key_that_serde_would_drop_in_silence_is_refused_and_a_panic_is_survived() {
    #[derive(Clone, PartialEq, Serialize, Deserialize)]
    #[serde(from = "u8")]
    struct Even(u8);
    impl From<u8> for Even {
        fn from(number: u8) -> Self {
            assert!(number.is_multiple_of(2));
            Self(number)
        }
    }
    #[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
    #[component(serializable)]
    struct Pet {
        legs: Even,
        #[serde(flatten)]
        health: Health,
    }

    let mut host = Host::of(World::new());
    host.world.spawn(Pet { legs: Even(4), health: Health { current: 1, max: 1 } });
    host.assert_refused("set #1 pet.curent = 0", "did you mean `current`?");
    host.assert_refused("set #1 pet.legs = 3", "panicked");
    assert_eq!(host.ask("set #1 pet.legs = 2"), "pet.legs = 2 (was 4)");
}

#[test]
fn a_run_time_component_is_set_within_its_schema() {
    let mut world = World::new();
    world.insert_resource(Schemas::parse("s", "[component.door]\nangle = { type = 'i32', max = 90 }").unwrap());
    world.load_scene(&Scene::parse("s", "scene.name = ''\nentities.gate.door.angle = 0").unwrap()).unwrap();
    let mut host = Host::of(world);
    host.assert_refused("set gate door.angle = 91", "at most 90");
    assert_eq!(host.ask("set gate door.angle = 45"), "door.angle = 45 (was 0)");
}
