//! Reading the body of a save.

use std::num::NonZeroU32;
use std::sync::Arc;

use super::allowance::Allowance;
use super::contents::{Contents, Ledger, Surroundings};
use super::encode::ChannelKey;
use super::stored_error::StoredError;
use super::timers::read_timers;
use super::types::Finder;
use super::validate::{check_builtins, relink};
use super::wire::Reader;
use crate::base::{Audience, Clock, Entity, EntityId, Error, Listing, Result, SaveFault, ToList, word_of_range};
use crate::change::{Baselines, ResourceWatch, Watcher};
use crate::event::{Batch, Channel, EventQueue, FirstRun, Lifetime, Roster, RosterKey};
use crate::storage::{Entities, MAX_SLOTS, Pool};
use crate::types::{Role, TypeInfo, Values};
use crate::world::Progress;

pub fn inconsistent(reason: impl Into<String>) -> Error {
    SaveFault::inconsistent(reason).into()
}

pub(super) fn decode(body: &[u8], version: u32, known: &Finder<'_>) -> Result<Contents> {
    let input = &mut Reader(body);
    let (seed, stopped, entities) = (input.u64()?, input.flag()?, read_entities(input)?);
    let mut decoder = Decoder { known, entities: &entities, allowance: Allowance::of(body.len()) };
    let mut pools = input.table(|input| decoder.pool(input))?;
    check_builtins(&entities, &pools)?;
    relink(&entities, &mut pools)?;
    let resources = input.table(|input| {
        let name = input.text()?;
        Ok((name, read_unless_retired(input, known.find(Role::Resource, name, 1)?, 1)?))
    })?;
    let loops = input.table(read_progress)?;
    let last_loop = input.optional_text()?.map(Arc::<str>::from);
    if last_loop.as_ref().is_some_and(|last| loops.iter().all(|progress| progress.name != *last)) {
        return Err(inconsistent("the loop that ran last has no clock"));
    }
    let watchers = input.table(|input| decoder.watcher(input, &pools))?;
    let rosters = input.table(|input| decoder.roster(input))?;
    let queues = input.table(|input| decoder.queue(input))?;
    let ledger = Ledger { seed, stopped, loops, last_loop, poison: None, pending_error: None };
    let mut surroundings = Surroundings { ledger, resources, queues, watchers, rosters, ..Surroundings::default() };
    if version >= 2 {
        input.table(|input| {
            let (name, section) = (input.text()?, &mut Reader(input.block()?));
            decoder.section(name, section, &mut surroundings)?;
            check_used_up(section)?;
            Ok((name, None::<()>))
        })?;
    }
    check_used_up(input)?;
    let pools = pools.into_iter().map(|pool| (None, pool)).to_list();
    Ok(Contents { entities, pools, surroundings })
}

pub fn check_used_up(input: &Reader<'_>) -> Result<()> {
    if input.0.is_empty() { Ok(()) } else { Err(inconsistent("bytes are left after its last table")) }
}

fn read_entities(input: &mut Reader<'_>) -> Result<Entities> {
    let (last_id, count) = (input.u64()?, input.u32()?);
    if last_id > i64::MAX as u64 || count as usize >= MAX_SLOTS {
        return Err(inconsistent("it has used more ids or slots than a world can"));
    }
    let saved = input.arrays(count.into())?;
    let mut generations = Vec::with_capacity(saved.len());
    for &bytes in saved {
        let Some(generation) = NonZeroU32::new(u32::from_le_bytes(bytes)) else {
            return Err(inconsistent("a slot has generation 0"));
        };
        generations.push(generation);
    }
    let slots = 0..generations.len();
    let alive = input.slots(&"the list of entities", &|index| {
        if index < slots.end.div_ceil(64) { word_of_range(index, &slots) } else { 0 }
    })?;
    let mut ids = vec![EntityId(0); slots.end];
    for (slot, &id) in alive.iter().zip(input.arrays(alive.len() as u64)?) {
        ids[slot as usize] = EntityId(u64::from_le_bytes(id));
    }
    Entities::from_parts(generations, alive, ids, last_id)
        .ok_or_else(|| inconsistent("an entity id is used twice, or has not been issued"))
}

/// Without a type, it passes over the values.
pub(super) fn read_unless_retired(
    input: &mut Reader<'_>,
    info: Option<&'static TypeInfo>,
    count: usize,
) -> Result<Option<Values>> {
    let (version, bytes) = (input.u32()?, input.block()?);
    info.map(|info| decode_values(info, version, bytes, count)).transpose()
}

pub fn decode_values(info: &'static TypeInfo, version: u32, bytes: &[u8], count: usize) -> Result<Values> {
    if count > bytes.len() {
        return Err(inconsistent(format!("{:?} has fewer values than its count", info.codec()?.name)));
    }
    info.codec()?.decode(info, version, bytes, count)
}

fn read_progress<'a>(input: &mut Reader<'a>) -> Result<(&'a str, Option<Progress>)> {
    let name = input.text()?;
    let clock = Clock { ticks: input.u64()?, elapsed: input.duration()?, step: input.duration()? };
    let startup_from = input.flag()?.then(|| input.u32()).transpose()?;
    Ok((name, Some(Progress { name: name.into(), clock, startup_from })))
}

fn read_listing(input: &mut Reader<'_>) -> Result<Arc<Listing>> {
    let (loop_name, system, number) = (input.text()?.into(), input.text()?.into(), input.u32()?);
    Ok(Arc::new(Listing { loop_name, system, number, audience: Audience::Tick }))
}

fn roster_key(loop_name: &str, group_name: &str) -> RosterKey {
    RosterKey { loop_name: loop_name.into(), group_name: group_name.into(), audience: Audience::Tick }
}

struct Decoder<'d> {
    known: &'d Finder<'d>,
    entities: &'d Entities,
    allowance: Allowance,
}

impl Decoder<'_> {
    #[expect(clippy::type_complexity, reason = "a table's key and row")]
    fn pool<'a>(&mut self, input: &mut Reader<'a>) -> Result<((&'a str, Option<&'a str>), Option<Pool>)> {
        let (name, label) = (input.text()?, input.optional_text()?);
        let members = input.slots(&format!("{name:?}"), &|index| self.entities.alive().word(index))?;
        let info = self.known.find(Role::Component, name, members.len())?;
        if label.is_some() {
            self.allowance.charge(&members)?;
        }
        let values = read_unless_retired(input, info, members.len())?;
        Ok(((name, label), values.map(|values| Pool::from_values(members, values, label.map(Arc::from)))))
    }

    #[expect(clippy::type_complexity, reason = "a table's key and row")]
    fn watcher<'a>(
        &mut self,
        input: &mut Reader<'a>,
        pools: &[Pool],
    ) -> Result<((Arc<Listing>, &'a str), Option<(&'static TypeInfo, Watcher)>)> {
        let (listing, name) = (read_listing(input)?, input.text()?);
        let info = self.known.find(Role::Component, name, 0)?;
        let index = pools.binary_search_by_key(&(Some(name), None), |pool| {
            (pool.info().codec.as_ref().map(|codec| &*codec.name), pool.label())
        });
        let members = match (info, index) {
            (None, _) => self.entities.alive(),
            (Some(_), Ok(index)) => pools[index].members(),
            (Some(_), Err(_)) => return Err(inconsistent(format!("a system watches {name:?}, which no entity has"))),
        };
        self.allowance.charge(members)?;
        let what = format!("what `{}` has seen of {name:?}", listing.system);
        let arrived = input.slots(&what, &|index| members.word(index))?;
        let mut baselines = None;
        if input.flag()? {
            let slots = input.slots(&what, &|index| members.word(index) & !arrived.word(index))?;
            baselines =
                read_unless_retired(input, info, slots.len())?.map(|before| Baselines::from_values(slots, before));
        }
        let watcher = Watcher::new(listing.clone(), arrived, baselines);
        Ok(((listing, name), info.map(|info| (info, watcher))))
    }

    fn section(&self, name: &str, input: &mut Reader<'_>, into: &mut Surroundings) -> Result<()> {
        match name {
            "error" => {
                let kind = input.text()?.to_owned();
                let texts = input.list(|input| Ok(Some(input.text()?.to_owned())))?;
                let error = StoredError { kind, texts, entities: input.list(|input| Ok(Some(input.entity()?)))? };
                error.to_error().ok_or_else(|| inconsistent(format!("{:?} is no kind of error", error.kind)))?;
                into.ledger.pending_error = Some(error);
            }
            "poison" => into.ledger.poison = Some(input.text()?.to_owned()),
            "timers" => into.timers = read_timers(input, self.known, self.entities, &into.ledger.loops)?,
            "watches" => {
                into.resource_watches = input.table(|input| {
                    let (listing, name) = (read_listing(input)?, input.text()?);
                    let before = read_unless_retired(input, self.known.find(Role::Resource, name, 0)?, 1)?;
                    Ok(((listing.clone(), name), before.map(|before| ResourceWatch { listing, before })))
                })?;
            }
            _ => return Err(inconsistent(format!("{name:?} is no section of a save"))),
        }
        Ok(())
    }

    fn roster(&mut self, input: &mut Reader<'_>) -> Result<(RosterKey, Option<Roster>)> {
        let (key, count) = (roster_key(input.text()?, input.text()?), input.u32()?);
        let mut announced = foldhash::HashMap::default();
        for _ in 0..count {
            let entity @ Entity { slot, generation } = input.entity()?;
            let has_lived = self.entities.generations().get(slot as usize) >= Some(&generation);
            if !has_lived || announced.insert(slot, entity).is_some() {
                return Err(inconsistent(format!("the group `{}` names slot {slot} twice or wrongly", key.group_name)));
            }
        }
        Ok((key.clone(), Some(Roster::new(key, announced))))
    }

    fn queue<'a>(&mut self, input: &mut Reader<'a>) -> Result<(ChannelKey<'a>, Option<EventQueue>)> {
        let key = (input.u8()?, input.text()?, input.text()?);
        let mut count = 0usize;
        let batches = input.table(|input| {
            let (len, recent) = (usize::try_from(input.u64()?).unwrap_or(usize::MAX), input.flag()?);
            let lifetime = match (input.u8()?, input.text()?, input.u8()?) {
                (0, "", 0) => Lifetime::AnyTick,
                (1, name, 0) => Lifetime::TickOf(name.into()),
                (2, name, runs) => Lifetime::Runs(name.into(), runs),
                (3, names, 0) if names.contains('\n') && names.split('\n').is_sorted_by(|a, b| a < b) => {
                    Lifetime::TickOfEach(names.split('\n').map(Arc::from).to_list())
                }
                _ => return Err(inconsistent("events have an unknown lifetime")),
            };
            let first = count as u64;
            count = count.saturating_add(len);
            Ok((count, Some(Batch { first, len, lifetime, recent, born: 0 })))
        })?;
        let channel = self.channel(key, count)?;
        let live = read_unless_retired(input, channel.as_ref().map(Channel::info), count)?;
        let readers = input.table(|input| {
            let (listing, next) = (read_listing(input)?, input.u64()?);
            let first_run =
                [FirstRun::Done, FirstRun::Ahead, FirstRun::AheadAndMissedSome].get(usize::from(input.u8()?));
            match first_run {
                Some(&first_run) if next <= count as u64 => {
                    Ok((listing.clone(), Some(crate::event::Reader { listing, next, first_run })))
                }
                _ => Err(inconsistent(format!("`{}` has seen events that do not exist", listing.system))),
            }
        })?;
        Ok((key, channel.zip(live).map(|(channel, live)| EventQueue::from_parts(channel, live, batches, readers))))
    }

    /// `None` if its type is retired.
    fn channel(&self, key: ChannelKey<'_>, count: usize) -> Result<Option<Channel>> {
        let component = |name| self.known.find(Role::Component, name, 0);
        Ok(match key {
            (0, name, "") => self.known.find(Role::Event, name, count)?.map(Channel::User),
            (1, "", "") => Some(Channel::Spawned(Audience::Tick)),
            (2, "", "") => Some(Channel::Despawned(Audience::Tick)),
            (3, name, "") => component(name)?.map(|info| Channel::Removed(info, Audience::Tick)),
            (4, loop_name, group) => Some(Channel::Joined(roster_key(loop_name, group))),
            (5, loop_name, group) => Some(Channel::Left(roster_key(loop_name, group))),
            (6, name, "") => component(name)?.map(|info| Channel::Related(info, Audience::Tick)),
            (7, name, "") => component(name)?.map(|info| Channel::Unrelated(info, Audience::Tick)),
            _ => return Err(inconsistent(format!("{key:?} is no kind of event"))),
        })
    }
}
