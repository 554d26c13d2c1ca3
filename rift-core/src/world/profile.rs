use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use super::World;
use crate::base::{HAS_OPERATING_SYSTEM, ListMap, Listing};

/// Where a world's ticks have spent their time. It prints as a table.
///
/// ```
/// use rift::prelude::*;
///
/// system! { Think { run {} } }
/// game_loop! { Game { main(Think) } }
///
/// let mut world = World::new();
/// world.start_profiling();
/// Game::tick(&mut world)?;
/// assert!(world.profile().unwrap().to_string().contains("Think"));
/// # Ok::<(), rift::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Profile {
    systems: Vec<SystemProfile>,
    indexes: ListMap<Arc<Listing>, usize>,
}

/// The totals of one listing of one system.
///
/// ```
/// use rift::prelude::*;
///
/// #[derive(Component)] struct Age(u32);
///
/// system! { Grow(mut Age) { run { (age) -> age.0 += 1; } } }
/// game_loop! { Game { main(Grow) } }
///
/// let mut world = World::new();
/// world.spawn_batch([Age(0), Age(5), Age(9)]);
/// world.start_profiling();
/// Game::tick(&mut world)?;
///
/// let grow = &world.profile().unwrap().systems()[0];
/// assert_eq!((grow.name.as_str(), grow.runs, grow.entities), ("Grow", 1, 3));
/// # Ok::<(), rift::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SystemProfile {
    /// The loop that lists it.
    pub loop_name: String,
    /// The system's name.
    pub name: String,
    /// How many systems of this name the loop lists before it.
    pub listing: u32,
    /// How often it has run. A tick that `when` skips is no run.
    pub runs: u64,
    /// Its time over all runs, commands included. It is zero in WebAssembly, which has no clock.
    pub time: Duration,
    /// The entities that its signature matched, over all runs.
    pub entities: u64,
}

impl Profile {
    /// The systems that have run, in the order of their first runs.
    pub fn systems(&self) -> &[SystemProfile] {
        &self.systems
    }

    #[doc(hidden)]
    pub fn __record(&mut self, listing: &Arc<Listing>, time: Duration, entities: usize) {
        let index = *self.indexes.get_or_insert(listing.clone(), self.systems.len());
        if index == self.systems.len() {
            self.systems.push(SystemProfile {
                loop_name: listing.loop_name.to_string(),
                name: listing.system.to_string(),
                listing: listing.number,
                runs: 0,
                time: Duration::ZERO,
                entities: 0,
            });
        }
        let system = &mut self.systems[index];
        system.runs += 1;
        system.time += time;
        system.entities += entities as u64;
    }
}

impl fmt::Display for Profile {
    #[cfg_attr(debug_assertions, inline)]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let total = self.systems.iter().map(|system| system.time).sum::<Duration>().max(Duration::from_nanos(1));
        let width = self.systems.iter().map(|system| system.name.chars().count()).fold("system".len(), usize::max);
        write!(f, "{:width$}  {:>8}  {:>12}", "system", "runs", "entities/run")?;
        if HAS_OPERATING_SYSTEM {
            write!(f, "  {:>10}  {:>6}", "time/run", "share")?;
        } else {
            write!(f, "  (no times, since WebAssembly has no clock)")?;
        }
        for SystemProfile { name, runs, time, entities, .. } in &self.systems {
            write!(f, "\n{name:width$}  {runs:>8}  {:>12}", entities / runs)?;
            if HAS_OPERATING_SYSTEM {
                let (each, share) = (time.div_f64(*runs as f64), 100.0 * time.div_duration_f64(total));
                write!(f, "  {each:>10.1?}  {share:>5.1}%")?;
            }
        }
        Ok(())
    }
}

impl World {
    /// Starts timing each system, from zero. It costs two clock readings and a count of matches for each run.
    #[cfg_attr(debug_assertions, inline)]
    pub fn start_profiling(&mut self) {
        self.clocks.profile = Some(Box::default());
    }

    /// The totals since [`start_profiling`](Self::start_profiling), or `None` while profiling is off.
    pub fn profile(&self) -> Option<&Profile> {
        self.clocks.profile.as_deref()
    }

    /// Stops timing systems, and returns the totals.
    #[cfg_attr(debug_assertions, inline)]
    pub fn stop_profiling(&mut self) -> Option<Profile> {
        self.clocks.profile.take().map(|profile| *profile)
    }
}
