//! Putting the frames from one zone together into letters.

use bytes::{Bytes, BytesMut};

use super::frame::{Frame, Receipt};
use crate::letter::{HEADER_LEN, LARGEST_LETTER, Position, read_header};

pub struct Inflow {
    /// Where the last whole letter ends.
    position: Position,
    /// The bytes after that. They are in no journal, so after a crash the sender sends them again.
    buffer: BytesMut,
    /// The furthest offset that the sender has said it has reached, since the last receipt.
    announced: u64,
}

impl Inflow {
    pub fn at(position: Position) -> Self {
        Self { position, buffer: BytesMut::new(), announced: 0 }
    }

    pub fn position(&self) -> Position {
        self.position
    }

    fn held(&self) -> u64 {
        self.position.offset + self.buffer.len() as u64
    }

    /// Keeps the bytes that come next in the stream, if the frame has any.
    pub fn accept(&mut self, frame: &Frame) {
        self.announced = self.announced.max(frame.end());
        let known = self.held().checked_sub(frame.start).and_then(|known| usize::try_from(known).ok());
        self.buffer.extend_from_slice(known.and_then(|known| frame.data.get(known..)).unwrap_or_default());
    }

    pub fn take_letters(&mut self) -> Vec<Bytes> {
        let mut letters = Vec::new();
        while let Some((len, chain)) = read_header(&self.buffer) {
            let letter = usize::try_from(len).ok().and_then(|len| self.buffer[HEADER_LEN..].get(..len));
            match letter.map(|letter| self.position.after(letter)) {
                Some(end) if end.chain == chain => {
                    letters.push(self.buffer.split_to(HEADER_LEN + len as usize).split_off(HEADER_LEN).freeze());
                    self.position = end;
                }
                None if len <= LARGEST_LETTER => return letters,
                // These bytes are of another history than the letters so far. The receipt will tell their sender so.
                _ => self.buffer.clear(),
            }
        }
        // Or else the room of the largest letter would be kept for ever.
        self.buffer = BytesMut::from(&self.buffer[..]);
        letters
    }

    /// `committed` is what the ledger has taken in. If that is not all that was handed to it, the rest must come again.
    pub fn receipt(&mut self, committed: Position) -> Receipt {
        let announced = std::mem::take(&mut self.announced);
        if committed != self.position {
            *self = Self::at(committed);
        }
        Receipt { committed, held: self.held(), has_gap: announced > self.held() }
    }
}
