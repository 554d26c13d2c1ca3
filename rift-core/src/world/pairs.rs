//! Relating and unrelating. The hierarchy goes through here too, as the relation `Parent`.

use std::any::TypeId;

use smallvec::SmallVec;

use super::{Relation, World};
use crate::base::{Entity, Result, ToList};
use crate::event::Channel;
use crate::storage::{PoolId, ReadableRelation, SourceList, TargetList};
use crate::types::{Link, Links};

/// A relation's pool of targets and its pool of sources, where the world has them.
pub(super) type ListPools = [Option<PoolId>; 2];

/// Why an entity's pairs end.
pub(super) enum Unlinking<'a> {
    /// It is despawned. The sources that go with it are pushed here, the first last.
    Despawn(&'a mut Vec<Entity>),
    /// Every entity is despawned, so no other end needs to be told.
    Clear,
    /// A restore takes it away, and no other entity with it.
    Restore,
}

fn without_holes(span: &[Entity]) -> impl DoubleEndedIterator<Item = Entity> {
    span.iter().copied().filter(|entity| entity.slot != Links::HOLE)
}

/// The end of a pair that holds its data, and the other end.
fn holder_first<R: ReadableRelation>(source: Entity, target: Entity) -> (Entity, Entity) {
    if R::RULES.is_symmetric && target < source { (target, source) } else { (source, target) }
}

impl World {
    /// Relates `source` to `target`, in constant time on average. If they are related already, the pair gets this data
    /// and keeps its place. A `one` relation first ends the pair that `source` had.
    ///
    /// # Errors
    ///
    /// If either is dead. Nothing changes then.
    pub fn relate<R: Relation>(&mut self, source: Entity, relation: R, target: Entity) -> Result<()> {
        self.check_alive(source)?;
        self.check_alive(target)?;
        self.link(source, relation, target);
        self.flush_hooks()
    }

    /// Ends a pair, in constant time on average, and returns its data. `None` if there is no such pair.
    pub fn unrelate<R: Relation>(&mut self, source: Entity, target: Entity) -> Option<R> {
        self.unlink(source, target)
    }

    /// The data of a pair, if there is one.
    pub fn relation<R: ReadableRelation>(&self, source: Entity, target: Entity) -> Option<&R> {
        let (holder, other) = holder_first::<R>(source, target);
        self.get::<R::Targets>(holder)?.data(other)
    }

    /// The data of a pair, to change.
    pub fn relation_mut<R: Relation>(&mut self, source: Entity, target: Entity) -> Option<&mut R> {
        self.pair_mut(source, target)
    }

    /// An entity's first target. `None` if it has none, or is dead.
    pub fn target<R: ReadableRelation>(&self, source: Entity) -> Option<Entity> {
        self.targets::<R>(source).next()
    }

    /// An entity's targets, in the order related.
    pub fn targets<R: ReadableRelation>(&self, source: Entity) -> impl DoubleEndedIterator<Item = Entity> {
        without_holes(self.get::<R::Targets>(source).map_or(&[], TargetList::span))
    }

    /// The entities that have this one as a target, in the order related.
    pub fn sources<R: ReadableRelation>(&self, target: Entity) -> impl DoubleEndedIterator<Item = Entity> {
        without_holes(match R::RULES.is_symmetric {
            true => self.get::<R::Targets>(target).map_or(&[], TargetList::span),
            false => self.get::<R::Sources>(target).map_or(&[], |sources| sources.links().span()),
        })
    }

    #[inline]
    fn list_mut<L: 'static>(&mut self, entity: Entity) -> Option<&mut L> {
        let pool = self.data.storage.find::<L>().filter(|_| self.data.storage.entities.is_latest(entity))?;
        self.borrow_mut(pool, entity.slot)
    }

    #[inline]
    fn pair_mut<R: ReadableRelation>(&mut self, source: Entity, target: Entity) -> Option<&mut R> {
        self.relation::<R>(source, target)?;
        let (holder, other) = holder_first::<R>(source, target);
        self.list_mut::<R::Targets>(holder)?.data_mut(other)
    }

    /// Both ends are alive. If the `Drop` of replaced data panics, the operation's flush passes that on.
    pub(super) fn link<R: ReadableRelation>(&mut self, source: Entity, mut data: R, target: Entity) {
        if let Some(old) = self.pair_mut::<R>(source, target) {
            std::mem::swap(old, &mut data);
            return self.discard(data);
        }
        if R::RULES.is_symmetric {
            for end in [source, target].into_iter().filter(|_| R::RULES.is_one) {
                self.unlink_targets::<R>(end);
            }
            let (holder, other) = holder_first::<R>(source, target);
            self.add_target::<R>(holder, Link { target: other, position: 0 }, Some(data));
            if other != holder {
                self.add_target::<R>(other, Link { target: holder, position: 0 }, None);
            }
        } else {
            // A new target takes the place of the old in one step, so to `added` and `Removed` it is a replacement.
            let old = self.get::<R::Targets>(source).filter(|_| R::RULES.is_one).map(|list| list.span()[0]);
            if let Some(old) = old {
                self.leave_sources::<R>(source, old);
                self.announce::<R>(source, old, false);
            }
            let position = self.add_source::<R>(target, source);
            self.add_target::<R>(source, Link { target, position }, Some(data));
        }
        self.announce::<R>(source, target, true);
    }

    pub(super) fn unlink<R: ReadableRelation>(&mut self, source: Entity, target: Entity) -> Option<R> {
        self.get::<R::Targets>(source).filter(|list| list.has(target))?;
        let other_end = match R::RULES.is_symmetric {
            true if source != target => self.remove_target::<R>(target, source),
            true => None,
            false => {
                self.leave_sources::<R>(source, target);
                None
            }
        };
        self.announce::<R>(source, target, false);
        self.remove_target::<R>(source, target).or(other_end)
    }

    /// Ends every pair that an entity is the source of.
    pub(crate) fn unlink_targets<R: ReadableRelation>(&mut self, source: Entity) {
        while let Some(target) = self.target::<R>(source) {
            let data = self.unlink::<R>(source, target);
            self.discard(data);
        }
    }

    pub(crate) fn unrelate_all<R: ReadableRelation>(&mut self, source: Entity) -> Result<()> {
        self.unlink_targets::<R>(source);
        self.flush_hooks()
    }

    /// Tells the other ends of an entity's pairs that it goes. Its own two lists go with its components.
    pub(super) fn unlink_all<R: ReadableRelation>(
        &mut self,
        entity: Entity,
        pools: ListPools,
        why: &mut Unlinking<'_>,
    ) {
        let tells_others = !matches!(why, Unlinking::Clear);
        if tells_others && pools[1].is_some_and(|pool| self.data.storage.pool(pool).members().contains(entity.slot)) {
            self.unlink_sources::<R>(entity, why);
        }
        let Some(targets) = pools[0] else { return };
        let mut index = 0;
        while let Some(&target) =
            self.data.storage.pool(targets).get::<R::Targets>(entity.slot).and_then(|list| list.span().get(index))
        {
            if target.slot != Links::HOLE {
                if tells_others && !R::RULES.is_symmetric && target != entity {
                    self.leave_sources_in::<R>(pools, entity, target);
                }
                self.record_pair::<R>([entity, target], false);
            }
            if R::Targets::IS_SINGLE {
                break;
            }
            index += 1;
        }
    }

    #[inline(never)]
    fn unlink_sources<R: ReadableRelation>(&mut self, target: Entity, why: &mut Unlinking<'_>) {
        if let (Unlinking::Despawn(doomed), true) = (why, R::RULES.despawns_sources) {
            // They find this end dead when their turn comes, so nothing is taken out of the list one by one.
            self.sources::<R>(target).rev().append_to(doomed);
        } else if R::RULES.is_symmetric {
            self.unlink_targets::<R>(target);
        } else {
            let mut sources = SmallVec::<[Entity; 8]>::new();
            for source in self.sources::<R>(target) {
                if source != target {
                    sources.push(source);
                }
            }
            for &source in sources.as_slice() {
                self.announce::<R>(source, target, false);
                let data = self.remove_target::<R>(source, target);
                self.discard(data);
            }
        }
    }

    /// Returns the source's position in the target's list.
    #[inline]
    fn add_source<R: ReadableRelation>(&mut self, target: Entity, source: Entity) -> u32 {
        let pool = self.data.storage.register::<R::Sources>();
        if !self.data.storage.pool(pool).members().contains(target.slot) {
            self.insert(pool, target.slot, R::Sources::new(Links::default()));
        }
        let links = self.borrow_mut::<R::Sources>(pool, target.slot).expect("it was just made").links_mut();
        links.push(source);
        links.end() - 1
    }

    #[inline]
    fn add_target<R: ReadableRelation>(&mut self, source: Entity, link: Link, data: Option<R>) {
        let pool = self.data.storage.register::<R::Targets>();
        let list = self.borrow_mut::<R::Targets>(pool, source.slot);
        // The constant keeps a debug build from compiling the code of long lists for a `one` relation.
        if !R::Targets::IS_SINGLE
            && let Some(many) = list.and_then(TargetList::as_many)
        {
            return many.push(link, data);
        }
        let replaced = self.insert(pool, source.slot, R::Targets::new(link, data));
        self.discard(replaced);
    }

    #[inline]
    fn remove_target<R: ReadableRelation>(&mut self, source: Entity, target: Entity) -> Option<R> {
        let pool = self.data.storage.find::<R::Targets>()?;
        let list = self.borrow_mut::<R::Targets>(pool, source.slot)?;
        if !R::Targets::IS_SINGLE
            && let Some(many) = list.as_many()
            && many.count() > 1
        {
            return many.remove(target);
        }
        self.take::<R::Targets>(pool, source)?.into_data()
    }

    #[inline]
    fn leave_sources<R: ReadableRelation>(&mut self, source: Entity, target: Entity) {
        let storage = &self.data.storage;
        self.leave_sources_in::<R>([storage.find::<R::Targets>(), storage.find::<R::Sources>()], source, target);
    }

    /// Takes a source out of its target's list, unless that has gone with the target.
    #[inline(always)]
    fn leave_sources_in<R: ReadableRelation>(
        &mut self,
        pools: ListPools,
        source: Entity,
        target: Entity,
    ) -> Option<()> {
        let (storage, targets, sources) = (&mut self.data.storage, pools[0]?, pools[1]?);
        let position = *storage.get_mut::<R::Targets>(targets, source.slot)?.position_mut(target)?;
        storage.entities.is_latest(target).then_some(())?;
        let links = self.borrow_mut::<R::Sources>(sources, target.slot)?.links_mut();
        links.remove(position);
        if links.is_empty() {
            self.take::<R::Sources>(sources, target);
        } else if links.is_mostly_holes() || links.len() <= R::Sources::GAPLESS_UP_TO {
            self.close_holes::<R>(targets, sources, target);
        }
        Some(())
    }

    #[inline(never)]
    fn close_holes<R: ReadableRelation>(&mut self, targets: PoolId, sources: PoolId, target: Entity) -> Option<()> {
        let storage = &mut self.data.storage;
        let mut links = std::mem::take(storage.get_mut::<R::Sources>(sources, target.slot)?.links_mut());
        // A position is nothing that a program can see, so the change log need not hear of it.
        links.compact(|moved, position| {
            let own = storage.get_mut::<R::Targets>(targets, moved.slot).and_then(|own| own.position_mut(target));
            *own.expect("both ends know a pair") = position;
        });
        *storage.get_mut::<R::Sources>(sources, target.slot)?.links_mut() = links;
        Some(())
    }

    /// Records `Related` or `Unrelated`, for both ends if the relation is symmetric.
    #[inline]
    fn announce<R: ReadableRelation>(&mut self, source: Entity, target: Entity, is_related: bool) {
        self.record_pair::<R>([source, target], is_related);
        if R::RULES.is_symmetric && source != target {
            self.record_pair::<R>([target, source], is_related);
        }
    }

    #[inline]
    fn record_pair<R: ReadableRelation>(&mut self, pair: [Entity; 2], is_related: bool) {
        if self.data.events.records_anything() {
            self.data.events.record(pair, |channel| match channel {
                Channel::Related(list, _) if is_related => list.id() == TypeId::of::<R::Targets>(),
                Channel::Unrelated(list, _) if !is_related => list.id() == TypeId::of::<R::Targets>(),
                _ => false,
            });
        }
    }
}
