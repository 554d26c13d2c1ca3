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
        let (windows, written_by_uses) = (self.windows(), self.written_by_uses());
        for selection in self.selections() {
            selection.check()?;
        }
        assert!(self.signature.as_ref().is_none_or(|signature| signature.terms.iter().all(|term| term.old.is_none())));
        let mut resources = Vec::new();
        for (info, _) in self.resources() {
            if resources.contains(&info.id()) {
                return Err(Conflict::NamedTwice(info.name()));
            }
            resources.push(info.id());
        }
        for window in &windows {
            for join in &window.joins {
                for term in join.terms.own_terms() {
                    if term.write {
                        return Err(Conflict::NestedWrite(term.info.name()));
                    }
                }
            }
        }
        for (index, view) in windows.iter().enumerate() {
            for earlier in &windows[..index] {
                if let Some(info) = earlier.written_in_common(view) {
                    return Err(Conflict::SharedByViews(info.name()));
                }
            }
        }
        if self.parallel {
            if let Some(info) = written_by_uses.first() {
                return Err(Conflict::ParallelWrite(info.name()));
            }
            for view in &windows {
                if let Some(info) = self.overlap(view) {
                    return Err(Conflict::ParallelView(info.name()));
                }
            }
        }
        if self.audience == Audience::Render {
            let component = self.terms().find(|term| term.write && !term.info.transient).map(|term| term.info);
            if let Some(info) = component.or(written_by_uses.into_iter().find(|info| !info.transient)) {
                return Err(Conflict::RenderWrite(info.name()));
            }
            if self.uses.iter().any(|access| matches!(access, Access::World)) {
                return Err(Conflict::RenderWrite("World".into()));
            }
        }
        Ok(())
    }
}
