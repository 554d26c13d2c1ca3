//! The frames that have come from the broker, until the zone's next tick takes them.

use bytes::Bytes;

/// The broker repeats what is not acknowledged, so a zone that is open but does not tick would otherwise fill its memory.
const MOST_BYTES: usize = 64 << 20;

/// About what a frame takes beside its own bytes.
const BYTES_AROUND_FRAME: usize = 256;

/// Each frame comes with a `T` that acknowledges it.
pub struct Inbox<T> {
    frames: Vec<(Bytes, T)>,
    bytes: usize,
}

impl<T> Default for Inbox<T> {
    fn default() -> Self {
        Self { frames: Vec::new(), bytes: 0 }
    }
}

impl<T> Inbox<T> {
    /// A full inbox drops the frame, as any bus may.
    pub fn push(&mut self, frame: Bytes, token: T) {
        if self.bytes < MOST_BYTES {
            self.bytes += frame.len() + BYTES_AROUND_FRAME;
            self.frames.push((frame, token));
        }
    }

    pub fn take(&mut self) -> Vec<(Bytes, T)> {
        std::mem::take(self).frames
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_inbox_keeps_the_oldest_frames_and_has_room_again_once_they_are_taken() {
        let (mut inbox, frame) = (Inbox::default(), Bytes::from(vec![0; 1 << 20]));
        for _ in 0..2 {
            (0..1000).for_each(|number| inbox.push(frame.clone(), number));
            assert!(inbox.take().into_iter().map(|(_, number)| number).eq(0..64));
        }
    }
}
