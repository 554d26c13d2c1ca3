//! A bad message is an error for its sender alone, and leaves the world as it was.

use rift::net::{Client, Input, Limits, NetError, ToAll, replicate};
use rift::prelude::*;

use crate::realm::*;

/// Each beginning of a message, and the message with one byte replaced.
fn damaged(message: &[u8]) -> Vec<Vec<u8>> {
    let mut all: Vec<_> = (0..message.len()).map(|len| message[..len].to_vec()).collect();
    for (index, &byte) in message.iter().enumerate() {
        for other in [0, 0x7f, 0xc1, 0xff, byte ^ 1, byte.wrapping_add(2)] {
            all.push([&message[..index], &[other], &message[index + 1..]].concat());
        }
    }
    all
}

#[test]
fn each_kind_of_bad_input_is_named() {
    let mut host = Host::new();
    let (mut player, _) = host.hero_at(0);
    let (before, hello) = (host.world.checksum().unwrap(), Client::<Realm>::new().take().unwrap());
    let cases: [(&[u8], _); 8] = [
        (&[], "it is cut short"),
        (&[9], "it is no input"),
        (&hello, "it is no input"),
        (&[1, 2], "the protocol has no such input"),
        (&[1, 0, 2], "a value of `Walk` cannot be read: it is cut short"),
        (&[1, 0, 2, 2, 2], "bytes are left at its end"),
        (&[1, 0, 0xff, 0xff, 0xff, 0xff, 0x7f, 0], "a value of `Walk` cannot be read: a number is out of range"),
        (&[1, 0, 0xc1, 7], "a value of `Walk` cannot be read: it has an unknown form"),
    ];
    for (message, reason) in cases {
        let error = host.server.receive(&mut host.world, player.id, message).unwrap_err();
        assert_eq!(error.to_string(), format!("a message is malformed: {reason}; drop the connection"));
        assert_eq!(host.world.checksum().unwrap(), before);
    }
    player.client.send(Walk { x: 1, y: 1 });
    host.listen(&mut player);
    assert_ne!(host.world.checksum().unwrap(), before);
}

#[test]
fn a_damaged_greeting_or_input_is_taken_whole_or_not_at_all() {
    let mut host = Host::new();
    let (mut player, hero) = host.hero_at(0);
    let local = player.local(hero);
    player.client.send(Attack(local, player.mirror.id_of(local).unwrap()));
    let (hello, input) = (Client::<Realm>::new().take().unwrap(), player.client.take().unwrap());

    for message in damaged(&hello).into_iter().filter(|message| *message != hello) {
        let id = host.server.connect(&mut host.world);
        assert!(host.server.receive(&mut host.world, id, &message).is_err(), "{message:?}");
        host.server.disconnect(&mut host.world, id);
    }
    (0..2).for_each(|_| Idle::tick(&mut host.world).unwrap());
    for message in damaged(&input) {
        let before = host.world.checksum().unwrap();
        let outcome = host.server.receive(&mut host.world, player.id, &message);
        assert_eq!(host.world.checksum().unwrap() == before, outcome.is_err(), "{message:?}");
    }
}

#[test]
fn a_damaged_update_is_refused_with_the_mirror_untouched() {
    let mut host = Host::new();
    let id = host.join().id;
    let hero = host.world.spawn((at(0), rift::net::Owner(id), Gold(1)));
    let [rat, bat] = [1, 2].map(|x| host.world.spawn((at(x), Health(x))));
    host.update();
    let opening: Vec<_> = std::iter::from_fn(|| host.server.take(id)).collect();

    host.world.despawn(rat).unwrap();
    host.world.remove::<Health>(bat).unwrap();
    let cat = host.world.spawn((at(3), Remembers { handles: vec![bat], id: 1.into() }));
    host.world.set_name(cat, "cat").unwrap();
    host.world.relate(cat, Owes { amount: 1, witness: bat }, hero).unwrap();
    host.world.insert_resource(Weather { rain: 1, over: Some(cat) });
    host.world.emit(ToAll(Splat(cat)));
    host.update();

    let mut refused = 0;
    for message in damaged(&host.server.take(id).unwrap()) {
        let (mut client, mut mirror) = (Client::<Realm>::new(), World::new());
        opening.iter().for_each(|message| client.receive(&mut mirror, message).unwrap());
        let before = mirror.checksum().unwrap();
        if let Err(NetError::Malformed { .. }) = client.receive(&mut mirror, &message) {
            assert_eq!(mirror.checksum().unwrap(), before, "{message:?}");
            assert!(client.local(rat).is_some());
            refused += 1;
        }
    }
    assert!(refused > 100, "{refused}");
}

#[rift::event]
struct Nest(Vec<Nest>);

#[rift::event]
struct Units(Vec<Vec<()>>);

replicate! { Odd { inputs(Nest, Units) } }

#[test]
fn a_false_length_is_refused_before_anything_is_built() {
    let mut host = Host::<Odd>::with_limits(Limits::default());
    let id = host.join().id;
    for input in 0..2 {
        for value in [&[0xdd, 0xff, 0xff, 0xff, 0xff][..], &[0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x7f]] {
            let outcome = host.server.receive(&mut host.world, id, &[&[1, input], value].concat());
            assert!(matches!(outcome, Err(NetError::Malformed { .. })), "{outcome:?}");
        }
    }
}

#[test]
fn no_input_nests_so_deeply_that_the_world_cannot_be_saved() {
    let mut host = Host::<Odd>::with_limits(Limits::default());
    let id = host.join().id;
    let mut is_taken = |depth| {
        let message = [vec![1, 0], vec![0x91; depth], vec![0x90]].concat();
        let outcome = host.server.receive(&mut host.world, id, &message);
        assert!(matches!(outcome, Ok(()) | Err(NetError::Malformed { .. })), "{outcome:?}");
        outcome.is_ok()
    };
    // The search tries the deepest that is taken, and the one after it.
    let deepest = Vec::from_iter(0..4000).partition_point(|&depth| is_taken(depth));
    assert!((100..=500).contains(&deepest), "{deepest}");
    let mut save = Vec::new();
    host.world.save(&mut save).unwrap();
    let mut loaded = World::new();
    loaded.load(&save[..]).unwrap();
    assert_eq!(loaded.checksum().unwrap(), host.world.checksum().unwrap());
    assert!(!heard::<Input<Nest>>(&mut loaded).is_empty());
}
