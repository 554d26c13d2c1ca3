//! The scenario on Rift.

use rift::net::{Client, ClientId, Owner, Server, replicate};
use rift::prelude::*;

use crate::measure::Engine;
use crate::scenario::{Crowd, Mirrored, Place, RADIUS, health_of};

#[rift::component]
struct Tile(Place);

#[rift::component]
struct Health(i32);

group! {
    Around(Tile) { position: [i32; 2] { (tile) -> tile.0 } }
}
replicate! { Realm { public(Tile, Health) interest(Around, RADIUS) } }
game_loop! { Game {} }

pub struct OnRift {
    world: World,
    server: Server<Realm>,
    entities: Vec<Entity>,
    clients: Vec<(ClientId, Client<Realm>, World)>,
    /// Each with the index of its client.
    messages: Vec<(usize, Vec<u8>)>,
}

impl Engine for OnRift {
    fn new(crowd: &Crowd) -> Self {
        let (mut world, mut server) = (World::new(), Server::new());
        let bundles = crowd.places.iter().enumerate().map(|(index, &place)| (Tile(place), Health(health_of(index))));
        let entities = world.spawn_batch(bundles);
        let connect = |hero: usize| {
            let (id, mut client) = (server.connect(&mut world), Client::new());
            server.receive(&mut world, id, &client.take().unwrap()).unwrap();
            world.add(entities[hero], Owner(id)).unwrap();
            (id, client, World::new())
        };
        let clients = crowd.scenario.heroes().map(connect).collect();
        Self { world, server, entities, clients, messages: Vec::new() }
    }

    fn apply(&mut self, moves: &[(usize, Place)]) {
        moves.iter().for_each(|&(index, place)| self.world.get_mut::<Tile>(self.entities[index]).unwrap().0 = place);
        Game::tick(&mut self.world).unwrap();
    }

    fn serve(&mut self) -> usize {
        self.server.update(&mut self.world).unwrap();
        for (index, &(id, ..)) in self.clients.iter().enumerate() {
            while let Some(message) = self.server.take(id) {
                self.messages.push((index, message));
            }
        }
        self.messages.iter().map(|(_, message)| message.len()).sum()
    }

    fn deliver(&mut self) {
        for (index, message) in self.messages.drain(..) {
            let (_, client, mirror) = &mut self.clients[index];
            client.receive(mirror, &message).unwrap();
        }
    }

    fn mirrored(&mut self, client: usize) -> Mirrored {
        let (.., mirror) = &self.clients[client];
        let mirrored: Mirrored = mirror.query::<(&Tile, &Health)>().map(|(tile, health)| (tile.0, health.0)).collect();
        assert_eq!(mirrored.len(), mirror.len());
        mirrored
    }
}
