//! Random programs, after each exchange of which a mirror must equal what its client may see.

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use rift::net::{Everywhere, Limits, Near, Owner, Protocol, To, ToAll};
use rift::prelude::*;

use crate::realm::*;
use crate::view::{Facts, Sight, entities, sight};

const SIDE: i32 = 16;

/// What the next tick does.
#[derive(Resource, Default)]
#[resource(transient)]
struct Script {
    drifting: f64,
    to_one: Option<To<Chat>>,
    near: Option<Near<Chat>>,
    to_all: Option<ToAll<Chat>>,
    fails: bool,
    panics: bool,
}

system! {
    Drift(mut Tile) {
        parallel = true
        uses { script: Script }
        run { (tile) ->
            if rng.chance(script.drifting) {
                tile.x = (tile.x + 1) % SIDE;
            }
        }
    }
    Speak {
        uses { script: mut Script }
        run {
            script.to_one.take().into_iter().for_each(|event| commands.emit(event));
            script.near.take().into_iter().for_each(|event| commands.emit(event));
            script.to_all.take().into_iter().for_each(|event| commands.emit(event));
        }
    }
    Stumble {
        uses { script: Script }
        run {
            if script.fails {
                commands.fail("it stumbled");
            }
            if script.panics {
                resume_unwind(Box::new(()));
            }
        }
    }
}
game_loop! { Game { main(Drift, Speak, Stumble) } }

struct Watched<P> {
    player: Player<P>,
    /// How likely it is to take its messages after an update.
    pace: f64,
    /// An entity that the client has added to its mirror.
    own: Entity,
    chat: Vec<Chat>,
    /// What it could be sent at the last update, if it took its messages then.
    sendable: Option<BTreeSet<String>>,
    /// Its entities at the last exchange.
    sight: Sight,
}

struct Program<P> {
    rng: Rng,
    host: Host<P>,
    has_interest: bool,
    clients: Vec<Watched<P>>,
    /// Every handle and id so far, the dead too.
    known: Vec<(Entity, EntityId)>,
    snapshot: Option<Snapshot>,
    save: Vec<u8>,
}

impl<P: Protocol> Program<P> {
    fn new(seed: u64, has_interest: bool) -> Self {
        let (rng, host) = (Rng::new(seed), Host::with_limits(Limits::default()));
        let mut program =
            Self { rng, host, has_interest, clients: Vec::new(), known: Vec::new(), snapshot: None, save: Vec::new() };
        (0..40).for_each(|_| _ = program.spawn());
        (0..3).for_each(|_| program.connect());
        (0..60).for_each(|_| program.edit());
        program
    }

    fn tile(&mut self) -> Tile {
        Tile { x: self.rng.range(0..SIDE), y: self.rng.range(0..SIDE) }
    }

    fn spawn(&mut self) -> Entity {
        let tile = self.tile();
        let world = &mut self.host.world;
        let entity = if self.rng.chance(0.8) { world.spawn(tile) } else { world.spawn(Item) };
        self.known.push((entity, world.id_of(entity).unwrap()));
        entity
    }

    fn connect(&mut self) {
        let mut player = self.host.join();
        let hero = self.spawn();
        self.host.set(hero, Owner(player.id));
        let (own, pace) = (player.mirror.spawn(Secret(0)), *self.rng.pick(&[1.0, 1.0, 0.5, 0.15]).unwrap());
        self.clients.push(Watched { player, pace, own, chat: Vec::new(), sendable: None, sight: Sight::new() });
    }

    fn living(&mut self) -> Entity {
        self.rng.pick(&entities(&self.host.world)).copied().unwrap_or_else(|| self.spawn())
    }

    fn mention(&mut self) -> (Entity, EntityId) {
        *self.rng.pick(&self.known).unwrap()
    }

    /// Gives the entity this value, or takes its value away.
    fn toggle<T: Component>(&mut self, entity: Entity, chance: f64, value: T) {
        if self.rng.chance(chance) { self.host.set(entity, value) } else { _ = self.host.world.remove::<T>(entity) }
    }

    /// Relates the two, or ends one of the source's pairs.
    fn link<R: rift::Relation>(&mut self, source: Entity, data: R, target: Entity) {
        let world = &mut self.host.world;
        match world.target::<R>(source).filter(|_| self.rng.chance(0.6)) {
            Some(old) if self.rng.chance(0.7) => _ = world.unrelate::<R>(source, old),
            Some(old) => *world.relation_mut::<R>(source, old).unwrap() = data,
            None => world.relate(source, data, target).unwrap(),
        }
    }

    fn edit(&mut self) {
        let (entity, other, tile, small) = (self.living(), self.living(), self.tile(), self.rng.range(0..3u8));
        let ([(first, id), (second, _)], client) =
            ([self.mention(), self.mention()], self.rng.pick(&self.clients).unwrap().player.id);
        let world = &mut self.host.world;
        match self.rng.range(0..25) {
            0..=2 => _ = self.spawn(),
            3 => world.despawn(entity).unwrap(),
            4 => {
                // The newcomer may take the slot, the place and the pairs of the entity.
                let (place, hunter) = (world.get::<Tile>(entity).copied(), world.sources::<Targets>(entity).next());
                world.despawn(entity).unwrap();
                let heir = self.spawn();
                self.host.set(heir, place.unwrap_or(tile));
                hunter.into_iter().for_each(|hunter| _ = self.host.world.relate(hunter, Targets, heir));
            }
            5..=7 => self.toggle(entity, 0.9, tile),
            8 => self.toggle(entity, 0.7, Health(small.into())),
            9 => self.toggle(entity, 0.7, Gold(small.into())),
            10 => self.toggle(entity, 0.7, Secret(small.into())),
            11 => self.toggle(entity, 0.8, Remembers { handles: vec![first, second, other], id }),
            12 => self.toggle(entity, 0.25, Inactive),
            13 => self.toggle(entity, 0.25, Everywhere),
            14 => self.toggle(entity, 0.6, Owner(client)),
            15 => self.link(entity, Targets, other),
            16 => self.link(entity, Owes { amount: small, witness: first }, other),
            17 => self.link(entity, Road(small), other),
            18 => self.link(entity, TradesWith, other),
            19 => self.link(entity, InBagOf, other),
            20 => self.link(entity, SummonedBy, other),
            // A cycle of parents is refused, and so is a name in use.
            21 => match world.parent(entity) {
                Some(parent) => _ = world.unparent(entity).and_then(|()| world.set_parent(parent, entity)),
                None => _ = world.set_parent(entity, other),
            },
            22 => _ = world.set_name(entity, &format!("name {}", self.rng.range(0..6))),
            23 if small == 0 => _ = world.remove_resource::<Weather>(),
            _ => _ = world.insert_resource(Weather { rain: small, over: Some(first) }),
        }
    }

    fn upheave(&mut self) {
        let world = &mut self.host.world;
        match self.rng.range(0..60) {
            0..=2 => self.snapshot = Some(world.snapshot().unwrap()),
            3..=5 => self.snapshot.iter().for_each(|snapshot| world.restore(snapshot).unwrap()),
            6 => {
                self.save.clear();
                world.save(&mut self.save).unwrap();
            }
            7 if !self.save.is_empty() => world.load(&self.save[..]).unwrap(),
            8 if !self.save.is_empty() => {
                *world = World::new();
                world.load(&self.save[..]).unwrap();
                self.host.update();
                self.clients.iter_mut().for_each(|client| client.sendable = None);
            }
            9 | 10 if self.clients.len() < 6 => self.connect(),
            11 if self.clients.len() > 2 => {
                assert!(self.host.server.disconnect(world, self.clients.remove(0).player.id));
            }
            _ => {}
        }
    }

    /// Runs a tick, which may fail, and notes who should hear what it says.
    fn tick(&mut self, round: usize) {
        let chat = |kind| Chat(format!("{kind} {round}"));
        let (speaker, listener) = (self.living(), self.rng.pick(&self.clients).unwrap().player.id);
        let [to_one, near, to_all, fails, panics] = [0.1, 0.2, 0.05, 0.2, 0.05].map(|p| self.rng.chance(p));
        let world = &mut self.host.world;
        world.insert_resource(Script {
            drifting: *self.rng.pick(&[0.0, 0.0, 0.0, 0.05, 0.6]).unwrap(),
            to_one: to_one.then(|| To(listener, chat("one"))),
            near: near.then(|| Near(speaker, chat("near"))),
            to_all: to_all.then(|| ToAll(chat("all"))),
            fails,
            panics,
        });
        let outcome = catch_unwind(AssertUnwindSafe(|| Game::tick(world)));
        assert_eq!(matches!(outcome, Ok(Ok(()))), !fails && !panics);
        world.clear_poison();
        for Watched { player, chat: heard, .. } in &mut self.clients {
            let is_near = near && sight(world, player.id, self.has_interest).contains_key(&speaker);
            let kinds = [("one", to_one && player.id == listener), ("near", is_near), ("all", to_all)];
            heard.extend(kinds.into_iter().filter(|&(_, hears)| hears).map(|(kind, _)| chat(kind)));
        }
    }

    fn exchange(&mut self, place: &str) {
        self.host.update();
        for client in &mut self.clients {
            let before = client.sendable.take();
            if !self.rng.chance(client.pace) {
                continue;
            }
            let Watched { player, own, chat, .. } = client;
            let (bytes, world) = (self.host.deliver(player), &self.host.world);
            let sight = sight(world, player.id, self.has_interest);

            let sendable = Facts::sendable(world, &sight);
            if before.as_ref() == Some(&sendable) && chat.is_empty() {
                assert_eq!(bytes, NOTHING, "{place}: there is no news");
            }
            let gone = client.sight.keys().find(|&&entity| !sight.contains_key(&entity) && player.sees(entity));
            assert_eq!((gone, sight.keys().find(|&&entity| !player.sees(entity))), (None, None), "{place}");
            let names: BTreeMap<_, _> = sight.keys().map(|&entity| (player.local(entity), entity)).collect();
            let held: BTreeSet<_> = names.keys().copied().chain([*own]).collect();
            assert_eq!(BTreeSet::from_iter(entities(&player.mirror)), held, "{place}");
            assert_eq!(player.mirror.query::<&Secret>().count(), 1, "{place}");

            let (expected, found) = (Facts::expected(world, &sight), Facts::mirrored(&player.mirror, names));
            let [missing, extra] = [&expected - &found, &found - &expected];
            assert!(expected == found, "{place}: the mirror lacks {missing:#?} and has {extra:#?}");
            assert_eq!(player.events::<Chat>(), std::mem::take(chat), "{place}");
            (client.sendable, client.sight) = (Some(sendable), sight);
        }
    }
}

/// The variable `RIFT_SEEDS` asks for a longer run.
fn run<P: Protocol>(has_interest: bool) {
    for seed in 0..std::env::var("RIFT_SEEDS").map_or(12, |seeds| seeds.parse().unwrap()) {
        let mut program = Program::<P>::new(seed, has_interest);
        for round in 0..120 {
            program.upheave();
            let edits = *program.rng.pick(&[0, 1, 1, 2, 4, 20]).unwrap();
            (0..edits).for_each(|_| program.edit());
            program.tick(round);
            program.exchange(&format!("seed {seed}, round {round}"));
        }
    }
}

#[test]
fn with_an_interest_each_mirror_equals_what_its_client_may_see() {
    run::<Realm>(true);
}

#[test]
fn without_an_interest_each_mirror_equals_what_its_client_may_see() {
    run::<Arena>(false);
}
