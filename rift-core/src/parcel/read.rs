//! Reading the body of a parcel: first its outline, which needs no world, and then its values.

use std::any::TypeId;
use std::sync::Arc;

use super::contents::{Column, Contents, Pairs, PendingTimer, Target};
use crate::base::{BitSet, ListSet, Result, ToList, word_of_range};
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
    #[cfg_attr(debug_assertions, inline)]
    fn read(name: &'a str, input: &mut Reader<'a>) -> Result<Self> {
        Ok(Self { name, version: input.u32()?, bytes: input.block()? })
    }

    #[cfg_attr(debug_assertions, inline)]
    fn decode(&self, info: &'static TypeInfo, count: usize) -> Result<Values> {
        decode_values(info, self.version, self.bytes, count)
    }
}

impl<'a> Outline<'a> {
    #[cfg_attr(debug_assertions, inline)]
    pub fn read(body: &'a [u8]) -> Result<Self> {
        let input = &mut Reader(body);
        let count = input.u32()?;
        let member = |input: &mut Reader<'_>| match input.u32()? {
            place if place < count => Ok(place),
            place => Err(inconsistent(format!("it names entity {place}, but holds only {count}"))),
        };
        let root = member(input)?;
        let (mut names, mut taken) = (Vec::new(), ListSet::default());
        for _ in 0..count {
            match *names.push_mut(input.optional_text()?) {
                Some(name) if !taken.insert(name) => {
                    return Err(inconsistent(format!("two entities are named {name:?}")));
                }
                _ => {}
            }
        }
        let (places, mut allowance) = (0..names.len(), Allowance::of(body.len()));
        let components = input.table(|input| {
            let (name, label) = (input.text()?, input.optional_text()?);
            let owners = input.slots(&format_args!("{name:?}"), &|index| {
                if index < places.end.div_ceil(64) { word_of_range(index, &places) } else { 0 }
            })?;
            label.map(|_| allowance.charge(&owners)).transpose()?;
            Ok(((name, label), Some((Encoded::read(name, input)?, label, owners))))
        })?;
        let relations = input.table(|input| {
            let (name, mut ends) = (input.text()?, Vec::new());
            for _ in 0..input.u64()? {
                ends.push([member(input)?, member(input)?]);
            }
            Ok((name, Some((Encoded::read(name, input)?, ends))))
        })?;
        let mut timers = Vec::new();
        for _ in 0..input.u64()? {
            timers.push((member(input)?, read_wait(input)?, read_effect(input)?));
        }
        check_used_up(input).map(|()| Self { names, root, components, relations, timers })
    }

    /// Handles and ids go through the map that is in force.
    #[cfg_attr(debug_assertions, inline)]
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
            components.push(Column { info, label: label.map(Arc::from), owners: owners.iter().to_list(), values });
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
            let ends = ends.iter().map(|&[source, target]| (source, Target::Member(target))).to_list();
            relations.push(Pairs { relation, ends, data });
        }
        for (owner, wait, effect) in self.timers {
            let action = match effect {
                Effect::Despawn => Some(Action::Despawn),
                Effect::Remove(name) => writable(name, 0)?.map(Action::Remove),
                Effect::Add(bundle) => {
                    let mut values = Vec::new();
                    for part in &bundle {
                        if let Some(info) = writable(part.name, 1)? {
                            values.push(part.decode(info, 1)?);
                        }
                    }
                    Some(Action::Add(values))
                }
            };
            if let Some(action) = action {
                timers.push(PendingTimer { owner, wait, action });
            }
        }
        let names = self.names.iter().map(|name| name.map(Arc::from)).to_list();
        Ok(Contents { names, components, relations, timers })
    }
}

#[cfg_attr(debug_assertions, inline)]
fn read_wait(input: &mut Reader<'_>) -> Result<Wait> {
    let loop_name = input.optional_text()?.map(Arc::from);
    let length = if input.flag()? { Length::Time(input.duration()?) } else { Length::Ticks(input.u64()?) };
    Ok(Wait { length, loop_name })
}

#[cfg_attr(debug_assertions, inline)]
fn read_effect<'a>(input: &mut Reader<'a>) -> Result<Effect<'a>> {
    match input.u8()? {
        0 => Ok(Effect::Despawn),
        1 => Ok(Effect::Remove(input.text()?)),
        2 => {
            let mut names = ListSet::default();
            let bundle = input.list(|input| match input.text()? {
                name if names.insert(name) => Ok(Some(Encoded::read(name, input)?)),
                name => Err(inconsistent(format!("a timer adds {name:?} twice"))),
            })?;
            Ok(Effect::Add(bundle))
        }
        kind => Err(inconsistent(format!("{kind} is no kind of timer"))),
    }
}

/// Refuses pairs of which one would replace another, as after a relation has become `one` or `symmetric`.
#[cfg_attr(debug_assertions, inline)]
fn check_pairs(ends: &[[u32; 2]], rules: Rules) -> Result<(), &'static str> {
    let (mut pairs, mut sources, mut has_several) = (ListSet::with_capacity(ends.len()), BitSet::new(), false);
    for &[a, b] in ends {
        let is_mirrored = rules.is_symmetric && a != b;
        if !pairs.insert([a, b]) || is_mirrored && !pairs.insert([b, a]) {
            return Err("a pair is listed twice");
        }
        has_several |= !sources.insert(a) || is_mirrored && !sources.insert(b);
    }
    if rules.is_one && has_several { Err("the relation is `one`, but an entity has several targets") } else { Ok(()) }
}

/// Climbs from each entity until it meets one that has been passed. If this same climb passed it, it is in a cycle.
#[cfg_attr(debug_assertions, inline)]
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
