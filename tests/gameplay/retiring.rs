//! Living with saves for years: checking a loop at start-up, saving beside it, and retiring types.

use std::time::Duration;

use rift::prelude::*;
use rift::{Related, Relation};

use crate::support::*;

#[rift::component]
#[rift::resource]
#[rift::event]
struct Mana0(u32);

#[rift::relation]
struct Debt0(u32);

system! {
    Notice(changed Mana0, A) {
        uses { pool: watch(Mana0), spells: events(Mana0), lost: events(Removed<Mana0>), loans: events(Related<Debt0>) }
        run { (_, a) -> std::hint::black_box((a, pool, spells, lost, loans)); }
    }

    Cast(mut Mana0) {
        run { (mana) ->
            mana.0 += 1;
            entity.after(5).add((Mana0(1), Mark));
            entity.after(6).remove::<Mana0>();
            commands.emit(Mana0(2));
        }
    }
}

game_loop! {
    Game { tick = 1ms main(Notice, Cast) }
}

/// The types are in every place that a save has for one.
fn enchanted() -> (World, [Entity; 2]) {
    let mut world = World::new();
    let [a, b] = [1, 2].map(|number| world.spawn((A(number), Mana0(0))));
    world.insert_resource(Mana0(9));
    Game::tick(&mut world).unwrap();
    world.relate(a, Debt0(3), b).unwrap();
    world.remove::<Mana0>(b);
    world.after(2).emit(Mana0(4));
    (world, [a, b])
}

fn bytes_of(save: impl FnOnce(&mut Vec<u8>) -> rift::Result<()>) -> Vec<u8> {
    let mut bytes = Vec::new();
    save(&mut bytes).map(|()| bytes).unwrap()
}

#[test]
fn a_save_loads_without_its_retired_types_and_says_what_went() {
    let (world, [a, b]) = enchanted();
    // One program cannot both have a type and lack it, so the names are changed in the bytes.
    let mut save = bytes_of(|out| world.save(out));
    for at in 4..save.len() {
        if matches!(&save[at - 4..=at], b"mana0" | b"debt0") {
            save[at] = b'1';
        }
    }
    let (save, mut loaded) = (crate::stored::resealed(save), World::new());
    assert_fails(loaded.load(&save[..]), &["\"mana1\"", "`load_dropping`"]);
    assert_fails(loaded.load_dropping(&save[..], &["mana1"]), &["debt1"]);

    let dropped = loaded.load_dropping(&save[..], &["mana1", "debt1", "never_saved", "a"]).unwrap();
    // A component, the resource, two events, and three in timers.
    assert!(dropped.iter().map(|it| (&*it.name, it.count)).eq([("debt1", 1), ("mana1", 7)]), "{dropped:?}");
    loaded.insert_resource(Mana0(0));
    (0..7).for_each(|_| Game::tick(&mut loaded).unwrap());
    assert_eq!((values_of_a(&loaded), loaded.time().tick), (vec![1, 2], 8));
    assert!(loaded.has::<Mark>(a) && loaded.has::<Mark>(b) && !loaded.has::<Mana0>(a));
    World::new().load(&bytes_of(|out| loaded.save(out))[..]).unwrap();
}

#[test]
fn a_snapshot_saves_on_another_thread_what_its_world_would_have() {
    let (mut world, _) = enchanted();
    let folder = tempfile::tempdir().unwrap();
    for _ in 0..8 {
        let (expected, snapshot, path) =
            (bytes_of(|out| world.save(out)), world.snapshot().unwrap(), folder.path().join("save"));
        let saver = std::thread::spawn(move || {
            snapshot.clone().save_to_path(&path).unwrap();
            [bytes_of(|out| snapshot.save(out)), std::fs::read(path).unwrap()]
        });
        Game::tick(&mut world).unwrap();
        assert!(saver.join().unwrap().iter().all(|save| *save == expected));
    }
}

#[test]
fn a_check_at_start_up_names_every_type_that_a_save_would_refuse() {
    #[derive(Component)]
    struct Bound;
    #[derive(Component)]
    struct Excluded;
    #[derive(Component)]
    struct Grouped;
    #[derive(Component)]
    struct Joined;
    #[derive(Relation)]
    struct Link;
    #[derive(Resource)]
    struct Clock;
    #[derive(Event)]
    struct Bell;
    #[rift::component(transient)]
    struct Sprite;
    group! { Few(Grouped) }
    system! {
        Inner(Bound, Sprite, A, !Excluded, Link -> [Joined]) in Few {
            uses { _clock: Clock, _bells: events(Bell), _parents: view(Parent, Name, Children) }
            run {}
        }
        Outer { run(Inner) }
    }
    game_loop! { Careless { post(Outer) } }

    Game::check_saves().unwrap();
    assert_fails(
        Careless::check_saves(),
        &["refuse `Bell`, `Bound`, `Clock`, `Excluded`, `Grouped`, `Joined`, `Link`;"],
    );
}

#[test]
fn code_between_the_ticks_of_a_run_may_save_and_may_end_it() {
    system! { Stop { when { time.tick == 4 } run { commands.stop(); } } }
    game_loop! { Short { tick = 1ms main(Stop) } }
    let (mut world, mut ticks) = (World::new(), Vec::new());
    let save_each = |world: &mut World| {
        // Late enough that a frame holds several ticks.
        std::thread::sleep(Duration::from_millis(2));
        ticks.push(world.time().tick);
        world.save(std::io::sink())
    };
    Short::run_with(&mut world, save_each).unwrap();
    assert_eq!((ticks, world.time().tick), (vec![0, 1, 2, 3, 4], 5));
    assert_fails(Short::run_with(&mut world, |world| world.load(&b"no save"[..])), &["not a Rift save"]);
    assert_eq!(world.time().tick, 5);
}
