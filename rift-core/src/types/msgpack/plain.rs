//! Reading the engine's own values without serde, which would add some two hundred functions for each type to every build.

use std::num::NonZeroU32;

use serde::Serialize;

use super::read::Token;
use super::{EXT_32, NIL, Reader, Refusal};
use crate::base::{Direction, Entity};
use crate::types::{Children, Inactive, Links, Name, Panicked, Parent};

/// A type of the engine's whose every value comes back as it was written, so that a save need not try it.
pub trait Plain: Serialize + Sized + 'static {
    /// Takes every form that its `Deserialize` would, since other tools may write saves too.
    fn read(reader: &mut Reader<'_>) -> Result<Self, Refusal>;
}

#[cold]
fn expected(what: &str) -> Refusal {
    Refusal::new(format_args!("expected {what}"))
}

impl<'de> Reader<'de> {
    /// The next whole value, which may be marked as being in the form for people.
    pub fn plain<T: Plain>(&mut self) -> Result<T, Refusal> {
        let Some(after) = (if let [EXT_32, ..] = self.rest { self.enter_readable() } else { None }) else {
            return T::read(self);
        };
        let value = T::read(self);
        if value.is_ok() {
            self.leave_readable(after)?;
        }
        value
    }

    #[inline(never)]
    fn next_token(&mut self) -> Result<Token<'de>, Refusal> {
        self.token()
    }

    fn any_integer(&mut self) -> Result<i64, Refusal> {
        if let Some(number) = self.narrow_integer() {
            return Ok(number);
        }
        Ok(match self.next_token()? {
            Token::U8(number) => number.into(),
            Token::U16(number) => number.into(),
            Token::U32(number) => number.into(),
            // No value of the engine's is so large that this makes a difference.
            Token::U64(number) => number.try_into().unwrap_or(i64::MAX),
            Token::I8(number) => number.into(),
            Token::I16(number) => number.into(),
            Token::I32(number) => number.into(),
            Token::I64(number) => number,
            _ => return Err(expected("an integer")),
        })
    }

    fn text(&mut self) -> Result<&'de str, Refusal> {
        match self.next_token()? {
            Token::Text(text) => Ok(text),
            Token::Bytes(bytes) => str::from_utf8(bytes).map_err(|_| expected("a text in UTF-8")),
            _ => Err(expected("a text")),
        }
    }

    fn begin_array_of(&mut self, len: usize) -> Result<(), Refusal> {
        if self.array_len()? == len { Ok(()) } else { Err(expected(&format!("an array of {len}"))) }
    }

    /// Takes the bytes that come next, if any do. serde lets them stand for an array of small numbers.
    fn bytes_for_array(&mut self) -> Result<Option<&'de [u8]>, Refusal> {
        let &[marker @ 0xc4..=0xc6, ..] = self.rest else { return Ok(None) };
        Ok(Some(self.sized(marker)?))
    }

    fn optional_entity(&mut self) -> Result<Option<Entity>, Refusal> {
        let [NIL, rest @ ..] = self.rest else { return Ok(Some(Entity::read(self)?)) };
        self.rest = rest;
        Ok(None)
    }

    /// The type number and the bytes by which serde shows an extension.
    pub(super) fn extension_parts(&mut self) -> Result<(i8, &'de [u8]), Refusal> {
        self.begin_array_of(2)?;
        match (i8::try_from(self.any_integer()?), self.next_token()?) {
            (Ok(number), Token::Bytes(bytes)) => Ok((number, bytes)),
            (Ok(number), Token::Text(text)) => Ok((number, text.as_bytes())),
            _ => Err(expected("an extension's type and bytes")),
        }
    }
}

impl Plain for Entity {
    fn read(reader: &mut Reader<'_>) -> Result<Self, Refusal> {
        let (slot, generation) = match reader.bytes_for_array()? {
            Some(&[slot, generation, ..]) => (slot.into(), generation.into()),
            Some(_) => return Err(expected("an array of 2")),
            None => {
                reader.begin_array_of(2)?;
                (reader.any_integer()?, reader.any_integer()?)
            }
        };
        match (u32::try_from(slot), NonZeroU32::new(u32::try_from(generation).unwrap_or(0))) {
            (Ok(slot), Some(generation)) => Ok(Direction::Reading.handle(Self { slot, generation })),
            _ => Err(expected("an entity's slot and generation")),
        }
    }
}

impl Plain for [Entity; 2] {
    fn read(reader: &mut Reader<'_>) -> Result<Self, Refusal> {
        reader.begin_array_of(2)?;
        Ok([Entity::read(reader)?, Entity::read(reader)?])
    }
}

impl Plain for Inactive {
    fn read(reader: &mut Reader<'_>) -> Result<Self, Refusal> {
        if let Token::Nil = reader.next_token()? { Ok(Self) } else { Err(expected("nil")) }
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
        let len = match reader.bytes_for_array()? {
            Some([]) => 0,
            Some(_) => return Err(expected("an array of entities")),
            None => reader.array_len()?,
        };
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
        let &[marker @ (0x80..=0x8f | 0xde | 0xdf), ..] = reader.rest else {
            reader.begin_array_of(3)?;
            let (system, message) = (reader.text()?.into(), reader.text()?.into());
            return Ok(Self { system, message, entity: reader.optional_entity()? });
        };
        let (mut system, mut message, mut entity) = (None, None, None);
        for _ in 0..reader.length(marker)? {
            match reader.text()? {
                "system" => system = Some(reader.text()?),
                "message" => message = Some(reader.text()?),
                "entity" => entity = reader.optional_entity()?,
                _ => _ = reader.raw_value()?,
            }
        }
        let (Some(system), Some(message)) = (system, message) else {
            return Err(expected("the fields `system` and `message`"));
        };
        Ok(Self { system: system.into(), message: message.into(), entity })
    }
}

#[cfg(test)]
mod tests {
    use std::fmt::Debug;

    use serde::de::DeserializeOwned;

    use super::*;
    use crate::types::{Packed, mark_readable};

    /// What the bytes hold, which must be what serde makes of them, both at the end of a block and before other values.
    fn read<T: Plain + DeserializeOwned + PartialEq + Debug>(bytes: &[u8]) -> Option<T> {
        let [alone, _] = [bytes, &[bytes, &[7; 8]].concat()].map(|bytes| {
            let (mut own, mut theirs) = (Reader::new(bytes), Reader::new(bytes));
            let value = own.plain::<T>().ok();
            assert_eq!(value, theirs.value().ok(), "{bytes:x?}");
            assert!(value.is_none() || own.rest == theirs.rest, "{bytes:x?}");
            value
        });
        alone
    }

    /// The bytes hold `value`, also in the form for people. Cut short or with any byte changed, they are read as serde does.
    fn check_form<T: Plain + DeserializeOwned + PartialEq + Debug>(value: &T, bytes: &[u8]) {
        let mut readable = bytes.to_vec();
        mark_readable(&mut readable, 0);
        assert_eq!([read(bytes).as_ref(), read(&readable).as_ref()], [Some(value); 2], "{bytes:x?}");
        for place in 0..bytes.len() {
            assert_eq!(read::<T>(&bytes[..place]), None);
            for byte in 0..=u8::MAX {
                read::<T>(&[&bytes[..place], &[byte], &bytes[place + 1..]].concat());
            }
        }
    }

    fn check<T: Plain + DeserializeOwned + PartialEq + Debug>(values: impl IntoIterator<Item = T>) {
        for value in values {
            check_form(&value, &Packed::of(&value).0);
        }
    }

    fn entity(slot: u32, generation: u32) -> Entity {
        Entity { slot, generation: NonZeroU32::new(generation).unwrap() }
    }

    fn panicked(entity: Option<Entity>) -> Panicked {
        Panicked { system: "A".into(), message: "no".into(), entity }
    }

    #[test]
    fn each_built_in_value_is_read_as_its_deserialize_reads_it() {
        let entities = [entity(0, 1), entity(200, 128), entity(70_000, 300), entity(u32::MAX - 1, u32::MAX)];
        check(entities);
        check([[entities[0], entities[3]]]);
        check([Inactive]);
        check(["", "ada", &"é".repeat(40)].map(|name| Name(name.into())));
        check(entities.map(Parent::new));
        check([0, 1, 5].map(|times| Children::new(Links::from_saved(entities.repeat(times)).unwrap())));
        check([None, Some(entities[1])].map(panicked));
    }

    #[test]
    fn the_forms_that_another_writer_may_choose_are_read_too() {
        check_form(&entity(300, 1), b"\x92\xd1\x01\x2c\xd2\0\0\0\x01");
        check_form(&entity(300, 1), b"\xdc\0\x02\xcf\0\0\0\0\0\0\x01\x2c\xd3\0\0\0\0\0\0\0\x01");
        check_form(&entity(3, 1), b"\xc4\x02\x03\x01");
        check_form(&Name("ada".into()), b"\xc4\x03ada");
        check_form(&panicked(None), b"\xde\0\x03\xa7message\xa2no\xa5other\x91\x07\xa6system\xa1A");
        check_form(&panicked(Some(entity(3, 1))), b"\x93\xa1A\xa2no\x92\x03\x01");
    }
}
