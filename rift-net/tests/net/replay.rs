//! All that a server does to a world is to emit events that can be saved, so the events alone replay a game.

use rift::journal::Journal;
use rift::net::{Connected, Disconnected, Input, Near, Owner, To, ToAll};
use rift::prelude::*;

use crate::realm::*;

system! {
    Admit {
        uses { joined: events(Connected) }
        run {
            for Connected { client } in joined.iter() {
                let hero = commands.spawn((at(0), Owner(*client))).id();
                commands.emit(To(*client, Splat(hero)));
                commands.emit(Near(hero, Chat("hello".into())));
            }
        }
    }
    Obey(mut Tile, Owner) {
        uses { walks: events(Input<Walk>), left: events(Disconnected) }
        run { (tile, owner) ->
            walks.iter().filter(|walk| walk.client == owner.0).for_each(|walk| tile.x = walk.value.x);
            if left.iter().any(|left| left.client == owner.0) {
                entity.despawn();
                commands.emit(ToAll(Chat("goodbye".into())));
            }
        }
    }
}
game_loop! { Game { main(Admit, Obey) } }

fn saved(world: &World) -> Vec<u8> {
    let mut bytes = Vec::new();
    world.save(&mut bytes).unwrap();
    bytes
}

#[test]
fn a_world_that_is_given_the_same_events_equals_the_servers() {
    let (mut host, mut replayed, mut rng) = (Host::new(), World::new(), Rng::new(3));
    let mut players = Vec::new();
    for _ in 0..60 {
        if rng.chance(0.3) {
            players.push(host.join());
            replayed.emit(Connected { client: players.last().unwrap().id });
        }
        if players.len() > 3 {
            let client = players.remove(0).id;
            host.server.disconnect(&mut host.world, client);
            replayed.emit(Disconnected { client });
        }
        for player in &mut players {
            let value = Walk { x: rng.range(0..12), y: 0 };
            replayed.emit(Input { client: player.id, value: value.clone() });
            player.client.send(value);
            host.listen(player);
            host.server.receive(&mut host.world, player.id, &[1, 9]).unwrap_err();
        }
        assert_eq!(host.world.diff(&replayed).unwrap().map(|difference| difference.to_string()), None);
        [&mut host.world, &mut replayed].into_iter().for_each(|world| Game::tick(world).unwrap());
        host.update();
        players.iter_mut().for_each(|player| _ = host.deliver(player));
        assert_eq!(host.world.checksum().unwrap(), replayed.checksum().unwrap());
        assert!(saved(&host.world) == saved(&replayed));
    }
    assert_eq!(replayed.len(), 3);
}

#[test]
fn a_save_with_the_servers_events_loads_in_a_new_world() {
    Game::check_saves().unwrap();
    let mut host = Host::new();
    let mut player = host.join();
    Game::tick(&mut host.world).unwrap();
    player.client.send(Walk { x: 4, y: 0 });
    host.listen(&mut player);
    host.world.emit(ToAll(Chat(String::new())));

    let mut loaded = World::new();
    loaded.load(&saved(&host.world)[..]).unwrap();
    assert_eq!(loaded.checksum().unwrap(), host.world.checksum().unwrap());
    Game::tick(&mut loaded).unwrap();
    assert!(loaded.query::<(&Tile, &Owner)>().eq([(&at(4), &Owner(player.id))]));
}

#[test]
fn a_journal_replays_a_served_game_from_its_first_save() {
    const TICKS: i32 = 20;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("realm.db");
    let (mut host, mut journal) = (Host::new(), Journal::open(&path).unwrap());
    journal.recover::<Game>(&mut host.world).unwrap();
    journal.tick::<Game>(&mut host.world).unwrap();
    let mut players = Vec::new();
    for x in 0..TICKS {
        players.push(host.join());
        if players.len() > 3 {
            host.server.disconnect(&mut host.world, players.remove(0).id);
        }
        players[0].client.send(Walk { x, y: 0 });
        host.listen(&mut players[0]);
        journal.tick::<Game>(&mut host.world).unwrap();
        host.sync(&mut players[0]);
    }
    drop(journal);

    // Had the journal noticed any other change than events, it would have saved again, and would replay less.
    let mut recovered = World::new();
    let replayed = Journal::open(&path).unwrap().recover::<Game>(&mut recovered).unwrap().replayed;
    assert!(replayed >= TICKS as u64, "{replayed}");
    assert_eq!(recovered.checksum().unwrap(), host.world.checksum().unwrap());
}
