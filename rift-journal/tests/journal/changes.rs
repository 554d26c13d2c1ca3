//! Whatever else a program does to a world between ticks, or a tick does that no replay could, the journal keeps.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::*;

fn first_owner(world: &World) -> Entity {
    world.query::<(Entity, &Purse)>().map(|(owner, _)| owner).min().unwrap()
}

system! { Later(Purse) { run { entity.after(3).add(Cheer); } } }

const CHANGES: &[fn(&mut World)] = &[
    |world| world.get_mut::<Purse>(first_owner(world)).unwrap().0 += 1,
    |world| world.query_mut::<&mut Purse>().for_each(|purse| purse.0 += 1),
    |world| _ = world.spawn(()),
    |world| world.despawn(first_owner(world)).unwrap(),
    |world| {
        let brief = world.spawn(());
        world.despawn(brief).unwrap();
    },
    |world| {
        let owner = world.spawn(Purse(1));
        world.add(owner, Inactive).unwrap();
    },
    |world| _ = world.remove::<Purse>(first_owner(world)),
    |world| {
        let owner = first_owner(world);
        let purse = world.remove::<Purse>(owner).unwrap();
        world.add(owner, purse).unwrap();
    },
    |world| world.set_name(first_owner(world), &format!("at {}", world.time().tick)).unwrap(),
    |world| {
        let debtor = world.spawn(());
        world.relate(debtor, Owes, first_owner(world)).unwrap();
    },
    |world| {
        let (guest, _) = world.query::<(Entity, &Cheer)>().next().unwrap_or((first_owner(world), &Cheer));
        world.remove::<Cheer>(guest);
        world.add(first_owner(world), Cheer).unwrap();
    },
    |world| world.resource_mut::<Audits>().unwrap().0 += 1,
    |world| _ = world.remove_resource::<Audits>(),
    |world| Later::run_once(world).unwrap(),
    |world| Village::tick(world).unwrap(),
    |world| {
        let mut other = World::new();
        (0..2).for_each(|_| Town::tick(&mut other).unwrap());
        world.restore(&other.snapshot().unwrap()).unwrap();
    },
    |world| {
        *world = World::with_seed(9);
        Town::tick(world).unwrap();
    },
];

#[test]
fn each_change_from_outside_is_noticed_and_saved_first() {
    // The whole checksum of a small world follows every pool, which could hide a fault in the journal's own noticing.
    for ((number, change), crowd) in CHANGES.iter().enumerate().flat_map(|change| [(change, 0), (change, 33_000)]) {
        let place = Place::new();
        let (mut journal, mut world) = played(&place, Options::new(), 0);
        world.spawn_batch((0..crowd).map(|_| Cheer));
        play(&mut journal, &mut world, 5);
        emit_inputs(&mut world);
        change(&mut world);
        play(&mut journal, &mut world, 4);
        assert_eq!(assert_recovers_as(&place.copy(), &world).replayed, 4, "change {number}");
    }
}

#[test]
fn reading_a_world_costs_no_save() {
    let place = Place::new();
    let (mut journal, mut world) = played(&place, Options::new(), 5);
    world.checksum().unwrap();
    world.snapshot().unwrap();
    world.save(std::io::sink()).unwrap();
    world.export(first_owner(&world)).unwrap();
    play(&mut journal, &mut world, 4);
    assert_eq!(assert_recovers_as(&place.copy(), &world).replayed, 9);
}

#[test]
fn random_runs_recover_as_their_last_tick() {
    for seed in 0..12 {
        let (place, mut rng) = (Place::new(), Rng::new(seed));
        let options = || Options::new().save_every(1 + seed % 5).keep_saves(1 + seed as u32 % 2);
        let (mut journal, mut world) = played(&place, options(), 1);
        for _ in 0..25 {
            for _ in 0..rng.range(0..3) {
                rng.pick(CHANGES).unwrap()(&mut world);
                world.insert_resource(Audits(1));
            }
            play(&mut journal, &mut world, rng.range(1..4));
            if rng.chance(0.3) {
                drop(journal);
                assert_recovers_as(&place, &world);
                (journal, world, _) = recover(&place.path, options()).unwrap();
                play(&mut journal, &mut world, 1);
            }
        }
    }
}

#[rift::event(transient)]
struct Whisper(u64);

#[derive(Event)]
struct Unmarked;

#[rift::resource(transient)]
enum Mishap {
    Error,
    Panic,
}

system! {
    Listen {
        uses { whispers: events(Whisper), audits: mut Audits }
        run { audits.0 += 1 + whispers.iter().map(|whisper| whisper.0).sum::<u64>(); }
    }
}

system! {
    Stumble {
        run {
            commands.defer(|world| match world.remove_resource::<Mishap>() {
                Some(Mishap::Error) => Err(std::io::Error::other("no such file").into()),
                Some(Mishap::Panic) => panic!("stumbled"),
                None => Ok(()),
            });
        }
    }
}

game_loop! { Inn { main(Stumble, Listen) } }

fn inn(place: &Place) -> (Journal, World) {
    let (mut journal, mut world) = (Journal::open(&place.path).unwrap(), World::new());
    journal.recover::<Inn>(&mut world).unwrap();
    (journal, world)
}

fn tick_and_audits(world: &World) -> (u64, u64) {
    (world.time().tick, world.resource::<Audits>().unwrap().0)
}

#[test]
fn a_tick_that_fails_or_reads_transient_events_is_kept_by_a_save() {
    let place = Place::new();
    let (mut journal, mut world) = inn(&place);
    world.emit(Whisper(10));
    journal.tick::<Inn>(&mut world).unwrap();
    assert_eq!(tick_and_audits(&inn(&place.copy()).1), (1, 11));

    // The failed tick leaves this event to the next one.
    world.emit(Whisper(100));
    world.insert_resource(Mishap::Error);
    assert!(matches!(journal.tick::<Inn>(&mut world), Err(JournalError::Tick(_))));
    assert_eq!(tick_and_audits(&inn(&place.copy()).1), (2, 11));
    (0..2).for_each(|_| journal.tick::<Inn>(&mut world).unwrap());
    assert_eq!(tick_and_audits(&inn(&place.copy()).1), (4, 113));
}

#[test]
fn a_tick_that_panics_is_not_kept_and_neither_is_its_poison() {
    let place = Place::new();
    let (mut journal, mut world) = inn(&place);
    journal.tick::<Inn>(&mut world).unwrap();
    world.insert_resource(Mishap::Panic);
    assert!(catch_unwind(AssertUnwindSafe(|| journal.tick::<Inn>(&mut world))).is_err());
    assert!(journal.tick::<Inn>(&mut world).is_err());

    journal.recover::<Inn>(&mut world).unwrap();
    journal.tick::<Inn>(&mut world).unwrap();
    assert_eq!(tick_and_audits(&inn(&place.copy()).1), (2, 2));
}

#[test]
fn an_input_without_a_marking_is_an_error_that_names_it_before_the_tick() {
    let place = Place::new();
    let (mut journal, mut world) = inn(&place);
    world.emit(Unmarked);
    let error = journal.tick::<Inn>(&mut world).unwrap_err();
    assert!(error.to_string().contains("Unmarked") && world.time().tick == 0, "{error}");
}
