//! Handles and ids inside values, events and inputs.

use rift::net::{Input, ToAll};
use rift::prelude::*;

use crate::realm::*;

/// A player whose mirror numbers its entities otherwise than the server.
fn offset_player(host: &mut Host) -> (Player, Entity) {
    let mut player = host.join();
    player.mirror.spawn_batch((0..10).map(Secret));
    let hero = host.world.spawn((at(0), rift::net::Owner(player.id)));
    (player, hero)
}

#[test]
fn a_handle_is_dead_while_its_entity_is_out_of_sight_and_right_when_it_is_back() {
    let mut host = Host::new();
    let (mut player, hero) = offset_player(&mut host);
    let wolf = host.world.spawn(at(50));
    let id = host.world.id_of(wolf).unwrap();
    host.set(hero, Remembers { handles: vec![wolf], id });
    host.world.insert_resource(Weather { rain: 0, over: Some(wolf) });
    for x in [50, 1, 50, 2] {
        host.set(wolf, at(x));
        host.sync(&mut player);
        let (Remembers { handles, id }, mirror) = (player.get(hero).unwrap(), &player.mirror);
        let living = |handle: Entity| Some(handle).filter(|&handle| mirror.contains(handle));
        let found =
            [living(handles[0]), mirror.by_id(*id), living(mirror.resource::<Weather>().unwrap().over.unwrap())];
        assert_eq!((found, player.sees(wolf)), ([player.client.local(wolf); 3], x < 50));
    }
}

#[test]
fn an_event_names_the_entities_of_the_mirror() {
    let mut host = Host::new();
    let (mut player, _) = offset_player(&mut host);
    let [near, far] = [1, 50].map(|x| host.world.spawn(at(x)));
    [near, far].into_iter().for_each(|entity| host.world.emit(ToAll(Splat(entity))));
    host.sync(&mut player);
    let splats = player.events::<Splat>();
    assert_eq!((splats[0].0, player.mirror.contains(splats[1].0)), (player.local(near), false));
}

#[test]
fn an_input_names_the_entities_of_the_server_that_its_sender_sees() {
    let mut host = Host::new();
    let (mut player, _) = offset_player(&mut host);
    let [stays, leaves, dies] = [1, 2, 3].map(|x| host.world.spawn(at(x)));
    host.sync(&mut player);
    // It has the numbers of an entity that the server has and shows.
    let own = player.mirror.query::<(Entity, &Secret)>().nth(1).unwrap().0;
    assert_eq!(own, stays);
    for local in [player.local(stays), player.local(leaves), player.local(dies), own] {
        player.client.send(Attack(local, player.mirror.id_of(local).unwrap()));
    }
    host.set(leaves, at(50));
    host.world.despawn(dies).unwrap();
    host.world.spawn(at(3));
    host.update();
    host.listen(&mut player);

    let (attacks, world) = (heard::<Input<Attack>>(&mut host.world), &host.world);
    let found = attacks.iter().map(|Input { value, .. }| (world.contains(value.0), world.by_id(value.1)));
    assert_eq!(Vec::from_iter(found), [(true, Some(stays)), (false, None), (false, None), (false, None)]);
    assert_eq!((attacks[0].client, attacks[0].value.0), (player.id, stays));
}

#[test]
fn a_client_cannot_name_an_entity_by_the_bytes_of_one_who_sees_it() {
    let mut host = Host::new();
    let (mut witness, victim) = host.hero_at(0);
    let (cheat, _) = host.hero_at(50);
    let local = witness.local(victim);
    witness.client.send(Attack(local, witness.mirror.id_of(local).unwrap()));
    host.server.receive(&mut host.world, cheat.id, &witness.client.take().unwrap()).unwrap();
    let Attack(handle, id) = heard::<Input<Attack>>(&mut host.world)[0].value;
    assert_eq!((host.world.contains(handle), host.world.by_id(id)), (false, None));
}
