//! What a client may see, worked out from the whole world by the manual's rules, and what a mirror holds.

use std::collections::{BTreeMap, BTreeSet};

use rift::ReadableRelation;
use rift::net::{ClientId, Everywhere, Owner};
use rift::prelude::*;

use crate::realm::*;

/// Each entity in sight, and whether the client owns it.
pub type Sight = BTreeMap<Entity, bool>;

pub fn entities(world: &World) -> Vec<Entity> {
    world.query::<(Entity, Option<&Inactive>)>().map(|(entity, _)| entity).collect()
}

pub fn sight(world: &World, client: ClientId, has_interest: bool) -> Sight {
    let all = entities(world);
    let roots: Vec<_> = all.iter().copied().filter(|&entity| world.get(entity) == Some(&Owner(client))).collect();
    let (mut owned, mut waiting) = (BTreeSet::new(), roots.clone());
    while let Some(entity) = waiting.pop() {
        if owned.insert(entity) {
            waiting.extend(world.sources::<Parent>(entity));
            waiting.extend(world.sources::<InBagOf>(entity).chain(world.sources::<SummonedBy>(entity)));
        }
    }
    let tile = |entity| world.get::<Tile>(entity).filter(|_| !world.has::<Inactive>(entity));
    let is_near = |entity| {
        let mut eyes = roots.iter().filter_map(|&root| tile(root));
        tile(entity).is_some_and(|to| eyes.any(|eye| (eye.x - to.x).pow(2) + (eye.y - to.y).pow(2) <= RADIUS.pow(2)))
    };
    let has_public_part = |entity| {
        let components = [World::has::<Tile>, World::has::<Health>, World::has::<Remembers>, World::has::<Name>];
        let targets = [World::target::<Targets>, World::target::<Owes>, World::target::<Road>, World::target::<Parent>];
        components.iter().any(|has| has(world, entity)) || targets.iter().any(|of| of(world, entity).is_some())
    };
    let is_shown = |entity| {
        world.has::<Everywhere>(entity) || if has_interest { is_near(entity) } else { has_public_part(entity) }
    };
    let active = all.iter().copied().filter(|&entity| !world.has::<Inactive>(entity));
    active.map(|entity| (entity, owned.contains(&entity))).filter(|&(entity, owns)| owns || is_shown(entity)).collect()
}

/// Lists the replicated facts of a world, one to a line.
pub struct Facts<'a> {
    world: &'a World,
    /// The entities to list, with what the lines call them.
    names: BTreeMap<Entity, Entity>,
    is_owned: &'a dyn Fn(Entity) -> bool,
    /// How to show a handle that names none of those entities.
    stranger: &'a dyn Fn(Entity) -> String,
    lines: BTreeSet<String>,
}

impl Facts<'_> {
    /// What a mirror should hold.
    pub fn expected(world: &World, sight: &Sight) -> BTreeSet<String> {
        Facts::of_server(world, sight, &|_| "dead".into())
    }

    /// All that a message may depend on: that, with each value as the server holds it.
    pub fn sendable(world: &World, sight: &Sight) -> BTreeSet<String> {
        let mut lines = Facts::of_server(world, sight, &|entity| entity.to_string());
        lines.extend(sight.iter().map(|(&entity, is_owned)| {
            format!("{entity} {:?} {is_owned} {:?}", world.id_of(entity), world.get::<Remembers>(entity))
        }));
        lines
    }

    fn of_server(world: &World, sight: &Sight, stranger: &dyn Fn(Entity) -> String) -> BTreeSet<String> {
        let names = sight.keys().map(|&entity| (entity, entity)).collect();
        Facts { world, names, is_owned: &|entity| sight[&entity], stranger, lines: BTreeSet::new() }.list()
    }

    /// All that a mirror holds. `names` gives the server's handle for each of its entities.
    pub fn mirrored(world: &World, names: BTreeMap<Entity, Entity>) -> BTreeSet<String> {
        let stranger = |entity| if world.contains(entity) { format!("the local {entity}") } else { "dead".into() };
        Facts { world, names, is_owned: &|_| true, stranger: &stranger, lines: BTreeSet::new() }.list()
    }

    fn name(&self, entity: Entity) -> String {
        self.names.get(&entity).map_or_else(|| (self.stranger)(entity), Entity::to_string)
    }

    fn list(mut self) -> BTreeSet<String> {
        let world = self.world;
        self.component(false, |_, tile: &Tile| format!("{tile:?}"));
        self.component(false, |_, health: &Health| format!("{health:?}"));
        self.component(false, |_, name: &Name| format!("is called {name}"));
        self.component(true, |_, gold: &Gold| format!("{gold:?}"));
        self.component(true, |_, item: &Item| format!("{item:?}"));
        self.component(false, |facts, Remembers { handles, id }| {
            let handles: Vec<_> = handles.iter().map(|&handle| facts.name(handle)).collect();
            format!("remembers {handles:?} and {:?}", world.by_id(*id).and_then(|entity| facts.names.get(&entity)))
        });
        self.relation::<Targets>(|_, _| true, |_, _, _| "targets".into());
        self.relation::<Parent>(|_, _| true, |_, _, _| "is a child of".into());
        self.relation::<InBagOf>(|source, _| source, |_, _, _| "is in the bag of".into());
        self.relation::<TradesWith>(|source, target| source || target, |_, _, _| "trades with".into());
        self.relation::<Road>(|_, _| true, |_, from, to| format!("{:?}", world.relation::<Road>(from, to)));
        self.relation::<Owes>(
            |_, _| true,
            |facts, from, to| {
                let Owes { amount, witness } = world.relation(from, to).unwrap();
                format!("owes {amount} before {} to", facts.name(*witness))
            },
        );
        let weather = world.resource::<Weather>().map(|now| (now.rain, now.over.map(|over| self.name(over))));
        self.lines.insert(format!("the weather is {weather:?}"));
        self.lines
    }

    fn component<T: rift::Readable>(&mut self, is_for_owner: bool, show: impl Fn(&Self, &T) -> String) {
        for (&entity, name) in &self.names {
            if let Some(value) = self.world.get::<T>(entity).filter(|_| !is_for_owner || (self.is_owned)(entity)) {
                self.lines.insert(format!("{name} {}", show(self, value)));
            }
        }
    }

    /// `shows` is told which of the two ends the client owns.
    fn relation<R: ReadableRelation>(
        &mut self,
        shows: fn(bool, bool) -> bool,
        show: impl Fn(&Self, Entity, Entity) -> String,
    ) {
        for (&source, name) in &self.names {
            for target in self.world.targets::<R>(source).filter(|target| self.names.contains_key(target)) {
                if shows((self.is_owned)(source), (self.is_owned)(target)) {
                    self.lines.insert(format!("{name} {} {}", show(self, source, target), self.names[&target]));
                }
            }
        }
    }
}
