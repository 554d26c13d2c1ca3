//! Every release opens the zones of earlier ones, with what was in transit.

use std::fs;

use rift::net::{Owner, Server, replicate};

use crate::*;

/// Never write these again. West has three letters for east: a named parcel, a parcel with an owner, and a note. East has
/// taken the first two, in a tick that only a replay reaches, and has a returned parcel and an invitation for west. That
/// tick was one of `Game`, which must therefore stay as it is.
const VERSION_1: [(&str, &[u8]); 2] =
    [("west", include_bytes!("../stored/west_1.db")), ("east", include_bytes!("../stored/east_1.db"))];

replicate! { Nothing {} }

/// How the fixtures were made.
fn play_up_to_the_fixtures(land: &Land) {
    let (mut west, mut east) = (land.open("west"), land.open("east"));
    let client = Server::<Nothing>::new().connect(west.world_mut());
    for (zone, gold) in [(&mut east, 1), (&mut west, 2)] {
        let ann = zone.world_mut().spawn(Gold(gold));
        zone.world_mut().set_name(ann, "ann").unwrap();
    }
    let ann = west.world().by_name("ann").unwrap();
    west.world_mut().add(ann, BoundFor("east".into())).unwrap();
    west.world_mut().spawn((Gold(3), Owner(client), BoundFor("east".into())));
    tick_all(&mut [&mut west, &mut east], 1);
    drop(east);
    // East's answers are lost, as with a bus.
    drop(west);
    let mut west = Zone::<Game>::open_with("west", land.path("west"), Bus::local(), World::new(), options()).unwrap();
    west.emit(note("east", 7));
    west.tick().unwrap();
    west.close().unwrap();
}

fn assert_plays_on(mut land: Land) {
    land.bus = Bus::local();
    let (mut west, mut east) = (land.open("west"), land.open("east"));
    assert_eq!((west.in_transit(), east.in_transit(), east.recovered().replayed), (3, 2, 1));
    tick_all(&mut [&mut west, &mut east], 4);
    let gold = |zone: &Zone<Game>| zone.world().query::<&Gold>().map(|gold| gold.0).collect::<Vec<_>>();
    assert_eq!((gold(&west), gold(&east), numbers_heard(&east)), (vec![2], vec![1, 3], vec![7]));
    assert_eq!((west.in_transit() + east.in_transit(), east.world().query::<&AwaitsClient>().count()), (0, 1));
}

#[test]
fn the_fixtures_of_version_1_play_on_as_new_journals_do() {
    let (old, new) = (Land::new(), Land::new());
    VERSION_1.iter().for_each(|(name, bytes)| fs::write(old.path(name), bytes).unwrap());
    play_up_to_the_fixtures(&new);
    assert_plays_on(old);
    assert_plays_on(new);
}
