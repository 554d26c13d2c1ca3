//! The numbers that messages are made of. `docs/replication.md` describes the format.

use crate::error::{NetError, Result};

/// The first byte of each message.
pub mod tag {
    pub const HELLO: u8 = 0;
    pub const INPUT: u8 = 1;
    pub const WELCOME: u8 = 2;
    pub const UPDATE: u8 = 3;
    pub const REFUSAL: u8 = 4;
}

/// The number before each section of an update. Sections come in this order.
pub mod section {
    pub const DEPARTURES: usize = 0;
    pub const ARRIVALS: usize = 1;
    pub const DISOWNED: usize = 2;
    pub const RESOURCES: usize = 3;
    pub const MISSED_EVENTS: usize = 4;
    pub const EVENTS: usize = 5;
    /// From here on there is one for each component, and then one for each relation.
    pub const FIRST_PART: usize = 6;
}

/// Appends seven bits to a byte, the lowest first. The high bit says that more follow.
#[inline]
pub fn put_number(out: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

/// `None` if the bytes end first, or the number has more than 64 bits.
#[inline]
pub fn take_number(bytes: &mut &[u8]) -> Option<u64> {
    let mut number = 0;
    for shift in (0..64).step_by(7) {
        let byte = *bytes.split_off_first()?;
        number |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return (shift < 63 || byte < 2).then_some(number);
        }
    }
    None
}

/// Numbers near zero stay small, whatever their sign.
#[inline]
pub fn zigzag(number: i64) -> u64 {
    (number << 1 ^ number >> 63).cast_unsigned()
}

#[inline]
pub fn unzigzag(number: u64) -> i64 {
    (number >> 1).cast_signed() ^ -(number & 1).cast_signed()
}

pub fn put_text(out: &mut Vec<u8>, text: &str) {
    put_number(out, text.len() as u64);
    out.extend_from_slice(text.as_bytes());
}

/// The part of a message that has yet to be read.
pub struct Unread<'m>(pub &'m [u8]);

impl<'m> Unread<'m> {
    pub fn bytes(&mut self, len: usize) -> Result<&'m [u8]> {
        self.0.split_off(..len).ok_or_else(|| NetError::malformed("it is cut short"))
    }

    pub fn byte(&mut self) -> Result<u8> {
        Ok(self.bytes(1)?[0])
    }

    #[inline]
    pub fn number<N: TryFrom<u64>>(&mut self) -> Result<N> {
        let number = take_number(&mut self.0).and_then(|number| N::try_from(number).ok());
        number.ok_or_else(|| NetError::malformed("a number is cut short or too large"))
    }

    pub fn text(&mut self) -> Result<&'m str> {
        let len = self.number()?;
        str::from_utf8(self.bytes(len)?).map_err(NetError::malformed)
    }

    pub fn finish(self) -> Result<()> {
        if self.0.is_empty() { Ok(()) } else { Err(NetError::malformed("bytes are left at its end")) }
    }
}
