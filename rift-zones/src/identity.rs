//! Which journal a zone's name belongs to.

use std::time::{SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

/// Tells one journal from any other that has the same zone's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Identity {
    /// 0 until the zone is reinstated. A later era takes the name from an earlier one.
    pub era: u64,
    /// Tells the journals of one era apart.
    pub random: u64,
}

impl Identity {
    pub(crate) fn new() -> Self {
        Self { era: 0, random: random() }
    }

    /// The era comes from the clock, since a backup does not know how often the zone was reinstated after it was taken.
    pub(crate) fn successor(self) -> Self {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_micros() as u64);
        Self { era: now.max(self.era.saturating_add(1)), random: random() }
    }

    /// Whether a journal with this identity may have a name that `holder` has.
    pub fn may_follow(self, holder: Self) -> bool {
        self == holder || self.era > holder.era
    }
}

pub fn random() -> u64 {
    getrandom::u64().expect("the system has a source of random numbers")
}
