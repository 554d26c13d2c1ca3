//! Values of many types, end to end in one reused buffer, each with the function that applies it.

use std::mem::MaybeUninit;

use crate::base::{Entity, Result, release_spare, sort_often};
use crate::world::World;

/// How many commands ahead an entity's records are fetched into the cache.
const LOOK_AHEAD: usize = 4;

/// The entities that a command is about. They are kept beside it, since a spawn learns them after it is queued.
#[derive(Clone, Copy, Default)]
pub struct Aim {
    /// The entity to change, or the parent of a spawn.
    pub target: Option<Entity>,
    /// The handle that `id()` has promised to a spawn.
    pub reserved: Option<Entity>,
}

/// Work that waits for `&mut World`.
pub trait Command: Send + 'static + Sized {
    fn apply(self, world: &mut World, aim: Aim);

    /// Applies commands of this type that were queued in a row.
    #[inline]
    fn apply_all(commands: impl ExactSizeIterator<Item = Self>, world: &mut World, aim: Aim) {
        for command in commands {
            command.apply(world, aim);
        }
    }
}

/// Takes `count` commands from the pointer, and applies them if there is a world or else drops them.
type Consume = unsafe fn(*const u8, usize, Option<&mut World>, Aim);

#[derive(Clone, Copy)]
struct Record {
    issuer: u32,
    /// The position among all records, which keeps one issuer's commands in order through a sort.
    number: u32,
    count: usize,
    offset: usize,
    aim: Aim,
    consume: Consume,
}

/// Owns its commands until each is applied or dropped, once.
#[derive(Default)]
pub struct Tape {
    bytes: Vec<MaybeUninit<u8>>,
    records: Vec<Record>,
    /// The records before this have been consumed.
    next: usize,
    /// The function of the last record while more commands may join it, and how many have.
    open: Option<Consume>,
    joined: usize,
    /// The most records and bytes that it has consumed at once since `release_memory`.
    peak: (usize, usize),
    /// Commands are `Send`, but need not be `Sync`.
    marker: std::marker::PhantomData<Box<dyn Send>>,
}

/// Reads commands off the tape, and drops those that are left when it is dropped.
struct Unread<C> {
    next: *const C,
    count: usize,
}

impl<C> Iterator for Unread<C> {
    type Item = C;

    #[inline]
    fn next(&mut self) -> Option<C> {
        self.count = self.count.checked_sub(1)?;
        let command = self.next;
        self.next = command.wrapping_add(1);
        // SAFETY: `consume` was promised this many commands, and each is read once.
        Some(unsafe { command.read_unaligned() })
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.count, Some(self.count))
    }
}

impl<C> ExactSizeIterator for Unread<C> {}

impl<C> Drop for Unread<C> {
    fn drop(&mut self) {
        if const { std::mem::needs_drop::<C>() } {
            while self.next().is_some() {}
        }
    }
}

unsafe fn consume<C: Command>(first: *const u8, count: usize, world: Option<&mut World>, aim: Aim) {
    let commands = Unread { next: first.cast::<C>(), count };
    if let Some(world) = world {
        C::apply_all(commands, world, aim);
    }
}

impl Tape {
    #[inline]
    pub fn len(&self) -> usize {
        self.records.len()
    }

    #[inline]
    fn write<C>(&mut self, command: C) {
        self.bytes.reserve(size_of::<C>());
        let offset = self.bytes.len();
        // SAFETY: the room was just reserved, the write needs no alignment, and the bytes need no initialisation.
        unsafe {
            self.bytes.as_mut_ptr().add(offset).cast::<C>().write_unaligned(command);
            self.bytes.set_len(offset + size_of::<C>());
        }
    }

    #[inline]
    pub fn push<C: Command>(&mut self, issuer: u32, target: Option<Entity>, command: C) {
        self.close();
        let (number, offset) = (self.records.len() as u32, self.bytes.len());
        self.write(command);
        self.records.push(Record {
            issuer,
            count: 1,
            number,
            offset,
            aim: Aim { target, reserved: None },
            consume: consume::<C>,
        });
    }

    /// Like `push`, and lets commands of this type join the record until anything else is pushed or `close` is called.
    /// Sorting cannot part them again.
    pub fn push_open<C: Command>(&mut self, issuer: u32, command: C) {
        if self.is_open_for::<C>() {
            self.write(command);
            self.joined += 1;
        } else {
            self.push(issuer, None, command);
            self.open = Some(consume::<C>);
        }
    }

    /// Functions that share an address share their code, so the open record would treat a `C` just as its own would.
    #[inline(always)]
    fn is_open_for<C: Command>(&self) -> bool {
        self.open.is_some_and(|open| std::ptr::fn_addr_eq(open, consume::<C> as Consume))
    }

    /// Joins the open record if that takes no allocation, or else hands the command back.
    #[inline(always)]
    pub fn try_join<C: Command>(&mut self, command: C) -> Result<(), C> {
        if !self.is_open_for::<C>() || self.bytes.capacity() - self.bytes.len() < size_of::<C>() {
            return Err(command);
        }
        self.joined += 1;
        self.write(command);
        Ok(())
    }

    #[inline]
    pub fn close(&mut self) {
        if self.open.is_some()
            && let Some(last) = self.records.last_mut()
        {
            last.count += std::mem::take(&mut self.joined);
            self.open = None;
        }
    }

    pub fn aim_mut(&mut self, record: usize) -> &mut Aim {
        &mut self.records[record].aim
    }

    /// Drops the commands from record `len` on, which were the last to be pushed.
    pub fn truncate(&mut self, len: usize) {
        assert!(self.next == 0);
        self.close();
        while let Some(record) = self.records.get(len..).and_then(<[Record]>::last).copied() {
            self.records.pop();
            // SAFETY: as in `consume`. The record is gone, so its commands are dropped once even if this panics.
            unsafe { (record.consume)(self.bytes.as_ptr().add(record.offset).cast(), record.count, None, record.aim) };
        }
    }

    /// Puts the records from `start` on in the order of their issuers.
    pub fn sort_from(&mut self, start: usize) {
        assert!(self.next == 0);
        self.close();
        sort_often(&mut self.records[start..], |record| u64::from(record.issuer) << 32 | u64::from(record.number));
    }

    /// Takes over the commands of `other`, after its own.
    #[cfg(feature = "threads")]
    pub fn append(&mut self, other: &mut Self) {
        assert!(other.next == 0);
        self.close();
        other.close();
        let (number, offset) = (self.records.len() as u32, self.bytes.len());
        self.bytes.append(&mut other.bytes);
        let moved =
            |record: &Record| Record { number: record.number + number, offset: record.offset + offset, ..*record };
        self.records.reserve(other.records.len());
        for record in &other.records {
            self.records.push(moved(record));
        }
        other.records.clear();
    }

    /// Applies every command if there is a world, or else drops it.
    pub fn consume(&mut self, mut world: Option<&mut World>) {
        self.close();
        while let Some(&record) = self.records.get(self.next) {
            self.next += 1;
            if let (Some(world), Some(Record { aim: Aim { target: Some(target), .. }, .. })) =
                (&world, self.records.get(self.next + LOOK_AHEAD))
            {
                world.data().storage.entities.prefetch(target.slot);
            }
            // SAFETY: `push` wrote `count` commands of this function's type at the offset, and `next` has moved past
            // them, so they are consumed once even if this panics.
            unsafe {
                let first = self.bytes.as_ptr().add(record.offset).cast();
                (record.consume)(first, record.count, world.as_deref_mut(), record.aim);
            }
        }
        self.peak = (self.peak.0.max(self.records.len()), self.peak.1.max(self.bytes.len()));
        self.next = 0;
        self.records.clear();
        self.bytes.clear();
    }

    /// Frees the room that it has not needed since this was last called. Returns how many records it did need.
    pub fn release_memory(&mut self) -> usize {
        let (records, bytes) = std::mem::take(&mut self.peak);
        release_spare(&mut self.records, records);
        release_spare(&mut self.bytes, bytes);
        records
    }
}

impl Drop for Tape {
    fn drop(&mut self) {
        self.consume(None);
    }
}
