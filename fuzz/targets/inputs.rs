//! Any message to a server is refused with the world unchanged, or becomes an event that can be saved and that names only
//! what its sender sees.

#![no_main]

mod messages;
#[allow(dead_code)]
#[path = "../../rift-net/tests/net/realm.rs"]
mod realm;

use std::collections::BTreeMap;

use realm::{Around, Attack, Chat, Host, RADIUS, Tile, Walk, at, heard};
use rift::net::{Input, Limits, Owner, replicate};
use rift::prelude::*;

/// It travels in the compact form.
#[rift::event]
enum Order {
    Wait,
    Trade(BTreeMap<EntityId, (u16, Option<char>)>),
    Aim { power: f32, path: Vec<Vec<i128>>, is_sure: bool },
}

/// It travels as MessagePack.
#[rift::event]
#[serde(untagged)]
enum Macro {
    At(Entity),
    Word(String),
    All(Vec<Macro>),
}

replicate! { Game { public(Tile) inputs(Walk, Attack, Chat, Order, Macro) interest(Around, RADIUS) } }

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut host = Host::<Game>::with_limits(Limits::default());
    let (player, stranger) = (host.join().id, host.server.connect(&mut host.world));
    let hidden = host.world.spawn(at(50));
    host.world.spawn((at(0), Owner(player)));
    host.update();

    let Host { world, server } = &mut host;
    // The stranger has yet to send its greeting.
    _ = server.receive(world, stranger, bytes);
    for message in messages::messages(bytes) {
        let before = world.checksum().unwrap();
        let outcome = server.receive(world, player, message).map_err(|error| error.to_string());
        assert_eq!(world.checksum().unwrap() == before, outcome.is_err(), "{outcome:?}");
    }
    world.save(Vec::new()).unwrap();
    for Input { value: Attack(handle, id), .. } in heard::<Input<Attack>>(world) {
        assert!(handle != hidden && world.by_id(id) != Some(hidden));
    }
});
