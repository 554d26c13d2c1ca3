//! Writing values, and reading them back at once. Better no save than one that will not load, or loads as something else.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::audit::Audit;
use super::write::Writer;
use super::{Plain, Reader, Refusal, mark_readable};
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
pub fn write_each<T: Serialize>(values: &[T], out: &mut Vec<u8>) -> Result<(), Refusal> {
    let mut writer = Writer::new(std::mem::take(out));
    for value in values {
        value.serialize(&mut writer)?;
    }
    *out = writer.out;
    Ok(())
}

/// Appends values of one type end to end, if each will come back as it is.
pub struct CheckedWriter {
    /// It owns the bytes, which saves an indirection for each that it writes.
    writer: Writer,
    safe_shapes: [Option<u64>; SHAPES_KEPT],
}

impl CheckedWriter {
    pub fn after(bytes: Vec<u8>) -> Self {
        Self { writer: Writer::new(bytes), safe_shapes: [None; _] }
    }

    pub fn write<T: Serialize + DeserializeOwned>(&mut self, values: &[T]) -> Result<(), Refusal> {
        let Self { writer, safe_shapes } = self;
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

    /// A plain value needs no check.
    pub fn write_plain<T: Plain>(&mut self, values: &[T]) -> Result<(), Refusal> {
        for value in values {
            value.serialize(&mut self.writer)?;
        }
        Ok(())
    }

    pub fn finish(self) -> (Vec<u8>, Extensions) {
        (self.writer.out, self.writer.extensions)
    }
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
    if read_back(value, &writer.out[start..]).is_ok() { Ok(Audit::default()) } else { Err(cause) }
}

fn read_back<T: Serialize + DeserializeOwned>(value: &T, bytes: &[u8]) -> Result<Audit, Refusal> {
    let mut reader = Reader::new(bytes);
    reader.audit = Audit::begun();
    let back: T = match reader.value() {
        Ok(back) => back,
        Err(cause) => return Err(would_not_load(&cause)),
    };
    // Only a type that lets the bytes choose can pick another variant that looks the same.
    let is_equal = !reader.was_asked_for_anything && saves_alike(value, &back) || have_one_outline(value, &back);
    if is_equal && reader.rest.is_empty() { Ok(reader.audit) } else { Err(Refusal::new(COMES_BACK_CHANGED)) }
}

fn would_not_load(cause: &Refusal) -> Refusal {
    Refusal::new(format_args!("it would not load: {cause}"))
}

const COMES_BACK_CHANGED: &str = "it would load as another value; look for an `untagged` enum with an earlier variant that \
                                  also fits, or a field that serde writes but does not read back";
