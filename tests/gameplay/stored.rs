//! Save format 2.

use std::time::Duration;

use rift::OldValue;
use rift::prelude::*;

use crate::states::Mode;
use crate::support::*;
use crate::types::*;

system! {
    Follow {
        uses { mode: watch(Mode), ended: events(rift::Unrelated<Targets>), dawns: events(Dawn), log: mut Log }
        run { log.note(format!("{:?}/{}/{}", mode.before(), ended.len(), dawns.len())); }
    }
}

game_loop! { Game { tick = 1s, main(Follow) } }

/// It has every part that format 2 adds for gameplay.
fn village() -> (World, [Entity; 4]) {
    let (mut world, [a, b, c, d]) = world_of();
    world.relate(a, Targets, b).unwrap();
    world.relate(a, Likes(1), c).unwrap();
    world.relate(a, Likes(2), b).unwrap();
    world.relate(c, AlliedWith(3), a).unwrap();
    world.relate(d, InBagOf, c).unwrap();
    command(&mut world, move |commands| {
        commands.entity(a).add(Stunned);
        commands.entity(a).after(3).remove::<Stunned>();
        commands.entity(b).after(2).add((B(4), Mark));
        commands.entity(c).after(4).despawn();
    });
    Game::tick(&mut world).unwrap();
    world.relate(a, Targets, c).unwrap();
    world.after(Duration::from_secs(2)).emit(Dawn(5));
    world.after(1).spawn(A(6));
    (world, [a, b, c, d])
}

/// The file must never change: it stands for the saves that players have.
#[test]
fn the_fixture_of_version_2_loads_and_plays_on() {
    let fixture = include_bytes!("../saves/version_2.rift");
    let (_, [a, b, c, d]) = village();
    let mut world = logged_world();
    world.load(&fixture[..]).unwrap();
    assert_eq!(fixture[8], 2);
    assert_eq!(
        world.targets::<Likes>(a).map(|target| world.relation::<Likes>(a, target).unwrap().0).collect::<Vec<_>>(),
        [1, 2]
    );
    assert_eq!((world.target::<Targets>(a), world.relation(a, c)), (Some(c), Some(&AlliedWith(3))));
    assert_eq!(world.ticks_left::<Stunned>(a), Some(2));
    (0..3).for_each(|_| Game::tick(&mut world).unwrap());
    assert_eq!(notes(&mut world), "Some(Menu)/1/0 Some(Menu)/0/1 Some(Menu)/1/0");
    assert_eq!((values_of_a(&world), world.get(b), world.contains(d)), (vec![0, 1, 6], Some(&B(4)), false));
}

#[rift::component]
#[derive(Debug, PartialEq)]
struct Unsure(Option<Option<u8>>, Option<()>);

#[rift::component]
#[derive(Debug, PartialEq)]
#[serde(tag = "kind")]
enum Host {
    At { address: std::net::Ipv4Addr },
}

/// This file must never change either.
#[test]
fn the_fixture_with_both_extensions_loads() {
    let (fixture, mut world) = (include_bytes!("../saves/version_2_extensions.rift"), World::new());
    assert!([b"RiftOpt", b"RiftTxt"].iter().all(|mark| fixture.windows(7).any(|bytes| bytes == *mark)));
    world.load(&fixture[..]).unwrap();
    let expected = (&Unsure(Some(None), Some(())), &Host::At { address: [10, 0, 0, 7].into() });
    assert!(world.query::<(&Unsure, &Host)>().eq([expected]));
}

pub fn resealed(mut save: Vec<u8>) -> Vec<u8> {
    let end = save.len() - 8;
    let checksum = xxhash_rust::xxh3::xxh3_64(&save[..end]);
    save[end..].copy_from_slice(&checksum.to_le_bytes());
    save
}

#[test]
fn a_save_with_wrong_contents_is_refused_or_gives_a_sound_world() {
    let (save, mut refused) = (saved(&village().0), 0);
    for place in 20..save.len() - 8 {
        for byte in [0, 2, save[place].wrapping_add(1)] {
            let mut changed = save.clone();
            changed[place] = byte;
            let mut world = logged_world();
            if world.load(&*resealed(changed)).is_err() {
                refused += 1;
                continue;
            }
            (0..4).for_each(|_| _ = Game::tick(&mut world));
            reloaded(&world);
            world.query::<Entity>().collect::<Vec<_>>().into_iter().for_each(|entity| _ = world.despawn(entity));
        }
    }
    assert!(refused > save.len());
}

#[test]
fn the_data_of_pairs_is_migrated() {
    #[rift::relation(name = "bond_a", symmetric)]
    struct Old(u8);

    #[rift::relation(name = "bond_b", symmetric, version = 2, migrate = from_number)]
    struct New(String);
    fn from_number(old: OldValue<'_>) -> rift::Result<New> {
        Ok(New(old.read::<Old>()?.0.to_string()))
    }

    let (mut world, [a, b, c]) = world_of();
    world.relate(b, Old(7), a).unwrap();
    world.relate(b, Old(8), c).unwrap();
    let mut save = saved(&world);
    let place = save.windows(6).position(|window| window == b"bond_a").unwrap();
    save[place + 5] = b'b';
    world.load(&*resealed(save)).unwrap();
    assert_eq!([a, c].map(|other| &*world.relation::<New>(b, other).unwrap().0), ["7", "8"]);
}

#[test]
fn a_difference_names_the_relation() {
    let ((mut left, [a, b, ..]), (right, _)) = (village(), village());
    left.relation_mut::<Likes>(a, b).unwrap().0 = 9;
    assert_eq!(left.diff(&right).unwrap().unwrap().subject, "the list of `likes` targets of Entity(0v1)");
}

#[test]
fn more_timers_than_a_table_has_rows_are_saved() {
    let mut world = World::new();
    (0..70_000).for_each(|number| world.after(2).emit(Dawn(number)));
    let save = saved(&world);
    let mut world = logged_world();
    world.load(&*save).unwrap();
    (0..2).for_each(|_| Game::tick(&mut world).unwrap());
    assert!(notes(&mut world).ends_with("/70000"));
}
