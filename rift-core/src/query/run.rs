//! The ways into a bound system's code. Each takes `&mut World`, and checks that it is the system's own.

use std::cell::RefCell;

use super::survive::survive_once;
use super::{Moment, Passes, Turn, Uses};
use crate::base::{Result, Time};
use crate::command::{Queue, Slots};
use crate::system::{BoundSystem, Declaration, Pass, Stage};
use crate::world::World;

/// What every system of one phase is run with.
#[doc(hidden)]
pub struct Occasion<'q> {
    pub queue: &'q mut RefCell<Queue>,
    pub moment: Moment,
}

impl BoundSystem {
    /// Evaluates `when`, with the entries of `uses` that it mentions. It fails if one is a missing resource.
    #[inline]
    pub fn when<U: Uses>(
        &mut self,
        world: &mut World,
        occasion: &mut Occasion<'_>,
        condition: impl for<'t> FnOnce(Time, U::Item<'t>) -> bool,
    ) -> Result<bool> {
        let holds = self.begin::<U>(world, occasion, Stage::InWhen, U::HAS_VIEW)?.test(condition);
        if U::HAS_VIEW {
            self.mark_view_writes(world);
        }
        Ok(holds)
    }

    /// The way to the bodies. It fails if a resource is missing. If `U` has a view, `mark_view_writes` must follow the passes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn passes<'w, U: Uses>(
        &'w mut self,
        world: &'w mut World,
        occasion: &'w mut Occasion<'_>,
    ) -> Result<Passes<'w, U>> {
        self.begin(world, occasion, Stage::InBodies, true)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn begin<'w, U: Uses>(
        &'w mut self,
        world: &'w mut World,
        occasion: &'w mut Occasion<'_>,
        stage: Stage,
        selects: bool,
    ) -> Result<Passes<'w, U>> {
        if self.shortcut.ready_in != world.data().id {
            // It costs far more than a jump, which a plain system is spared this way.
            std::hint::cold_path();
            self.prepare(world, stage, selects);
        }
        // SAFETY: either the plan needs no preparing in this very world, or `prepare` has checked the world and done so.
        // Without `selects` there is no term to prepare.
        unsafe { Passes::new(self, world, occasion.queue, &occasion.moment) }
    }

    /// Runs a body of a system that uses the whole world. The body may put another world there.
    pub fn exclusive(
        &self,
        world: &mut World,
        occasion: &mut Occasion<'_>,
        pass: Pass,
        body: impl for<'t> FnOnce(Turn<'t>, (), (&'t mut World,)),
    ) {
        let Declaration { may_reserve, survives_panics, .. } = self.plan.declaration;
        let entities = &mut world.parts_mut().0.storage.entities;
        occasion.queue.get_mut().hold_slots(entities);
        let slots = if may_reserve { Slots::Offered(entities.open_offer()) } else { Slots::None };
        let turn =
            Turn::only(occasion.queue, &slots, self.plan.stream(pass, occasion.moment.stream), occasion.moment.time);
        world.lend(|world| {
            let turn = || body(turn, (), (world,));
            if survives_panics { survive_once(&self.plan, occasion.queue, turn) } else { turn() }
        });
        world.parts_mut().0.storage.entities.close_offer();
        occasion.queue.get_mut().end_pass();
    }
}
