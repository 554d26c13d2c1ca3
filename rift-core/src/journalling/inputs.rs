//! The inputs of a tick, which are the events emitted from outside since the last one, as bytes and back.

use super::is_namesake;
use crate::base::{Audience, Result, SaveFault};
use crate::event::{Channel, EventQueue, Lifetime};
use crate::persist::{Finder, Reader, Writer};
use crate::types::{Role, TypeInfo};
use crate::world::World;

fn user_queues(world: &World) -> impl Iterator<Item = (&'static TypeInfo, &EventQueue)> {
    world.data().events.queues().iter().filter_map(|queue| match queue.channel {
        Channel::User(info) => Some((info, queue)),
        _ => None,
    })
}

/// The inputs that are not transient, in the form that `docs/journal.md` describes. `None` if they would not come back as
/// they are. Fails if the type of one has no marking.
pub fn write_inputs(world: &World) -> Result<Option<Vec<u8>>> {
    let (mut out, mut comes_back) = (Writer::default(), true);
    for (info, queue) in user_queues(world).filter(|(info, queue)| !info.transient && !queue.unsealed().is_empty()) {
        let (codec, rows) = (info.codec()?, queue.unsealed());
        let mut known = user_queues(world).map(|(other, _)| other).chain(world.data().registered.iter().copied());
        comes_back &= !known.any(|other| is_namesake(info, other));
        out.text(&codec.name);
        out.u32(codec.version);
        out.u64(rows.len() as u64);
        comes_back &= out.values(info, [queue.live.slice(rows)]).is_ok();
    }
    Ok(comes_back.then_some(out.bytes))
}

/// Whether a system of a tick is about to read transient events from outside, which nothing can store.
pub fn has_transient_inputs(world: &World) -> bool {
    user_queues(world).filter(|(info, _)| info.transient).any(|(_, queue)| {
        // Startup or a `run_once` may have given them a lifetime already.
        let is_from_outside = |lifetime: &Lifetime| matches!(lifetime, Lifetime::AnyTick | Lifetime::Runs(..));
        let has_any =
            !queue.unsealed().is_empty() || queue.batches.iter().any(|batch| is_from_outside(&batch.lifetime));
        has_any && queue.readers.iter().any(|reader| reader.listing.audience == Audience::Tick)
    })
}

/// Emits what [`write_inputs`] wrote.
///
/// A type that cannot be found is passed over: the types that the loop reads are registered, and an input that no system
/// reads leaves no trace. The checksum after the tick has the last word.
pub fn emit_inputs(world: &mut World, bytes: &[u8]) -> Result<()> {
    if bytes.is_empty() {
        return Ok(());
    }
    let (finder, mut input) = (Finder::new(world, &[]), Reader(bytes));
    while !input.0.is_empty() {
        let (name, version, count, values) = (input.text()?, input.u32()?, input.u64()?, input.block()?);
        // Each value takes a byte at least.
        let count = usize::try_from(count).ok().filter(|&count| count <= values.len());
        let count = count.ok_or_else(|| SaveFault::inconsistent("there are more events than bytes"))?;
        if let Ok(Some(info)) = finder.find(Role::Event, name, count) {
            let events = info.codec()?.decode(info, version, values, count)?;
            world.parts_mut().0.events.emit_untyped(events);
        }
    }
    Ok(())
}
