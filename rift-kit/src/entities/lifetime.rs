use rift_loop::system;
use rift_macros::Component;
use serde::{Deserialize, Serialize};

/// How long an entity has left. Remove it to keep the entity for good.
///
/// ```
/// use rift::kit::{ExpirySystem, Lifetime};
/// use rift::prelude::*;
///
/// let mut world = World::new();
/// let smoke = world.spawn(Lifetime { ticks: 3 });
/// ExpirySystem::run_once(&mut world)?;
/// assert_eq!(world.get(smoke), Some(&Lifetime { ticks: 2 }));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[component(crate = rift_loop, serializable, name = "rift.lifetime", category = "Behaviour")]
pub struct Lifetime {
    /// How many more runs of [`ExpirySystem`] it takes to despawn the entity. 0 acts as 1.
    #[property(range = 0..=1000)]
    pub ticks: u32,
}

system! {
    /// Counts each [`Lifetime`] down, and despawns its entity at 0.
    ///
    /// ```
    /// use rift::kit::{ExpirySystem, Lifetime};
    /// use rift::prelude::*;
    ///
    /// let mut world = World::new();
    /// let [spark, smoke] = [1, 2].map(|ticks| world.spawn(Lifetime { ticks }));
    /// ExpirySystem::run_once(&mut world)?;
    /// assert!(!world.contains(spark) && world.contains(smoke));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub ExpirySystem(mut Lifetime) {
        parallel = true
        run { (lifetime) ->
            lifetime.ticks = lifetime.ticks.saturating_sub(1);
            if lifetime.ticks == 0 {
                entity.despawn();
            }
        }
    }
}
