//! A world as a sorted list of small facts, for people to read.

use super::encode::{Sorted, Unseen};
use super::stored_error::StoredError;
use super::timers::lasting_in_order;
use crate::base::{Entity, Listing, Result, sort_by};
use crate::change::ResourceWatch;
use crate::event::Channel;
use crate::timer::{Action, Due, Length, Timer};
use crate::types::{Packed, Slice, TypeInfo};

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
pub(super) type Fact = (Subject, Packed);

/// How a value of the user's appears in a fact.
#[derive(Clone, Copy)]
pub(crate) enum Shown {
    AsSaved,
    /// As the checksum sees it, so that equal maps are equal in any order.
    AsDigest,
}

impl Shown {
    #[cfg_attr(debug_assertions, inline)]
    fn packed(self, info: &TypeInfo, value: Slice<'_>) -> Result<Packed> {
        let mut bytes = Vec::new();
        match self {
            Self::AsSaved => info.show(value, &mut bytes).map(|()| Packed(bytes)),
            Self::AsDigest => Ok(Packed::of(&info.digest(value)?)),
        }
    }
}

fn handles(entities: impl Iterator<Item = Entity>) -> Packed {
    let mut texts = Vec::new();
    for entity in entities {
        texts.push(Packed::of(&entity.to_string()));
    }
    Packed::array(&texts)
}

#[cfg_attr(debug_assertions, inline)]
fn name_of(listing: &Listing) -> String {
    let repeat = if listing.number == 0 { String::new() } else { format!(" (listing {})", listing.number + 1) };
    format!("`{}`{repeat} in `{}`", listing.system, listing.loop_name)
}

/// The saved name of the relation that a list belongs to.
#[cfg_attr(debug_assertions, inline)]
fn relation_name(list: &TypeInfo) -> String {
    let codec = list.relation_info().and_then(|relation| (relation.data)().codec.as_ref());
    codec.map(|codec| codec.name.clone()).unwrap_or_default()
}

#[cfg_attr(debug_assertions, inline)]
fn of_timer(Timer { due, entity, action, .. }: &Timer, shown: Shown) -> Result<Packed> {
    let due = match due {
        Due::After(Length::Ticks(ticks)) => format!("after {ticks} ticks"),
        Due::After(Length::Time(time)) => format!("after {time:?}"),
        Due::At(loop_name, tick) => format!("tick {tick} of `{loop_name}`"),
    };
    let mut values = Vec::new();
    for value in action.lasting_values() {
        values.push((value.info().codec()?.name.as_str(), shown.packed(value.info(), value.all())?));
    }
    let does = match action {
        Action::Despawn => Packed::of("despawn"),
        Action::Remove(info) => Packed::map(&[("remove", Packed::of(&info.codec()?.name))]),
        Action::Add(_) => Packed::map(&[("add", Packed::map(&values))]),
        Action::Spawn(_) => Packed::map(&[("spawn", Packed::map(&values))]),
        Action::Emit(_) => Packed::map(&[("emit", Packed::map(&values))]),
    };
    let entity = Packed::of(&entity.map(|entity| entity.to_string()));
    Ok(Packed::map(&[("due", Packed::of(&due)), ("entity", entity), ("does", does)]))
}

impl Sorted<'_> {
    #[cfg_attr(debug_assertions, inline)]
    pub fn facts(&self, shown: Shown) -> Result<Vec<Fact>> {
        let entities = self.contents.entities;
        let mut facts = Vec::new();
        for slot in entities.alive().iter() {
            facts
                .push((Subject::Entity(entities.at(slot), Part::Id), Packed::of(&entities.ids()[slot as usize].get())));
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
            for slot in pool.members().iter() {
                let Some(value) = pool.value(slot) else { continue };
                facts.push((Subject::Entity(entities.at(slot), part.clone()), shown.packed(pool.info(), value)?));
            }
        }
        for &(codec, resource) in &self.resources {
            facts.push((Subject::Resource(codec.name.clone()), shown.packed(resource.info(), resource.all())?));
        }
        facts.append(&mut self.bookkeeping(shown)?);
        sort_by(&mut facts, Fact::cmp);
        Ok(facts)
    }

    #[cfg_attr(debug_assertions, inline)]
    fn bookkeeping(&self, shown: Shown) -> Result<Vec<Fact>> {
        let (ledger, entities) = (&self.contents.ledger, self.contents.entities);
        let dead = (0..entities.slot_count() as u32).filter(|&slot| !entities.alive().contains(slot));
        let mut facts = vec![
            (Subject::World("seed"), Packed::of(&ledger.seed)),
            (Subject::World("stopped"), Packed::of(&ledger.stopped)),
            (Subject::World("last_id"), Packed::of(&entities.last_id())),
            (Subject::World("last_loop"), Packed::of(&ledger.last_loop.as_deref())),
            (Subject::World("last_handles_of_free_slots"), handles(dead.map(|slot| entities.at(slot)))),
        ];
        if let Some(system) = ledger.poison.as_deref() {
            facts.push((Subject::World("poisoned_by"), Packed::of(system)));
        }
        if let Some(error) = ledger.pending_error.as_ref().and_then(StoredError::to_error) {
            facts.push((Subject::World("pending_error"), Packed::of(&error.to_string())));
        }
        for progress in &ledger.loops {
            let clock = Packed::map(&[
                ("tick", Packed::of(&progress.clock.ticks)),
                ("elapsed", Packed::of(&format!("{:?}", progress.clock.elapsed))),
                ("tick_length", Packed::of(&format!("{:?}", progress.clock.step))),
                ("startup_resumes_at", Packed::of(&progress.startup_from)),
            ]);
            facts.push((Subject::Clock(progress.name.to_string()), clock));
        }
        for Unseen { info, codec, watcher, baselines, .. } in &self.watchers {
            let mut was = Vec::new();
            for &(slot, before) in baselines.as_deref().unwrap_or_default() {
                was.push((entities.at(slot).to_string(), shown.packed(info, before)?));
            }
            let was = if baselines.is_some() { Packed::map(&was) } else { Packed::of(&()) };
            let added = handles(watcher.arrived.iter().map(|slot| entities.at(slot)));
            let unseen = Packed::map(&[("added", added), ("changed_from", was)]);
            facts.push((Subject::Seen(format!("{} by {}", codec.name, name_of(&watcher.listing))), unseen));
        }
        for (codec, ResourceWatch { listing, before }) in &self.resource_watches {
            let subject = Subject::Seen(format!("the resource {} by {}", codec.name, name_of(listing)));
            facts.push((subject, shown.packed(before.info(), before.all())?));
        }
        if self.contents.timers.numbers > 0 {
            facts.push((Subject::World("timers_set"), Packed::of(&self.contents.timers.numbers)));
        }
        for timer in lasting_in_order(self.contents.timers) {
            facts.push((Subject::Timer(timer.number), of_timer(timer, shown)?));
        }
        for roster in &self.rosters {
            let subject = format!("the members of `{}` by `{}`", roster.key.group_name, roster.key.loop_name);
            facts.push((Subject::Seen(subject), handles(roster.sorted_members().into_iter())));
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
            let (mut live, mut lifetimes) = (Vec::new(), Vec::new());
            for row in 0..queue.live.len() {
                live.push(shown.packed(info, queue.live.slice(row..row + 1))?);
            }
            for batch in &batches {
                lifetimes.push(Packed::map(&[
                    ("count", Packed::of(&batch.len)),
                    ("ends", Packed::of(&format!("{:?}", batch.lifetime))),
                    ("of_last_tick", Packed::of(&batch.recent)),
                ]));
            }
            let events = Packed::map(&[("live", Packed::array(&live)), ("lifetimes", Packed::array(&lifetimes))]);
            facts.push((Subject::Events(name.clone()), events));
            for reader in &readers {
                let first_run = Packed::of(&format!("{:?}", reader.first_run));
                let seen = Packed::map(&[("count", Packed::of(&reader.next)), ("first_run", first_run)]);
                facts.push((Subject::Seen(format!("{name} events by {}", name_of(&reader.listing))), seen));
            }
        }
        Ok(facts)
    }
}
