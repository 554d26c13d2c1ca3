use crate::base::{BitSet, EntityId, sort_often};

/// Finds the slot that an id was given to. Ids only count up, so a spawn appends and a lookup bisects.
#[derive(Clone, Default)]
pub(super) struct IdIndex {
    /// Ascending by id. It keeps the dead until they outnumber the living.
    runs: Vec<Run>,
}

/// Consecutive ids that went to consecutive slots.
#[derive(Clone, Copy)]
struct Run {
    id: u64,
    slot: u32,
    len: u32,
}

impl IdIndex {
    /// `None` if an id repeats or lies outside `1..=last_id`.
    pub fn of(alive: &BitSet, ids: &[EntityId], last_id: u64) -> Option<Self> {
        let mut index = Self::default();
        for slot in alive.iter() {
            index.push(ids[slot as usize], slot, 1);
        }
        sort_often(&mut index.runs, |run| run.id);
        let end =
            index.runs.iter().try_fold(1, |next, run| run.id.checked_add(run.len.into()).filter(|_| run.id >= next))?;
        (end - 1 <= last_id).then_some(index)
    }

    #[inline]
    pub fn push(&mut self, id: EntityId, slot: u32, len: u32) {
        match self.runs.last_mut() {
            Some(last) if last.slot + last.len == slot && id.0.checked_sub(last.id) == Some(last.len.into()) => {
                last.len += len;
            }
            _ => self.runs.push(Run { id: id.0, slot, len }),
        }
    }

    /// The slot may have died or been reused since.
    #[cfg_attr(debug_assertions, inline)]
    pub fn slot_of(&self, id: EntityId) -> Option<u32> {
        let run = self.runs[..self.runs.partition_point(|run| run.id <= id.0)].last()?;
        u32::try_from(id.0 - run.id).ok().filter(|&offset| offset < run.len).map(|offset| run.slot + offset)
    }

    #[inline]
    pub fn is_mostly_stale(&self, living: usize) -> bool {
        self.runs.len() >= 2 * living + 64
    }

    #[cold]
    pub fn compact(&mut self, alive: &BitSet, ids: &[EntityId]) {
        self.runs.retain_mut(|run| {
            // Trimmed, so that no dead id is looked at twice.
            while run.len > 0 && !(alive.contains(run.slot) && ids[run.slot as usize].0 == run.id) {
                *run = Run { id: run.id + 1, slot: run.slot + 1, len: run.len - 1 };
            }
            run.len > 0
        });
    }

    pub fn copy_from(&mut self, source: &Self) {
        self.runs.clone_from(&source.runs);
    }
}
