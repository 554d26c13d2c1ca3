//! Fanning out on rayon, or doing the same work on this thread without the `threads` feature.

use std::ops::Range;

/// The result of `work` for each number, in order.
pub(super) fn map_in_order<R: Send>(numbers: Range<usize>, work: impl Fn(usize) -> R + Sync) -> Vec<R> {
    #[cfg(feature = "threads")]
    if numbers.len() > 1 {
        use rayon::prelude::*;
        return numbers.into_par_iter().map(&work).collect();
    }
    numbers.map(work).collect()
}

#[cfg(feature = "threads")]
pub(super) use threads::fan_out;

#[cfg(feature = "threads")]
mod threads {
    use std::cell::RefCell;

    use std::ops::Range;

    use crate::command::Queue;

    /// Enough pieces for idle threads to even out bodies of uneven cost.
    const PIECES_PER_THREAD: usize = 16;

    /// Runs `work` on pieces of `span`, and adds their commands to `queue` in the order of the pieces.
    pub fn fan_out(span: Range<usize>, queue: &RefCell<Queue>, work: &(dyn Fn(Range<usize>, &RefCell<Queue>) + Sync)) {
        let threads = rayon::current_num_threads();
        if span.len() <= 1 || threads == 1 {
            return work(span, queue);
        }
        let size = span.len().div_ceil(threads * PIECES_PER_THREAD);
        // Whole words keep two threads off one cache line, and let the walk see runs.
        let size = if size > 64 { size.next_multiple_of(64) } else { size };
        let in_order = queue.borrow().is_in_order();
        let pieces = super::map_in_order(span.start / size..span.end.div_ceil(size), |piece| {
            let own = RefCell::new(Queue::for_piece(in_order));
            work(span.start.max(piece * size)..span.end.min((piece + 1) * size), &own);
            own.into_inner()
        });
        pieces.into_iter().for_each(|piece| queue.borrow_mut().append(piece));
    }
}

#[cfg(not(feature = "threads"))]
pub(super) fn fan_out(
    span: Range<usize>,
    queue: &std::cell::RefCell<crate::command::Queue>,
    work: &(dyn Fn(Range<usize>, &std::cell::RefCell<crate::command::Queue>) + Sync),
) {
    work(span, queue);
}
