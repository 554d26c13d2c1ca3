//! Events to clients, and clients coming and going.

use rift::net::{Connected, Disconnected, Near, NetError, Owner, Server, To, ToAll};
use rift::prelude::*;

use crate::realm::*;

fn chat(text: &str) -> Chat {
    Chat(text.into())
}

#[test]
fn each_event_reaches_its_audience_once() {
    let mut host = Host::new();
    let (mut here, hero) = host.hero_at(0);
    let (mut there, _) = host.hero_at(50);
    host.world.emit(To(there.id, chat("to one")));
    host.world.emit(Near(hero, chat("near")));
    host.world.emit(ToAll(chat("to all")));
    for _ in 0..3 {
        host.sync(&mut here);
        host.deliver(&mut there);
        Idle::tick(&mut host.world).unwrap();
    }
    assert_eq!(here.events::<Chat>(), ["near", "to all"].map(chat));
    assert_eq!(there.events::<Chat>(), ["to one", "to all"].map(chat));
}

#[test]
fn an_event_near_an_entity_that_has_just_died_reaches_those_who_saw_it() {
    let mut host = Host::new();
    let rat = host.world.spawn(at(1));
    let (mut here, _) = host.hero_at(0);
    let (mut there, _) = host.hero_at(50);
    host.world.emit(Near(rat, chat("squeak")));
    host.world.despawn(rat).unwrap();
    // It takes the slot of the rat.
    host.world.spawn(at(51));
    host.sync(&mut here);
    host.deliver(&mut there);
    assert_eq!((here.events::<Chat>(), there.events::<Chat>()), (vec![chat("squeak")], vec![]));
}

#[test]
fn the_events_of_ten_ticks_wait_for_an_update() {
    system! {
        Announce { run { commands.emit(ToAll(Chat(String::new()))); } }
    }
    game_loop! { Noisy { main(Announce) } }

    let mut host = Host::new();
    let (mut player, _) = host.hero_at(0);
    (0..10).for_each(|_| Noisy::tick(&mut host.world).unwrap());
    host.sync(&mut player);
    assert_eq!(player.events::<Chat>().len(), 10);
}

#[test]
fn a_restore_repeats_no_event() {
    let mut host = Host::new();
    let (mut player, _) = host.hero_at(0);
    host.world.emit(ToAll(chat("once")));
    let snapshot = host.world.snapshot().unwrap();
    host.sync(&mut player);
    host.world.restore(&snapshot).unwrap();
    host.sync(&mut player);
    assert_eq!(player.events::<Chat>(), [chat("once")]);
}

#[test]
fn a_client_lasts_from_connect_to_disconnect() {
    let mut host = Host::new();
    let (player, hero) = host.hero_at(0);
    let (Host { world, server }, client) = (&mut host, player.id);
    assert_eq!(heard::<Connected>(world), [Connected { client }]);
    assert!(server.clients().eq([client]));

    assert_eq!([(); 2].map(|()| server.disconnect(world, client)), [true, false]);
    assert_eq!(heard::<Disconnected>(world), [Disconnected { client }]);
    assert!(matches!(server.receive(world, client, &[1]), Err(NetError::UnknownClient { .. })));
    assert_eq!((server.take(client), world.contains(hero)), (None, true));
    assert_ne!(server.connect(world), client);
}

#[test]
fn after_a_restart_no_new_client_inherits_an_entity_and_the_absent_can_be_disconnected() {
    let mut host = Host::new();
    let (before, hero) = host.hero_at(0);
    host.server = Server::new();
    let (after, _) = host.hero_at(50);
    assert!(!after.sees(hero));

    host.server.disconnect_absent(&mut host.world);
    assert_eq!(heard::<Disconnected>(&mut host.world), [Disconnected { client: before.id }]);
    assert_eq!(host.world.get(hero), Some(&Owner(before.id)));
}
