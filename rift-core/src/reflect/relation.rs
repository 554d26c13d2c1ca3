//! A relation that is chosen at run time.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::reflected::only_one;
use super::{Held, Parsed, Reflected, Value};
use crate::base::{Entity, Result};
use crate::persist::LinkedType;
use crate::storage::{Pool, Rules};
use crate::types::{Role, TypeInfo};
use crate::world::{RelationInfo, World};

/// The serializable relations of the program that are not generic.
static RELATIONS: LazyLock<BTreeMap<&'static str, Vec<&'static TypeInfo>>> = LazyLock::new(|| {
    let mut by_name = BTreeMap::<_, Vec<_>>::new();
    for info in inventory::iter::<LinkedType>().map(|linked| linked.0()).filter(|info| info.role == Role::Relation) {
        Reflected(info).saved_name().into_iter().for_each(|name| by_name.entry(name).or_default().push(info));
    }
    by_name
});

#[derive(Clone, Copy)]
pub struct ReflectedRelation(&'static RelationInfo);

impl ReflectedRelation {
    /// The relation that is saved as `name`. It is an error if there are two.
    pub fn named(name: &str) -> Result<Option<Self>> {
        Ok(only_one(RELATIONS.get(name))?.and_then(TypeInfo::relation_info).map(Self))
    }

    /// The names that [`named`](Self::named) knows.
    pub fn names() -> impl Iterator<Item = &'static str> {
        RELATIONS.keys().copied()
    }

    /// The relations that a world has met, but for `Parent`, by the names of their types. It costs a look at every pool.
    pub fn all_in(world: &World) -> Vec<Self> {
        let lists = world.data().storage.pools().map(|(_, pool)| pool.info()).filter(|info| info.is_relation_list());
        let of_targets = |list: &TypeInfo| list.relation_info().filter(|it| (it.targets)().id() == list.id());
        let mut all: Vec<Self> = lists.filter_map(of_targets).map(Self).collect();
        all.sort_by_key(|relation| relation.data().0.full_name);
        all
    }

    /// The type of a pair's data.
    pub fn data(self) -> Reflected {
        Reflected((self.0.data)())
    }

    pub fn rules(self) -> Rules {
        self.0.rules
    }

    pub fn has_targets(self, world: &World, entity: Entity) -> bool {
        is_in(world, (self.0.targets)(), entity)
    }

    pub fn has_sources(self, world: &World, entity: Entity) -> bool {
        is_in(world, (self.0.sources)(), entity)
    }

    /// Every entity that has a target, in entity order.
    pub fn all_sources(self, world: &World) -> impl Iterator<Item = Entity> {
        let slots = pool_of(world, (self.0.targets)()).into_iter().flat_map(|pool| pool.members().iter());
        slots.map(|slot| world.data().storage.entities.at(slot))
    }

    /// In the order related.
    pub fn targets(self, world: &World, source: Entity) -> Vec<Entity> {
        (self.0.pairs)(world, source).into_iter().map(|(target, _)| target).collect()
    }

    /// In the order related.
    pub fn sources(self, world: &World, target: Entity) -> Vec<Entity> {
        (self.0.sources_of)(world, target)
    }

    /// The targets in the order related, each with its pair's data, which is read only when it is reached.
    pub fn pairs(self, world: &World, source: Entity) -> impl ExactSizeIterator<Item = (Entity, Result<Value>)> {
        (self.0.pairs)(world, source).into_iter().map(move |(target, data)| (target, self.data().read_slice(data)))
    }

    /// The same, with the data as it lies.
    pub fn held_pairs(self, world: &World, source: Entity) -> impl Iterator<Item = (Entity, Held<'_>)> {
        (self.0.pairs)(world, source).into_iter().map(move |(target, data)| (target, Held(self.data(), data)))
    }

    /// The pairs whose source is among `entities`, in an order of relating that gives each list its present order.
    pub fn ends_in_order(self, world: &World, entities: &[Entity]) -> Vec<[Entity; 2]> {
        self.0.pairs_in_order(world, entities).into_iter().map(|(ends, _)| ends).collect()
    }

    /// As `World::relate`. Panics unless `data` is of this relation.
    pub fn relate(self, world: &mut World, source: Entity, data: Parsed, target: Entity) -> Result<()> {
        assert_eq!(data.ty, self.data());
        world.check_alive(source)?;
        world.check_alive(target)?;
        (self.0.relate)(world, source, data.value, target);
        world.flush_hooks()
    }

    /// Whether there was such a pair.
    pub fn unrelate(self, world: &mut World, source: Entity, target: Entity) -> bool {
        (self.0.unrelate)(world, source, target)
    }
}

fn pool_of<'w>(world: &'w World, list: &TypeInfo) -> Option<&'w Pool> {
    world.data().storage.find_type(list.id()).map(|pool| world.data().storage.pool(pool))
}

fn is_in(world: &World, list: &TypeInfo, entity: Entity) -> bool {
    world.contains(entity) && pool_of(world, list).is_some_and(|pool| pool.members().contains(entity.slot))
}
