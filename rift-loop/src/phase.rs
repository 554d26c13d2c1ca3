//! A phase is a function that names its systems in order. It is called once to declare them, and then to run them.

use rift_core::__private::{Declaration, Phase as PhaseName, Runner, Step, short_name};

use crate::System;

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
        if !S::when(self)? {
            self.skip();
            return Ok(());
        }
        S::bodies(self)?;
        self.end()?;
        S::members(self)
    }
}

/// Deeper than this, `run(…)` is taken to include itself.
const MAX_DEPTH: usize = 64;

#[derive(Default)]
pub(crate) struct Declarations {
    listings: Vec<Declaration>,
    phase: Option<PhaseName>,
    depth: usize,
}

impl Declarations {
    pub fn with(mut self, name: PhaseName, phase: fn(&mut Self) -> Step) -> Self {
        self.phase = Some(name);
        _ = phase(&mut self);
        self
    }

    pub fn finish(self) -> Vec<Declaration> {
        self.listings
    }

    fn add(&mut self, name: String, declare: fn(&mut Declaration), members: fn(&mut Self) -> Step) -> Step {
        assert!(self.depth < MAX_DEPTH, "`{name}` runs itself through `run(…)`; take it out of that list");
        let place = self.listings.len();
        self.listings.push(Declaration::new(name, self.phase.unwrap_or(PhaseName::Main), self.depth));
        declare(&mut self.listings[place]);
        self.depth += 1;
        members(self)?;
        self.depth -= 1;
        self.listings[place].members = self.listings.len() - place - 1;
        Ok(())
    }
}

impl Phase for Declarations {
    fn run<S: System>(&mut self) -> Step {
        self.add(short_name::<S>(), S::declare, S::members)
    }
}
