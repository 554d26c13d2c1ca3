//! Writing the body of a save, format version 1. Every table is sorted by name, so equal worlds give equal bytes.

use super::codec::Codec;
use super::contents::Borrowed;
use super::types::KnownTypes;
use super::wire::Writer;
use crate::bitset::BitSet;
use crate::description::TypeInfo;
use crate::event::{Channel, EventQueue, FirstRun, Lifetime};
use crate::schedule::Listing;
use crate::storage::{Entities, Pool, Values};
use crate::track::Watcher;
use crate::{Entity, Result};

/// A channel as a save names it: its kind, and up to two names.
pub(super) type ChannelKey<'a> = (u8, &'a str, &'a str);

/// The contents in the order of a save.
pub(super) struct Sorted<'a> {
    pub contents: &'a Borrowed<'a>,
    pub pools: Vec<(&'static Codec, &'a Pool)>,
    pub resources: Vec<(&'static Codec, &'a Values)>,
    pub watchers: Vec<Unseen<'a>>,
    pub queues: Vec<(ChannelKey<'a>, &'a EventQueue)>,
}

/// What a watcher has yet to tell its system.
pub(super) struct Unseen<'a> {
    pub info: &'static TypeInfo,
    pub codec: &'static Codec,
    pub watcher: &'a Watcher,
    /// The entities whose value differs from the one last seen.
    pub changed: BitSet,
}

impl<'a> Sorted<'a> {
    pub fn of(contents: &'a Borrowed<'a>, known: &KnownTypes) -> Result<Self> {
        // A name that two types share would not load.
        let codec_of =
            |info: &'static TypeInfo| info.codec().and_then(|codec| known.find(info.role, &codec.name).map(|_| codec));

        let mut pools = Vec::new();
        for &(_, pool) in &contents.pools {
            pools.push((codec_of(pool.info())?, pool));
        }
        pools.sort_by_key(|&(codec, pool)| (&codec.name, pool.label()));

        let mut resources = Vec::new();
        for &resource in &contents.resources {
            resources.push((codec_of(resource.info())?, resource));
        }
        resources.sort_by_key(|&(codec, _)| &codec.name);

        // A watcher that has seen none of the values is just like one that is new.
        let mut watchers = Vec::new();
        for &(info, watcher) in &contents.watchers {
            if let Some(&(codec, values)) = pools.iter().find(|(_, pool)| pool.info() == info && pool.label().is_none())
                && watcher.arrived.len() < values.members().len()
            {
                watchers.push(Unseen { info, codec, watcher, changed: watcher.really_changed(values) });
            }
        }
        watchers.sort_by_key(|unseen| (&unseen.watcher.listing, &unseen.codec.name));

        let mut queues = Vec::new();
        for &queue in &contents.queues {
            let key = match &queue.channel {
                Channel::User(_) if queue.live.is_empty() => continue,
                Channel::Removed(info, _) if queue.live.is_empty() && info.codec.is_none() => continue,
                Channel::User(info) => (0, &*codec_of(info)?.name, ""),
                Channel::Spawned(_) => (1, "", ""),
                Channel::Despawned(_) => (2, "", ""),
                Channel::Removed(info, _) => (3, &*codec_of(info)?.name, ""),
                Channel::Joined(key) => (4, &*key.loop_name, &*key.group_name),
                Channel::Left(key) => (5, &*key.loop_name, &*key.group_name),
            };
            queues.push((key, queue));
        }
        queues.sort_by_key(|&(key, _)| key);
        Ok(Self { contents, pools, resources, watchers, queues })
    }

    pub fn write(&self, out: &mut Writer) -> Result<()> {
        let contents = self.contents;
        // A guess that saves copying the bytes as they grow.
        let values = self
            .pools
            .iter()
            .map(|(_, pool)| pool.members().len() * (1 + 2 * pool.info().shape.layout().size().min(64)));
        out.0.reserve(12 * contents.entities.ids().len() + values.sum::<usize>());
        out.u64(contents.seed);
        out.flag(contents.stopped);
        write_entities(out, contents.entities);
        out.table(&self.pools, |out, &(codec, pool)| write_pool(out, codec, pool))?;
        out.table(&self.resources, |out, &(codec, resource)| {
            out.text(&codec.name);
            write_values(out, resource)
        })?;

        let mut loops = contents.loops.clone();
        loops.sort_by_key(|progress| &progress.name);
        out.table(&loops, |out, progress| {
            out.text(&progress.name);
            out.u64(progress.clock.ticks);
            out.duration(progress.clock.elapsed);
            out.duration(progress.clock.step);
            out.flag(progress.startup_from.is_some());
            progress.startup_from.into_iter().for_each(|listing| out.u32(listing));
            Ok(())
        })?;
        out.optional_text(contents.last_loop.map(|name| &**name));

        out.table(&self.watchers, write_watcher)?;
        let mut logs = contents.logs.clone();
        logs.sort_by_key(|log| &log.key);
        out.table(&logs, |out, log| {
            out.text(&log.key.loop_name);
            out.text(&log.key.group_name);
            let members = log.sorted_members();
            out.u32(members.len() as u32);
            for Entity { slot, generation } in members {
                out.u32(slot);
                out.u32(generation.get());
            }
            Ok(())
        })?;
        out.table(&self.queues, |out, &(key, queue)| write_queue(out, key, queue))
    }
}

fn write_entities(out: &mut Writer, entities: &Entities) {
    out.u64(entities.last_id());
    out.u32(entities.generations().len() as u32);
    out.arrays(entities.generations().iter().map(|generation| generation.get().to_le_bytes()));
    out.slots(entities.alive());
    entities.alive().runs().for_each(|run| out.arrays(entities.ids()[run].iter().map(|id| id.get().to_le_bytes())));
}

fn write_pool(out: &mut Writer, codec: &Codec, pool: &Pool) -> Result<()> {
    out.text(&codec.name);
    out.optional_text(pool.label().map(|label| &**label));
    out.slots(pool.members());
    out.u32(codec.version);
    out.block(|out| codec.encode_pool(pool, &mut out.0))
}

fn write_values(out: &mut Writer, values: &Values) -> Result<()> {
    let codec = values.info().codec()?;
    out.u32(codec.version);
    out.block(|out| codec.encode(values.info(), values.all(), &mut out.0))
}

fn write_listing(out: &mut Writer, listing: &Listing) {
    out.text(&listing.loop_name);
    out.text(&listing.system);
    out.u32(listing.number);
}

fn write_watcher(out: &mut Writer, Unseen { info, codec, watcher, changed }: &Unseen<'_>) -> Result<()> {
    write_listing(out, &watcher.listing);
    out.text(&codec.name);
    out.slots(&watcher.arrived);
    out.flag(watcher.copies.is_some());
    let Some(copies) = &watcher.copies else { return Ok(()) };
    out.slots(changed);
    out.u32(codec.version);
    out.block(|out| {
        changed.iter().filter_map(|slot| copies.value(slot)).try_for_each(|old| codec.encode(info, old, &mut out.0))
    })
}

fn write_queue(out: &mut Writer, (kind, first, second): ChannelKey<'_>, queue: &EventQueue) -> Result<()> {
    out.u8(kind);
    out.text(first);
    out.text(second);
    let (batches, readers) = queue.lasting_parts();
    out.table(&batches, |out, batch| {
        out.u64(batch.len as u64);
        out.flag(batch.recent);
        let (kind, owner, runs) = match &batch.lifetime {
            Lifetime::AnyTick => (0, "", 0),
            Lifetime::TickOf(name) => (1, &**name, 0),
            Lifetime::Runs(name, runs) => (2, &**name, *runs),
        };
        out.u8(kind);
        out.text(owner);
        out.u8(runs);
        Ok(())
    })?;
    write_values(out, &queue.live)?;
    out.table(&readers, |out, reader| {
        write_listing(out, &reader.listing);
        out.u64(reader.next);
        out.u8(match reader.first_run {
            FirstRun::Done => 0,
            FirstRun::Ahead => 1,
            FirstRun::AheadAndMissedSome => 2,
        });
        Ok(())
    })
}
