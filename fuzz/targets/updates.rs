//! Any message to a client is refused with the mirror unchanged, or leaves a mirror that saves and loads.

#![no_main]

mod messages;
#[allow(dead_code)]
#[path = "../../rift-net/tests/net/realm.rs"]
mod realm;

use realm::{Gold, Host, InBagOf, Item, Owes, Realm, Remembers, at};
use rift::net::{Client, NetError};
use rift::prelude::*;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // This one has yet to be greeted.
    _ = Client::<Realm>::new().receive(&mut World::new(), bytes);

    let mut host = Host::new();
    let (mut player, hero) = host.hero_at(0);
    let [hidden, purse] = [host.world.spawn(at(50)), host.world.spawn((Item, Gold(1)))];
    let pet = host.world.spawn(Remembers { handles: vec![hero, hidden], id: 2.into() });
    host.world.set_parent(pet, hero).unwrap();
    host.world.relate(purse, InBagOf, hero).unwrap();
    host.world.relate(pet, Owes { amount: 1, witness: hidden }, purse).unwrap();
    host.sync(&mut player);

    for message in messages::messages(bytes) {
        let before = player.mirror.checksum().unwrap();
        match player.client.receive(&mut player.mirror, message) {
            Ok(()) | Err(NetError::NotMirrored { .. }) => {}
            Err(error) => assert_eq!(player.mirror.checksum().unwrap(), before, "{error}"),
        }
    }
    let mut save = Vec::new();
    player.mirror.save(&mut save).unwrap();
    World::new().load(&save[..]).unwrap();
});
