//! The borrow check of a system. The macros' own checks compare tokens, so soundness rests on this one.

use super::{Access, Declaration, DeclaredTerms, Phase};
use crate::Conflict;

impl DeclaredTerms {
    fn check(&self) -> Result<(), Conflict> {
        for (place, term) in self.terms.iter().enumerate() {
            // `T` beside `old T` is two different things.
            let mut earlier = self.terms[..place].iter();
            if earlier.any(|other| other.info == term.info && other.old.is_some() == term.old.is_some()) {
                return Err(Conflict::NamedTwice(term.info.name()));
            }
            if self.excluded.contains(&term.info) {
                return Err(Conflict::RequiredAndExcluded(term.info.name()));
            }
        }
        Ok(())
    }
}

impl Declaration {
    pub(super) fn check(&self) -> Result<(), Conflict> {
        self.signature.iter().chain(self.views()).try_for_each(DeclaredTerms::check)?;
        assert!(self.signature.iter().flat_map(|signature| &signature.terms).all(|term| term.old.is_none()));
        for (place, (info, _)) in self.resources().enumerate() {
            if self.resources().take(place).any(|(earlier, _)| earlier == info) {
                return Err(Conflict::NamedTwice(info.name()));
            }
        }
        for (place, view) in self.views().enumerate() {
            if let Some(info) = self.views().take(place).find_map(|earlier| earlier.written_in_common(view)) {
                return Err(Conflict::SharedByViews(info.name()));
            }
        }
        if self.parallel {
            if let Some(info) = self.written_by_uses().next() {
                return Err(Conflict::ParallelWrite(info.name()));
            }
            if let Some(info) = self.views().find_map(|view| self.overlap(view)) {
                return Err(Conflict::ParallelView(info.name()));
            }
        }
        if self.phase == Phase::Render {
            let components = self.terms().filter(|term| term.write).map(|term| term.info);
            if let Some(info) = components.chain(self.written_by_uses()).find(|info| !info.transient) {
                return Err(Conflict::RenderWrite(info.name()));
            }
            if self.uses.iter().any(|access| matches!(access, Access::World)) {
                return Err(Conflict::RenderWrite("World".into()));
            }
        }
        Ok(())
    }
}
