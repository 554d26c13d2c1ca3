//! Fanning out on rayon, or doing the same work on this thread without the `threads` feature.

use std::cell::RefCell;
use std::ops::Range;

/// The turns of one piece of a pass, with the queue and the slots for their commands.
type Work<'a> = &'a (dyn Fn(Range<usize>, &RefCell<Queue>, &Slots<'_>) + Sync);

/// The result of `work` for each job, in order. With one job or one thread, the calling thread does it all.
pub fn map_jobs<J: Send, R: Send>(jobs: Vec<J>, work: impl Fn(J) -> R + Sync) -> Vec<R> {
    #[cfg(feature = "threads")]
    if jobs.len() > 1 && rayon_core::current_num_threads() > 1 && !threads::MAY_BE_AWAITED.get() {
        let mut jobs: Vec<_> = jobs.into_iter().map(|job| (Some(job), None)).collect();
        threads::for_each(&mut jobs, &|(job, result)| *result = job.take().map(&work));
        return jobs.into_iter().map(|(_, result)| result.expect("every job has run")).collect();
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
    use std::hint::spin_loop;
    use std::ops::Range;
    use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
    use std::sync::{Mutex, PoisonError};

    use super::{Queue, Slots, Work};
    use crate::base::ToList;
    use crate::command::Turnstile;

    /// Enough pieces for idle threads to even out bodies of uneven cost.
    const PIECES_PER_THREAD: usize = 16;

    /// Some tens of microseconds, which is about what it takes to wake a thread.
    const MOST_SPINS: usize = 4000;

    thread_local! {
        /// Whether this thread runs a piece that later ones may wait for. It must then take on no other job of the pool's,
        /// which could be one of those.
        pub static MAY_BE_AWAITED: Cell<bool> = const { Cell::new(false) };
    }

    /// Halves the jobs until each stands alone, so that idle threads can take over any of them.
    pub fn for_each<J: Send>(jobs: &mut [J], work: &(impl Fn(&mut J) + Sync)) {
        match jobs {
            [] => {}
            [job] => work(job),
            _ => {
                let (front, back) = jobs.split_at_mut(jobs.len() / 2);
                rayon_core::join(|| for_each(front, work), || for_each(back, work));
            }
        }
    }

    /// Runs `work` on pieces of `span`, and adds their commands to `queue` in the order of the pieces.
    pub fn fan_out(span: Range<usize>, queue: &RefCell<Queue>, slots: &Slots<'_>, may_reserve: bool, work: Work<'_>) {
        let threads = rayon_core::current_num_threads();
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
                // They begin in order, so that one that waits for those before it waits only for pieces that are running.
                let run_in_turn = |piece| {
                    let _awaited = Awaited::begin(&turnstile, piece);
                    run(piece, &Slots::InTurn(entities, &turnstile, piece))
                };
                // Only a thread of the pool can do a body's own rayon jobs while all the others wait for it.
                rayon_core::scope(|_| share(count, Deal::InOrder, &run_in_turn))
            }
            _ => share(count, Deal::FromBothEnds, &|piece| run(piece, &Slots::None)),
        };
        for piece in pieces {
            queue.borrow_mut().append(piece);
        }
    }

    /// A piece that later ones may wait for. Dropping it lets them go on, also after a panic.
    struct Awaited<'t>(&'t Turnstile, usize);

    impl<'t> Awaited<'t> {
        fn begin(turnstile: &'t Turnstile, piece: usize) -> Self {
            MAY_BE_AWAITED.set(true);
            Self(turnstile, piece)
        }
    }

    impl Drop for Awaited<'_> {
        fn drop(&mut self) {
            MAY_BE_AWAITED.set(false);
            self.0.finish(self.1);
        }
    }

    #[derive(Clone, Copy)]
    enum Deal {
        InOrder,
        /// The calling thread takes from the front and the others from the back, so each tends to meet the entities that
        /// it has in its cache from the last pass.
        FromBothEnds,
    }

    /// Runs each piece once, and returns their queues in order. Of several panics, that of the first piece goes on.
    ///
    /// The calling thread takes part. To sleep while the pool works would add two wake-ups, which outlast a small pass.
    fn share(count: usize, deal: Deal, run: &(dyn Fn(usize) -> Queue + Sync)) -> Vec<Queue> {
        let [taken, taken_from_back, helpers_done] = [const { AtomicUsize::new(0) }; 3];
        let results = (0..count).map(|_| Mutex::new(None)).to_list();
        let take_pieces = |is_caller: bool| {
            let numbers = std::iter::repeat_with(|| taken.fetch_add(1, Relaxed)).take_while(|&number| number < count);
            for (own, number) in numbers.enumerate() {
                let piece = match deal {
                    Deal::InOrder => number,
                    Deal::FromBothEnds if is_caller => own,
                    Deal::FromBothEnds => count - 1 - taken_from_back.fetch_add(1, Relaxed),
                };
                let result = catch_unwind(AssertUnwindSafe(|| run(piece)));
                *results[piece].lock().unwrap_or_else(PoisonError::into_inner) = Some(result);
            }
        };
        let helpers = rayon_core::current_num_threads().min(count) - 1;
        rayon_core::in_place_scope(|scope| {
            for _ in 0..helpers {
                scope.spawn(|_| {
                    if !MAY_BE_AWAITED.get() {
                        take_pieces(false);
                    }
                    helpers_done.fetch_add(1, Relaxed);
                });
            }
            take_pieces(true);
            // The end of the scope puts a thread that is not the pool's to sleep, though the last pieces are nearly done.
            if rayon_core::current_thread_index().is_none() {
                (0..MOST_SPINS).take_while(|_| helpers_done.load(Relaxed) < helpers).for_each(|_| spin_loop());
            }
        });
        let mut queues = Vec::with_capacity(count);
        for result in results {
            match result.into_inner().unwrap_or_else(PoisonError::into_inner) {
                Some(Ok(queue)) => queues.push(queue),
                Some(Err(panic)) => resume_unwind(panic),
                None => {}
            }
        }
        queues
    }
}
