//! Writing the body of a save. Every table is sorted by name, so equal worlds give equal bytes.

use super::allowance::Allowance;
use super::contents::Borrowed;
use super::stored_error::StoredError;
use super::timers::write_timers;
use super::types::UsedNames;
use super::wire::Writer;
use crate::base::{BitSet, Listing, Result, joined, sort_by, sort_by_number};
use crate::change::{ResourceWatch, Watcher};
use crate::event::{Channel, EventQueue, FirstRun, Lifetime, Roster};
use crate::storage::{Entities, Pool, PoolId, Resources};
use crate::types::{Codec, Equal, Extensions, Slice, TypeInfo, Values};

/// A channel as a save names it: its kind, and up to two names.
pub(super) type ChannelKey<'a> = (u8, &'a str, &'a str);

/// The contents in the order of a save.
pub(crate) struct Sorted<'a> {
    pub contents: &'a Borrowed<'a>,
    pub pools: Vec<(&'static Codec, Option<PoolId>, &'a Pool)>,
    pub resources: Vec<(&'static Codec, &'a Values)>,
    pub watchers: Vec<Unseen<'a>>,
    pub rosters: Vec<&'a Roster>,
    pub queues: Vec<(ChannelKey<'a>, &'a EventQueue)>,
    pub resource_watches: Vec<(&'static Codec, &'a ResourceWatch)>,
    names: UsedNames,
}

/// What a watcher has yet to tell its system.
pub(crate) struct Unseen<'a> {
    pub info: &'static TypeInfo,
    pub codec: &'static Codec,
    pub watcher: &'a Watcher,
    values: &'a Pool,
    /// For `changed`, in slot order: the values last seen, where the present one differs by `PartialEq` or in a save.
    pub baselines: Option<Vec<(u32, Slice<'a>)>>,
}

impl<'a> Unseen<'a> {
    fn of(values: &'a Pool, equal: Option<Equal>, watcher: &'a Watcher) -> Result<Self> {
        let (info, mut baselines) = (values.info(), None);
        if let Some(all) = &watcher.baselines {
            let differing: &mut Vec<_> = baselines.insert(Vec::new());
            for (slot, before) in all.iter() {
                let Some(now) = values.value(slot) else { continue };
                if equal.is_some_and(|equal| !equal(now, before)) || info.digest(now)? != info.digest(before)? {
                    differing.push((slot, before));
                }
            }
            sort_by_number(differing, |&(slot, _)| slot.into());
        }
        Ok(Self { info, codec: info.codec()?, watcher, values, baselines })
    }
}

/// How the long parts are written.
#[derive(Clone, Copy)]
pub(crate) enum Detail<'a> {
    Whole,
    /// As hashes, for a checksum. Those of `pools` go by pool id.
    Digests {
        entities: u64,
        timers: u64,
        pools: &'a [u64],
        resources: &'a Resources,
        /// How many of each queue's events are hashed.
        most_events: usize,
    },
}

impl<'a> Sorted<'a> {
    pub fn of(contents: &'a Borrowed<'a>) -> Result<Self> {
        let names = UsedNames::default();
        let codec_of = |info| names.codec_of(info);

        let mut pools = Vec::new();
        for &(id, pool) in &contents.pools {
            pools.push((codec_of(pool.info())?, id, pool));
        }
        sort_by(&mut pools, |a, b| (&a.0.name, a.2.label()).cmp(&(&b.0.name, b.2.label())));

        let mut resources = Vec::new();
        for &resource in &contents.resources {
            resources.push((codec_of(resource.info())?, resource));
        }
        sort_by(&mut resources, |(a, _), (b, _)| a.name.cmp(&b.name));

        // A watcher that has seen none of the values is just like one that is new.
        let mut watchers = Vec::new();
        for &(info, equal, watcher) in &contents.watchers {
            if let Some((.., values)) = pools.iter().find(|(.., pool)| pool.info() == info && pool.label().is_none())
                && watcher.arrived.len() < values.members().len()
            {
                watchers.push(Unseen::of(values, equal, watcher)?);
            }
        }
        sort_by(&mut watchers, |a, b| (&a.watcher.listing, &a.codec.name).cmp(&(&b.watcher.listing, &b.codec.name)));

        let mut rosters = contents.rosters.clone();
        sort_by(&mut rosters, |a, b| a.key.cmp(&b.key));

        let mut queues = Vec::new();
        for &queue in &contents.queues {
            let key = match &queue.channel {
                Channel::User(_) if queue.live.is_empty() => continue,
                channel if queue.live.is_empty() && channel.subject().is_some_and(|info| info.codec.is_none()) => {
                    continue;
                }
                Channel::User(info) => (0, &*codec_of(info)?.name, ""),
                Channel::Spawned(_) => (1, "", ""),
                Channel::Despawned(_) => (2, "", ""),
                Channel::Removed(info, _) => (3, &*codec_of(info)?.name, ""),
                Channel::Joined(key) => (4, &*key.loop_name, &*key.group_name),
                Channel::Left(key) => (5, &*key.loop_name, &*key.group_name),
                Channel::Related(info, _) => (6, &*codec_of(info)?.name, ""),
                Channel::Unrelated(info, _) => (7, &*codec_of(info)?.name, ""),
            };
            queues.push((key, queue));
        }
        sort_by(&mut queues, |(a, _), (b, _)| a.cmp(b));

        let mut resource_watches = Vec::new();
        for &watch in &contents.resource_watches {
            resource_watches.push((codec_of(watch.before.info())?, watch));
        }
        sort_by(&mut resource_watches, |a, b| (&a.1.listing, &a.0.name).cmp(&(&b.1.listing, &b.0.name)));
        Ok(Self { contents, pools, resources, watchers, rosters, queues, resource_watches, names })
    }

    /// Returns the format version, which is the oldest that can hold the contents.
    pub fn write(&self, out: &mut Writer, detail: Detail<'_>) -> Result<u32> {
        let Borrowed { ledger, entities, .. } = self.contents;
        if let Detail::Whole = detail {
            // A guess that saves copying the bytes as they grow.
            let size_of = |pool: &Pool| pool.members().len() * (1 + 2 * pool.info().shape.size().min(64));
            out.bytes
                .reserve(12 * entities.slot_count() + self.pools.iter().map(|(.., pool)| size_of(pool)).sum::<usize>());
        }
        out.u64(ledger.seed);
        out.flag(ledger.stopped);
        out.u64(entities.last_id());
        match detail {
            Detail::Whole => write_entities(out, entities),
            Detail::Digests { entities, .. } => out.u64(entities),
        }
        for &(codec, id, pool) in out.table(&self.pools)? {
            out.text(&codec.name);
            out.optional_text(pool.label().map(|label| &**label));
            if let (Detail::Digests { pools, .. }, Some(id)) = (detail, id) {
                out.u64(pools[id.index()]);
                continue;
            }
            out.slots(pool.members());
            out.u32(codec.version);
            out.values(pool.info(), pool.stretches())?;
        }
        for &(codec, resource) in out.table(&self.resources)? {
            out.text(&codec.name);
            match detail {
                Detail::Whole => write_values(out, resource.info(), &[resource.all()], detail)?,
                Detail::Digests { resources, .. } => out.u64(resources.digest(resource.info())?),
            }
        }
        for progress in out.table(&ledger.loops)? {
            out.text(&progress.name);
            out.u64(progress.clock.ticks);
            out.duration(progress.clock.elapsed);
            out.duration(progress.clock.step);
            out.flag(progress.startup_from.is_some());
            if let Some(listing) = progress.startup_from {
                out.u32(listing);
            }
        }
        out.optional_text(ledger.last_loop.as_deref());
        for unseen in out.table(&self.watchers)? {
            write_watcher(out, unseen, detail)?;
        }
        for roster in out.table(&self.rosters)? {
            write_roster(out, roster, detail);
        }
        for &(key, queue) in out.table(&self.queues)? {
            write_queue(out, key, queue, detail)?;
        }

        let sections = self.sections(detail)?;
        if sections.is_empty() && out.extensions == Extensions::Unused && self.tables_fit_version_1() {
            return Ok(1);
        }
        for (name, section) in out.table(&sections)? {
            out.text(name);
            out.u64(section.bytes.len() as u64);
            out.bytes.extend_from_slice(&section.bytes);
        }
        Ok(2)
    }

    /// Refuses what `load` would, given the length of the body.
    pub fn check_indexes(&self, body_len: usize) -> Result<()> {
        let mut allowance = Allowance::of(body_len);
        for (.., pool) in &self.pools {
            if pool.label().is_some() {
                allowance.charge(pool.members())?;
            }
        }
        for unseen in &self.watchers {
            allowance.charge(unseen.values.members())?;
        }
        Ok(())
    }

    fn tables_fit_version_1(&self) -> bool {
        let is_new = |&((kind, ..), queue): &(ChannelKey<'_>, &EventQueue)| {
            kind > 5 || queue.batches.iter().any(|batch| matches!(batch.lifetime, Lifetime::TickOfEach(_)))
        };
        !self.queues.iter().any(is_new) && !self.pools.iter().any(|(.., pool)| pool.info().is_relation_list())
    }

    /// The parts that version 2 adds, by name. Each is there only if it has something to say.
    fn sections(&self, detail: Detail<'_>) -> Result<Vec<(&'static str, Writer)>> {
        let (ledger, mut sections) = (&self.contents.ledger, Vec::new());
        if let Some(error) = &ledger.pending_error {
            write_error(&mut sections.push_mut(("error", Writer::default())).1, error)?;
        }
        if let Some(system) = &ledger.poison {
            sections.push_mut(("poison", Writer::default())).1.text(system);
        }
        if self.contents.timers.numbers > 0 {
            let out = &mut sections.push_mut(("timers", Writer::default())).1;
            out.u64(self.contents.timers.numbers);
            match detail {
                Detail::Whole => write_timers(out, self.contents.timers, &self.names)?,
                Detail::Digests { timers, .. } => out.u64(timers),
            }
        }
        if !self.resource_watches.is_empty() {
            let out = &mut sections.push_mut(("watches", Writer::default())).1;
            for (codec, watch) in out.table(&self.resource_watches)? {
                write_listing(out, &watch.listing);
                out.text(&codec.name);
                write_values(out, watch.before.info(), &[watch.before.all()], detail)?;
            }
        }
        Ok(sections)
    }
}

fn write_error(out: &mut Writer, StoredError { kind, texts, entities }: &StoredError) -> Result<()> {
    out.text(kind);
    for text in out.table(texts)? {
        out.text(text);
    }
    for &entity in out.table(entities)? {
        out.entity(entity);
    }
    Ok(())
}

fn write_entities(out: &mut Writer, entities: &Entities) {
    out.u32(entities.slot_count() as u32);
    out.arrays(entities.generations().iter().map(|generation| generation.get().to_le_bytes()));
    out.slots(entities.alive());
    for run in entities.alive().runs() {
        out.arrays(entities.ids()[run].iter().map(|id| id.get().to_le_bytes()));
    }
}

pub(crate) fn write_values(out: &mut Writer, info: &TypeInfo, slices: &[Slice<'_>], detail: Detail<'_>) -> Result<()> {
    out.u32(info.codec()?.version);
    if let Detail::Whole = detail {
        return out.values(info, slices.iter().copied());
    }
    let start = out.begin_block();
    for &values in slices {
        out.u64(info.digest(values)?);
    }
    out.end_block(start);
    Ok(())
}

fn write_roster(out: &mut Writer, roster: &Roster, detail: Detail<'_>) {
    out.text(&roster.key.loop_name);
    out.text(&roster.key.group_name);
    if let Detail::Digests { .. } = detail {
        return out.u64(roster.digest());
    }
    let members = roster.sorted_members();
    out.u32(members.len() as u32);
    for &member in &members {
        out.entity(member);
    }
}

fn write_listing(out: &mut Writer, listing: &Listing) {
    out.text(&listing.loop_name);
    out.text(&listing.system);
    out.u32(listing.number);
}

fn write_watcher(out: &mut Writer, unseen: &Unseen<'_>, detail: Detail<'_>) -> Result<()> {
    write_listing(out, &unseen.watcher.listing);
    out.text(&unseen.codec.name);
    out.slots(&unseen.watcher.arrived);
    out.flag(unseen.baselines.is_some());
    let Some(baselines) = &unseen.baselines else { return Ok(()) };
    let (mut slots, mut values) = (BitSet::new(), Vec::new());
    for &(slot, before) in baselines {
        slots.mark(slot);
        values.push(before);
    }
    out.slots(&slots);
    write_values(out, unseen.info, &values, detail)
}

fn write_queue(out: &mut Writer, key: ChannelKey<'_>, queue: &EventQueue, detail: Detail<'_>) -> Result<()> {
    let (kind, first, second) = key;
    out.u8(kind);
    out.text(first);
    out.text(second);
    let (batches, readers) = queue.lasting_parts();
    for batch in out.table(&batches)? {
        out.u64(batch.len as u64);
        out.flag(batch.recent);
        let (kind, owner, runs) = match &batch.lifetime {
            Lifetime::AnyTick => (0, "".into(), 0),
            Lifetime::TickOf(name) => (1, name.clone(), 0),
            Lifetime::Runs(name, runs) => (2, name.clone(), *runs),
            Lifetime::TickOfEach(names) => (3, joined(names, "\n").into(), 0),
        };
        out.u8(kind);
        out.text(&owner);
        out.u8(runs);
    }
    let most = if let Detail::Digests { most_events, .. } = detail { most_events } else { usize::MAX };
    write_values(out, queue.live.info(), &[queue.live.slice(0..queue.live.len().min(most))], detail)?;
    for reader in out.table(&readers)? {
        write_listing(out, &reader.listing);
        out.u64(reader.next);
        out.u8(match reader.first_run {
            FirstRun::Done => 0,
            FirstRun::Ahead => 1,
            FirstRun::AheadAndMissedSome => 2,
        });
    }
    Ok(())
}
