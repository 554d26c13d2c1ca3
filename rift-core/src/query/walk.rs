//! The loops that every pass comes down to.

use std::ops::Range;

use super::blocks::{Block, Blocks};
use super::terms::Terms;
use crate::selection::Matches;

/// How to reach the entities of a pass.
#[derive(Clone, Copy)]
pub(super) enum Route<'a> {
    /// The first `len` rows of every required pool. `owners` gives their slots, unless each slot is its row.
    Rows { len: usize, owners: Option<&'a [u32]> },
    /// The mask walk, in entity order. If `direct`, each required value lies in the row of its slot.
    Masks { matches: &'a Matches<'a>, direct: bool },
}

impl Route<'_> {
    /// The rows or slots to cover.
    #[inline]
    pub fn span(&self) -> Range<usize> {
        match self {
            Self::Rows { len, .. } => 0..*len,
            Self::Masks { matches, .. } => matches.span(),
        }
    }

    #[inline]
    pub fn is_in_entity_order(&self) -> bool {
        !matches!(self, Self::Rows { owners: Some(_), .. })
    }
}

/// Visits the part `span` of a route.
///
/// # Safety
///
/// The route and `fetch` are of the same pools, which stay borrowed for `'w`. `span` lies within the route's span.
/// Nothing else reaches a component that `Q` writes, on an entity in `span`, while its item lives.
#[inline(always)]
pub(super) unsafe fn walk<'w, Q: Terms>(
    route: Route<'_>,
    span: Range<usize>,
    fetch: &Q::Fetch,
    visit: &mut impl FnMut(u32, Q::Item<'w>),
) {
    // SAFETY: the route says where the values lie, and the rest is the caller's promise.
    unsafe {
        match route {
            Route::Rows { owners, .. } => {
                walk_rows::<Q>(span, owners.map_or(std::ptr::null(), <[u32]>::as_ptr), fetch, visit);
            }
            Route::Masks { matches, direct } => walk_masks::<Q>(matches, direct, span, fetch, visit),
        }
    }
}

#[inline(never)]
unsafe fn walk_masks<'w, Q: Terms>(
    matches: &Matches<'_>,
    direct: bool,
    span: Range<usize>,
    fetch: &Q::Fetch,
    visit: &mut impl FnMut(u32, Q::Item<'w>),
) {
    let mut blocks = Blocks::new(matches, span, direct);
    while let Some(block) = blocks.next() {
        // SAFETY: each slot of a block matches. Only a direct walk gets runs, and there each slot is its own row.
        unsafe {
            match block {
                Block::Run(slots) => walk_rows::<Q>(slots, std::ptr::null(), fetch, visit),
                // One loop less for each system is worth more to a debug build than the lookup that it would save.
                #[cfg(not(debug_assertions))]
                Block::List(first, offsets) if direct && crate::storage::has_wide_registers() => {
                    walk_direct_list::<Q>(first, offsets, fetch, visit);
                }
                Block::List(first, offsets) => walk_list::<Q>(first, offsets, fetch, visit),
            }
        }
    }
}

/// A function of its own, so that the body has every register.
///
/// # Safety
///
/// As for [`walk`]: each of the slots matches.
#[inline(never)]
pub(super) unsafe fn walk_list<'w, Q: Terms>(
    first: u32,
    offsets: &[u16],
    fetch: &Q::Fetch,
    visit: &mut impl FnMut(u32, Q::Item<'w>),
) {
    // SAFETY: the caller's promise is the same.
    unsafe { visit_list::<Q, false>(first, offsets, fetch, visit) }
}

/// Only processors of the last decade get this loop, so it may use their quicker shifts. Others do with [`walk_list`].
///
/// # Safety
///
/// As for [`walk_list`]. Each slot is its own row, and the processor passes `has_wide_registers`.
#[cfg(not(debug_assertions))]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,bmi1,bmi2,popcnt"))]
#[inline(never)]
unsafe fn walk_direct_list<'w, Q: Terms>(
    first: u32,
    offsets: &[u16],
    fetch: &Q::Fetch,
    visit: &mut impl FnMut(u32, Q::Item<'w>),
) {
    // SAFETY: the caller's promise is the same.
    unsafe { visit_list::<Q, true>(first, offsets, fetch, visit) }
}

/// # Safety
///
/// As for [`walk_list`], and each slot is its own row if `DIRECT`.
#[inline(always)]
unsafe fn visit_list<'w, Q: Terms, const DIRECT: bool>(
    first: u32,
    mut offsets: &[u16],
    fetch: &Q::Fetch,
    visit: &mut impl FnMut(u32, Q::Item<'w>),
) {
    // A pattern, because a debug build would call into an iterator for each slot.
    while let [offset, rest @ ..] = offsets {
        let slot = first + *offset as u32;
        // SAFETY: the caller promises that the slot matches, and is its own row if `DIRECT`.
        unsafe {
            if !Q::FILTERS || Q::accepts(fetch, slot) {
                let item = Q::get::<DIRECT>(fetch, slot, slot as usize);
                // Only the loop of an optimised build is direct.
                if DIRECT {
                    Q::lend(
                        item,
                        #[inline(always)]
                        |item| (*visit)(slot, item),
                    );
                } else {
                    visit(slot, item);
                }
            }
        }
        offsets = rest;
    }
}

/// # Safety
///
/// As for [`walk`]: `rows` are filled in every required pool, and `owners` is null or gives their slots.
#[inline(always)]
pub(super) unsafe fn walk_rows<'w, Q: Terms>(
    rows: Range<usize>,
    owners: *const u32,
    fetch: &Q::Fetch,
    visit: &mut impl FnMut(u32, Q::Item<'w>),
) {
    // Wider registers give the same bits: Rust neither fuses nor reorders float operations.
    #[cfg(all(target_arch = "x86_64", not(debug_assertions), not(target_feature = "avx2")))]
    if std::arch::is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        unsafe fn with_avx2<'w, Q: Terms>(
            rows: Range<usize>,
            owners: *const u32,
            fetch: &Q::Fetch,
            visit: &mut impl FnMut(u32, Q::Item<'w>),
        ) {
            // SAFETY: the caller's promise is the same.
            unsafe { zip_rows::<Q>(rows, owners, fetch, visit) }
        }
        // SAFETY: the processor has AVX2, as just checked.
        return unsafe { with_avx2::<Q>(rows, owners, fetch, visit) };
    }

    #[inline(never)]
    unsafe fn portable<'w, Q: Terms>(
        rows: Range<usize>,
        owners: *const u32,
        fetch: &Q::Fetch,
        visit: &mut impl FnMut(u32, Q::Item<'w>),
    ) {
        // SAFETY: the caller's promise is the same.
        unsafe { zip_rows::<Q>(rows, owners, fetch, visit) }
    }
    #[cfg(all(target_arch = "x86_64", not(debug_assertions), not(target_feature = "avx2")))]
    std::hint::cold_path();
    // SAFETY: the caller's promise is the same.
    unsafe { portable::<Q>(rows, owners, fetch, visit) }
}

/// # Safety
///
/// As for [`walk_rows`].
#[inline(always)]
pub(super) unsafe fn zip_rows<'w, Q: Terms>(
    rows: Range<usize>,
    owners: *const u32,
    fetch: &Q::Fetch,
    visit: &mut impl FnMut(u32, Q::Item<'w>),
) {
    // A `while`, because a debug build would call into `Range` for each row.
    let mut row = rows.start;
    while row < rows.end {
        // SAFETY: the row is filled in every required pool, and has an owner if there are owners.
        unsafe {
            let slot = if owners.is_null() { row as u32 } else { *owners.add(row) };
            if !Q::FILTERS || Q::accepts(fetch, slot) {
                visit(slot, Q::get::<true>(fetch, slot, row));
            }
        }
        row += 1;
    }
}
