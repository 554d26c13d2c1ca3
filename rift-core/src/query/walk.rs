//! The loops that every pass comes down to.

use std::ops::Range;

use super::matches::{Block, Matches};
use super::terms::Terms;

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
    fetch: Q::Fetch,
    mut visit: impl FnMut(u32, Q::Item<'w>),
) {
    // SAFETY: the route says where the values lie, and the rest is the caller's promise.
    unsafe {
        match route {
            Route::Rows { owners, .. } => {
                walk_rows::<Q>(span, owners.map_or(std::ptr::null(), <[u32]>::as_ptr), &fetch, &mut visit);
            }
            Route::Masks { matches, direct } => walk_masks::<Q>(matches, direct, span, &fetch, &mut visit),
        }
    }
}

#[inline(never)]
unsafe fn walk_masks<'w, Q: Terms>(
    matches: &Matches<'_>,
    direct: bool,
    mut span: Range<usize>,
    fetch: &Q::Fetch,
    visit: &mut impl FnMut(u32, Q::Item<'w>),
) {
    while let Some(block) = matches.next_block(&mut span) {
        let (words, bits) = match block {
            Block::Run(slots) if direct => {
                // SAFETY: every slot of the run matches, and is its own row.
                unsafe { walk_rows::<Q>(slots, std::ptr::null(), fetch, visit) };
                continue;
            }
            Block::Run(slots) => (slots.start / 64..slots.end / 64, u64::MAX),
            Block::Word(index, bits) => (index..index + 1, bits),
        };
        let (mut index, mut rest) = (words.start, bits);
        while index < words.end {
            let base = index as u32 * 64;
            if direct {
                while rest != 0 {
                    let slot = base | rest.trailing_zeros();
                    rest &= rest - 1;
                    // SAFETY: the slot matches, and is its own row.
                    visit(slot, unsafe { Q::get::<true>(fetch, slot, slot as usize) });
                }
            } else {
                while rest != 0 {
                    let slot = base | rest.trailing_zeros();
                    rest &= rest - 1;
                    // SAFETY: the slot matches.
                    visit(slot, unsafe { Q::get::<false>(fetch, slot, 0) });
                }
            }
            (index, rest) = (index + 1, bits);
        }
    }
}

/// # Safety
///
/// As for [`walk`]: `rows` are filled in every required pool, and `owners` is null or gives their slots.
#[inline(always)]
unsafe fn walk_rows<'w, Q: Terms>(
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
    // SAFETY: the caller's promise is the same.
    unsafe { portable::<Q>(rows, owners, fetch, visit) }
}

#[inline(always)]
unsafe fn zip_rows<'w, Q: Terms>(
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
            visit(slot, Q::get::<true>(fetch, slot, row));
        }
        row += 1;
    }
}
