//! Reading the body of a parcel: first its outline, which needs no world, and then its values.

use std::any::TypeId;
use std::sync::Arc;

use hashbrown::HashSet;

use super::contents::{Column, Contents, Pairs, PendingTimer, Target};
use crate::base::{BitSet, Result, word_of_range};
use crate::persist::{Allowance, Finder, Reader, check_used_up, decode_values, inconsistent};
use crate::storage::Rules;
use crate::timer::{Action, Length};
use crate::types::{Parent, Role, TypeInfo, Values};
use crate::world::{Placing, Wait};

/// A parcel whose parts fit together, though their types are only names so far.
pub struct Outline<'a> {
    pub names: Vec<Option<&'a str>>,
    pub root: u32,
    components: Vec<(Encoded<'a>, Option<&'a str>, BitSet)>,
    relations: Vec<(Encoded<'a>, Vec<[u32; 2]>)>,
    timers: Vec<(u32, Wait, Effect<'a>)>,
}

/// Values of the type that is saved as `name`.
struct Encoded<'a> {
    name: &'a str,
    version: u32,
    bytes: &'a [u8],
}

enum Effect<'a> {
    Despawn,
    Remove(&'a str),
    Add(Vec<Encoded<'a>>),
}

impl<'a> Encoded<'a> {
    fn read(name: &'a str, input: &mut Reader<'a>) -> Result<Self> {
        Ok(Self { name, version: input.u32()?, bytes: input.block()? })
    }

    fn decode(&self, info: &'static TypeInfo, count: usize) -> Result<Values> {
        decode_values(info, self.version, self.bytes, count)
    }
}

impl<'a> Outline<'a> {
    pub fn read(body: &'a [u8]) -> Result<Self> {
        let input = &mut Reader(body);
        let count = input.u32()?;
        let member = |input: &mut Reader<'_>| match input.u32()? {
            place if place < count => Ok(place),
            place => Err(inconsistent(format!("it names entity {place}, but holds only {count}"))),
        };
        let root = member(input)?;
        let names = (0..count).map(|_| input.optional_text()).collect::<Result<Vec<_>>>()?;
        if let Some(name) = first_repeat(names.iter().flatten()) {
            return Err(inconsistent(format!("two entities are named {name:?}")));
        }
        let (places, mut allowance) = (0..names.len(), Allowance::of(body.len()));
        let components = input.table(|input| {
            let (name, label) = (input.text()?, input.optional_text()?);
            let owners = input.slots(&format_args!("{name:?}"), |index| {
                if index < places.end.div_ceil(64) { word_of_range(index, &places) } else { 0 }
            })?;
            label.map(|_| allowance.charge(&owners)).transpose()?;
            Ok(((name, label), (Encoded::read(name, input)?, label, owners)))
        })?;
        let relations = input.table(|input| {
            let name = input.text()?;
            let ends = (0..input.u64()?).map(|_| Ok([member(input)?, member(input)?])).collect::<Result<_>>()?;
            Ok((name, (Encoded::read(name, input)?, ends)))
        })?;
        let timers = (0..input.u64()?).map(|_| Ok((member(input)?, read_wait(input)?, read_effect(input)?)));
        let timers = timers.collect::<Result<_>>()?;
        check_used_up(input).map(|()| Self { names, root, components, relations, timers })
    }

    /// Handles and ids go through the map that is in force.
    pub fn decode(self, known: &Finder<'_>) -> Result<Contents<Values>> {
        let writable = |name: &str, count| match known.find(Role::Component, name, count)? {
            Some(info) if info.attachment::<Placing>().is_none() => {
                Err(inconsistent(format!("it holds {name:?} as a plain component")))
            }
            found => Ok(found),
        };
        let (mut components, mut relations, mut timers) = (Vec::new(), Vec::new(), Vec::new());
        for (encoded, label, owners) in self.components {
            let Some(info) = writable(encoded.name, owners.len())? else { continue };
            let values = encoded.decode(info, owners.len())?;
            components.push(Column { info, label: label.map(Arc::from), owners: owners.iter().collect(), values });
        }
        for (encoded, ends) in self.relations {
            let fault = |reason| inconsistent(format!("in {:?}, {reason}", encoded.name));
            let Some(info) = known.find(Role::Component, encoded.name, ends.len())? else { continue };
            let relation = info.relation_info().filter(|relation| (relation.targets)() == info);
            let relation = relation.ok_or_else(|| fault("there are pairs, but it is no relation"))?;
            check_pairs(&ends, relation.rules).map_err(fault)?;
            if info.id() == TypeId::of::<Parent>() && has_cycle(&ends, self.names.len()) {
                return Err(fault("an entity is its own ancestor"));
            }
            let data = encoded.decode((relation.data)(), ends.len())?;
            let ends = ends.into_iter().map(|[source, target]| (source, Target::Member(target))).collect();
            relations.push(Pairs { relation, ends, data });
        }
        for (owner, wait, effect) in self.timers {
            let action = match effect {
                Effect::Despawn => Some(Action::Despawn),
                Effect::Remove(name) => writable(name, 0)?.map(Action::Remove),
                Effect::Add(bundle) => {
                    let decode = |part: &Encoded<'_>| writable(part.name, 1)?.map(|it| part.decode(it, 1)).transpose();
                    Some(Action::Add(bundle.iter().filter_map(|part| decode(part).transpose()).collect::<Result<_>>()?))
                }
            };
            timers.extend(action.map(|action| PendingTimer { owner, wait, action }));
        }
        let names = self.names.into_iter().map(|name| name.map(Arc::from)).collect();
        Ok(Contents { names, components, relations, timers })
    }
}

fn read_wait(input: &mut Reader<'_>) -> Result<Wait> {
    let loop_name = input.optional_text()?.map(Arc::from);
    let length = if input.flag()? { Length::Time(input.duration()?) } else { Length::Ticks(input.u64()?) };
    Ok(Wait { length, loop_name })
}

fn read_effect<'a>(input: &mut Reader<'a>) -> Result<Effect<'a>> {
    match input.u8()? {
        0 => Ok(Effect::Despawn),
        1 => Ok(Effect::Remove(input.text()?)),
        2 => {
            let bundle = input.list(|input| Encoded::read(input.text()?, input))?;
            match first_repeat(bundle.iter().map(|part| part.name)) {
                Some(name) => Err(inconsistent(format!("a timer adds {name:?} twice"))),
                None => Ok(Effect::Add(bundle)),
            }
        }
        kind => Err(inconsistent(format!("{kind} is no kind of timer"))),
    }
}

fn first_repeat<T: Copy + Eq + std::hash::Hash>(mut items: impl Iterator<Item = T>) -> Option<T> {
    let mut seen = HashSet::new();
    items.find(|&item| !seen.insert(item))
}

/// Refuses pairs of which one would replace another, as after a relation has become `one` or `symmetric`.
fn check_pairs(ends: &[[u32; 2]], rules: Rules) -> Result<(), &'static str> {
    let reversed = ends.iter().filter(|[a, b]| rules.is_symmetric && a != b).map(|&[a, b]| [b, a]);
    let all = ends.iter().copied().chain(reversed);
    if first_repeat(all.clone()).is_some() {
        Err("a pair is listed twice")
    } else if rules.is_one && first_repeat(all.map(|[source, _]| source)).is_some() {
        Err("the relation is `one`, but an entity has several targets")
    } else {
        Ok(())
    }
}

/// Climbs from each entity until it meets one that has been passed. If this same climb passed it, it is in a cycle.
fn has_cycle(ends: &[[u32; 2]], count: usize) -> bool {
    let (mut parents, mut passed_by) = (vec![None; count], vec![None; count]);
    ends.iter().for_each(|&[child, parent]| parents[child as usize] = Some(parent as usize));
    (0..count).any(|start| {
        let mut next = Some(start);
        while let Some(place) = next.filter(|&place| passed_by[place].is_none()) {
            (passed_by[place], next) = (Some(start), parents[place]);
        }
        next.is_some_and(|place| passed_by[place] == Some(start))
    })
}
