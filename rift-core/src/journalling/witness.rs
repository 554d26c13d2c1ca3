//! Noticing whether a world has changed between two ticks, and hashing it after each.

use super::fingerprint::{is_large, outline, with_sample};
use crate::base::{BitSet, Result};
use crate::change::{Cursor, Interest};
use crate::world::World;

/// A hash of a world, by which a replay knows that it has come to the same one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fingerprint {
    /// Whether it covers only a sample of the components. If not, it is `World::checksum`.
    pub is_sampled: bool,
    /// Equal worlds give the same one, within one release of Rift.
    pub hash: u64,
}

impl Fingerprint {
    /// Whether the world has this fingerprint.
    pub fn matches(self, world: &World) -> Result<bool> {
        Ok(self.hash == if self.is_sampled { with_sample(world, outline(world)?)? } else { world.checksum()? })
    }
}

/// What changes whenever something does that the change log has no marks for.
#[derive(Clone, Copy, PartialEq)]
struct Stamp {
    outline: u64,
    /// A restore or a load moves it.
    epoch: u64,
    timers: (u64, usize),
}

impl Stamp {
    fn of(world: &World) -> Result<Self> {
        let outline = outline(world)?;
        let tracking = world.lock_tracking();
        Ok(Self { outline, epoch: tracking.epoch, timers: tracking.timers.set_and_waiting() })
    }
}

/// A reader of the change log of one world. It listens only between ticks, so that it slows none of them.
pub struct Witness {
    world_id: u64,
    /// By pool. A transient one has none.
    cursors: Vec<Option<Cursor>>,
    /// Its number among the readers of spawns and despawns.
    lives: usize,
    /// That of the state which it has been told to remember, if the world may still be in it.
    stamp: Option<Stamp>,
}

impl Witness {
    /// It remembers no state yet.
    pub fn new(world: &World) -> Self {
        let lives = world.lock_tracking().changes.follow_lives(&world.data().storage.entities);
        Self { world_id: world.data().id, cursors: Vec::new(), lives, stamp: None }
    }

    fn is_for(&self, world: &World) -> bool {
        self.world_id == world.data().id
    }

    /// Remembers the present state, and returns its fingerprint. That is sampled only if `may_sample` and the world is large.
    pub fn remember(&mut self, world: &World, may_sample: bool) -> Result<Fingerprint> {
        self.stamp = None;
        if !self.is_for(world) {
            *self = Self::new(world);
        }
        self.listen(world, Interest::Touches);
        self.take_touches(world);
        let (stamp, is_sampled) = (Stamp::of(world)?, may_sample && is_large(world));
        let hash = if is_sampled { with_sample(world, stamp.outline)? } else { world.checksum()? };
        self.stamp = Some(stamp);
        Ok(Fingerprint { is_sampled, hash })
    }

    /// From now on the world counts as changed.
    pub fn forget(&mut self, world: &World) {
        self.stamp = None;
        if self.is_for(world) {
            self.listen(world, Interest::Paused);
        }
    }

    /// Whether the world is in the state remembered. It may say no of a value that was only borrowed mutably.
    pub fn is_unchanged(&mut self, world: &World) -> Result<bool> {
        let Some(stamp) = self.stamp.take().filter(|_| self.is_for(world)) else { return Ok(false) };
        if !self.take_touches(world) && Stamp::of(world)? == stamp {
            self.stamp = Some(stamp);
        }
        Ok(self.stamp.is_some())
    }

    /// A pool that is made later needs no cursor until the next call, since the outline shows it if it has members.
    fn listen(&mut self, world: &World, interest: Interest) {
        let (storage, changes) = (&world.data().storage, &mut world.lock_tracking().changes);
        for (id, pool) in storage.pools().skip(self.cursors.len()) {
            self.cursors.push((!pool.info().transient).then(|| changes.follow(storage, id, Interest::Paused)));
        }
        self.cursors.iter().flatten().for_each(|&cursor| changes.set_interest(storage, cursor, interest));
    }

    /// Whether an entity or a lasting value has come, gone or been written since this was last called.
    fn take_touches(&mut self, world: &World) -> bool {
        let (storage, changes) = (&world.data().storage, &mut world.lock_tracking().changes);
        let take = |unread: &mut BitSet| {
            let had_any = !unread.is_empty();
            unread.clear();
            had_any
        };
        let lives = take(changes.unread_lives(self.lives));
        self.cursors.iter().flatten().fold(lives, |any, &cursor| any | take(changes.unread(storage, cursor)))
    }
}
