//! Reading the body of a save, format version 1.

use std::num::NonZeroU32;
use std::sync::Arc;

use super::SaveFault;
use super::contents::Contents;
use super::types::KnownTypes;
use super::validate::check_builtins;
use super::wire::Reader;
use crate::bitset::{BitSet, word_of_range};
use crate::description::{Role, TypeInfo};
use crate::event::{self, Batch, Channel, EventQueue, FirstRun, Lifetime};
use crate::group::{GroupLog, LogKey};
use crate::schedule::{Audience, Listing, Progress};
use crate::storage::{Entities, MAX_SLOTS, Pool, PoolId, Values};
use crate::time::Clock;
use crate::track::Watcher;
use crate::{Entity, EntityId, Error, Result};

/// A few bytes of a save can ask for an index or a copy of a whole pool. Together those may take this much memory for
/// each byte of it, and `FREE_MEMORY` more.
const MEMORY_PER_BYTE: u64 = 256;
const FREE_MEMORY: u64 = 64 << 20;

fn inconsistent(reason: impl Into<String>) -> Error {
    SaveFault::inconsistent(reason).into()
}

pub(super) fn decode(body: &[u8], known: &KnownTypes) -> Result<Contents> {
    let input = &mut Reader(body);
    let (seed, stopped, entities) = (input.u64()?, input.flag()?, read_entities(input)?);
    let mut decoder =
        Decoder { known, entities: &entities, allowance: FREE_MEMORY + MEMORY_PER_BYTE * body.len() as u64 };
    let pools = input.table(|input| decoder.pool(input))?;
    check_builtins(&entities, &pools)?;
    let resources = input.table(|input| {
        let name = input.text()?;
        Ok((name, read_values(input, known.find(Role::Resource, name)?, 1)?))
    })?;
    let loops = input.table(read_progress)?;
    let last_loop = input.optional_text()?.map(Arc::<str>::from);
    if last_loop.as_ref().is_some_and(|last| loops.iter().all(|progress| progress.name != *last)) {
        return Err(inconsistent("the loop that ran last has no clock"));
    }
    let watchers = input.table(|input| decoder.watcher(input, &pools))?;
    let logs = input.table(|input| decoder.log(input))?;
    let queues = input.table(|input| decoder.queue(input))?;
    if !input.0.is_empty() {
        return Err(inconsistent("bytes are left after its last table"));
    }
    let pools = pools.into_iter().map(|pool| (None, pool)).collect();
    Ok(Contents { seed, stopped, entities, pools, resources, queues, loops, last_loop, watchers, logs })
}

fn read_entities(input: &mut Reader<'_>) -> Result<Entities> {
    let (last_id, count) = (input.u64()?, input.u32()?);
    if last_id > i64::MAX as u64 || count as usize >= MAX_SLOTS {
        return Err(inconsistent("it has used more ids or slots than a world can"));
    }
    let generations = input.arrays(count.into())?.iter().map(|&bytes| NonZeroU32::new(u32::from_le_bytes(bytes)));
    let generations: Vec<_> =
        generations.collect::<Option<_>>().ok_or_else(|| inconsistent("a slot has generation 0"))?;
    let slots = 0..generations.len();
    let alive = input.slots("the list of entities", |index| {
        if index < slots.end.div_ceil(64) { word_of_range(index, &slots) } else { 0 }
    })?;
    let mut ids = vec![EntityId(0); slots.end];
    for (slot, &id) in alive.iter().zip(input.arrays(alive.len() as u64)?) {
        ids[slot as usize] = EntityId(u64::from_le_bytes(id));
    }
    Entities::from_parts(generations, alive, ids, last_id)
        .ok_or_else(|| inconsistent("an entity id is used twice, or has not been issued"))
}

fn read_values(input: &mut Reader<'_>, info: &'static TypeInfo, count: usize) -> Result<Values> {
    let (version, bytes) = (input.u32()?, input.block()?);
    if count > bytes.len() {
        return Err(inconsistent(format!("{:?} has fewer values than its count", info.codec()?.name)));
    }
    info.codec()?.decode(info, version, bytes, count)
}

fn read_progress<'a>(input: &mut Reader<'a>) -> Result<(&'a str, Progress)> {
    let name = input.text()?;
    let clock = Clock { ticks: input.u64()?, elapsed: input.duration()?, step: input.duration()? };
    let startup_from = input.flag()?.then(|| input.u32()).transpose()?;
    Ok((name, Progress { name: name.into(), clock, startup_from }))
}

fn read_listing(input: &mut Reader<'_>) -> Result<Arc<Listing>> {
    let (loop_name, system, number) = (input.text()?.into(), input.text()?.into(), input.u32()?);
    Ok(Arc::new(Listing { loop_name, system, number, audience: Audience::Tick }))
}

fn log_key(loop_name: &str, group_name: &str) -> LogKey {
    LogKey { loop_name: loop_name.into(), group_name: group_name.into(), audience: Audience::Tick }
}

struct Decoder<'d> {
    known: &'d KnownTypes,
    entities: &'d Entities,
    /// The bytes of memory still to be had.
    allowance: u64,
}

impl Decoder<'_> {
    /// Charges for a pool of these members, in either layout.
    fn charge(&mut self, info: &TypeInfo, members: &BitSet) -> Result<()> {
        let bytes = members.end() as u64 * 5 + members.len() as u64 * info.shape.layout().size() as u64;
        let limit = "256 bytes of copies and indexes in memory for each of its bytes";
        self.allowance = self.allowance.checked_sub(bytes).ok_or(SaveFault::TooLarge { limit })?;
        Ok(())
    }

    fn pool<'a>(&mut self, input: &mut Reader<'a>) -> Result<((&'a str, Option<&'a str>), Pool)> {
        let (name, label) = (input.text()?, input.optional_text()?);
        let info = self.known.find(Role::Component, name)?;
        let members = input.slots(&format!("{name:?}"), |index| self.entities.alive().word(index))?;
        if label.is_some() {
            self.charge(info, &members)?;
        }
        let values = read_values(input, info, members.len())?;
        Ok(((name, label), Pool::from_values(members, values, label.map(Arc::from))))
    }

    #[expect(clippy::type_complexity, reason = "a table's key and row")]
    fn watcher<'a>(
        &mut self,
        input: &mut Reader<'a>,
        pools: &[Pool],
    ) -> Result<((Arc<Listing>, &'a str), (&'static TypeInfo, Watcher))> {
        let (listing, name) = (read_listing(input)?, input.text()?);
        let info = self.known.find(Role::Component, name)?;
        let place = pools.binary_search_by_key(&(Some(name), None), |pool| {
            (pool.info().codec.as_ref().map(|codec| &*codec.name), pool.label())
        });
        let values =
            &pools[place.map_err(|_| inconsistent(format!("a system watches {name:?}, which no entity has")))?];
        self.charge(info, values.members())?;
        let what = format!("what `{}` has seen of {name:?}", listing.system);
        let arrived = input.slots(&what, |index| values.members().word(index))?;
        let (mut dirty, mut copies) = (BitSet::new(), None);
        if let Some(cloner) = input.flag()?.then_some(info.cloner).flatten() {
            dirty = input.slots(&what, |index| values.members().word(index))?;
            let mut old = Pool::from_values(dirty.clone(), read_values(input, info, dirty.len())?, None);
            let copies = copies.insert(values.cloned(&cloner));
            dirty.iter().for_each(|slot| copies.swap_value(&mut old, slot));
        }
        // `install` finds the pool.
        let watcher = Watcher::new(listing.clone(), PoolId::INACTIVE, arrived, dirty, copies);
        Ok(((listing, name), (info, watcher)))
    }

    fn log(&mut self, input: &mut Reader<'_>) -> Result<(LogKey, GroupLog)> {
        let (key, count) = (log_key(input.text()?, input.text()?), input.u32()?);
        let mut announced = hashbrown::HashMap::new();
        for _ in 0..count {
            let (slot, generation) = (input.u32()?, NonZeroU32::new(input.u32()?));
            let has_lived =
                |generation: &NonZeroU32| self.entities.generations().get(slot as usize) >= Some(generation);
            let entity = generation.filter(has_lived).map(|generation| Entity { slot, generation });
            if entity.is_none_or(|entity| announced.insert(slot, entity).is_some()) {
                return Err(inconsistent(format!("the group `{}` names slot {slot} twice or wrongly", key.group_name)));
            }
        }
        Ok((key.clone(), GroupLog::new(key, announced)))
    }

    fn queue<'a>(&mut self, input: &mut Reader<'a>) -> Result<((u8, &'a str, &'a str), EventQueue)> {
        let key = (input.u8()?, input.text()?, input.text()?);
        let channel = match key {
            (0, name, "") => Channel::User(self.known.find(Role::Event, name)?),
            (1, "", "") => Channel::Spawned(Audience::Tick),
            (2, "", "") => Channel::Despawned(Audience::Tick),
            (3, name, "") => Channel::Removed(self.known.find(Role::Component, name)?, Audience::Tick),
            (4, loop_name, group) => Channel::Joined(log_key(loop_name, group)),
            (5, loop_name, group) => Channel::Left(log_key(loop_name, group)),
            _ => return Err(inconsistent(format!("{key:?} is no kind of event"))),
        };
        let mut count = 0usize;
        let batches = input.table(|input| {
            let (len, recent) = (usize::try_from(input.u64()?).unwrap_or(usize::MAX), input.flag()?);
            let lifetime = match (input.u8()?, input.text()?, input.u8()?) {
                (0, "", 0) => Lifetime::AnyTick,
                (1, name, 0) => Lifetime::TickOf(name.into()),
                (2, name, runs) => Lifetime::Runs(name.into(), runs),
                _ => return Err(inconsistent("events have an unknown lifetime")),
            };
            let first = count as u64;
            count = count.saturating_add(len);
            Ok((count, Batch { first, len, lifetime, recent, born: 0 }))
        })?;
        let live = read_values(input, channel.info(), count)?;
        let readers = input.table(|input| {
            let (listing, next) = (read_listing(input)?, input.u64()?);
            let first_run =
                [FirstRun::Done, FirstRun::Ahead, FirstRun::AheadAndMissedSome].get(usize::from(input.u8()?));
            match first_run {
                Some(&first_run) if next <= count as u64 => {
                    Ok((listing.clone(), event::Reader { listing, next, first_run }))
                }
                _ => Err(inconsistent(format!("`{}` has seen events that do not exist", listing.system))),
            }
        })?;
        Ok((key, EventQueue::from_parts(channel, live, batches, readers)))
    }
}
