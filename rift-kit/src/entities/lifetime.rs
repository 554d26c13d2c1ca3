use rift_loop::system;
use rift_macros::Component;
use serde::{Deserialize, Serialize};

/// How long an entity has left. Remove it to keep the entity for good.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[component(crate = rift_loop, serializable, name = "rift.lifetime", category = "Behaviour")]
pub struct Lifetime {
    /// How many more runs of [`ExpirySystem`] it takes to despawn the entity. 0 acts as 1.
    #[property(range = 0..=1000)]
    pub ticks: u32,
}

system! {
    /// Counts each [`Lifetime`] down, and despawns its entity at 0.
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
