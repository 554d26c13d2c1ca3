//! The serial pass of a debug build, made to be quick to compile.
//!
//! An optimised build gives each system its own copy of every route, so that the body can be inlined into each. A debug
//! build would gain nothing by that, and every rebuild would have to check and link the copies. So here the routes are
//! compiled once, and a system has only one loop, over a list of slots.

use std::cell::RefCell;

use super::blocks::{Block, Blocks};
use super::pass::{mark_writes, route};
use super::planned::PlannedTerms;
use super::survive::survive_each;
use super::turn::{Moment, Turns, slots_for};
use super::walk::Route;
use crate::change::AllMarks;
use crate::command::Queue;
use crate::storage::PoolId;
use crate::system::{Context, Pass};

/// Gives their turns to the entities in these slots.
type Visit<'v> = &'v mut dyn FnMut(&Turns<'_>, &[u32]);

pub(super) fn signature_source<'s, 'w>(context: &'s Context<'w>) -> PlannedTerms<'s, 'w> {
    context.signature().source(context)
}

/// Runs one pass. Each entity that matches the plan's signature is in exactly one list, and no other entity is in any.
pub(super) fn for_each_list(
    context: &Context<'_>,
    pass: Pass,
    moment: &Moment,
    marks: Option<&mut AllMarks>,
    queue: &RefCell<Queue>,
    visit: Visit<'_>,
) {
    let slots = slots_for(context.storage, context.plan);
    let turns = &Turns::new(context.storage, context.plan, queue, &slots, pass, moment);
    if let Some(len) = solid_len(context) {
        return visit_block(turns, Block::Run(0..len), visit);
    }
    if let Some(marks) = marks {
        mark_writes(context, marks);
    }
    let mut matches = None;
    let route = route(context, &mut matches);
    queue.borrow_mut().set_in_order(route.is_in_entity_order());
    match route {
        // A plan that survives panics goes in entity order, so its span is of slots.
        _ if context.plan.declaration.survives_panics => {
            survive_each(context, route.span(), queue, &mut |slot| visit(turns, &[slot]));
        }
        Route::Rows { len, owners: Some(owners) } => visit(turns, &owners[..len]),
        Route::Rows { len, owners: None } => visit_block(turns, Block::Run(0..len), visit),
        Route::Masks { matches, direct } => {
            let mut blocks = Blocks::new(matches, route.span(), direct);
            while let Some(block) = blocks.next() {
                visit_block(turns, block, visit);
            }
        }
    }
    queue.borrow_mut().end_pass();
    queue.borrow_mut().set_in_order(true);
}

/// The numbers of a run are slots.
fn visit_block(turns: &Turns<'_>, block: Block<'_>, visit: Visit<'_>) {
    const MOST_AT_ONCE: usize = 256;
    let (mut next, end, first, offsets) = match block {
        Block::Run(run) => (run.start, run.end, 0, None),
        Block::List(first, offsets) => (0, offsets.len(), first, Some(offsets)),
    };
    let mut slots = [0; MOST_AT_ONCE];
    // Neither loop is a `for`, which would call into an iterator for each entity.
    while next < end {
        let mut len = 0;
        while next < end && len < MOST_AT_ONCE {
            slots[len] = if let Some(offsets) = offsets { first + offsets[next] as u32 } else { next as u32 };
            (next, len) = (next + 1, len + 1);
        }
        visit(turns, slots.split_at(len).0);
    }
}

/// The shortcut: how many slots from 0 match, if no others do, each is its own row, and no write needs a mark.
fn solid_len(context: &Context<'_>) -> Option<usize> {
    let signature = context.signature();
    if !signature.is_bare || !context.storage.pool(PoolId::INACTIVE).members().is_empty() {
        return None;
    }
    let (mut terms, mut len) = (signature.terms.as_slice(), None);
    // Patterns, because a debug build would call into an iterator for each term.
    while let [term, rest @ ..] = terms {
        let pool = context.storage.pool(term.pool);
        if term.write && pool.observers().follow_values() {
            return None;
        } else if term.required {
            if !(pool.is_direct() && pool.members().is_solid()) {
                return None;
            }
            len = match (len, pool.members().len()) {
                (Some(shortest), own) if shortest < own => len,
                (_, own) => Some(own),
            };
        }
        terms = rest;
    }
    len
}
