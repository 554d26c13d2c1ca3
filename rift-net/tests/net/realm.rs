//! A small game with every part of a protocol, and a server with its clients.

use rift::net::{Client, ClientId, Limits, Owner, Protocol, Server, replicate};
use rift::prelude::*;

pub const RADIUS: i32 = 5;
pub const NOTHING: [u8; 0] = [];

#[rift::component]
#[derive(Copy)]
pub struct Tile {
    pub x: i32,
    pub y: i32,
}

#[rift::component]
pub struct Health(pub i32);

/// It names entities in both ways, and in a list.
#[rift::component]
pub struct Remembers {
    pub handles: Vec<Entity>,
    pub id: EntityId,
}

#[rift::component]
pub struct Gold(pub u32);

#[rift::component]
pub struct Item;

/// The protocol does not list it.
#[rift::component]
pub struct Secret(pub u32);

#[rift::relation(one)]
pub struct Targets;

#[rift::relation]
pub struct Owes {
    pub amount: u8,
    pub witness: Entity,
}

#[rift::relation(symmetric)]
pub struct Road(pub u8);

#[rift::relation(one, symmetric)]
pub struct TradesWith;

#[rift::relation(one, on_target_despawn = despawn)]
pub struct InBagOf;

/// The protocol does not list it, but its sources go with their target all the same.
#[rift::relation(on_target_despawn = despawn)]
pub struct SummonedBy;

#[rift::resource]
pub struct Weather {
    pub rain: u8,
    pub over: Option<Entity>,
}

#[rift::event]
pub struct Walk {
    pub x: i32,
    pub y: i32,
}

#[rift::event]
pub struct Attack(pub Entity, pub EntityId);

#[rift::event]
pub struct Chat(pub String);

#[rift::event]
pub struct Splat(pub Entity);

group! {
    pub Around(Tile) { position: [i32; 2] { (tile) -> [tile.x, tile.y] } }
}

replicate! {
    pub Realm {
        public(Tile, Health, Remembers, Name, Targets, Owes, Road, Parent)
        owner(Gold, Item, InBagOf, TradesWith)
        resources(Weather)
        inputs(Walk, Attack)
        events(Chat, Splat)
        interest(Around, RADIUS)
    }

    /// The same without an `interest`.
    pub Arena {
        public(Tile, Health, Remembers, Name, Targets, Owes, Road, Parent)
        owner(Gold, Item, InBagOf, TradesWith)
        resources(Weather)
        inputs(Walk, Attack)
        events(Chat, Splat)
    }
}

game_loop! { pub Idle {} }

pub fn at(x: i32) -> Tile {
    Tile { x, y: 0 }
}

pub struct Player<P = Realm> {
    pub id: ClientId,
    pub client: Client<P>,
    pub mirror: World,
}

impl<P: Protocol> Player<P> {
    /// What the mirror has of an entity of the server's.
    pub fn get<T: Component>(&self, entity: Entity) -> Option<&T> {
        self.mirror.get(self.client.local(entity)?)
    }

    pub fn sees(&self, entity: Entity) -> bool {
        self.client.local(entity).is_some()
    }

    #[track_caller]
    pub fn local(&self, entity: Entity) -> Entity {
        self.client.local(entity).expect("it is in sight")
    }

    /// The events that have come since the last call.
    pub fn events<E: Event + Clone>(&mut self) -> Vec<E> {
        heard(&mut self.mirror)
    }
}

/// Ticks a world, and gives the events that were emitted from outside before that.
pub fn heard<E: Event + Clone>(world: &mut World) -> Vec<E> {
    #[derive(Resource)]
    #[resource(transient)]
    struct Heard<E: Event>(Vec<E>);

    system! {
        Listen<E: Event + Clone> {
            uses { events: events(E), heard: mut Heard<E> }
            run { heard.0.extend(events.iter().cloned()); }
        }
    }

    world.insert_resource(Heard::<E>(Vec::new()));
    Listen::<E>::run_once(world).unwrap();
    world.remove_resource::<Heard<E>>().unwrap().0
}

pub struct Host<P = Realm> {
    pub world: World,
    pub server: Server<P>,
}

impl Host {
    pub fn new() -> Self {
        Self::with_limits(Limits::default())
    }

    /// A player who owns one entity, and has been told of it.
    pub fn hero_at(&mut self, x: i32) -> (Player, Entity) {
        let mut player = self.join();
        let hero = self.world.spawn((at(x), Owner(player.id)));
        self.sync(&mut player);
        (player, hero)
    }
}

impl<P: Protocol> Host<P> {
    pub fn with_limits(limits: Limits) -> Self {
        Self { world: World::new(), server: Server::with_limits(limits) }
    }

    /// A player whose greeting has been accepted.
    pub fn join(&mut self) -> Player<P> {
        let id = self.server.connect(&mut self.world);
        let mut player = Player { id, client: Client::new(), mirror: World::new() };
        self.listen(&mut player);
        player
    }

    #[track_caller]
    pub fn listen(&mut self, player: &mut Player<P>) {
        while let Some(bytes) = player.client.take() {
            self.server.receive(&mut self.world, player.id, &bytes).unwrap();
        }
    }

    #[track_caller]
    pub fn update(&mut self) {
        self.server.update(&mut self.world).unwrap();
    }

    /// Returns the bytes that the player got.
    #[track_caller]
    pub fn deliver(&mut self, player: &mut Player<P>) -> Vec<u8> {
        let mut all = Vec::new();
        while let Some(bytes) = self.server.take(player.id) {
            player.client.receive(&mut player.mirror, &bytes).unwrap();
            all.extend(bytes);
        }
        all
    }

    #[track_caller]
    pub fn sync(&mut self, player: &mut Player<P>) -> Vec<u8> {
        self.update();
        self.deliver(player)
    }

    #[track_caller]
    pub fn set<T: Bundle>(&mut self, entity: Entity, value: T) {
        self.world.add(entity, value).unwrap();
    }
}
