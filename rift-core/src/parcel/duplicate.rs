//! Copying values within one world, so that those which point to a member point to its copy.

use std::cell::Cell;
use std::rc::Rc;

use hashbrown::HashMap;

use super::arrive::Arrival;
use super::contents::{Column, Contents, Members, Pairs, Purpose};
use crate::base::{Entity, IdMap, Result};
use crate::timer::Action;
use crate::types::{Slice, TypeInfo, Values};
use crate::world::World;

pub fn duplicate(world: &mut World, root: Entity, reserved: Option<Entity>) -> Result<Entity> {
    let members = Members::of(world, root)?;
    let arrival = Arrival::foresee(world, members.handles.len(), members.root, reserved);
    let copier = Copier::new(world, &members, &arrival);
    let Contents { names, components, relations, mut timers } = members.contents(world, Purpose::Duplicate)?;
    let components = components.into_iter().map(|Column { info, label, owners, values }| {
        Ok(Column { info, label, owners, values: copier.copy(info, &values)? })
    });
    let relations = relations.into_iter().map(|Pairs { relation, ends, data }| {
        Ok(Pairs { relation, ends, data: copier.copy((relation.data)(), &data)? })
    });
    for timer in &mut timers {
        if let Action::Add(bundle) = &mut timer.action {
            *bundle = bundle.iter().map(|value| copier.copy(value.info(), &[value.all()])).collect::<Result<_>>()?;
        }
    }
    let (components, relations) = (components.collect::<Result<_>>()?, relations.collect::<Result<_>>()?);
    arrival.complete(world, Contents { names, components, relations, timers })
}

struct Copier {
    to_copies: IdMap,
    /// Set whenever the map meets a member.
    has_met_member: Rc<Cell<bool>>,
}

impl Copier {
    fn new(world: &World, members: &Members, arrival: &Arrival) -> Self {
        fn noting<T: Copy + Eq + std::hash::Hash>(map: HashMap<T, T>, has_met: Rc<Cell<bool>>) -> impl Fn(T) -> T {
            move |original| *map.get(&original).inspect(|_| has_met.set(true)).unwrap_or(&original)
        }
        let ids = members.handles.iter().filter_map(|&it| Some(world.id_of(it)?.get())).zip(arrival.first_id..);
        let handles = members.handles.iter().copied().zip(arrival.handles.iter().copied());
        let has_met_member = Rc::new(Cell::new(false));
        let to_copies = IdMap::with_handles(
            noting(ids.collect(), has_met_member.clone()),
            noting(handles.collect(), has_met_member.clone()),
        );
        Self { to_copies, has_met_member }
    }

    /// A value goes through serde only if it points to a member, as a clone keeps the fields that serde skips.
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
