//! What the other zone cannot take comes back, with the reason.

use serde::{Deserialize, Deserializer, Serialize};

use crate::*;

/// No zone finds this generic type unless its loop names it, or its world has registered it.
#[derive(Event, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[event(serializable)]
struct Novelty<T>(T);

thread_local! {
    static IS_READABLE: std::cell::Cell<bool> = const { std::cell::Cell::new(true) };
}

#[derive(Component, Clone, Serialize)]
#[component(serializable)]
struct Touchy(u8);

impl<'de> Deserialize<'de> for Touchy {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        assert!(IS_READABLE.get());
        u8::deserialize(deserializer).map(Self)
    }
}

fn spawn_named(zone: &mut Zone<Game>, name: &str, bundle: impl Bundle) -> Entity {
    let entity = zone.world_mut().spawn(bundle);
    zone.world_mut().set_name(entity, name).unwrap();
    entity
}

#[test]
fn a_parcel_that_cannot_be_imported_comes_back_with_the_reason() {
    let land = Land::new();
    let (mut west, mut east) = (land.open("west"), land.open("east"));
    spawn_named(&mut east, "ann", Gold(1));
    spawn_named(&mut west, "ann", (Gold(2), BoundFor("east".into())));
    west.emit(ship("east", 1, 0));
    tick_all(&mut [&mut west, &mut east], 10);

    let [Returned { entity, to, reason }] = &heard(&west).returns[..] else { panic!("{:?}", heard(&west)) };
    assert!(to == "east" && reason.contains("the name \"ann\" belongs to"), "{reason}");
    assert_eq!((west.world().get(*entity), west.world().len()), (Some(&Gold(2)), 1));
    assert_eq!((heard(&east).arrivals.len(), east.world().len()), (1, 2), "the parcel behind it arrives");
    assert_eq!(west.in_transit() + east.in_transit(), 0);
}

#[test]
fn a_parcel_that_neither_zone_can_import_is_kept_until_one_can() {
    let land = Land::new();
    let (mut west, mut east) = (land.open("west"), land.open("east"));
    spawn_named(&mut east, "ann", Gold(1));
    spawn_named(&mut west, "ann", (Gold(2), BoundFor("east".into())));
    west.tick().unwrap();
    let usurper = spawn_named(&mut west, "ann", Gold(3));
    tick_all(&mut [&mut east, &mut west], 70);

    drop(west);
    let mut west = land.open("west");
    let [stranded] = west.stranded() else { panic!("{:?}", west.stranded()) };
    assert!(stranded.to == "east" && stranded.obstacle.contains("\"ann\""));
    assert!(rift::Parcel::from_bytes(stranded.as_bytes()).is_ok() && heard(&west).returns.is_empty());

    west.world_mut().despawn(usurper).unwrap();
    tick_all(&mut [&mut west], 64);
    assert!(west.stranded().is_empty());
    assert_eq!(west.world().query::<&Gold>().collect::<Vec<_>>(), [&Gold(2)]);
    assert_eq!(heard(&west).returns.len(), 1);
}

#[test]
fn a_parcel_whose_reading_panics_comes_back_and_the_zone_goes_on() {
    let land = Land::new();
    let (mut west, mut east) = (land.open("west"), land.open("east"));
    west.world_mut().spawn((Touchy(1), BoundFor("east".into())));
    west.tick().unwrap();
    IS_READABLE.set(false);
    east.tick().unwrap();
    IS_READABLE.set(true);
    west.tick().unwrap();
    assert!(heard(&west).returns[0].reason.contains("has panicked"));
    assert_eq!((west.world().len(), east.world().len()), (1, 0));
}

#[test]
fn an_event_of_an_unknown_type_comes_back() {
    system! { Announce { when { time.tick == 0 } run { commands.emit_to("east", Novelty(7u8)); } } }
    game_loop! { Upgraded { main(Listen, Announce) } }

    let land = Land::new();
    let (mut west, mut east) = (land.open_with::<Upgraded>("west", options()), land.open("east"));
    for _ in 0..5 {
        west.tick().unwrap();
        east.tick().unwrap();
    }
    let [undelivered] = &heard(&west).undelivered[..] else { panic!("{:?}", heard(&west)) };
    assert!(undelivered.to == "east" && undelivered.reason.contains("novelty<u8>"), "{undelivered:?}");
    assert_eq!((undelivered.event(), undelivered.event::<Note>()), (Some(Novelty(7u8)), None));
}

#[test]
fn a_generic_type_arrives_only_where_a_replay_would_find_it_too() {
    #[rift::component]
    struct Slot<T>(T);

    for is_registered in [false, true] {
        let land = Land::new();
        let open = |name: &str, registers: bool| {
            let mut world = World::new();
            registers.then(|| world.register::<Slot<u8>>());
            Zone::<Game>::open_with(name, land.path(name), land.bus.clone(), world, options()).unwrap()
        };
        let (mut west, mut east) = (open("west", true), open("east", is_registered));
        // East meets the type, but its save holds none.
        let passing = east.world_mut().spawn(Slot(1_u8));
        east.world_mut().despawn(passing).unwrap();
        west.world_mut().spawn((Slot(2_u8), BoundFor("east".into())));
        tick_all(&mut [&mut east, &mut west], 5);

        drop(east);
        let east = open("east", is_registered);
        let slots = |zone: &Zone<Game>| zone.world().query::<&Slot<u8>>().count();
        assert_eq!((slots(&west), slots(&east)), if is_registered { (0, 1) } else { (1, 0) });
    }
}
