//! The scenario on bevy_replicon. Each client is an `App`, and acknowledges what it gets, so nothing is sent twice.

use std::time::Duration;

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use bevy_replicon::bytes::Bytes;
use bevy_replicon::prelude::*;
use bevy_replicon::server::visibility::client_visibility::ClientVisibility;
use bevy_replicon::server::visibility::filters_mask::FilterBit;
use bevy_replicon::server::visibility::registry::FilterRegistry;
use bevy_replicon::shared::replication::registry::ReplicationRegistry;
use net_bench::measure::Engine;
use net_bench::scenario::{Crowd, Mirrored, Place, health_of};
use serde::{Deserialize, Serialize};

use crate::grid::Grid;

/// A stream has no packets, so no message need be split.
const LARGEST_MESSAGE: usize = 1 << 20;

#[derive(Component, Serialize, Deserialize)]
struct Tile(Place);

#[derive(Component, Serialize, Deserialize)]
struct Health(i32);

/// An entity's index in the crowd.
#[derive(Component)]
struct Number(usize);

/// On a connection: its entity, and the indexes of those that it has been shown.
#[derive(Component)]
struct Sight {
    hero: Entity,
    shown: Vec<usize>,
}

#[derive(Resource)]
struct Interest {
    grid: Grid,
    bit: FilterBit,
    entities: Vec<Entity>,
}

/// Tells bevy_replicon only of the entities that have come or gone.
fn update_sights(
    mut interest: ResMut<Interest>,
    tiles: Query<(&Number, &Tile)>,
    mut clients: Query<(&mut Sight, &mut ClientVisibility)>,
) {
    interest.grid.refill(tiles.iter().map(|(number, tile)| (number.0, tile.0)));
    let Interest { grid, bit, entities } = &*interest;
    clients.par_iter_mut().for_each(|(mut sight, mut visibility)| {
        let near = grid.near(tiles.get(sight.hero).unwrap().1.0);
        for (list, other, is_visible) in [(&sight.shown, &near, false), (&near, &sight.shown, true)] {
            for &index in list.iter().filter(|index| other.binary_search(index).is_err()) {
                visibility.set(entities[index], *bit, is_visible);
            }
        }
        sight.shown = near;
    });
}

fn app() -> App {
    // A tick may take longer than the default timeout.
    let server = ServerPlugin { mutations_timeout: Duration::from_secs(3600), ..ServerPlugin::new(PostUpdate) };
    let plugins = RepliconPlugins.set(server).set(RepliconSharedPlugin { auth_method: AuthMethod::None });
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, StatesPlugin, plugins)).replicate::<Tile>().replicate::<Health>().finish();
    app
}

pub struct OnReplicon {
    server: App,
    /// Each with its connection on the server.
    clients: Vec<(Entity, App)>,
    /// By connection, each with its channel.
    messages: EntityHashMap<Vec<(usize, Bytes)>>,
}

impl Engine for OnReplicon {
    fn new(crowd: &Crowd) -> Self {
        let mut server = app();
        server.add_systems(Update, update_sights);
        let world = server.world_mut();
        world.resource_mut::<NextState<ServerState>>().set(ServerState::Running);
        let bit = world.resource_scope(|world, mut filters: Mut<FilterRegistry>| {
            world.resource_scope(|world, mut registry: Mut<ReplicationRegistry>| {
                filters.register_scope::<Entity>(world, &mut registry, ScopeLifetime::WhileVisible)
            })
        });
        let bundle = |(index, &place)| (Replicated, Number(index), Tile(place), Health(health_of(index)));
        let entities: Vec<_> = world.spawn_batch(crowd.places.iter().enumerate().map(bundle)).collect();

        let connect = |hero: usize| {
            let sight = Sight { hero: entities[hero], shown: Vec::new() };
            let mut connection = world.spawn((ConnectedClient { max_size: LARGEST_MESSAGE }, sight));
            // An entity is visible until it is hidden.
            let mut visibility = connection.get_mut::<ClientVisibility>().unwrap();
            entities.iter().for_each(|&entity| visibility.set(entity, bit, false));
            let mut client = app();
            client.world_mut().resource_mut::<NextState<ClientState>>().set(ClientState::Connected);
            client.update();
            (connection.id(), client)
        };
        let clients = crowd.scenario.heroes().map(connect).collect();
        world.insert_resource(Interest { grid: Grid::new(crowd.scenario.side()), bit, entities });
        Self { server, clients, messages: EntityHashMap::default() }
    }

    fn apply(&mut self, moves: &[(usize, Place)]) {
        let world = self.server.world_mut();
        for &(index, place) in moves {
            let entity = world.resource::<Interest>().entities[index];
            world.get_mut::<Tile>(entity).unwrap().0 = place;
        }
    }

    fn serve(&mut self) -> usize {
        self.server.update();
        let mut bytes = 0;
        for (connection, channel, message) in self.server.world_mut().resource_mut::<ServerMessages>().drain_sent() {
            bytes += message.len();
            self.messages.entry(connection).or_default().push((channel, message));
        }
        bytes
    }

    fn deliver(&mut self) {
        let mut server = self.server.world_mut().resource_mut::<ServerMessages>();
        for (connection, client) in &mut self.clients {
            for (channel, message) in self.messages.remove(connection).unwrap_or_default() {
                client.world_mut().resource_mut::<ClientMessages>().insert_received(channel, message);
            }
            client.update();
            for (channel, message) in client.world_mut().resource_mut::<ClientMessages>().drain_sent() {
                server.insert_received(*connection, channel, message);
            }
        }
    }

    fn mirrored(&mut self, client: usize) -> Mirrored {
        let world = self.clients[client].1.world_mut();
        world.query::<(&Tile, &Health)>().iter(world).map(|(tile, health)| (tile.0, health.0)).collect()
    }
}
