//! Finding a type by its saved name.

use std::sync::LazyLock;

use hashbrown::HashMap;

use crate::base::{Error, Result, SaveFault};
use crate::types::{Codec, Role, TypeInfo};
use crate::world::World;

/// A type that is marked `serializable`. Its derive implements this.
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

type Table = HashMap<(Role, &'static str), Vec<&'static TypeInfo>>;

fn table(types: impl Iterator<Item = &'static TypeInfo>) -> Table {
    let mut table = Table::new();
    // A relation is saved as its two lists.
    let lists =
        |info: &TypeInfo| info.relation_info().into_iter().flat_map(|relation| [relation.targets, relation.sources]);
    let types = types.flat_map(|info| lists(info).map(|list| list()).chain([info]));
    for (info, codec) in types.filter_map(|info| Some((info, info.codec.as_ref()?))) {
        let same_name = table.entry((info.role, &codec.name)).or_default();
        if !same_name.contains(&info) {
            same_name.push(info);
        }
    }
    table
}

/// The serializable types of the program, and those that one world has met.
pub(super) struct KnownTypes(Table);

impl KnownTypes {
    pub fn of(world: &World) -> Self {
        let components = world.data().storage.pools().map(|(_, pool)| pool.info());
        let resources = world.data().resources.cells().iter().map(|cell| cell.info());
        let events = world.data().events.queues().iter().filter_map(|queue| queue.channel.subject());
        Self(table(components.chain(resources).chain(events).chain(world.data().registered.iter().copied())))
    }

    /// It fails if two types share the saved name, as the save would not load.
    pub fn codec_of(&self, info: &'static TypeInfo) -> Result<&'static Codec> {
        info.codec().and_then(|codec| self.find(info.role, &codec.name).map(|_| codec))
    }

    pub fn find(&self, role: Role, name: &str) -> Result<&'static TypeInfo> {
        static LINKED: LazyLock<Table> =
            LazyLock::new(|| table(inventory::iter::<LinkedType>().map(|linked| linked.0())));

        let tables: [&HashMap<(Role, &str), _>; 2] = [&self.0, &LINKED];
        let mut found = tables.into_iter().filter_map(|table| table.get(&(role, name))).flatten().copied();
        let first: &'static TypeInfo = found.next().ok_or_else(|| SaveFault::UnknownType { name: name.to_owned() })?;
        let Some(second) = found.find(|&other| other != first) else { return Ok(first) };
        let mut types = [first.full_name, second.full_name];
        types.sort_unstable();
        Err(Error::DuplicateSavedName { name: name.to_owned(), types })
    }
}

impl World {
    /// Lets `load` find a generic type, such as `Slot<Sword>`. Other serializable types are found without it.
    pub fn register<T: Serializable>(&mut self) {
        let registered = &mut self.parts_mut().0.registered;
        for info in T::__roles() {
            if !registered.contains(&info) {
                registered.push(info);
            }
        }
    }
}
