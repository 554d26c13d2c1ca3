//! A `Vec` and a slice whose element type is known only at run time.

use std::any::TypeId;
use std::marker::PhantomData;
use std::ops::Range;

use super::TypeInfo;
use super::buffer::Buffer;
use super::shape::{Cloner, Rows};
use crate::base::is_oversized;

/// Borrowed values of one type.
#[derive(Clone, Copy)]
pub struct Slice<'a> {
    start: *const u8,
    len: usize,
    id: TypeId,
    borrow: PhantomData<&'a ()>,
}

impl<'a> Slice<'a> {
    /// # Safety
    ///
    /// `start` points to `len` values of the type `id`, which stay unchanged for `'a`.
    #[inline]
    pub(crate) unsafe fn new(start: *const u8, len: usize, id: TypeId) -> Self {
        Self { start, len, id, borrow: PhantomData }
    }

    #[inline]
    pub fn from_typed<T: 'static>(values: &'a [T]) -> Self {
        // SAFETY: all three come from a slice that is borrowed for `'a`.
        unsafe { Self::new(values.as_ptr().cast(), values.len(), TypeId::of::<T>()) }
    }

    /// The first value. Panics if the values are not of the type `id`.
    #[inline]
    fn start_as(&self, id: TypeId) -> *const u8 {
        assert!(self.id == id, "values of one type were read as another");
        self.start
    }

    /// Panics if the values are of another type.
    #[inline]
    pub fn of<T: 'static>(self) -> &'a [T] {
        // SAFETY: `start_as` checks the type, and the rest is the promise of `new`.
        unsafe { std::slice::from_raw_parts(self.start_as(TypeId::of::<T>()).cast(), self.len) }
    }

    /// Reads a log of entities, or of pairs of them, as built-in events.
    pub fn wrapped<E: EntityWrapper>(self) -> Self {
        let entities = self.of::<E::Entities>();
        // SAFETY: an `EntityWrapper` is its entities in all but name.
        unsafe { Self::new(entities.as_ptr().cast(), entities.len(), TypeId::of::<E>()) }
    }
}

/// # Safety
///
/// The type has the layout of `Entities`, and every value of that is a valid value of it.
pub unsafe trait EntityWrapper: 'static {
    type Entities: 'static;
}

/// Owned values of one type.
pub struct Values {
    buffer: Buffer,
    len: usize,
    info: &'static TypeInfo,
}

impl Values {
    pub fn new(info: &'static TypeInfo) -> Self {
        Self { buffer: Buffer::new(&info.shape), len: 0, info }
    }

    pub fn of<T: 'static>(info: &'static TypeInfo, value: T) -> Self {
        let mut values = Self::new(info);
        values.push(value);
        values
    }

    #[inline]
    pub fn info(&self) -> &'static TypeInfo {
        self.info
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline]
    pub fn push<T: 'static>(&mut self, value: T) {
        self.info.shape.assert_is::<T>();
        self.buffer.reserve(self.len.checked_add(1).expect("capacity overflow"));
        // SAFETY: the buffer holds `T`, and has room for one more.
        unsafe { self.buffer.start().cast::<T>().add(self.len).write(value) };
        self.len += 1;
    }

    #[inline]
    pub fn extend<T: 'static>(&mut self, values: impl ExactSizeIterator<Item = T>) {
        self.info.shape.assert_is::<T>();
        let count = values.len();
        self.buffer.reserve(self.len.checked_add(count).expect("capacity overflow"));
        let (start, mut len) = (self.buffer.start().cast::<T>(), self.len);
        for value in values.take(count) {
            // SAFETY: the buffer holds `T`, and has room for `count` more.
            unsafe { start.add(len).write(value) };
            len += 1;
        }
        self.len = len;
    }

    /// Appends `count` values, or those before the first error.
    #[inline]
    pub fn try_extend<T: 'static, E>(&mut self, count: usize, mut next: impl FnMut() -> Result<T, E>) -> Result<(), E> {
        self.info.shape.assert_is::<T>();
        self.buffer.reserve(self.len.checked_add(count).expect("capacity overflow"));
        let start = self.buffer.start().cast::<T>();
        for _ in 0..count {
            let value = next()?;
            // SAFETY: the buffer holds `T`, and has room for `count` more.
            unsafe { start.add(self.len).write(value) };
            self.len += 1;
        }
        Ok(())
    }

    pub fn pop<T: 'static>(&mut self) -> Option<T> {
        self.info.shape.assert_is::<T>();
        self.len = self.len.checked_sub(1)?;
        // SAFETY: the row held the last value, and is now past the end.
        Some(unsafe { self.buffer.row(self.len).cast::<T>().read() })
    }

    #[inline]
    pub fn slice(&self, rows: Range<usize>) -> Slice<'_> {
        assert!(rows.start <= rows.end && rows.end <= self.len);
        // SAFETY: the rows are in bounds, as just checked, and `self` stays borrowed.
        unsafe { Slice::new(self.buffer.row(rows.start), rows.len(), self.info.id()) }
    }

    #[inline]
    pub fn all(&self) -> Slice<'_> {
        self.slice(0..self.len)
    }

    #[inline]
    pub fn as_mut_slice<T: 'static>(&mut self) -> &mut [T] {
        self.info.shape.assert_is::<T>();
        // SAFETY: the first `len` rows hold values of `T`, and `self` is borrowed mutably.
        unsafe { std::slice::from_raw_parts_mut(self.buffer.start().cast(), self.len) }
    }

    /// The first value, for a pass that has checked its borrows.
    #[inline]
    pub fn first_ptr<T: 'static>(&self) -> Option<std::ptr::NonNull<T>> {
        self.info.shape.assert_is::<T>();
        std::ptr::NonNull::new(self.buffer.start().cast()).filter(|_| self.len > 0)
    }

    /// Moves `rows` to the end of `other`.
    pub fn move_to(&mut self, rows: Range<usize>, other: &mut Self) {
        assert!(self.info.id() == other.info.id() && rows.start <= rows.end && rows.end <= self.len);
        other.buffer.reserve(other.len + rows.len());
        // SAFETY: the rows are in bounds, `other` has room, and closing the gap forgets the originals.
        unsafe {
            other.buffer.copy_in(other.len, self.buffer.row(rows.start), rows.len());
            other.len += rows.len();
            self.close_gap(rows);
        }
    }

    pub fn remove(&mut self, rows: Range<usize>) {
        struct Gap<'a>(&'a mut Values, Range<usize>);
        impl Drop for Gap<'_> {
            fn drop(&mut self) {
                // SAFETY: the rows are in bounds and have been dropped, even if one of them panicked.
                unsafe { self.0.close_gap(self.1.clone()) }
            }
        }
        assert!(rows.start <= rows.end && rows.end <= self.len);
        let gap = Gap(self, rows);
        // SAFETY: the rows are in bounds, and `gap` forgets them.
        unsafe { gap.0.info.shape.drop_values(gap.0.buffer.row(gap.1.start), gap.1.len()) }
    }

    /// # Safety
    ///
    /// The rows are in bounds, and their values have been moved out or dropped.
    unsafe fn close_gap(&mut self, rows: Range<usize>) {
        // SAFETY: the values after the gap move down, within the buffer.
        unsafe { self.buffer.copy_in(rows.start, self.buffer.row(rows.end), self.len - rows.end) };
        self.len -= rows.len();
    }

    /// Frees the room beyond its values, or beyond `needed` if that is more, if there is much of it.
    pub fn release_spare(&mut self, needed: usize) {
        if is_oversized(self.buffer.capacity(), needed.max(self.len), self.buffer.item_size()) {
            self.buffer.shrink_to(needed.max(self.len));
        }
    }

    pub fn clear(&mut self) {
        self.remove(0..self.len);
    }

    /// Drops the value in `row`, and puts the last in its place.
    pub fn swap_remove(&mut self, row: usize) {
        assert!(row < self.len);
        // SAFETY: both rows are filled, as just checked.
        unsafe { self.buffer.swap(row, self.len - 1) };
        self.remove(self.len - 1..self.len);
    }

    /// Appends a clone of each value, or none if one panics.
    #[inline]
    pub fn extend_cloned(&mut self, values: Slice<'_>, cloner: &Cloner) {
        let from = values.start_as(self.info.id());
        self.buffer.reserve(self.len.checked_add(values.len).expect("capacity overflow"));
        // SAFETY: the slice holds that many values of this type, and there is room for them after the last row.
        unsafe { cloner.clone_rows(&self.info.shape, from, self.buffer.row(self.len), Rows::First(values.len)) };
        self.len += values.len;
    }

    pub fn cloned(&self, cloner: &Cloner) -> Self {
        let mut copy = Self::new(self.info);
        copy.extend_cloned(self.all(), cloner);
        copy
    }

    /// # Safety
    ///
    /// `value` points to a value of the type `info`, which nothing uses or drops afterwards.
    pub(crate) unsafe fn take_one(info: &'static TypeInfo, value: *const u8) -> Self {
        let mut values = Self::new(info);
        values.buffer.reserve(1);
        // SAFETY: there is room for one value, and the caller gives it up.
        unsafe { values.buffer.copy_in(0, value, 1) };
        values.len = 1;
        values
    }

    /// Gives up the last value, which stays at the address that this returns until the list next changes.
    pub(crate) fn forget_last(&mut self) -> *const u8 {
        self.len = self.len.checked_sub(1).expect("there is a value");
        self.buffer.row(self.len)
    }

    /// Gives up the values, which fill the first rows of the buffer.
    pub(crate) fn into_buffer(mut self) -> Buffer {
        self.len = 0;
        std::mem::replace(&mut self.buffer, Buffer::new(&self.info.shape))
    }
}

impl Drop for Values {
    fn drop(&mut self) {
        self.clear();
    }
}
