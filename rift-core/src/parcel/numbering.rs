//! How a parcel writes handles and ids.
//!
//! A member's handle has its place as the slot, and its id is one more than that. Those of outsiders are numbered in their
//! order, in ranges that no world issues. So they are dead wherever they go, and still tell the keys of a map apart.

use std::cell::RefCell;
use std::hash::Hash;
use std::num::NonZeroU32;
use std::rc::Rc;

use super::arrive::Arrival;
use crate::base::{Entity, IdMap, ListMap, Result, ToList, sort_by};
use crate::world::World;

const DEAD_SLOT: u32 = u32::MAX;
/// It leaves room below `i64::MAX`, past which scene files have no integers.
const FIRST_DEAD_ID: u64 = 3 << 61;

/// Numbers the members in their order, and then each outsider as it is met.
struct Numbers<T> {
    members: usize,
    in_order: Vec<T>,
    numbers: ListMap<T, usize>,
}

impl<T: Copy + Ord + Hash> Numbers<T> {
    fn shared(members: Vec<T>) -> Rc<RefCell<Self>> {
        let mut numbers = ListMap::with_capacity(members.len());
        for (place, &member) in members.iter().enumerate() {
            numbers.get_or_insert(member, place);
        }
        Rc::new(RefCell::new(Self { members: members.len(), in_order: members, numbers }))
    }

    /// `Ok` with a member's place, or `Err` with an outsider's number.
    fn number(&mut self, item: T) -> Result<usize, usize> {
        let number = *self.numbers.get_or_insert(item, self.in_order.len());
        if number == self.in_order.len() {
            self.in_order.push(item);
        }
        number.checked_sub(self.members).map_or(Ok(number), Err)
    }

    fn item(&self, number: Result<usize, usize>) -> Option<T> {
        self.in_order.get(number.unwrap_or_else(|outsider| outsider.saturating_add(self.members))).copied()
    }

    /// Returns whether any number has changed.
    fn sort_outsiders(&mut self) -> bool {
        sort_by(&mut self.in_order[self.members..], T::cmp);
        let mut has_changed = false;
        for number in self.members..self.in_order.len() {
            has_changed |=
                std::mem::replace(self.numbers.get_or_insert(self.in_order[number], number), number) != number;
        }
        has_changed
    }
}

/// Runs `write` so that each handle and id comes out as a parcel has it, and reads back as it is in the world.
pub fn with_parcel_numbers<R>(world: &World, members: &[Entity], write: impl Fn() -> Result<R>) -> Result<R> {
    let ids = Numbers::shared(members.iter().filter_map(|&member| Some(world.id_of(member)?.get())).to_list());
    let handles = Numbers::shared(members.to_vec());
    let (shared_ids, shared_handles) = (ids.clone(), handles.clone());
    let into_parcel = IdMap::with_handles(
        move |id| match (id != 0).then(|| shared_ids.borrow_mut().number(id)) {
            None => 0,
            Some(Ok(place)) => place as u64 + 1,
            Some(Err(number)) => FIRST_DEAD_ID + number as u64,
        },
        move |handle| match shared_handles.borrow_mut().number(handle) {
            Ok(place) => Entity { slot: place as u32, generation: NonZeroU32::MIN },
            Err(number) => Entity { slot: DEAD_SLOT, generation: NonZeroU32::MIN.saturating_add(number as u32) },
        },
    );
    let (shared_ids, shared_handles) = (ids.clone(), handles.clone());
    let out_of_parcel = IdMap::with_handles(
        move |id| place_of_id(id).and_then(|number| shared_ids.borrow().item(number)).unwrap_or(id),
        move |handle| shared_handles.borrow().item(place_of_handle(handle)).unwrap_or(handle),
    );
    let written = into_parcel.during_with_inverse(&out_of_parcel, &write)?;
    // The order in which outsiders were met may be that of a hash map, which must not decide anything.
    let has_changed = ids.borrow_mut().sort_outsiders() | handles.borrow_mut().sort_outsiders();
    if has_changed { into_parcel.during_with_inverse(&out_of_parcel, &write) } else { Ok(written) }
}

/// `None` for 0, which no entity has and so may stand for none.
fn place_of_id(id: u64) -> Option<Result<usize, usize>> {
    let narrow = |number: u64| usize::try_from(number).unwrap_or(usize::MAX);
    let place = id.checked_sub(1)?;
    Some(id.checked_sub(FIRST_DEAD_ID).map_or(Ok(narrow(place)), |number| Err(narrow(number))))
}

fn place_of_handle(handle: Entity) -> Result<usize, usize> {
    if handle.slot == DEAD_SLOT { Err(handle.generation.get() as usize - 1) } else { Ok(handle.slot as usize) }
}

/// From a parcel's numbers to those of the world that it arrives in. Whatever is no member is dead, even in a made-up parcel.
#[cfg_attr(debug_assertions, inline)]
pub fn arriving(arrival: &Arrival) -> IdMap {
    arriving_as(arrival.handles.clone(), arrival.first_id)
}

/// The same, where the members get these handles, and ids that count up from `first_id`.
#[cfg_attr(debug_assertions, inline)]
pub fn arriving_as(handles: Vec<Entity>, first_id: u64) -> IdMap {
    let count = handles.len();
    IdMap::with_handles(
        move |id| match place_of_id(id) {
            Some(Ok(place)) if place < count => first_id + place as u64,
            Some(Ok(_)) => FIRST_DEAD_ID | id,
            _ => id,
        },
        move |handle| handles.get(handle.slot as usize).copied().unwrap_or(Entity { slot: DEAD_SLOT, ..handle }),
    )
}
