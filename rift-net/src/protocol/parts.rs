//! The components and relations of a protocol.

use rift_core::__private::TypeInfo;
use rift_core::__replicating::{put, remove_name};
use rift_core::{Component, Entity, Name, Parent, ReadableRelation, Relation, World};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Declaration, Listed, Role};
use crate::value::{Encoded, Form};

/// The outcome of code that runs a type's `Serialize` or `Deserialize`.
pub type Coded<T = ()> = Result<T, String>;

pub struct ComponentType {
    pub listed: Listed,
    pub pool: &'static TypeInfo,
    /// Appends an entity's value. `None` if it has none.
    pub encode: fn(&World, Entity, Form, &mut Vec<u8>) -> Option<Coded>,
    pub put: fn(&mut World, Entity, Encoded<'_>) -> Coded,
    pub remove: fn(&mut World, Entity),
}

pub struct RelationType {
    pub listed: Listed,
    /// That of the lists of targets.
    pub pool: &'static TypeInfo,
    /// The pairs of a symmetric relation count once, with the lower entity as their source.
    pub is_symmetric: bool,
    pub targets: fn(&World, Entity) -> Vec<Entity>,
    pub sources: for<'w> fn(&'w World, Entity) -> Box<dyn Iterator<Item = Entity> + 'w>,
    /// Appends the data of a pair that exists.
    pub encode: fn(&World, [Entity; 2], Form, &mut Vec<u8>) -> Coded,
    /// Both ends are alive.
    pub relate: fn(&mut World, [Entity; 2], Encoded<'_>) -> Coded,
    pub unrelate: fn(&mut World, [Entity; 2]),
}

/// What `public` and `owner` take. `Kind` only keeps the impls apart, and rustc infers it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a serializable component or relation, so it cannot be replicated",
    label = "declare it with `#[rift::component]` or `#[rift::relation]`",
    note = "a resource goes in `resources(…)`, and an event in `inputs(…)` or `events(…)`",
    note = "for `Children`, list `Parent`"
)]
pub trait Part<Kind> {
    fn declare(protocol: &mut Declaration, is_for_owner: bool);
}

pub struct AsComponent;
pub struct AsRelation;
pub struct AsBuiltIn;

fn component_role(is_for_owner: bool) -> Role {
    if is_for_owner { Role::OwnerComponent } else { Role::PublicComponent }
}

#[diagnostic::do_not_recommend]
impl<T: Component + Serialize + DeserializeOwned> Part<AsComponent> for T {
    fn declare(protocol: &mut Declaration, is_for_owner: bool) {
        let pool = TypeInfo::component::<T>();
        protocol.components.push(ComponentType {
            listed: Listed::new::<T>(component_role(is_for_owner), pool),
            pool,
            encode: |world, entity, form, out| Some(form.encode(world.get::<T>(entity)?, out)),
            put: |world, entity, value| value.decode::<T>().map(|value| put(world, entity, value)),
            remove: |world, entity| _ = world.remove::<T>(entity),
        });
    }
}

#[diagnostic::do_not_recommend]
impl Part<AsBuiltIn> for Name {
    fn declare(protocol: &mut Declaration, is_for_owner: bool) {
        let pool = TypeInfo::component::<Self>();
        protocol.components.push(ComponentType {
            listed: Listed::new::<String>(component_role(is_for_owner), pool),
            pool,
            encode: |world, entity, form, out| Some(form.encode(&world.get::<Self>(entity)?.to_string(), out)),
            put: |world, entity, name| {
                // Names are unique on the server, so another mirrored entity that has this one is about to lose it.
                let name: String = name.decode()?;
                if !world.contains(entity) {
                    return Ok(());
                } else if let Some(holder) = world.by_name(&name).filter(|&holder| holder != entity) {
                    remove_name(world, holder);
                }
                world.set_name(entity, &name).map_err(|error| error.to_string())
            },
            remove: remove_name,
        });
    }
}

/// All of a relation's code that only reads its lists.
fn relation_type<R: ReadableRelation, Sent: Serialize + DeserializeOwned>(is_for_owner: bool) -> RelationType {
    let role = if is_for_owner { Role::OwnerRelation } else { Role::PublicRelation };
    let mut listed = Listed::new::<Sent>(role, R::__data_type());
    listed.layout ^= u64::from(R::RULES.is_one) | u64::from(R::RULES.is_symmetric) << 1;
    RelationType {
        listed,
        pool: TypeInfo::component::<R::Targets>(),
        is_symmetric: R::RULES.is_symmetric,
        targets: |world, source| world.targets::<R>(source).collect(),
        sources: |world, target| Box::new(world.sources::<R>(target)),
        encode: |_, _, _, _| Ok(()),
        relate: |_, _, _| Ok(()),
        unrelate: |_, _| (),
    }
}

#[diagnostic::do_not_recommend]
impl<R: Relation + Serialize + DeserializeOwned> Part<AsRelation> for R {
    fn declare(protocol: &mut Declaration, is_for_owner: bool) {
        protocol.relations.push(RelationType {
            encode: |world, [source, target], form, out| {
                form.encode(world.relation::<R>(source, target).expect("the pair exists"), out)
            },
            relate: |world, [source, target], data| {
                world.relate(source, data.decode::<R>()?, target).map_err(|error| error.to_string())
            },
            unrelate: |world, [source, target]| _ = world.unrelate::<R>(source, target),
            ..relation_type::<R, R>(is_for_owner)
        });
    }
}

#[diagnostic::do_not_recommend]
impl Part<AsBuiltIn> for Parent {
    fn declare(protocol: &mut Declaration, is_for_owner: bool) {
        protocol.relations.push(RelationType {
            relate: |world, [child, parent], _| world.set_parent(child, parent).map_err(|error| error.to_string()),
            unrelate: |world, [child, parent]| {
                if world.parent(child) == Some(parent) {
                    world.unparent(child).expect("an entity with a parent is alive");
                }
            },
            ..relation_type::<Self, ()>(is_for_owner)
        });
    }
}
