//! The borrow check of a system. The macros' own checks compare tokens, so soundness rests on this one.

use super::{Access, Declaration, DeclaredTerms};
use crate::base::{Audience, Conflict, Result};

impl DeclaredTerms {
    fn check(&self) -> Result<(), Conflict> {
        for (index, term) in self.terms.iter().enumerate() {
            // `T` beside `old T` is two different things.
            let mut earlier = self.terms[..index].iter();
            if earlier.any(|other| other.info.id() == term.info.id() && other.old.is_some() == term.old.is_some()) {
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
        self.signature.iter().chain(self.windows()).try_for_each(DeclaredTerms::check)?;
        assert!(self.signature.iter().flat_map(|signature| &signature.terms).all(|term| term.old.is_none()));
        for (index, (info, _)) in self.resources().enumerate() {
            if self.resources().take(index).any(|(earlier, _)| earlier.id() == info.id()) {
                return Err(Conflict::NamedTwice(info.name()));
            }
        }
        let inner_joins = self.windows().flat_map(|window| &window.joins);
        if let Some(term) = inner_joins.flat_map(|join| join.terms.own_terms()).find(|term| term.write) {
            return Err(Conflict::NestedWrite(term.info.name()));
        }
        for (index, view) in self.windows().enumerate() {
            if let Some(info) = self.windows().take(index).find_map(|earlier| earlier.written_in_common(view)) {
                return Err(Conflict::SharedByViews(info.name()));
            }
        }
        if self.parallel {
            if let Some(info) = self.written_by_uses().next() {
                return Err(Conflict::ParallelWrite(info.name()));
            }
            if let Some(info) = self.windows().find_map(|view| self.overlap(view)) {
                return Err(Conflict::ParallelView(info.name()));
            }
        }
        if self.audience == Audience::Render {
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
