//! Reading the engine's own values without serde, which would add some two hundred functions for each type to every build.

use std::num::NonZeroU32;

use serde::Serialize;

use super::read::Token;
use super::{NIL, Reader, Refusal};
use crate::base::{Direction, Entity};
use crate::types::{Children, Inactive, Links, Name, Panicked, Parent};

/// A type of the engine's whose every value comes back as it was written, so that a save need not try it.
pub trait Plain: Serialize + Sized + 'static {
    /// Takes what `Serialize` writes.
    fn read(reader: &mut Reader<'_>) -> Result<Self, Refusal>;
}

#[cold]
fn expected(what: &str) -> Refusal {
    Refusal::new(format_args!("expected {what}"))
}

impl<'de> Reader<'de> {
    #[inline(never)]
    fn next_token(&mut self) -> Result<Token<'de>, Refusal> {
        self.token()
    }

    fn integer_of_32_bits(&mut self) -> Result<i64, Refusal> {
        if let Some(number) = self.narrow_integer() {
            return Ok(number);
        }
        Ok(match self.next_token()? {
            Token::U8(number) => number.into(),
            Token::U16(number) => number.into(),
            Token::U32(number) => number.into(),
            Token::I8(number) => number.into(),
            _ => return Err(expected("a number of 32 bits")),
        })
    }

    fn text(&mut self) -> Result<&'de str, Refusal> {
        if let Token::Text(text) = self.next_token()? { Ok(text) } else { Err(expected("a text")) }
    }

    /// Passes a value that is only this marker, or the start of one, if it comes next.
    fn passes(&mut self, marker: u8) -> bool {
        let is_next = matches!(self.rest, [first, ..] if *first == marker);
        if is_next {
            self.only_marker(marker);
        }
        is_next
    }

    fn begin_pair(&mut self) -> Result<(), Refusal> {
        if self.passes(0x92) { Ok(()) } else { Err(expected("a pair")) }
    }

    fn field(&mut self, name: &str) -> Result<&mut Self, Refusal> {
        if self.text()? == name { Ok(self) } else { Err(expected(&format!("the field `{name}`"))) }
    }

    /// The type number and the bytes by which serde shows an extension.
    pub(super) fn extension_parts(&mut self) -> Result<(i8, &'de [u8]), Refusal> {
        self.begin_pair()?;
        match (i8::try_from(self.integer_of_32_bits()?), self.next_token()?) {
            (Ok(number), Token::Bytes(bytes)) => Ok((number, bytes)),
            (Ok(number), Token::Text(text)) => Ok((number, text.as_bytes())),
            _ => Err(expected("an extension's type and bytes")),
        }
    }
}

impl Plain for Entity {
    fn read(reader: &mut Reader<'_>) -> Result<Self, Refusal> {
        reader.begin_pair()?;
        let (slot, generation) = (reader.integer_of_32_bits()?, reader.integer_of_32_bits()?);
        match (u32::try_from(slot), NonZeroU32::new(u32::try_from(generation).unwrap_or(0))) {
            (Ok(slot), Some(generation)) => Ok(Direction::Reading.handle(Self { slot, generation })),
            _ => Err(expected("an entity's slot and generation")),
        }
    }
}

impl Plain for [Entity; 2] {
    fn read(reader: &mut Reader<'_>) -> Result<Self, Refusal> {
        reader.begin_pair()?;
        Ok([Entity::read(reader)?, Entity::read(reader)?])
    }
}

impl Plain for Inactive {
    fn read(reader: &mut Reader<'_>) -> Result<Self, Refusal> {
        if reader.passes(NIL) { Ok(Self) } else { Err(expected("nil")) }
    }
}

impl Plain for Name {
    fn read(reader: &mut Reader<'_>) -> Result<Self, Refusal> {
        Ok(Self(reader.text()?.into()))
    }
}

impl Plain for Parent {
    fn read(reader: &mut Reader<'_>) -> Result<Self, Refusal> {
        Ok(Self::new(Entity::read(reader)?))
    }
}

impl Plain for Children {
    fn read(reader: &mut Reader<'_>) -> Result<Self, Refusal> {
        let len = reader.array_len()?;
        // An entity takes three bytes at least, so a false length makes nobody allocate.
        let mut children = Vec::with_capacity(len.min(reader.rest.len() / 3));
        for _ in 0..len {
            children.push(Entity::read(reader)?);
        }
        Ok(Self::new(Links::from_saved(children).map_err(Refusal::new)?))
    }
}

impl Plain for Panicked {
    fn read(reader: &mut Reader<'_>) -> Result<Self, Refusal> {
        if !reader.passes(0x83) {
            return Err(expected("a map of three fields"));
        }
        let (system, message) = (reader.field("system")?.text()?.into(), reader.field("message")?.text()?.into());
        let entity = if reader.field("entity")?.passes(NIL) { None } else { Some(Entity::read(reader)?) };
        Ok(Self { system, message, entity })
    }
}

#[cfg(test)]
mod tests {
    use std::fmt::Debug;

    use serde::de::DeserializeOwned;

    use super::*;
    use crate::types::Packed;

    /// Each value is read as serde reads it, also near the end of the bytes. No shorter or damaged form is read otherwise.
    fn check<T: Plain + DeserializeOwned + PartialEq + Debug>(values: impl IntoIterator<Item = T>) {
        for value in values {
            let Packed(bytes) = Packed::of(&value);
            for after in [&[][..], &[7; 8]] {
                let all = [&bytes, after].concat();
                let mut reader = Reader::new(&all);
                assert_eq!((&T::read(&mut reader).unwrap(), reader.rest), (&value, after));
            }
            for place in 0..bytes.len() {
                assert!(T::read(&mut Reader::new(&bytes[..place])).is_err(), "{value:?} cut at {place}");
                for byte in 0..=u8::MAX {
                    let mut damaged = bytes.clone();
                    damaged[place] = byte;
                    if let Ok(read) = T::read(&mut Reader::new(&damaged)) {
                        assert_eq!(read, Reader::new(&damaged).value().unwrap(), "{damaged:x?}");
                    }
                }
            }
        }
    }

    #[test]
    fn each_built_in_value_is_read_as_its_deserialize_reads_it() {
        let entities = [(0, 1), (200, 128), (70_000, 300), (u32::MAX - 1, u32::MAX)]
            .map(|(slot, generation)| Entity { slot, generation: NonZeroU32::new(generation).unwrap() });
        check(entities);
        check([[entities[0], entities[3]]]);
        check([Inactive]);
        check(["", "ada", &"é".repeat(40)].map(|name| Name(name.into())));
        check(entities.map(Parent::new));
        check([0, 1, 5].map(|times| Children::new(Links::from_saved(entities.repeat(times)).unwrap())));
        check([None, Some(entities[1])].map(|entity| Panicked { system: "A".into(), message: "no".into(), entity }));
    }
}
