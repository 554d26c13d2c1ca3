//! The timers' part of a checksum: a sum over them, so that one that only waits costs nothing.

use xxhash_rust::xxh3::xxh3_64;

use super::{Action, Due, Entry, Length, Timer, Timers};
use crate::base::{BitSet, Result};
use crate::types::{Digest, TypeInfo};

#[derive(Clone, Default)]
pub(super) struct TimerDigests {
    /// By index in the table.
    terms: Vec<u64>,
    total: u64,
    changed: BitSet,
}

impl TimerDigests {
    #[inline]
    pub fn mark(&mut self, index: u32) {
        self.changed.mark(index);
    }
}

impl Timers {
    /// A hash of the lasting timers.
    #[cfg_attr(debug_assertions, inline)]
    pub fn digest(&mut self) -> Result<u64> {
        let TimerDigests { terms, total, changed } = &mut self.digests;
        terms.resize(self.table.len(), 0);
        for index in changed.iter().map(|index| index as usize) {
            let term = match &self.table[index] {
                Some(Entry { timer, .. }) if timer.action.is_lasting() => term_of(timer)?,
                _ => 0,
            };
            *total = total.wrapping_sub(std::mem::replace(&mut terms[index], term)).wrapping_add(term);
        }
        changed.clear();
        Ok(*total)
    }
}

#[cfg_attr(debug_assertions, inline)]
fn term_of(timer: &Timer) -> Result<u64> {
    let name_of = |info: &TypeInfo| info.codec().map(|codec| xxh3_64(codec.name.as_bytes()));
    let due = match &timer.due {
        Due::After(Length::Ticks(ticks)) => [0, *ticks, 0],
        Due::After(Length::Time(time)) => [1, time.as_secs(), time.subsec_nanos().into()],
        Due::At(name, tick) => [2, *tick, xxh3_64(name.as_bytes())],
    };
    let action = match &timer.action {
        Action::Despawn => 0,
        Action::Add(_) => 1,
        Action::Spawn(_) => 2,
        Action::Emit(_) => 3,
        Action::Remove(info) => name_of(info)?,
    };
    let slot = timer.entity.map_or(u64::MAX, |entity| entity.slot.into());
    let mut digest = [due[0], due[1], due[2], timer.number, slot, action].into_iter().fold(Digest::new(), Digest::with);
    for value in timer.action.lasting_values() {
        digest = digest.with(name_of(value.info())?).with(value.info().digest(value.all())?);
    }
    Ok(digest.term())
}
