//! Ending one turn at a panic, for a loop with `survive_panics = true`.

use std::any::Any;
use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::base::{Audience, Entity, slots_in, word_of_range};
use crate::command::{Commands, Queue, Slots};
use crate::system::{Context, Plan};
use crate::types::Panicked;

/// Runs one turn. If it panics, its commands are dropped and a `Panicked` takes their place.
///
/// The turns of the queue must come in the order of their issuers.
pub(super) fn survive(
    plan: &Plan,
    queue: &RefCell<Queue>,
    issuer: u32,
    entity: Option<Entity>,
    turn: &mut dyn FnMut(),
) {
    let checkpoint = queue.borrow_mut().checkpoint();
    let Err(payload) = catch_unwind(AssertUnwindSafe(turn)) else { return };
    queue.borrow_mut().roll_back(checkpoint);
    // An event from render would let the frame rate change the game.
    if plan.declaration.audience == Audience::Tick {
        let panicked =
            Panicked { system: plan.declaration.name.clone(), message: text_of(&*payload).to_owned(), entity };
        Commands::new(queue, issuer, &Slots::None).emit(panicked);
    }
}

/// Runs the only turn of a system without a signature.
#[inline(never)]
pub(super) fn survive_once(plan: &Plan, queue: &RefCell<Queue>, turn: impl FnOnce()) {
    let mut turn = Some(turn);
    survive(plan, queue, 0, None, &mut || turn.take().into_iter().for_each(|turn| turn()));
}

/// Gives a turn to each entity in `span` that matches the signature, in entity order.
#[inline(never)]
pub(super) fn survive_each(
    context: &Context<'_>,
    span: std::ops::Range<usize>,
    queue: &RefCell<Queue>,
    turn: &mut dyn FnMut(u32),
) {
    let (matches, mut from) = (context.signature().matches(context), span.start / 64);
    while let Some((index, word)) = matches.next_word(from).filter(|(index, _)| index * 64 < span.end) {
        for slot in slots_in(index, word & word_of_range(index, &span)) {
            survive(context.plan, queue, slot, Some(context.storage.entities.at(slot)), &mut || turn(slot));
        }
        from = index + 1;
    }
}

fn text_of(payload: &(dyn Any + Send)) -> &str {
    let text = payload.downcast_ref::<&str>().copied().or_else(|| payload.downcast_ref::<String>().map(String::as_str));
    text.unwrap_or("a panic without a text")
}
