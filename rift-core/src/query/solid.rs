//! The shortest way into a pass: every required pool is direct and has no gaps.

use super::terms::{Column, Need, Source, Terms};
use crate::storage::{Entities, PoolId, Storage};
use crate::system::{BoundTerms, Plan, Term};

/// How many slots from 0 match the signature, and its pools, if no other slots match and each is its own row.
///
/// Systems with one signature share this code, which keeps a long schedule within the processor's caches.
#[inline(never)]
pub(super) fn solid_rows<Q: Terms>(storage: &Storage, plan: &Plan) -> Option<(usize, Q::Fetch)> {
    let Some(signature @ BoundTerms { is_bare: true, .. }) = &plan.signature else { return None };
    let is_solid = storage.pool(PoolId::INACTIVE).members().is_empty();
    let mut source = SolidTerms { terms: signature.terms.iter(), storage, is_solid, len: usize::MAX };
    let fetch = Q::fetch(&mut source);
    (source.is_solid && source.terms.len() == 0).then_some((source.len, fetch))
}

struct SolidTerms<'w> {
    terms: std::slice::Iter<'w, Term>,
    storage: &'w Storage,
    is_solid: bool,
    len: usize,
}

// SAFETY: a column is given only for a need that is exactly its planned term, and the plan keeps those apart. After any
// other need, `solid_rows` drops what was fetched.
unsafe impl Source for SolidTerms<'_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn column(&mut self, need: Need) -> Column {
        let is_planned =
            |term: &&Term| term.id == need.id && term.plain_access == Term::access(need.write, need.required);
        let Some(pool) = self.terms.next().filter(is_planned).map(|term| self.storage.pool(term.pool)) else {
            self.is_solid = false;
            return Column::empty();
        };
        // Writes that something follows must be marked, which the longer way does.
        if need.write {
            self.is_solid &= !pool.observers().follow_values();
        }
        if need.required {
            self.is_solid &= pool.is_direct() && pool.members().is_solid();
            self.len = self.len.min(pool.members().len());
        }
        Column::new(pool, pool.members())
    }

    #[inline(always)]
    fn entities(&self) -> &Entities {
        &self.storage.entities
    }
}
