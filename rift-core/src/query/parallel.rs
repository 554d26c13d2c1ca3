//! Fanning out on rayon, or doing the same work on this thread without the `threads` feature.

use std::cell::RefCell;
use std::ops::Range;

/// The turns of one piece of a pass, with the queue and the slots for their commands.
type Work<'a> = &'a (dyn Fn(Range<usize>, &RefCell<Queue>, &Slots<'_>) + Sync);

/// The result of `work` for each number, in order.
pub(super) fn map_in_order<R: Send>(numbers: Range<usize>, work: impl Fn(usize) -> R + Sync) -> Vec<R> {
    #[cfg(feature = "threads")]
    if numbers.len() > 1 && !threads::MAY_BE_AWAITED.get() {
        use rayon::prelude::*;
        return numbers.into_par_iter().map(&work).collect();
    }
    numbers.map(work).collect()
}

/// The result of `work` for each job, in order. With one job or one thread, the calling thread does it all.
pub fn map_jobs<J: Send, R: Send>(jobs: Vec<J>, work: impl Fn(J) -> R + Sync) -> Vec<R> {
    #[cfg(feature = "threads")]
    if jobs.len() > 1 && rayon::current_num_threads() > 1 && !threads::MAY_BE_AWAITED.get() {
        use rayon::prelude::*;
        return jobs.into_par_iter().with_max_len(1).map(&work).collect();
    }
    jobs.into_iter().map(work).collect()
}

#[cfg(feature = "threads")]
pub(super) use threads::fan_out;

use crate::command::{Queue, Slots};

#[cfg(not(feature = "threads"))]
pub(super) fn fan_out(span: Range<usize>, queue: &RefCell<Queue>, slots: &Slots<'_>, _: bool, work: Work<'_>) {
    work(span, queue, slots);
}

#[cfg(feature = "threads")]
mod threads {
    use std::cell::{Cell, RefCell};

    use std::ops::Range;
    use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

    use super::{Queue, Slots, Work, map_in_order};
    use crate::command::Turnstile;

    /// Enough pieces for idle threads to even out bodies of uneven cost.
    const PIECES_PER_THREAD: usize = 16;

    thread_local! {
        /// Whether this thread runs a piece that later ones may wait for. It must then take on no other job of the pool's,
        /// which could be one of those.
        pub static MAY_BE_AWAITED: Cell<bool> = const { Cell::new(false) };
    }

    /// Runs `work` on pieces of `span`, and adds their commands to `queue` in the order of the pieces.
    pub fn fan_out(span: Range<usize>, queue: &RefCell<Queue>, slots: &Slots<'_>, may_reserve: bool, work: Work<'_>) {
        let threads = rayon::current_num_threads();
        if span.len() <= 1 || threads == 1 || MAY_BE_AWAITED.get() {
            return work(span, queue, slots);
        }
        let size = span.len().div_ceil(threads * PIECES_PER_THREAD);
        // Whole words keep two threads off one cache line, and let the walk see runs.
        let size = if size > 64 { size.next_multiple_of(64) } else { size };
        let (first, in_order) = (span.start / size, queue.borrow().is_in_order());
        let count = span.end.div_ceil(size) - first;
        let run = |piece: usize, slots: &Slots<'_>| {
            let (own, start) = (RefCell::new(Queue::for_piece(in_order)), (first + piece) * size);
            work(span.start.max(start)..span.end.min(start + size), &own, slots);
            own.into_inner()
        };
        let pieces = match *slots {
            Slots::Of(entities) if may_reserve => {
                let turnstile = Turnstile::new(count, &queue.borrow());
                begin_in_order(count, &turnstile, &|piece| run(piece, &Slots::InTurn(entities, &turnstile, piece)))
            }
            _ => map_in_order(0..count, |piece| run(piece, &Slots::None)),
        };
        pieces.into_iter().for_each(|piece| queue.borrow_mut().append(piece));
    }

    /// Begins the pieces in order, so that one that waits for those before it waits only for pieces that are running.
    fn begin_in_order(count: usize, turnstile: &Turnstile, run: &(dyn Fn(usize) -> Queue + Sync)) -> Vec<Queue> {
        let next = AtomicUsize::new(0);
        let take_pieces = |_| {
            let mut done = Vec::new();
            if !MAY_BE_AWAITED.replace(true) {
                for piece in std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&piece| piece < count) {
                    done.push((piece, catch_unwind(AssertUnwindSafe(|| run(piece)))));
                    turnstile.finish(piece);
                }
                MAY_BE_AWAITED.set(false);
            }
            done
        };
        let mut done: Vec<_> =
            map_in_order(0..rayon::current_num_threads(), take_pieces).into_iter().flatten().collect();
        done.sort_unstable_by_key(|&(piece, _)| piece);
        done.into_iter().map(|(_, queue)| queue).collect::<Result<_, _>>().unwrap_or_else(|panic| resume_unwind(panic))
    }
}
