//! A whole exchange: an input goes to the server, and the tick's result comes back.

use rift::net::{Client, ClientId, Input, Owner, Server, To};
use rift::prelude::*;

use crate::realm::*;

system! {
    Step(mut Tile, Owner) {
        uses { walks: events(Input<Walk>) }
        run { (tile, owner) ->
            for Input { client, value } in walks.iter().filter(|walk| walk.client == owner.0) {
                *tile = Tile { x: value.x, y: value.y };
                commands.emit(To(*client, Chat("done".into())));
            }
        }
    }
}
game_loop! { pub Game { main(Step) } }

#[test]
fn an_input_moves_its_sender_and_the_mirror_follows() -> rift::Result<()> {
    let (mut world, mut mirror) = (World::new(), World::new());
    let (mut server, mut client) = (Server::<Realm>::new(), Client::<Realm>::new());
    let id: ClientId = server.connect(&mut world);
    let hero = world.spawn((Tile { x: 0, y: 0 }, Owner(id)));

    client.send(Walk { x: 3, y: 4 });
    while let Some(bytes) = client.take() {
        server.receive(&mut world, id, &bytes)?;
    }
    Game::tick(&mut world)?;
    server.update(&mut world)?;
    while let Some(bytes) = server.take(id) {
        client.receive(&mut mirror, &bytes)?;
    }

    assert_eq!(mirror.get(client.local(hero).unwrap()), Some(&Tile { x: 3, y: 4 }));
    assert_eq!(heard::<Chat>(&mut mirror), [Chat("done".into())]);
    assert_eq!((client.id(), client.server_tick()), (Some(id), world.time().tick));
    Ok(())
}

#[test]
fn each_end_can_work_on_another_thread() {
    let mut host = Host::new();
    let (mut player, hero) = host.hero_at(0);
    host.set(hero, at(1));
    std::thread::scope(|scope| _ = scope.spawn(|| host.sync(&mut player)));
    assert_eq!(player.get(hero), Some(&at(1)));
}
