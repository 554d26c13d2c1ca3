//! Writing values, and reading them back at once. Better no save than one that will not load, or loads as something else.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::audit::Audit;
use super::write::Writer;
use super::{Reader, Refusal, mark_readable};
use crate::types::digest::{Digest, have_one_outline, saves_alike};

/// How many shapes are remembered to come back. Most types have one.
const SHAPES_KEPT: usize = 32;

/// Whether some values needed more than plain MessagePack.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Extensions {
    #[default]
    Unused,
    Used,
}

/// Appends the values end to end, only to be shown.
pub fn write_each<'a, T: Serialize + 'a>(
    mut values: impl Iterator<Item = &'a T>,
    out: &mut Vec<u8>,
) -> Result<(), String> {
    let mut writer = Writer::new(std::mem::take(out));
    values.try_for_each(|value| value.serialize(&mut writer))?;
    *out = writer.out;
    Ok(())
}

/// Appends the values end to end, if each will come back as it is.
pub fn write_checked<'a, T: Serialize + DeserializeOwned + 'a>(
    mut stretches: impl Iterator<Item = &'a [T]>,
    out: &mut Vec<u8>,
) -> Result<Extensions, String> {
    // It owns the bytes, which saves an indirection for each that it writes.
    let mut writer = Writer::new(std::mem::take(out));
    let mut safe_shapes = [None; SHAPES_KEPT];
    stretches.try_for_each(|values| write_stretch(values, &mut writer, &mut safe_shapes))?;
    *out = writer.out;
    Ok(writer.extensions)
}

/// Not inlined, so that each type gets one copy of this loop, whichever iterator feeds it.
#[inline(never)]
fn write_stretch<T: Serialize + DeserializeOwned>(
    values: &[T],
    writer: &mut Writer,
    safe_shapes: &mut [Option<u64>; SHAPES_KEPT],
) -> Result<(), Refusal> {
    for value in values {
        let start = writer.out.len();
        writer.shape = Digest::new();
        value.serialize(&mut *writer)?;
        let shape = writer.shape.finish();
        let known = &mut safe_shapes[shape as usize % SHAPES_KEPT];
        if *known != Some(shape) && check(value, writer, start)?.is_clean() {
            *known = Some(shape);
        }
    }
    Ok(())
}

/// The value fills the bytes from `start` on.
#[inline(never)]
fn check<T: Serialize + DeserializeOwned>(value: &T, writer: &mut Writer, start: usize) -> Result<Audit, Refusal> {
    let cause = match read_back(value, &writer.out[start..]) {
        Ok(audit) => return Ok(audit),
        Err(cause) => cause,
    };
    // Within `tag`, `untagged` and `flatten`, serde reads the form for people, whichever was written. A type with two forms,
    // such as an address, comes back from there only if it was written in that one.
    writer.out.truncate(start);
    (writer.is_readable, writer.extensions) = (true, Extensions::Used);
    value.serialize(&mut *writer)?;
    writer.is_readable = false;
    mark_readable(&mut writer.out, start);
    read_back(value, &writer.out[start..]).map(|_| Audit::default()).map_err(|_| cause)
}

fn read_back<T: Serialize + DeserializeOwned>(value: &T, bytes: &[u8]) -> Result<Audit, Refusal> {
    let mut reader = Reader::new(bytes);
    reader.audit = Audit::begun();
    let back: T = reader.value().map_err(|cause| Refusal::new(format_args!("it would not load: {cause}")))?;
    // Only a type that lets the bytes choose can pick another variant that looks the same.
    let is_equal = !reader.was_asked_for_anything && saves_alike(value, &back) || have_one_outline(value, &back);
    if is_equal && reader.rest.is_empty() { Ok(reader.audit) } else { Err(Refusal::new(COMES_BACK_CHANGED)) }
}

const COMES_BACK_CHANGED: &str = "it would load as another value; look for an `untagged` enum with an earlier variant that \
                                  also fits, or a field that serde writes but does not read back";
