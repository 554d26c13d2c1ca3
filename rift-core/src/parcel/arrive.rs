//! Bringing the members of a parcel, or of a copy, to life.

use super::contents::{Column, Contents, Pairs, PendingTimer, Target};
use crate::base::{Entity, Error, Result, ToList};
use crate::types::Values;
use crate::world::World;

/// The handles and ids that some entities will get if they are the next to be spawned. Their values can thus be made, and
/// may fail, before the world is touched.
#[derive(Clone)]
pub struct Arrival {
    /// By member.
    pub handles: Vec<Entity>,
    /// That of the first member. The others count up from it.
    pub first_id: u64,
    root: usize,
}

impl Arrival {
    /// `reserved` is the handle that `id()` has promised for the root.
    #[cfg_attr(debug_assertions, inline)]
    pub fn foresee(world: &mut World, count: usize, root: u32, reserved: Option<Entity>) -> Self {
        let entities = &mut world.parts_mut().0.storage.entities;
        let reserved = reserved.filter(|&handle| entities.is_reserved(handle));
        let mut handles = entities.coming_handles().take(count - usize::from(reserved.is_some())).to_list();
        if let Some(handle) = reserved {
            handles.insert(root as usize, handle);
        }
        Self { handles, first_id: entities.last_id() + 1, root: root as usize }
    }

    /// Returns the root. It fails only on a name that is in use, and changes nothing then.
    #[cfg_attr(debug_assertions, inline)]
    pub fn complete(self, world: &mut World, contents: Contents<Values>) -> Result<Entity> {
        let Contents { names, components, relations, timers } = contents;
        for name in names.iter().flatten() {
            if let Some(owner) = world.by_name(name) {
                return Err(Error::NameTaken { name: name.to_string(), owner });
            }
        }
        let root = self.handles[self.root];
        for (&foreseen, name) in self.handles.iter().zip(names) {
            let entity = world.spawn_bare((foreseen == root).then_some(root));
            assert_eq!(entity, foreseen, "something was spawned while a parcel was read");
            if let Some(name) = name {
                world.set_name(entity, &name)?;
            }
        }
        for Column { info, label, owners, mut values } in components {
            let pool = world.parts_mut().0.storage.register_info(info, label.as_ref());
            for &owner in owners.iter().rev() {
                world.insert_untyped(pool, self.handles[owner as usize].slot, &mut values);
            }
        }
        for Pairs { relation, ends, data } in relations {
            for ((source, target), data) in ends.into_iter().zip(one_by_one(data)) {
                let target = match target {
                    Target::Member(place) => self.handles[place as usize],
                    Target::Outsider(entity) => entity,
                };
                (relation.relate)(world, self.handles[source as usize], data, target);
            }
        }
        for PendingTimer { owner, wait, action } in timers {
            world.resume_timer(wait, self.handles[owner as usize], action);
        }
        Ok(root)
    }
}

fn one_by_one(mut values: Values) -> impl Iterator<Item = Values> {
    let mut from_last = Vec::with_capacity(values.len());
    while let Some(last) = values.len().checked_sub(1) {
        let single = from_last.push_mut(Values::new(values.info()));
        values.move_to(last..last + 1, single);
    }
    from_last.into_iter().rev()
}
