//! The shortest way into a pass: every required pool is direct and has no gaps. A debug build has its own, in
//! `compact.rs`.

use std::cell::RefCell;

use super::Uses;
use super::terms::{Column, Need, Source, Terms};
use super::turn::{Moment, Turn, Turns, slots_for};
use super::walk::zip_rows;
use crate::command::Queue;
use crate::storage::{Entities, PoolId, Storage, has_wide_registers};
use crate::system::{Pass, Plan, Shortcut, Term};

/// Gives each matching entity its turn, if the shortcut is open. Returns whether it was.
///
/// A function of its own holds the checks and the loop, and takes all in registers. A long schedule is bound by how fast
/// the processor can fetch code, so what a system does not use must cost no instruction.
///
/// # Safety
///
/// The shortcut is of this plan, which is bound to the world of this storage and has been prepared. `uses` are held for it.
#[inline(always)]
#[expect(clippy::too_many_arguments, reason = "a struct of them would go through memory")]
pub(super) unsafe fn try_solid<'h, Q: Terms, U: Uses>(
    storage: &'h Storage,
    shortcut: &Shortcut,
    plan: &Plan,
    queue: &'h RefCell<Queue>,
    moment: &Moment,
    pass: Pass,
    uses: U::Handle<'h>,
    body: &mut impl for<'t> FnMut(Turn<'t>, Q::Item<'t>, U::Item<'t>),
) -> bool {
    #[cfg_attr(all(target_arch = "x86_64", not(debug_assertions)), target_feature(enable = "avx2,bmi1,bmi2,popcnt"))]
    #[inline(never)]
    #[expect(clippy::too_many_arguments, reason = "as above")]
    unsafe fn walk_solid<'h, Q: Terms, U: Uses>(
        storage: &'h Storage,
        shortcut: &Shortcut,
        plan: &Plan,
        queue: &'h RefCell<Queue>,
        moment: &Moment,
        pass: Pass,
        uses: U::Handle<'h>,
        body: &mut impl for<'t> FnMut(Turn<'t>, Q::Item<'t>, U::Item<'t>),
    ) -> bool {
        // SAFETY: the rows are those of the pools that are fetched. `slots` outlives every turn, and `body` can keep
        // nothing past one. The rest is the caller's promise.
        unsafe {
            let Some((len, fetch)) = solid_rows::<Q>(storage, shortcut) else { return false };
            let slots = slots_for(storage, plan);
            let visit = &mut Turns::new(storage, plan, queue, &*std::ptr::from_ref(&*slots), pass, moment)
                .visitor::<Q, U>(uses, body);
            zip_rows::<Q>(0..len, std::ptr::null(), &fetch, visit);
        }
        true
    }
    // SAFETY: `check_shortcut` opens the shortcut only on a processor that can run it.
    shortcut.checked_by == checker_of::<Q>()
        && unsafe { walk_solid::<Q, U>(storage, shortcut, plan, queue, moment, pass, uses, body) }
}

/// How many slots from 0 match the signature, and its pools, if no other slots match and each is its own row.
///
/// # Safety
///
/// The shortcut is open for `Q`, and of a plan that is bound to the world of this storage.
#[inline(always)]
unsafe fn solid_rows<Q: Terms>(storage: &Storage, shortcut: &Shortcut) -> Option<(usize, Q::Fetch)> {
    // SAFETY: every world has this pool.
    let is_solid = unsafe { storage.pool_unchecked(PoolId::INACTIVE).members().is_empty() };
    let mut source = SolidTerms { pools: &shortcut.pools, storage, is_solid, len: usize::MAX };
    let fetch = Q::fetch(&mut source);
    source.is_solid.then_some((source.len, fetch))
}

/// Stands for the types of `Q`. Functions that share an address share their code, and so ask for the same types.
#[inline(always)]
fn checker_of<Q: Terms>() -> usize {
    check_shortcut::<Q> as fn(&Storage, &Plan, &mut Shortcut) as usize
}

/// Opens the shortcut for `Q` if that asks for just the plan's terms, so that no later pass need compare their types.
#[inline(never)]
pub(super) fn check_shortcut<Q: Terms>(storage: &Storage, plan: &Plan, shortcut: &mut Shortcut) {
    shortcut.is_checked = true;
    if !has_wide_registers() {
        return;
    }
    let Some(signature) = plan.signature.as_ref().filter(|signature| signature.is_bare) else { return };
    let mut check = Check { terms: signature.terms.iter(), storage, is_as_planned: true };
    Q::fetch(&mut check);
    if check.is_as_planned && check.terms.len() == 0 && signature.terms.len() <= shortcut.pools.len() {
        shortcut.pools.iter_mut().zip(&signature.terms).for_each(|(pool, term)| *pool = term.pool);
        shortcut.checked_by = checker_of::<Q>();
    }
}

struct Check<'w> {
    terms: std::slice::Iter<'w, Term>,
    storage: &'w Storage,
    is_as_planned: bool,
}

// SAFETY: every column is empty.
unsafe impl Source for Check<'_> {
    fn column(&mut self, need: Need) -> Column {
        let is_needed = |term: &Term| (term.id, term.write, term.required) == (need.id, need.write, need.required);
        self.is_as_planned &= self.terms.next().is_some_and(|term| is_needed(term) && term.is_plain());
        Column::empty()
    }

    fn entities(&self) -> &Entities {
        &self.storage.entities
    }
}

struct SolidTerms<'w> {
    pools: &'w [PoolId],
    storage: &'w Storage,
    is_solid: bool,
    len: usize,
}

// SAFETY: `check_shortcut` has found each need to be exactly its planned term, and the plan keeps those apart.
unsafe impl Source for SolidTerms<'_> {
    #[inline(always)]
    fn column(&mut self, need: Need) -> Column {
        let [id, rest @ ..] = self.pools else {
            self.is_solid = false;
            return Column::empty();
        };
        // SAFETY: the plan was bound to this storage, which never loses a pool.
        let pool = unsafe { self.storage.pool_unchecked(*id) };
        self.pools = rest;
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
