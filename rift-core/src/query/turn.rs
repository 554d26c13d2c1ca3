//! What a body is given besides its bindings.

use std::cell::RefCell;
use std::mem::ManuallyDrop;
use std::num::NonZeroU32;

use super::view::NO_SLOT;
use super::{Terms, Uses};
use crate::base::{Audience, Rng, StreamKey, Time};
use crate::command::{Commands, EntityCommands, Queue, Slots};
use crate::storage::{LazyGeneration, Storage};
use crate::system::{Pass, Plan};

/// When the systems of one phase run.
#[derive(Clone, Copy)]
#[doc(hidden)]
pub struct Moment {
    /// What their streams of `rng` share.
    pub stream: StreamKey,
    pub time: Time,
}

/// Where the spawns of a pass get their handles. A check for something to drop would show in the time of a small system.
#[inline(always)]
pub(super) fn slots_for<'w>(storage: &'w Storage, plan: &Plan) -> ManuallyDrop<Slots<'w>> {
    let is_render = plan.declaration.audience == Audience::Render;
    ManuallyDrop::new(if is_render { Slots::None } else { Slots::Of(&storage.entities) })
}

/// What is in scope in a body. Each part costs nothing until it is used.
#[derive(Clone, Copy)]
#[doc(hidden)]
pub struct Turn<'t> {
    queue: &'t RefCell<Queue>,
    slots: &'t Slots<'t>,
    slot: u32,
    issuer: u32,
    generation: LazyGeneration<'t>,
    stream: StreamKey,
    time: Time,
}

impl<'t> Turn<'t> {
    /// The turn of a system without a signature.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn only(queue: &'t RefCell<Queue>, slots: &'t Slots<'t>, stream: StreamKey, time: Time) -> Self {
        Self { queue, slots, slot: NO_SLOT, issuer: 0, generation: LazyGeneration::FIRST, stream, time }
    }

    #[inline(always)]
    pub fn entity(&self) -> EntityCommands<'t> {
        EntityCommands::current(self.commands(), self.slot, self.generation)
    }

    #[inline(always)]
    pub fn commands(&self) -> Commands<'t> {
        Commands::new(self.queue, self.issuer, self.slots)
    }

    #[inline(always)]
    pub fn time(&self) -> Time {
        self.time
    }

    #[inline(always)]
    pub fn rng(&self) -> Rng {
        self.stream.with(u64::from(self.generation.full.get()) << 32 | u64::from(self.slot)).stream()
    }
}

/// Makes the turns of one pass.
#[derive(Clone, Copy)]
pub(super) struct Turns<'t> {
    pub first: Turn<'t>,
    generations: (*const NonZeroU32, *const u8),
}

impl<'t> Turns<'t> {
    #[inline(always)]
    pub fn new(
        storage: &Storage,
        plan: &Plan,
        queue: &'t RefCell<Queue>,
        slots: &'t Slots<'t>,
        pass: Pass,
        moment: &Moment,
    ) -> Self {
        let first = Turn::only(queue, slots, plan.stream(pass, moment.stream), moment.time);
        Self { first, generations: storage.entities.raw_generations() }
    }

    /// The same turns, for one piece of a parallel pass.
    #[inline(always)]
    pub fn of_piece<'p>(self, queue: &'p RefCell<Queue>, slots: &'p Slots<'p>) -> Turns<'p> {
        Turns { first: Turn::only(queue, slots, self.first.stream, self.first.time), generations: self.generations }
    }

    /// What a walk calls to give an entity its turn.
    ///
    /// # Safety
    ///
    /// It is called for living slots, and no use writes unless the turns come one after the other. A view that shares a
    /// written component hides the entity whose turn it is, and `body` can keep nothing past that turn.
    #[inline(always)]
    pub unsafe fn visitor<Q: Terms, U: Uses>(
        self,
        uses: U::Handle<'t>,
        body: &mut impl FnMut(Turn<'t>, Q::Item<'t>, U::Item<'t>),
    ) -> impl FnMut(u32, Q::Item<'t>) {
        // `(*body)` is a call of the body itself. A call of the reference goes through a function that may not be inlined.
        std::convert::identity(
            #[inline(always)]
            // SAFETY: the caller's promise is the same.
            move |slot, item| unsafe { (*body)(self.of(slot, slot), item, U::item(uses, slot)) },
        )
    }

    /// # Safety
    ///
    /// The slot is alive.
    #[inline(always)]
    pub unsafe fn of(&self, slot: u32, issuer: u32) -> Turn<'t> {
        let (full, short) = self.generations;
        // SAFETY: a living slot has a generation, and the world stays borrowed through the pass.
        let generation =
            unsafe { LazyGeneration { full: &*full.add(slot as usize), short: &*short.add(slot as usize) } };
        Turn { slot, issuer, generation, ..self.first }
    }
}
