//! A loop's systems, bound to one world.

use std::any::TypeId;
use std::sync::Arc;
use std::time::Duration;

use rift_core::__driving::{Audience, BoundSystem, Driver, Links, Load, bind, link};
use rift_core::__private::Declaration;
use rift_core::{Result, World};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PhaseName {
    Startup,
    Pre,
    Main,
    Post,
    Render,
}

/// Where a listing stands in its loop.
#[derive(Clone, Copy)]
pub struct Entry {
    pub phase: PhaseName,
    /// How many `run(…)` it is inside.
    pub depth: usize,
    /// How many of the listings after it are inside its `run(…)`.
    pub members: usize,
}

/// A loop, or a system run by itself, without its type.
pub struct LoopSpec {
    pub id: TypeId,
    pub name: fn() -> String,
    /// `None` for `run_once`, which has no clock.
    pub tick: Option<Duration>,
    /// Every listing in order, with those of a `run(…)` after their system.
    /// Unlike a `fn`, it keeps its types out of the debug information of every unit that names a loop.
    pub declare: &'static (dyn Fn() -> Vec<(Entry, Declaration)> + Sync),
}

pub struct Plans {
    pub spec: &'static LoopSpec,
    /// The id in `spec`, kept here to save a load on each call.
    pub id: TypeId,
    /// The length of a tick, and that in seconds, which takes a division to find.
    pub step: (Duration, f32),
    /// The loop's name in this world.
    pub name: Arc<str>,
    pub world_id: u64,
    /// The index of the loop's clock in the world.
    pub clock: usize,
    /// By listing.
    pub systems: Vec<BoundSystem>,
    pub entries: Vec<Entry>,
    /// From `tick_start` on: what each listing met at the last review of packs.
    pub loads: Vec<Load>,
    /// The first listing of `pre`, and the first of `render`.
    pub tick_start: usize,
    pub render_start: usize,
    pub has_reactive: bool,
    pub links: Links,
    #[cfg(feature = "metrics")]
    pub metrics: crate::metrics::LoopMetrics,
}

impl Plans {
    #[cold]
    pub fn new(world: &mut World, spec: &'static LoopSpec) -> Result<Self> {
        let (mut entries, mut declarations) = (Vec::new(), Vec::new());
        for (entry, declaration) in (spec.declare)() {
            entries.push(entry);
            declarations.push(declaration);
        }
        let clock = Driver(world).clocks().adopt(spec.id, (spec.name)(), spec.tick)?;
        let name = Driver(world).clocks().of_loop(clock).progress.name.clone();
        let mut systems = bind(world, &name, declarations)?;
        let start_of = |phase| entries.partition_point(|entry| entry.phase < phase);
        Ok(Self {
            spec,
            id: spec.id,
            step: spec.tick.map(|step| (step, step.as_secs_f32())).unwrap_or_default(),
            world_id: Driver(world).world_id(),
            clock,
            tick_start: start_of(PhaseName::Pre),
            render_start: start_of(PhaseName::Render),
            has_reactive: systems.iter().any(BoundSystem::is_reactive),
            links: link(world, &name, &mut systems),
            #[cfg(feature = "metrics")]
            metrics: crate::metrics::LoopMetrics::new(&name),
            name,
            systems,
            entries,
            loads: Vec::new(),
        })
    }

    #[inline(always)]
    pub fn is_for(&self, world: &mut World) -> bool {
        self.world_id == Driver(world).world_id()
    }

    /// Emits the `Joined` and `Left` that the loop has not emitted yet, before a system of `running`.
    pub fn announce_members(&self, world: &mut World, running: Audience) {
        // What a tick sees must not depend on when render ran.
        let is_due = |audience| running == Audience::Tick || audience == Audience::Render;
        Driver(world).announce_members(&|key| key.loop_name == self.name && is_due(key.audience));
    }

    /// Finds again what the systems have seen, if a restore, a load or another loop has moved it.
    #[inline(always)]
    pub fn keep_linked(&mut self, world: &mut World) {
        if self.links.epoch != Driver(world).epoch() {
            std::hint::cold_path();
            self.links = link(world, &self.name, &mut self.systems);
        }
    }
}
