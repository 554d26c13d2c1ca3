//! Work that a tick begins with, ahead of its timers and systems.

use super::World;
use crate::base::FirstPanic;

impl World {
    #[cfg(feature = "journal")]
    pub(crate) fn set_opening(&mut self, opening: fn(&mut World)) {
        self.deferred.opening = Some(opening);
    }

    #[inline(always)]
    pub(crate) fn has_opening(&self) -> bool {
        self.deferred.opening.is_some()
    }

    pub(crate) fn run_opening(&mut self, panics: &mut FirstPanic) {
        if let Some(opening) = self.deferred.opening {
            panics.catch(|| opening(self));
        }
    }
}
