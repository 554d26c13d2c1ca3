//! Copying values within one world, so that those which point to a member point to its copy.

use std::cell::Cell;
use std::rc::Rc;

use super::arrive::Arrival;
use super::contents::{Column, Contents, Members, Pairs, Purpose};
use crate::base::{Entity, IdMap, ListMap, Result};
use crate::timer::Action;
use crate::types::{Slice, TypeInfo, Values};
use crate::world::World;

#[cfg_attr(debug_assertions, inline)]
pub fn duplicate(world: &mut World, root: Entity, reserved: Option<Entity>) -> Result<Entity> {
    let members = Members::of(world, root)?;
    let arrival = Arrival::foresee(world, members.handles.len(), members.root, reserved);
    let copier = Copier::new(world, &members, &arrival);
    let Contents { names, components, relations, timers } = members.contents(world, Purpose::Duplicate)?;
    let mut copies = Contents { names, components: Vec::new(), relations: Vec::new(), timers };
    for timer in &mut copies.timers {
        let Action::Add(bundle) = &mut timer.action else { continue };
        for value in bundle {
            *value = copier.copy(value.info(), &[value.all()])?;
        }
    }
    for Column { info, label, owners, values } in components {
        copies.components.push(Column { info, label, owners, values: copier.copy(info, &values)? });
    }
    for Pairs { relation, ends, data } in relations {
        copies.relations.push(Pairs { relation, ends, data: copier.copy((relation.data)(), &data)? });
    }
    arrival.complete(world, copies)
}

struct Copier {
    to_copies: IdMap,
    /// Set whenever the map meets a member.
    has_met_member: Rc<Cell<bool>>,
}

impl Copier {
    #[cfg_attr(debug_assertions, inline)]
    fn new(world: &World, members: &Members, arrival: &Arrival) -> Self {
        fn noting<T: Copy + Eq + std::hash::Hash>(map: ListMap<T, T>, has_met: Rc<Cell<bool>>) -> impl Fn(T) -> T {
            move |original| *map.get(&original).inspect(|_| has_met.set(true)).unwrap_or(&original)
        }
        let count = members.handles.len();
        let (mut ids, mut handles) = (ListMap::with_capacity(count), ListMap::with_capacity(count));
        for (place, &member) in members.handles.iter().enumerate() {
            handles.get_or_insert(member, arrival.handles[place]);
            if let Some(id) = world.id_of(member) {
                ids.get_or_insert(id.get(), arrival.first_id + place as u64);
            }
        }
        let has_met_member = Rc::new(Cell::new(false));
        let to_copies =
            IdMap::with_handles(noting(ids, has_met_member.clone()), noting(handles, has_met_member.clone()));
        Self { to_copies, has_met_member }
    }

    /// A value goes through serde only if it points to a member, as a clone keeps the fields that serde skips.
    #[cfg_attr(debug_assertions, inline)]
    fn copy(&self, info: &'static TypeInfo, originals: &[Slice<'_>]) -> Result<Values> {
        let mut copies = Values::new(info);
        for &original in originals {
            // Hashing shows the map every handle. If it fails, serde can reach no more of them.
            self.has_met_member.set(false);
            _ = info.codec.as_ref().map(|_| self.to_copies.during(|| info.digest(original)));
            match info.codec.as_ref().filter(|_| self.has_met_member.get()) {
                Some(codec) => {
                    let mut bytes = Vec::new();
                    info.encode([original], &mut bytes)?;
                    self.to_copies.during(|| codec.decode(info, codec.version, &bytes, 1))?.move_to(0..1, &mut copies);
                }
                None => copies.extend_cloned(original, info.cloner()?),
            }
        }
        Ok(copies)
    }
}
