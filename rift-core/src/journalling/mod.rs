//! What a journal reads from a world, and puts back.

mod aside;
mod fingerprint;
mod inputs;
mod witness;

pub use aside::without_inputs;
pub use inputs::{emit_inputs, has_transient_inputs, write_inputs};
pub use witness::{Fingerprint, Witness};

pub use crate::persist::behind_links;
use crate::types::TypeInfo;
use crate::world::World;

/// Lets a load or a replay find the generic types of a loop, as `World::register` does. A saved name that is registered
/// already, or that two of the types share, is left to the usual search.
pub fn register_types(world: &mut World, types: &[&'static TypeInfo]) {
    let registered = &mut world.parts_mut().0.registered;
    for info in types.iter().filter(|info| info.codec.is_some()) {
        if !registered.contains(info) && !registered.iter().chain(types).any(|other| is_namesake(info, other)) {
            registered.push(info);
        }
    }
}

/// Whether these are two types that a save could not tell apart.
fn is_namesake(a: &TypeInfo, b: &TypeInfo) -> bool {
    let names = a.codec.as_ref().zip(b.codec.as_ref());
    a != b && a.role == b.role && names.is_some_and(|(a, b)| a.name == b.name)
}
