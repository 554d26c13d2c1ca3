//! What a relation is, with its type and without.

use std::panic::RefUnwindSafe;

use super::World;
use super::pairs::{ListPools, Unlinking};
use crate::base::{EMPTY, Entity, Result, ToList};
use crate::storage::{Entities, Locate, Pool, ReadableRelation, Rules, SourceList, Sources, TargetList, locate};
use crate::types::{Children, Description, Link, Parent, Readable, Role, Slice, TypeInfo, Values};

/// A link from one entity to another, with data on each pair. Implement it with `#[derive(Relation)]`.
///
/// ```
/// use rift::prelude::*;
///
/// #[derive(rift::Relation)] struct Owes(u32);
///
/// let mut world = World::new();
/// let (farmer, bank) = (world.spawn(()), world.spawn(()));
/// world.relate(farmer, Owes(90), bank)?;
/// assert_eq!(world.relation::<Owes>(farmer, bank).unwrap().0, 90);
/// assert!(world.sources::<Owes>(bank).eq([farmer]));
/// # Ok::<(), rift::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a relation that can be written",
    label = "needs `#[derive(Relation)]`",
    note = "a component is put on with `add`, and `Parent` is changed with `set_parent` and `unparent`"
)]
pub trait Relation: Sized + Send + Sync + 'static {
    #[doc(hidden)]
    type __Targets: TargetList<Data = Self> + Readable;
    #[doc(hidden)]
    const __RULES: Rules;
    #[doc(hidden)]
    const TRANSIENT: bool = false;

    #[doc(hidden)]
    fn __describe() -> Description<Self> {
        Description::new()
    }

    #[doc(hidden)]
    fn __describe_targets() -> Description<Self::__Targets> {
        Description::new()
    }
}

#[diagnostic::do_not_recommend]
impl<R: Relation> ReadableRelation for R {
    type Targets = R::__Targets;
    type Sources = Sources<R>;
    const RULES: Rules = R::__RULES;

    fn __data_type() -> &'static TypeInfo {
        TypeInfo::relation::<R>()
    }
}

#[diagnostic::do_not_recommend]
impl ReadableRelation for Parent {
    type Targets = Self;
    type Sources = Children;
    const RULES: Rules = Rules { is_one: true, is_symmetric: false, despawns_sources: true };

    fn __data_type() -> &'static TypeInfo {
        TypeInfo::component::<Self>()
    }
}

/// A [`Relation`] that is marked `one`, or [`Parent`]. Only these can be followed with `R -> (…)`. The derive implements it.
///
/// ```
/// use rift::prelude::*;
///
/// #[derive(Component)] struct Burning;
///
/// system! { CatchFire<R: rift::OneRelation>(R -> (Burning)) { run { entity.add(Burning); } } }
///
/// let mut world = World::new();
/// let (house, roof) = (world.spawn(Burning), world.spawn(()));
/// world.set_parent(roof, house)?;
/// CatchFire::<Parent>::run_once(&mut world)?;
/// assert!(world.has::<Burning>(roof));
/// # Ok::<(), rift::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a `one` relation, so `-> (…)` cannot follow it",
    label = "write `{Self} -> […]` to visit each target, or mark the type `#[rift::relation(one)]`"
)]
pub trait OneRelation: ReadableRelation {}

#[diagnostic::do_not_recommend]
impl OneRelation for Parent {}

impl TypeInfo {
    /// That of a pair's data.
    pub fn relation<R: Relation>() -> &'static Self {
        Self::intern(Role::Relation, || R::__describe().transient_if(R::TRANSIENT).attach(RelationInfo::of::<R>()))
    }

    /// The relation whose data, targets or sources are of this type.
    pub(crate) fn relation_info(&self) -> Option<&'static RelationInfo> {
        self.attachment().copied()
    }

    /// Whether it is one of the two pools of a user's relation, which no program can name as a component.
    pub(crate) fn is_relation_list(&self) -> bool {
        self.role == Role::Component
            && self.relation_info().is_some_and(|relation| (relation.data)().role == Role::Relation)
    }
}

/// A relation without its type.
pub struct RelationInfo {
    pub rules: Rules,
    pub data: fn() -> &'static TypeInfo,
    pub targets: fn() -> &'static TypeInfo,
    /// For a symmetric relation this is `targets` again.
    pub sources: fn() -> &'static TypeInfo,
    /// Whether a list of targets is one [`Link`].
    pub is_single: bool,
    /// [`TargetList::locate`], to read and to write. A join calls them.
    pub locate: [Locate; 2],
    /// Ends the pairs of an entity that is about to be despawned.
    pub(super) unlink: fn(&mut World, Entity, ListPools, &mut Unlinking<'_>),
    /// Unlike a `fn`, it keeps its types out of the debug information of every unit that names a relation.
    pub relink: &'static Relink,
    /// Takes one value as the pair's data. Both ends are alive.
    pub relate: fn(&mut World, Entity, Values, Entity),
    #[cfg(feature = "reflect")]
    pub unrelate: fn(&mut World, Entity, Entity) -> bool,
    /// The targets of an entity in order, each with the pair's data.
    pub pairs: for<'w> fn(&'w World, Entity) -> Vec<(Entity, Slice<'w>)>,
    pub sources_of: fn(&World, Entity) -> Vec<Entity>,
}

/// Checks the two pools of a save against each other, and tells each source where it stands in its targets' lists.
pub type Relink =
    dyn Fn(&Entities, Option<&mut Pool>, Option<&Pool>) -> Result<(), &'static str> + Sync + RefUnwindSafe;

impl RelationInfo {
    pub fn of<R: ReadableRelation>() -> &'static Self {
        const {
            &Self {
                rules: R::RULES,
                data: R::__data_type,
                targets: TypeInfo::component::<R::Targets>,
                sources: if R::RULES.is_symmetric {
                    TypeInfo::component::<R::Targets>
                } else {
                    TypeInfo::component::<R::Sources>
                },
                is_single: <R::Targets as TargetList>::IS_SINGLE,
                locate: [locate::<R::Targets, false>, locate::<R::Targets, true>],
                unlink: World::unlink_all::<R>,
                relink: &relink::<R>,
                sources_of: |world, target| world.sources::<R>(target).to_list(),
                relate: |world, source, mut data, target| {
                    if let Some(data) = data.pop() {
                        world.link::<R>(source, data, target);
                    }
                },
                #[cfg(feature = "reflect")]
                unrelate: |world, source, target| world.unlink::<R>(source, target).is_some(),
                pairs: |world, source| {
                    let data =
                        |target| Some(Slice::from_typed(std::slice::from_ref(world.relation::<R>(source, target)?)));
                    world.targets::<R>(source).filter_map(|target| Some((target, data(target)?))).to_list()
                },
            }
        }
    }
}

fn relink<R: ReadableRelation>(
    entities: &Entities,
    targets: Option<&mut Pool>,
    sources: Option<&Pool>,
) -> Result<(), &'static str> {
    const DISAGREE: &str = "the two ends of a pair disagree";
    let Some(targets) = targets else { return Err(DISAGREE) };
    let list_of = |entity: Entity| targets.get::<R::Targets>(entity.slot).filter(|_| entities.contains(entity));
    let mut unplaced = 0;
    for slot in targets.members().iter() {
        let (source, Some(list)) = (entities.at(slot), targets.get::<R::Targets>(slot)) else { continue };
        unplaced += if R::RULES.is_symmetric { 0 } else { list.count() };
        if R::RULES.is_one && list.count() > 1 {
            return Err("the relation is `one`, but an entity has several targets");
        }
        for &target in list.span() {
            let holds_data = !R::RULES.is_symmetric || source <= target;
            let is_mutual = || list_of(target).is_some_and(|other| other.has(source));
            if list.data(target).is_some() != holds_data || R::RULES.is_symmetric && !is_mutual() {
                return Err(DISAGREE);
            }
        }
    }
    for slot in sources.map_or(&EMPTY, Pool::members).iter() {
        let Some(list) = sources.and_then(|pool| pool.get::<R::Sources>(slot)) else { continue };
        if list.links().is_empty() {
            return Err("a list of sources is empty");
        }
        for (position, source) in list.links().positions() {
            let own = targets.get_mut::<R::Targets>(source.slot).filter(|_| entities.contains(source));
            match own.and_then(|own| own.position_mut(entities.at(slot))) {
                Some(unknown @ &mut Link::UNPLACED) if unplaced > 0 => (*unknown, unplaced) = (position, unplaced - 1),
                _ => return Err(DISAGREE),
            }
        }
    }
    if unplaced == 0 { Ok(()) } else { Err(DISAGREE) }
}
