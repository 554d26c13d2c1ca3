//! A small game with inputs, chance, relations, timers and a system that lags. The fixture holds its types, so keep them.

use rift::prelude::*;

#[rift::component]
#[derive(PartialEq)]
pub struct Purse(pub u32);

#[rift::component]
pub struct Cheer;

#[rift::relation(one)]
pub struct Owes;

#[rift::event]
pub struct Gift {
    pub to: Entity,
    pub coins: u32,
}

#[rift::resource(default)]
#[derive(Default)]
pub struct Audits(pub u64);

system! {
    Found {
        run {
            for coins in 0..40 {
                commands.spawn(Purse(coins));
            }
        }
    }
}

system! {
    Give {
        uses { gifts: events(Gift), purses: view(mut Purse) }
        run {
            for gift in gifts {
                if let Some(purse) = purses.get_mut(gift.to) {
                    purse.0 += gift.coins;
                }
            }
        }
    }
}

system! {
    Spend(mut Purse) {
        parallel = true
        run { (purse) ->
            if purse.0 > 60 {
                purse.0 -= rng.range(20..60);
                let guest = commands.spawn(Cheer).id();
                commands.entity(guest).relate(Owes, entity.id());
                commands.entity(guest).after(4).despawn();
            }
        }
    }
}

system! {
    Audit(changed Purse) {
        uses { audits: mut Audits }
        when { time.tick.is_multiple_of(3) }
        run { (purse) -> audits.0 += u64::from(purse.0); }
    }
}

game_loop! { pub Town { startup(Found), main(Give, Spend, Audit) } }

game_loop! { pub Village { main(Give) } }

/// The same game after a change to its code, which shows from tick 8 on.
pub mod edited {
    use super::*;

    system! {
        Tax(mut Purse) {
            when { time.tick >= 7 }
            run { (purse) -> purse.0 /= 2; }
        }
    }

    game_loop! { pub Town { startup(Found), main(Give, Spend, Audit, Tax) } }
}

/// The inputs of the next tick, which depend only on the world.
pub fn emit_inputs(world: &mut World) {
    let mut rng = Rng::new(world.time().tick);
    let mut owners: Vec<Entity> = world.query::<(Entity, &Purse)>().map(|(owner, _)| owner).collect();
    owners.sort();
    for _ in 0..rng.range(0..6) {
        if let Some(&to) = rng.pick(&owners) {
            world.emit(Gift { to, coins: rng.range(1..50) });
        }
    }
}

/// A run without a journal.
pub struct Undisturbed {
    world: World,
    before_tick: fn(&mut World),
    /// By tick.
    checksums: Vec<u64>,
}

impl Undisturbed {
    pub fn new(before_tick: fn(&mut World)) -> Self {
        let world = World::new();
        Self { checksums: vec![world.checksum().unwrap()], world, before_tick }
    }

    /// Whether the world is as this run's was at that tick.
    pub fn agrees_with(&mut self, world: &World) -> bool {
        let tick = world.time().tick as usize;
        while self.checksums.len() <= tick {
            (self.before_tick)(&mut self.world);
            Town::tick(&mut self.world).unwrap();
            self.checksums.push(self.world.checksum().unwrap());
        }
        self.checksums[tick] == world.checksum().unwrap()
    }
}
