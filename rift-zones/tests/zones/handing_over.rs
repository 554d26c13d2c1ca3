//! What `send_to` and `emit_to` do while all goes well, and when they are misused.

use rift::journal::JournalError;

use crate::*;

#[rift::component]
struct Wields(Entity);

#[rift::component]
struct Poisoned;

#[rift::component]
struct Health(i32);

#[derive(Component, Clone)]
struct Unmarked;

system! {
    Poison(mut Health, Poisoned) {
        run { (health) -> health.0 -= 1; }
    }
    Fail {
        run { commands.fail("the tick fails"); }
    }
}

game_loop! { Poisonous { main(Listen, Poison, Border) } }
game_loop! { Failing { main(Listen, Obey, Border, Fail) } }

#[test]
fn an_entity_arrives_in_the_next_tick_with_all_that_belongs_to_it() {
    let land = Land::new();
    let (mut west, mut east) = (land.open("west"), land.open("east"));
    let world = west.world_mut();
    let halberd = world.spawn(Gold(7));
    let ann = world.spawn((Wields(halberd), BoundFor("east".into())));
    world.set_parent(halberd, ann).unwrap();
    world.set_name(ann, "ann").unwrap();

    west.tick().unwrap();
    assert_eq!((west.world().len(), west.in_transit()), (0, 1));
    east.tick().unwrap();
    let ann = east.world().by_name("ann").unwrap();
    assert_eq!(heard(&east).arrivals, [Arrived { entity: ann, from: "west".into() }]);
    assert_eq!(east.world().events::<Arrived>(), heard(&east).arrivals);
    let &Wields(halberd) = east.world().get(ann).unwrap();
    assert_eq!((east.world().children(ann), east.world().get(halberd)), (&[halberd][..], Some(&Gold(7))));

    west.tick().unwrap();
    assert_eq!(west.in_transit(), 0);
    tick_all(&mut [&mut west, &mut east], 20);
    assert_eq!((heard(&east).arrivals.len(), east.world().len()), (1, 2));
}

#[test]
fn a_timer_runs_for_as_many_ticks_whenever_its_entity_crosses() {
    for crossing in 0..8 {
        let land = Land::new();
        let [mut west, mut east] = ["west", "east"].map(|name| land.open_with::<Poisonous>(name, options()));
        tick_all(&mut [&mut east], 3);
        let world = west.world_mut();
        let ann = world.spawn((Health(100), Poisoned));
        system! { Cure(Poisoned) { run { entity.after(6).remove::<Poisoned>(); } } }
        Cure::run_once(world).unwrap();

        tick_all(&mut [&mut west], crossing);
        west.world_mut().add(ann, BoundFor("east".into())).unwrap();
        tick_all(&mut [&mut west, &mut east], 12);
        assert_eq!(east.world().query::<&Health>().collect::<Vec<_>>(), [&Health(95)], "after {crossing} ticks");
    }
}

#[test]
fn a_handle_in_an_event_names_nothing_in_the_other_zone() {
    let land = Land::new();
    let (mut west, mut east) = (land.open("west"), land.open("east"));
    let (rat, dragon) = (west.world_mut().spawn(Gold(1)), east.world_mut().spawn(Gold(1000)));
    assert_eq!(rat, dragon, "the two handles must be alike for this test");
    west.emit(Post("east".into(), Note { number: 1, about: Some(rat) }));
    tick_all(&mut [&mut west, &mut east], 2);
    let [Note { number: 1, about: Some(about) }] = heard(&east).notes[..] else { panic!("{:?}", heard(&east)) };
    assert!(!east.world().contains(about));
}

#[test]
fn a_parcel_larger_than_any_frame_and_the_window_travels_in_order() {
    let land = Land::new();
    let (mut west, mut east) = (land.open("west"), land.open("east"));
    west.emit(ship("east", 1, 20 << 20));
    west.tick().unwrap();
    west.emit(note("east", 1));
    tick_all(&mut [&mut east, &mut west], 1);
    assert!(east.world().is_empty() && numbers_heard(&east).is_empty());
    tick_all(&mut [&mut east, &mut west], 3);
    assert_eq!(east.world().query::<&Cargo>().map(|cargo| cargo.0.len()).collect::<Vec<_>>(), [20 << 20]);
    assert_eq!((numbers_heard(&east), west.in_transit()), (vec![1], 0));
}

#[test]
fn a_zone_can_send_to_itself() {
    let land = Land::new();
    let mut west = land.open("west");
    west.emit(ship("west", 2, 0));
    west.emit(note("west", 5));
    tick_all(&mut [&mut west], 10);
    assert_eq!((heard(&west).arrivals.len(), numbers_heard(&west), west.in_transit()), (2, vec![5], 0));
}

#[test]
fn entities_leave_in_the_same_order_on_any_number_of_threads() {
    for threads in [1, 2, 7] {
        let land = Land::new();
        let (mut west, mut east) = (land.open("west"), land.open("east"));
        west.emit(ship("east", 5000, 0));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| tick_all(&mut [&mut west, &mut east], 1));
        let arrived = heard(&east).arrivals.iter().map(|it| east.world().get::<Gold>(it.entity).unwrap().0);
        assert!(arrived.eq(0..5000));
    }
}

#[test]
fn what_a_failed_tick_has_sent_still_arrives_once() {
    let land = Land::new();
    let [mut west, mut east] = ["west", "east"].map(|name| land.open_with::<Failing>(name, options()));
    west.emit(ship("east", 3, 0));
    for _ in 0..6 {
        assert!(matches!(west.tick(), Err(ZoneError::Tick(_))) && matches!(east.tick(), Err(ZoneError::Tick(_))));
    }
    assert_eq!((heard(&east).arrivals.len(), east.world().len(), west.in_transit()), (3, 3, 0));
}

#[test]
fn an_entity_that_cannot_be_sent_stays_and_the_error_says_why() {
    let land = Land::new();
    let mut west = land.open("west");
    let ann = west.world_mut().spawn(BoundFor("far.east".into()));
    assert!(west.tick().unwrap_err().to_string().starts_with("\"far.east\" cannot be a name"));
    assert!(west.world().contains(ann) && west.in_transit() == 0);

    let mut plain = World::new();
    let (bob, eve) = (plain.spawn(BoundFor("east".into())), plain.spawn(Unmarked));
    assert!(Game::tick(&mut plain).unwrap_err().to_string().contains("need a zone"));
    plain.add(eve, BoundFor("east".into())).unwrap();
    assert!(Game::tick(&mut plain).unwrap_err().to_string().contains("`Unmarked` cannot be saved"));
    assert!(plain.contains(bob) && plain.contains(eve));
}

#[test]
fn ticks_with_arrivals_are_replayed_and_not_saved() {
    let land = Land::new();
    let (mut west, mut east, mut checksums) = (land.open("west"), land.open("east"), Vec::new());
    for number in 0..10 {
        west.emit(ship("east", 2, 10));
        west.emit(note("east", number));
        tick_all(&mut [&mut west, &mut east], 1);
        checksums.push(east.world().checksum().unwrap());
    }
    drop(east);
    let (mut east, mut earlier) = (land.open("east"), World::new());
    assert_eq!((east.recovered().replayed, east.world().checksum().unwrap()), (10, checksums[9]));
    east.replay(&mut earlier, 4).unwrap();
    assert_eq!(earlier.checksum().unwrap(), checksums[3]);
    assert!(matches!(east.replay(&mut earlier, 11), Err(ZoneError::Journal(JournalError::NotKept { .. }))));
}
