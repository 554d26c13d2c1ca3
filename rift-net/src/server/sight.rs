//! What one client sees at one update, as two ascending lists.

use std::cmp::Ordering;

/// An entry of one of the lists, which are ordered by slot first.
pub trait Entry: Copy + PartialEq {
    type Key: Ord;

    fn slot(self) -> u32;

    /// What makes two entries of different updates the same thing.
    fn key(self) -> Self::Key;
}

/// An entity in sight: its slot, and in the lowest bit whether the client sees only its public parts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Seen(u32);

impl Seen {
    #[inline]
    pub fn new(slot: u32, is_owned: bool) -> Self {
        Self(slot << 1 | u32::from(!is_owned))
    }

    #[inline]
    pub fn is_owned(self) -> bool {
        self.0 & 1 == 0
    }
}

impl Entry for Seen {
    type Key = u32;

    #[inline]
    fn slot(self) -> u32 {
        self.0 >> 1
    }

    #[inline]
    fn key(self) -> u32 {
        self.slot()
    }
}

/// A pair in sight.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Link {
    pub source: u32,
    pub relation: u32,
    pub target: u32,
}

impl Entry for Link {
    type Key = Self;

    #[inline]
    fn slot(self) -> u32 {
        self.source
    }

    #[inline]
    fn key(self) -> Self {
        self
    }
}

#[derive(Default)]
pub struct Sight {
    pub entities: Vec<Seen>,
    pub links: Vec<Link>,
}

/// The index and the entry of a slot.
#[inline]
pub fn find(entities: &[Seen], slot: u32) -> Option<(usize, Seen)> {
    entities.binary_search_by_key(&slot, |seen| seen.slot()).ok().map(|index| (index, entities[index]))
}

/// Where the entries of a slot are, given that they are not before `from`.
#[inline]
fn range_of<E: Entry>(list: &[E], from: usize, slot: u32) -> std::ops::Range<usize> {
    let start = from + list[from..].partition_point(|entry| entry.slot() < slot);
    start..start + list[start..].iter().take_while(|entry| entry.slot() == slot).count()
}

/// Makes `list` hold `new` if it does not. Returns whether it has changed.
pub fn assign<E: Entry>(list: &mut Vec<E>, new: &[E]) -> bool {
    let differs = list != new;
    if differs {
        list.clear();
        list.extend_from_slice(new);
        // A client that has left a crowd should not keep the room for it.
        if list.capacity() > 4 * list.len() + 64 {
            list.shrink_to_fit();
        }
    }
    differs
}

/// Replaces the entries of each of these ascending slots with those that `produce` appends, which gets the old ones too.
/// Returns whether any differed. If none did, it has not copied the list.
pub fn revise<E: Entry>(list: &mut Vec<E>, slots: &[u32], mut produce: impl FnMut(u32, &[E], &mut Vec<E>)) -> bool {
    let (mut revised, mut entries, mut copied, mut from, mut differs) = (Vec::new(), Vec::new(), 0, 0, false);
    for &slot in slots {
        let range = range_of(list, from, slot);
        from = range.end;
        entries.clear();
        produce(slot, &list[range.clone()], &mut entries);
        if entries != list[range.clone()] {
            revised.extend_from_slice(&list[copied..range.start]);
            revised.extend_from_slice(&entries);
            (copied, differs) = (range.end, true);
        }
    }
    if differs {
        revised.extend_from_slice(&list[copied..]);
        assign(list, &revised);
    }
    differs
}

/// An entry with its index in its list, if the list has it.
pub type Place<E> = Option<(usize, E)>;

/// Visits each thing that either list holds, ascending, with its place in both. With `only`, it visits just the entries of
/// those ascending slots.
#[inline]
pub fn compare<E: Entry>(old: &[E], new: &[E], only: Option<&[u32]>, mut visit: impl FnMut(Place<E>, Place<E>)) {
    let (mut before, mut after) = (0..0, 0..0);
    for step in 0..only.map_or(1, <[u32]>::len) {
        (before, after) = match only {
            Some(slots) => (range_of(old, before.end, slots[step]), range_of(new, after.end, slots[step])),
            None => (0..old.len(), 0..new.len()),
        };
        loop {
            let order = match (before.is_empty(), after.is_empty()) {
                (true, true) => break,
                (false, true) => Ordering::Less,
                (true, false) => Ordering::Greater,
                (false, false) => old[before.start].key().cmp(&new[after.start].key()),
            };
            let was = order.is_le().then(|| before.next()).flatten().map(|index| (index, old[index]));
            let is = order.is_ge().then(|| after.next()).flatten().map(|index| (index, new[index]));
            visit(was, is);
        }
    }
}
