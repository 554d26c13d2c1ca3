//! A goblin is poisoned, and heals a little.

use rift::prelude::*;

#[derive(Component)]
struct Poisonable;

#[derive(Component)]
struct Poisoned {
    damage: i32,
    remaining_cycles: u32,
}

#[derive(Component)]
struct Health {
    current: i32,
    max: i32,
}

system! {
    HealingSystem(mut Health) {
        parallel = true
        run { (health) -> health.current = (health.current + 1).min(health.max); }
    }

    /// Applies a tick of poison, and lets it wear off.
    pub PoisonSystem(Poisonable, mut Poisoned, mut Health) {
        name = "poison"
        run { (_, poisoned, health) ->
            health.current -= poisoned.damage;
            poisoned.remaining_cycles -= 1;
        }
        cleanup { (_, poisoned) ->
            if poisoned.remaining_cycles == 0 {
                entity.remove::<Poisoned>();
            }
        }
    }
}

game_loop! {
    /// Heals, and then poisons.
    pub Game {
        main(HealingSystem, PoisonSystem)
    }
}

fn main() -> rift::Result<()> {
    let mut world = World::new();
    let goblin = world.spawn((Poisonable, Health { current: 10, max: 10 }));
    world.add(goblin, Poisoned { damage: 3, remaining_cycles: 2 })?;
    Game::tick(&mut world)?;
    assert_eq!(world.get::<Health>(goblin).unwrap().current, 7);
    println!("The goblin has 7 of 10 health.");
    Ok(())
}
