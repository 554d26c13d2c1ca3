use crate::round_trips::written_and_loaded;
use crate::*;

#[rift::component]
struct Dazed;

#[rift::component]
#[derive(Debug, PartialEq)]
struct Curse {
    by: Entity,
}

system! { Wait(Dazed) { run {} } }
game_loop! { Slow { tick = 1s, main(Wait) } }
game_loop! { Fast { main(Wait) } }

const WITCH: &str = r#"
[entities.ann]
dazed = {}
"rift.timers" = [
    { ticks = 3, remove = "dazed" },
    { ticks = 2, add = { curse.by = "witch" }, order = 2 },
    { ticks = 2, add = [{ curse.by = "ann" }], order = 1 },
]

[[entities.witch."rift.timers"]]
nanoseconds = 3_500_000_000
despawn = true
"#;

fn story(world: &mut World, ticks: usize) -> Vec<(bool, bool, usize)> {
    let ann = entity(world, "ann");
    let tick = |_| {
        Slow::tick(world).unwrap();
        (world.has::<Dazed>(ann), world.get::<Curse>(ann).is_some_and(|curse| curse.by != ann), world.len())
    };
    (0..ticks).map(tick).collect()
}

#[test]
fn stated_timers_fire_in_their_order_and_come_back_from_a_written_scene() {
    let whole = [(true, false, 2), (true, true, 2), (false, true, 2), (false, true, 1)];
    for played in 0..4 {
        let mut world = loaded(WITCH);
        assert_eq!(story(&mut world, played), whole[..played]);
        assert_eq!(story(&mut written_and_loaded(&world), 4 - played), whole[played..]);
    }
}

#[test]
fn with_two_loops_a_timer_names_its_own() {
    let (mut world, mut other) = (loaded(WITCH), World::new());
    for world in [&mut world, &mut other] {
        Slow::tick(world).unwrap();
        Fast::tick(world).unwrap();
    }
    other.load_scene(&Scene::parse("written", &world.write_scene().unwrap().text).unwrap()).unwrap();
    (0..5).for_each(|_| Fast::tick(&mut other).unwrap());
    assert_eq!(story(&mut other, 3), story(&mut world, 3));
}

#[test]
fn a_bad_timer_fails_the_load_with_its_cause() {
    for (timers, cause) in [
        ("3", "should be an array"),
        ("[{ despawn = true }]", "just one of `ticks`, `nanoseconds`"),
        ("[{ ticks = 1, despawn = true, remove = 'dazed' }]", "just one of `despawn`"),
        ("[{ ticks = -1, despawn = true }]", "an integer from 0"),
        ("[{ tick = 1, despawn = true }]", "is no part of a timer"),
        ("[{ ticks = 1, despawn = false }]", "should be true"),
        ("[{ ticks = 1, remove = 'door' }]", "only `serializable` Rust components"),
        ("[{ ticks = 1, add = [{ dazed = {} }, { dazed = {} }] }]", "holds `dazed` twice"),
        ("[{ ticks = 1, add.curse.by = 'nobody' }]", "nobody"),
    ] {
        let mut world = world_with(SCHEMAS);
        let error = world.load_scene(&scene(&format!("entities.a.'rift.timers' = {timers}"))).unwrap_err();
        assert!(error.to_string().contains(cause) && world.is_empty(), "{timers}: {error}");
    }
}
