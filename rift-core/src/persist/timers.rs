//! The timers in a save.

use super::decode::{inconsistent, read_unless_retired};
use super::encode::{Detail, write_values};
use super::types::{Finder, UsedNames};
use super::wire::{Reader, Writer};
use crate::base::{ListSet, Result, ToList, sort_by_number};
use crate::storage::Entities;
use crate::timer::{Action, Due, Length, Timer, Timers};
use crate::types::{Role, TypeInfo, Values};
use crate::world::{Placing, Progress};

/// The timers that a save holds, in the order set.
pub(super) fn lasting_in_order(timers: &Timers) -> Vec<&Timer> {
    let mut lasting = timers.iter().filter(|timer| timer.action.is_lasting()).to_list();
    sort_by_number(&mut lasting, |timer| timer.number);
    lasting
}

pub(super) fn write_timers(out: &mut Writer, timers: &Timers, names: &UsedNames) -> Result<()> {
    let timers = lasting_in_order(timers);
    out.u64(timers.len() as u64);
    for Timer { number, due, entity, action } in timers {
        out.u64(*number);
        match due {
            Due::After(Length::Ticks(ticks)) => {
                out.u8(0);
                out.u64(*ticks);
            }
            Due::After(Length::Time(time)) => {
                out.u8(1);
                out.duration(*time);
            }
            Due::At(loop_name, tick) => {
                out.u8(2);
                out.text(loop_name);
                out.u64(*tick);
            }
        }
        out.u8(match action {
            Action::Despawn => 0,
            Action::Remove(_) => 1,
            Action::Add(_) => 2,
            Action::Spawn(_) => 3,
            Action::Emit(_) => 4,
        });
        if let Some(entity) = entity {
            out.entity(*entity);
        }
        match action {
            Action::Despawn => {}
            Action::Remove(info) => out.text(&names.codec_of(info)?.name),
            _ => {
                for value in out.table(&action.lasting_values().to_list())? {
                    out.text(&names.codec_of(value.info())?.name);
                    write_values(out, value.info(), &[value.all()], Detail::Whole)?;
                }
            }
        }
    }
    Ok(())
}

/// `loops` are sorted by name.
pub(super) fn read_timers(
    input: &mut Reader<'_>,
    known: &Finder<'_>,
    entities: &Entities,
    loops: &[Progress],
) -> Result<Timers> {
    let (mut timers, mut next) = (Timers::default(), 0);
    timers.numbers = input.u64()?;
    if timers.numbers > i64::MAX as u64 {
        return Err(inconsistent("it has set more timers than a world can"));
    }
    for _ in 0..input.u64()? {
        let number = input.u64()?;
        if !(next..timers.numbers).contains(&number) {
            return Err(inconsistent(format!("timer {number} is listed twice or out of order, or has not been set")));
        }
        next = number + 1;
        let due = read_due(input, loops)?;
        let kind = input.u8()?;
        let entity = (kind <= 2).then(|| input.entity()).transpose()?;
        if let Some(dead) = entity.filter(|&entity| !entities.contains(entity)) {
            return Err(inconsistent(format!("a timer is set on {dead:?}, which is not alive")));
        }
        let action = match kind {
            0 => Action::Despawn,
            1 => match writable(known, input.text()?, 0)? {
                Some(info) => Action::Remove(info),
                None => continue,
            },
            2 => Action::Add(read_bundle(input, known)?),
            3 => Action::Spawn(read_bundle(input, known)?),
            4 => Action::Emit(input.list(|input| {
                let info = known.find(Role::Event, input.text()?, 1)?;
                read_unless_retired(input, info, 1)
            })?),
            _ => return Err(inconsistent(format!("{kind} is no kind of timer"))),
        };
        timers.insert(Timer { number, due, entity, action });
    }
    Ok(timers)
}

fn read_due(input: &mut Reader<'_>, loops: &[Progress]) -> Result<Due> {
    match input.u8()? {
        0 => Ok(Due::After(Length::Ticks(input.u64()?))),
        1 => Ok(Due::After(Length::Time(input.duration()?))),
        2 => {
            let name = input.text()?;
            let found = loops.binary_search_by_key(&name, |progress| &progress.name);
            let index = found.map_err(|_| inconsistent(format!("a timer waits for `{name}`, which has no clock")))?;
            Ok(Due::At(loops[index].name.clone(), input.u64()?))
        }
        kind => Err(inconsistent(format!("{kind} is no kind of delay"))),
    }
}

fn writable(known: &Finder<'_>, name: &str, count: usize) -> Result<Option<&'static TypeInfo>> {
    match known.find(Role::Component, name, count)? {
        Some(info) if info.attachment::<Placing>().is_none() => {
            Err(inconsistent(format!("a timer changes {name:?}, which is read-only")))
        }
        found => Ok(found),
    }
}

fn read_bundle(input: &mut Reader<'_>, known: &Finder<'_>) -> Result<Vec<Values>> {
    let mut names = ListSet::default();
    input.list(|input| match input.text()? {
        name if names.insert(name) => read_unless_retired(input, writable(known, name, 1)?, 1),
        name => Err(inconsistent(format!("a timer adds {name:?} twice"))),
    })
}
