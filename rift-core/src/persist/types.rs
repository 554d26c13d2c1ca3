//! Finding a type by its saved name.

use std::cell::{Cell, RefCell};
use std::sync::LazyLock;

use crate::base::{Error, ListMap, Result, SaveFault, ToList, sort_by};
use crate::types::{Codec, Role, TypeInfo};
use crate::world::World;

/// A type that is marked `serializable`. Its derive implements this.
///
/// ```
/// use rift::prelude::*;
///
/// #[rift::component] struct Slot<T>(T);
///
/// let (mut world, mut bytes) = (World::new(), Vec::new());
/// let hero = world.spawn(Slot(3_u32));
/// world.save(&mut bytes)?;
///
/// // `load` finds other types by itself, but has to be told of a generic one.
/// let mut loaded = World::new();
/// loaded.register::<Slot<u32>>();
/// loaded.load(&bytes[..])?;
/// assert_eq!(loaded.get(hero), Some(&Slot(3_u32)));
/// # Ok::<(), rift::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not serializable, so no save can hold it",
    label = "mark it, as in `#[component(serializable)]`"
)]
pub trait Serializable {
    #[doc(hidden)]
    fn __roles() -> Vec<&'static TypeInfo>;
}

/// A serializable type that is not generic. Its derive submits this at link time.
pub struct LinkedType(pub fn() -> &'static TypeInfo);

inventory::collect!(LinkedType);

type Table = ListMap<(Role, &'static str), Vec<&'static TypeInfo>>;

/// Enters a type that has a saved name. A relation is saved as its two lists, so those are entered too.
fn enter(table: &mut Table, info: &'static TypeInfo) {
    let lists = info.relation_info().map(|relation| [(relation.targets)(), (relation.sources)()]);
    for &info in lists.as_ref().map_or(&[][..], |lists| lists).iter().chain([&info]) {
        let Some(codec) = &info.codec else { continue };
        let same_name = table.get_or_insert((info.role, &codec.name), Vec::new());
        if !same_name.contains(&info) {
            same_name.push(info);
        }
    }
}

/// Finds the types of a save that is being read.
pub struct Finder<'r> {
    /// The types that the world has registered, and those that it has met. The program's others come after both.
    tables: [Table; 2],
    /// How many values of each retired type have been passed over, in the order of their names.
    retired: Vec<(&'r str, Cell<usize>)>,
}

/// The values of one retired type that a load has left out.
///
/// ```
/// use rift::prelude::*;
///
/// # #[rift::component] struct Karma<T>(T);
/// # let (mut old, mut old_save) = (World::new(), Vec::new());
/// # old.spawn_batch([Karma(1_u8), Karma(2)]);
/// # old.save(&mut old_save)?;
/// // An earlier release saved two entities with a `Karma<u8>`, which this program does not know.
/// let dropped = World::new().load_dropping(&old_save[..], &["karma<u8>"])?;
/// assert_eq!((dropped[0].name.as_str(), dropped[0].count), ("karma<u8>", 2));
/// # Ok::<(), rift::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dropped {
    /// The type's saved name.
    pub name: String,
    /// How many there were: components, resources and live events, those that timers held, and entities with pairs.
    pub count: usize,
}

impl<'r> Finder<'r> {
    pub fn new(world: &World, retired: &[&'r str]) -> Self {
        let (data, mut registered, mut met) = (world.data(), Table::default(), Table::default());
        for info in &data.registered {
            enter(&mut registered, info);
        }
        for (_, pool) in data.storage.pools() {
            enter(&mut met, pool.info());
        }
        for cell in data.resources.cells() {
            enter(&mut met, cell.info());
        }
        for info in data.events.queues().iter().filter_map(|queue| queue.channel.subject()) {
            enter(&mut met, info);
        }
        let mut retired = retired.iter().map(|&name| (name, Cell::new(0))).to_list();
        sort_by(&mut retired, |(a, _), (b, _)| a.cmp(b));
        retired.dedup_by_key(|&mut (name, _)| name);
        Self { tables: [registered, met], retired }
    }

    /// Leaves out the types that the world has merely met, which it may not know again after a load. Those that every new
    /// world has, such as `Parent`, stay.
    #[cfg(feature = "journal")]
    pub fn of_registered(world: &World) -> Self {
        let mut finder = Self::new(&World::new(), &[]);
        world.data().registered.iter().for_each(|info| enter(&mut finder.tables[0], info));
        finder
    }

    /// `None` for a type that is retired, of which `count` values are then dropped.
    pub fn find(&self, role: Role, name: &str, count: usize) -> Result<Option<&'static TypeInfo>> {
        static LINKED: LazyLock<Table> = LazyLock::new(|| {
            let mut table = Table::default();
            for linked in inventory::iter::<LinkedType>() {
                enter(&mut table, linked.0());
            }
            table
        });

        let tables: [&ListMap<(Role, &str), _>; 3] = [&self.tables[0], &self.tables[1], &LINKED];
        match tables.into_iter().find_map(|table| table.get(&(role, name))).map(Vec::as_slice) {
            Some([first, second, ..]) => Err(first.shares_saved_name_with(second)),
            Some([only]) => Ok(Some(only)),
            _ => {
                let within = |list: &str| name.strip_prefix(list)?.strip_suffix('>');
                let (as_targets, as_sources) = (within("rift.targets<"), within("rift.sources<"));
                let own_name = as_targets.or(as_sources).unwrap_or(name);
                let dropped = self.retired.iter().find(|(retired, _)| *retired == own_name);
                let (_, dropped) = dropped.ok_or_else(|| SaveFault::UnknownType { name: name.to_owned() })?;
                dropped.update(|before| before.saturating_add(if as_sources.is_some() { 0 } else { count }));
                Ok(None)
            }
        }
    }

    /// By name.
    pub fn dropped(self) -> Vec<Dropped> {
        let mut dropped = Vec::new();
        for (name, count) in &self.retired {
            if count.get() > 0 {
                dropped.push(Dropped { name: (*name).to_owned(), count: count.get() });
            }
        }
        dropped
    }
}

/// The saved names that one save uses. Two types may share a name as long as no save holds both.
#[derive(Default)]
pub struct UsedNames(RefCell<ListMap<(Role, &'static str), &'static TypeInfo>>);

impl UsedNames {
    pub fn codec_of(&self, info: &'static TypeInfo) -> Result<&'static Codec> {
        let codec = info.codec()?;
        let first = *self.0.borrow_mut().get_or_insert((info.role, &codec.name), info);
        if first == info { Ok(codec) } else { Err(first.shares_saved_name_with(info)) }
    }
}

/// Fails if a save would refuse a value of any of these types.
pub fn check_savable(types: impl Iterator<Item = &'static TypeInfo>) -> Result<()> {
    let (mut marked, mut type_names) = (Vec::new(), Vec::new());
    for info in types.filter(|info| !info.transient) {
        if info.codec.is_some() { marked.push(info) } else { type_names.push(info.name()) }
    }
    if !type_names.is_empty() {
        sort_by(&mut type_names, String::cmp);
        type_names.dedup();
        return Err(Error::Unsavable { type_names });
    }
    let names = UsedNames::default();
    marked.into_iter().try_for_each(|info| names.codec_of(info).map(drop))
}

impl TypeInfo {
    pub(crate) fn shares_saved_name_with(&self, other: &Self) -> Error {
        let types = [self.full_name.min(other.full_name), self.full_name.max(other.full_name)];
        Error::DuplicateSavedName {
            name: self.codec.as_ref().map(|codec| codec.name.clone()).unwrap_or_default(),
            types,
        }
    }
}

impl World {
    /// Lets `load` find a generic type, such as `Slot<Sword>`. Other serializable types are found without it, unless two share
    /// a saved name.
    pub fn register<T: Serializable>(&mut self) {
        let registered = &mut self.parts_mut().0.registered;
        for info in T::__roles() {
            if !registered.contains(&info) {
                registered.push(info);
            }
        }
    }
}
