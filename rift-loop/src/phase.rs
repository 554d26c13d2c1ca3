//! A phase is a function that names its systems in order. It is called once to declare them, and then to run them.

use rift_core::__driving::Audience;
use rift_core::__private::{Declaration, without_paths};

use crate::System;
use crate::outcome::Step;
use crate::plans::{Entry, PhaseName};
use crate::runner::Runner;

#[doc(hidden)]
pub trait Phase {
    fn run<S: System>(&mut self) -> Step;
}

impl Phase for Runner<'_> {
    // Inlined, a long schedule is one straight run of code. Apart, an edit to one system recompiles no other.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run<S: System>(&mut self) -> Step {
        if !self.begin() {
            return Ok(());
        }
        #[cfg(feature = "tracing")]
        let _span = tracing::info_span!("system", name = self.system_name()).entered();
        if S::HAS_WHEN_OR_MEMBERS && !S::when(self)? {
            self.skip();
            return Ok(());
        }
        S::bodies(self)?;
        self.end()?;
        if S::HAS_WHEN_OR_MEMBERS { S::members(self) } else { Ok(()) }
    }
}

/// Deeper than this, `run(…)` is taken to include itself.
const MAX_DEPTH: usize = 64;

#[derive(Default)]
pub(crate) struct Declarations {
    listings: Vec<(Entry, Declaration)>,
    phase: Option<PhaseName>,
    depth: usize,
}

impl Declarations {
    pub fn with(mut self, name: PhaseName, phase: fn(&mut Self) -> Step) -> Self {
        self.phase = Some(name);
        _ = phase(&mut self);
        self
    }

    pub fn finish(self) -> Vec<(Entry, Declaration)> {
        self.listings
    }

    fn add(&mut self, full_name: &str, declare: fn(&mut Declaration), members: Option<fn(&mut Self) -> Step>) -> Step {
        let name = without_paths(full_name);
        assert!(self.depth < MAX_DEPTH, "`{name}` runs itself through `run(…)`; take it out of that list");
        let (index, phase) = (self.listings.len(), self.phase.unwrap_or(PhaseName::Main));
        let audience = if phase == PhaseName::Render { Audience::Render } else { Audience::Tick };
        self.listings.push((Entry { phase, depth: self.depth, members: 0 }, Declaration::new(name, audience)));
        declare(&mut self.listings[index].1);
        self.depth += 1;
        if let Some(members) = members {
            members(self)?;
        }
        self.depth -= 1;
        self.listings[index].0.members = self.listings.len() - index - 1;
        Ok(())
    }
}

impl Phase for Declarations {
    fn run<S: System>(&mut self) -> Step {
        self.add(std::any::type_name::<S>(), S::declare, if S::HAS_WHEN_OR_MEMBERS { Some(S::members) } else { None })
    }
}
