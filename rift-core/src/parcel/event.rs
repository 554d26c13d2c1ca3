//! One event as bytes, on its way to another world. Its handles and ids are dead there, as an outsider's are in a parcel.

use super::numbering::{arriving_as, with_parcel_numbers};
use crate::base::{Result, SaveFault};
use crate::persist::{Reader, Writer, check_used_up};
use crate::types::{Event, TypeInfo, Values};
use crate::world::World;

/// Its saved name, its version and its value. Fails if the value would not come back as it is.
pub fn write_event<E: Event>(world: &World, event: E) -> Result<Vec<u8>> {
    let event = Values::of(TypeInfo::event::<E>(), event);
    let codec = event.info().codec()?;
    with_parcel_numbers(world, &[], || {
        let mut out = Writer::default();
        out.text(&codec.name);
        out.u32(codec.version);
        out.values(event.info(), [event.all()])?;
        Ok(out.bytes)
    })
}

/// What [`write_event`] wrote, if that was an `E`.
pub fn read_event<E: Event>(written: &[u8]) -> Option<E> {
    let info = TypeInfo::event::<E>();
    decode(written, |name| Ok((info.codec()?.name == name).then_some(info))).ok()?.pop()
}

pub(super) fn decode(written: &[u8], find: impl FnOnce(&str) -> Result<Option<&'static TypeInfo>>) -> Result<Values> {
    let mut input = Reader(written);
    let (name, version, value) = (input.text()?, input.u32()?, input.block()?);
    check_used_up(&input)?;
    let info = find(name)?.ok_or_else(|| SaveFault::UnknownType { name: name.to_owned() })?;
    arriving_as(Vec::new(), 0).during(|| info.codec()?.decode(info, version, value, 1))
}
