//! A world as a sorted list of small facts, for people to read.

use rmpv::Value;

use super::encode::{Sorted, Unseen};
use super::stored_error::StoredError;
use super::timers::lasting_in_order;
use crate::base::{BitSet, Entity, Listing, Result};
use crate::change::ResourceWatch;
use crate::event::Channel;
use crate::timer::{Action, Due, Length, Timer};
use crate::types::{Slice, TypeInfo, somes_at};

/// What a fact is about. The order is that in which differences are looked for.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Subject {
    Entity(Entity, Part),
    Resource(String),
    Clock(String),
    Events(String),
    /// By the number that it was set with.
    Timer(u64),
    /// What a system or a loop has seen.
    Seen(String),
    World(&'static str),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Part {
    Id,
    Component(String),
    /// Each holds the saved name of a relation.
    Targets(String),
    Sources(String),
}

/// A subject and its value in MessagePack, which tells apart what `==` on floats would not.
pub(super) type Fact = (Subject, Vec<u8>);

pub(super) fn parse(mut bytes: &[u8]) -> Value {
    let mut value =
        rmpv::decode::read_value(&mut bytes).unwrap_or_else(|error| format!("(unreadable: {error})").into());
    spell_out_somes(&mut value);
    value
}

fn spell_out_somes(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(spell_out_somes),
        Value::Map(entries) => entries.iter_mut().flat_map(|(key, value)| [key, value]).for_each(spell_out_somes),
        Value::Ext(..) => {
            if let Some(somes) = somes_at(&bytes_of(value)).map(usize::from) {
                *value = format!("{}nil{}", "Some(".repeat(somes), ")".repeat(somes)).into();
            }
        }
        _ => {}
    }
}

fn bytes_of(value: &Value) -> Vec<u8> {
    let mut bytes = Vec::new();
    rmpv::encode::write_value(&mut bytes, value).expect("a `Vec` takes every write");
    bytes
}

/// How a value of the user's appears in a fact.
#[derive(Clone, Copy)]
pub(crate) enum Shown {
    AsSaved,
    /// As the checksum sees it, so that equal maps are equal in any order.
    AsDigest,
}

impl Shown {
    fn bytes(self, info: &TypeInfo, value: Slice<'_>) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        match self {
            Self::AsSaved => info.show(value, &mut bytes).map(|()| bytes),
            Self::AsDigest => info.digest(value).map(|digest| bytes_of(&digest.into())),
        }
    }
}

fn record<const N: usize>(fields: [(&str, Value); N]) -> Value {
    Value::Map(fields.into_iter().map(|(name, value)| (name.into(), value)).collect())
}

fn handles(entities: impl IntoIterator<Item = Entity>) -> Value {
    entities.into_iter().map(|entity| Value::from(entity.to_string())).collect()
}

fn name_of(listing: &Listing) -> String {
    let repeat = if listing.number == 0 { String::new() } else { format!(" (listing {})", listing.number + 1) };
    format!("`{}`{repeat} in `{}`", listing.system, listing.loop_name)
}

/// The saved name of the relation that a list belongs to.
fn relation_name(list: &TypeInfo) -> String {
    let codec = list.relation_info().and_then(|relation| (relation.data)().codec.as_ref());
    codec.map(|codec| codec.name.clone()).unwrap_or_default()
}

fn of_timer(Timer { due, entity, action, .. }: &Timer, shown: Shown) -> Result<Value> {
    let due = match due {
        Due::After(Length::Ticks(ticks)) => format!("after {ticks} ticks"),
        Due::After(Length::Time(time)) => format!("after {time:?}"),
        Due::At(loop_name, tick) => format!("tick {tick} of `{loop_name}`"),
    };
    let mut values = Vec::new();
    for value in action.lasting_values() {
        values.push((value.info().codec()?.name.as_str().into(), parse(&shown.bytes(value.info(), value.all())?)));
    }
    let does = match action {
        Action::Despawn => "despawn".into(),
        Action::Remove(info) => record([("remove", info.codec()?.name.as_str().into())]),
        Action::Add(_) => record([("add", Value::Map(values))]),
        Action::Spawn(_) => record([("spawn", Value::Map(values))]),
        Action::Emit(_) => record([("emit", Value::Map(values))]),
    };
    Ok(record([
        ("due", due.into()),
        ("entity", entity.map_or(Value::Nil, |entity| entity.to_string().into())),
        ("does", does),
    ]))
}

impl Sorted<'_> {
    pub fn facts(&self, shown: Shown) -> Result<Vec<Fact>> {
        let entities = self.contents.entities;
        let mut facts = Vec::new();
        for slot in entities.alive().iter() {
            facts.push((
                Subject::Entity(entities.at(slot), Part::Id),
                bytes_of(&entities.ids()[slot as usize].get().into()),
            ));
        }
        for &(codec, _, pool) in &self.pools {
            let name = pool.label().map_or_else(|| codec.name.clone(), |label| format!("{}:{label}", codec.name));
            let part = match (
                pool.info().relation_info().filter(|_| pool.info().is_relation_list()),
                relation_name(pool.info()),
            ) {
                (Some(relation), name) if (relation.targets)() == pool.info() => Part::Targets(name),
                (Some(_), name) => Part::Sources(name),
                (None, _) => Part::Component(name),
            };
            for (slot, value) in pool.members().iter().filter_map(|slot| Some((slot, pool.value(slot)?))) {
                facts.push((Subject::Entity(entities.at(slot), part.clone()), shown.bytes(pool.info(), value)?));
            }
        }
        for &(codec, resource) in &self.resources {
            facts.push((Subject::Resource(codec.name.clone()), shown.bytes(resource.info(), resource.all())?));
        }
        facts.extend(self.bookkeeping(shown)?.into_iter().map(|(subject, value)| (subject, bytes_of(&value))));
        facts.sort_unstable();
        Ok(facts)
    }

    fn bookkeeping(&self, shown: Shown) -> Result<Vec<(Subject, Value)>> {
        let (ledger, entities) = (&self.contents.ledger, self.contents.entities);
        let of_slots = |slots: &BitSet| handles(slots.iter().map(|slot| entities.at(slot)));
        let dead = (0..entities.slot_count() as u32).filter(|&slot| !entities.alive().contains(slot));
        let mut facts = vec![
            (Subject::World("seed"), ledger.seed.into()),
            (Subject::World("stopped"), ledger.stopped.into()),
            (Subject::World("last_id"), entities.last_id().into()),
            (Subject::World("last_loop"), ledger.last_loop.as_deref().map_or(Value::Nil, Value::from)),
            (Subject::World("last_handles_of_free_slots"), handles(dead.map(|slot| entities.at(slot)))),
        ];
        facts.extend(ledger.poison.as_deref().map(|system| (Subject::World("poisoned_by"), system.into())));
        let pending_error = ledger.pending_error.as_ref().and_then(StoredError::to_error);
        facts.extend(pending_error.map(|error| (Subject::World("pending_error"), error.to_string().into())));
        for progress in &ledger.loops {
            let clock = record([
                ("tick", progress.clock.ticks.into()),
                ("elapsed", format!("{:?}", progress.clock.elapsed).into()),
                ("tick_length", format!("{:?}", progress.clock.step).into()),
                ("startup_resumes_at", progress.startup_from.map_or(Value::Nil, Value::from)),
            ]);
            facts.push((Subject::Clock(progress.name.to_string()), clock));
        }
        for Unseen { info, codec, watcher, baselines, .. } in &self.watchers {
            let mut was = Vec::new();
            for &(slot, before) in baselines.iter().flatten() {
                was.push((entities.at(slot).to_string().into(), parse(&shown.bytes(info, before)?)));
            }
            let was = if baselines.is_some() { Value::Map(was) } else { Value::Nil };
            let unseen = record([("added", of_slots(&watcher.arrived)), ("changed_from", was)]);
            facts.push((Subject::Seen(format!("{} by {}", codec.name, name_of(&watcher.listing))), unseen));
        }
        for (codec, ResourceWatch { listing, before }) in &self.resource_watches {
            let subject = Subject::Seen(format!("the resource {} by {}", codec.name, name_of(listing)));
            facts.push((subject, parse(&shown.bytes(before.info(), before.all())?)));
        }
        facts.extend(
            Some(self.contents.timers.numbers)
                .filter(|&set| set > 0)
                .map(|set| (Subject::World("timers_set"), set.into())),
        );
        for timer in lasting_in_order(self.contents.timers) {
            facts.push((Subject::Timer(timer.number), of_timer(timer, shown)?));
        }
        for roster in &self.rosters {
            let subject = format!("the members of `{}` by `{}`", roster.key.group_name, roster.key.loop_name);
            facts.push((Subject::Seen(subject), handles(roster.sorted_members())));
        }
        for &((_, first, second), queue) in &self.queues {
            let name = match queue.channel {
                Channel::User(_) => first.to_owned(),
                Channel::Spawned(_) => "Spawned".to_owned(),
                Channel::Despawned(_) => "Despawned".to_owned(),
                Channel::Removed(..) => format!("Removed<{first}>"),
                Channel::Related(info, _) => format!("Related<{}>", relation_name(info)),
                Channel::Unrelated(info, _) => format!("Unrelated<{}>", relation_name(info)),
                Channel::Joined(_) => format!("Joined<{second}> in `{first}`"),
                Channel::Left(_) => format!("Left<{second}> in `{first}`"),
            };
            let (info, (batches, readers)) = (queue.live.info(), queue.lasting_parts());
            let live = (0..queue.live.len()).map(|row| Ok(parse(&shown.bytes(info, queue.live.slice(row..row + 1))?)));
            let lifetimes = batches.iter().map(|batch| {
                record([
                    ("count", batch.len.into()),
                    ("ends", format!("{:?}", batch.lifetime).into()),
                    ("of_last_tick", batch.recent.into()),
                ])
            });
            let events =
                record([("live", Value::Array(live.collect::<Result<_>>()?)), ("lifetimes", lifetimes.collect())]);
            facts.push((Subject::Events(name.clone()), events));
            for reader in readers {
                let seen =
                    record([("count", reader.next.into()), ("first_run", format!("{:?}", reader.first_run).into())]);
                facts.push((Subject::Seen(format!("{name} events by {}", name_of(&reader.listing))), seen));
            }
        }
        Ok(facts)
    }
}
