//! When a batch of events ends.

use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
#[doc(hidden)]
pub enum Lifetime {
    /// With the next tick of any loop.
    AnyTick,
    /// With the next tick of this loop.
    TickOf(Arc<str>),
    /// With the next tick of any loop, or else after this many more `run_once` of one system, which bounds the memory
    /// of a program that never ticks.
    Runs(Arc<str>, u8),
    /// Once each of these loops has ticked: the one that emitted the events, and those whose ticks failed before all
    /// their systems had seen them. There are at least two, in ascending order.
    TickOfEach(Vec<Arc<str>>),
}

impl Lifetime {
    pub fn of_run_once(system: Arc<str>) -> Self {
        Self::Runs(system, 16)
    }

    /// Ages by a tick or a `run_once` whose own events get the lifetime `ending`. Returns whether it is over.
    pub(super) fn age(&mut self, ending: &Self) -> bool {
        match (&mut *self, ending) {
            (Self::TickOf(own), Self::TickOf(ended)) => return own == ended,
            (Self::TickOfEach(loops), Self::TickOf(ended)) => {
                loops.retain(|name| name != ended);
                if let [last] = &loops[..] {
                    *self = Self::TickOf(last.clone());
                }
            }
            (_, Self::TickOf(_)) => return true,
            (Self::AnyTick, _) => *self = ending.clone(),
            (Self::Runs(own, runs), Self::Runs(ended, _)) if own == ended => {
                *runs = runs.saturating_sub(1);
                return *runs == 0;
            }
            _ => {}
        }
        false
    }

    /// In place of `age`, after a tick that failed before one of its systems saw the events.
    pub(super) fn extend(&mut self, ending: &Self) {
        let Self::TickOf(failed) = ending else { return };
        let mut loops = match self {
            Self::TickOf(own) => vec![own.clone()],
            Self::TickOfEach(loops) => std::mem::take(loops),
            Self::AnyTick | Self::Runs(..) => Vec::new(),
        };
        if let Err(position) = loops.binary_search(failed) {
            loops.insert(position, failed.clone());
        }
        *self = if loops.len() == 1 { ending.clone() } else { Self::TickOfEach(loops) };
    }
}
