//! Writing the body of a parcel. `docs/save-format.md` describes it.

use super::contents::{Contents, PendingTimer, Target};
use crate::base::{BitSet, Result, sort_by};
use crate::persist::{Allowance, UsedNames, Writer};
use crate::timer::{Action, Length};
use crate::types::{Slice, TypeInfo};

pub fn write_body(out: &mut Writer, contents: &Contents<Vec<Slice<'_>>>, root: u32) -> Result<()> {
    let (start, names) = (out.bytes.len(), UsedNames::default());
    let name_of = |info| names.codec_of(info).map(|codec| &*codec.name);
    out.u32(contents.names.len() as u32);
    out.u32(root);
    contents.names.iter().for_each(|name| out.optional_text(name.as_deref()));

    let mut columns = Vec::new();
    for column in &contents.components {
        let mut owners = BitSet::new();
        column.owners.iter().for_each(|&owner| _ = owners.insert(owner));
        columns.push(((name_of(column.info)?, column.label.as_deref()), owners, column));
    }
    sort_by(&mut columns, |(a, ..), (b, ..)| a.cmp(b));
    out.table(&columns, |out, ((name, label), owners, column)| {
        out.text(name);
        out.optional_text(*label);
        out.slots(owners);
        write_values(out, column.info, &column.values)
    })?;

    let relations = contents.relations.iter().map(|pairs| Ok((name_of((pairs.relation.targets)())?, pairs)));
    let mut relations = relations.collect::<Result<Vec<_>>>()?;
    sort_by(&mut relations, |(a, _), (b, _)| a.cmp(b));
    out.table(&relations, |out, (name, pairs)| {
        out.text(name);
        out.u64(pairs.ends.len() as u64);
        for &(source, target) in &pairs.ends {
            let Target::Member(target) = target else { unreachable!("an export keeps no pair with an outsider") };
            out.u32(source);
            out.u32(target);
        }
        write_values(out, (pairs.relation.data)(), &pairs.data)
    })?;

    out.u64(contents.timers.len() as u64);
    contents.timers.iter().try_for_each(|timer| write_timer(out, timer, &names))?;

    let mut allowance = Allowance::of(out.bytes.len() - start);
    columns.iter().filter(|((_, label), ..)| label.is_some()).try_for_each(|(_, owners, _)| allowance.charge(owners))
}

fn write_values(out: &mut Writer, info: &TypeInfo, values: &[Slice<'_>]) -> Result<()> {
    out.u32(info.codec()?.version);
    out.block(|out| out.values(|bytes| info.encode(values.iter().copied(), bytes)))
}

fn write_timer(out: &mut Writer, PendingTimer { owner, wait, action }: &PendingTimer, names: &UsedNames) -> Result<()> {
    out.u32(*owner);
    out.optional_text(wait.loop_name.as_deref());
    out.flag(matches!(wait.length, Length::Time(_)));
    match wait.length {
        Length::Ticks(ticks) => out.u64(ticks),
        Length::Time(time) => out.duration(time),
    }
    match action {
        Action::Despawn => out.u8(0),
        Action::Remove(info) => {
            out.u8(1);
            out.text(&names.codec_of(info)?.name);
        }
        _ => {
            out.u8(2);
            out.table(action.values(), |out, value| {
                out.text(&names.codec_of(value.info())?.name);
                write_values(out, value.info(), &[value.all()])
            })?;
        }
    }
    Ok(())
}
