//! Writing the body of a parcel. `docs/save-format.md` describes it.

use super::contents::{Contents, PendingTimer, Target};
use crate::base::{BitSet, Result, sort_by};
use crate::persist::{Allowance, Detail, UsedNames, Writer, write_values};
use crate::timer::{Action, Length};
use crate::types::Slice;

#[cfg_attr(debug_assertions, inline)]
pub fn write_body(out: &mut Writer, contents: &Contents<Vec<Slice<'_>>>, root: u32) -> Result<()> {
    let (start, names) = (out.bytes.len(), UsedNames::default());
    let name_of = |info| names.codec_of(info).map(|codec| &*codec.name);
    out.u32(contents.names.len() as u32);
    out.u32(root);
    for name in &contents.names {
        out.optional_text(name.as_deref());
    }

    let mut columns = Vec::new();
    for column in &contents.components {
        let mut owners = BitSet::new();
        column.owners.iter().for_each(|&owner| _ = owners.insert(owner));
        columns.push(((name_of(column.info)?, column.label.as_deref()), owners, column));
    }
    sort_by(&mut columns, |(a, ..), (b, ..)| a.cmp(b));
    for ((name, label), owners, column) in out.table(&columns)? {
        out.text(name);
        out.optional_text(*label);
        out.slots(owners);
        write_values(out, column.info, &column.values, Detail::Whole)?;
    }

    let mut relations = Vec::new();
    for pairs in &contents.relations {
        relations.push((name_of((pairs.relation.targets)())?, pairs));
    }
    sort_by(&mut relations, |(a, _), (b, _)| a.cmp(b));
    for (name, pairs) in out.table(&relations)? {
        out.text(name);
        out.u64(pairs.ends.len() as u64);
        for &(source, target) in &pairs.ends {
            let Target::Member(target) = target else { unreachable!("an export keeps no pair with an outsider") };
            out.u32(source);
            out.u32(target);
        }
        write_values(out, (pairs.relation.data)(), &pairs.data, Detail::Whole)?;
    }

    out.u64(contents.timers.len() as u64);
    for timer in &contents.timers {
        write_timer(out, timer, &names)?;
    }

    let mut allowance = Allowance::of(out.bytes.len() - start);
    for ((_, label), owners, _) in &columns {
        if label.is_some() {
            allowance.charge(owners)?;
        }
    }
    Ok(())
}

#[cfg_attr(debug_assertions, inline)]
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
            for value in out.table(action.values())? {
                out.text(&names.codec_of(value.info())?.name);
                write_values(out, value.info(), &[value.all()], Detail::Whole)?;
            }
        }
    }
    Ok(())
}
