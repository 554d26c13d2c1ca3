use std::alloc::{self, Layout};
use std::ptr::NonNull;

use super::Shape;

/// A buffer of at least `LINED_FROM` bytes starts at a cache line. Wherever the allocator happened to put it, half of a loop's
/// wide loads could span two lines, and the same pass would take half as long again in one world as in another.
const LINE: usize = 64;
const LINED_FROM: usize = 1024;

/// Room for values of one type. Its owner knows which rows are filled, and drops them.
pub struct Buffer {
    start: NonNull<u8>,
    capacity: usize,
    item_size: usize,
    item_align: usize,
    /// From the allocation to `start`. Asking the allocator to align it would make each growth a copy.
    padding: usize,
}

// SAFETY: a buffer is owned memory, and only types with a `Shape`, which are `Send + Sync`, are kept in one.
unsafe impl Send for Buffer {}
// SAFETY: as for `Send`.
unsafe impl Sync for Buffer {}

impl Buffer {
    pub fn new(item: &Shape) -> Self {
        let start = NonNull::new(std::ptr::without_provenance_mut(item.align())).expect("no alignment is 0");
        let capacity = if item.size() == 0 { usize::MAX } else { 0 };
        Self { start, capacity, item_size: item.size(), item_align: item.align(), padding: 0 }
    }

    #[inline]
    pub fn start(&self) -> *mut u8 {
        self.start.as_ptr()
    }

    #[inline]
    pub fn capacity(&self) -> usize {
        self.capacity
    }

    #[inline]
    pub fn item_size(&self) -> usize {
        self.item_size
    }

    #[inline]
    pub fn row(&self, row: usize) -> *mut u8 {
        self.start().wrapping_add(row * self.item_size)
    }

    /// Makes room for `rows` in all, and keeps the contents.
    #[inline]
    pub fn reserve(&mut self, rows: usize) {
        if rows > self.capacity {
            self.resize(rows.max(self.capacity.saturating_mul(2)).max(4));
        }
    }

    /// Keeps the contents of the first `rows`, and frees the rest.
    pub fn shrink_to(&mut self, rows: usize) {
        if self.item_size != 0 && rows < self.capacity {
            self.resize(rows.max(1));
        }
    }

    #[cold]
    fn resize(&mut self, capacity: usize) {
        let (layout, kept) = (self.layout_for(capacity), capacity.min(self.capacity) * self.item_size);
        let is_lined = layout.size() >= LINED_FROM;
        // SAFETY: the size is not zero, as no caller asks for no rows or has a zero-sized item. A buffer with capacity was
        // allocated with `layout_for` that capacity. A lined layout has room for any padding, and before it becomes one
        // that has not, the contents move to its front.
        unsafe {
            let old = self.start().sub(self.padding);
            if !is_lined && self.padding != 0 {
                old.copy_from(self.start(), kept);
                self.padding = 0;
            }
            let new = match self.capacity {
                0 => alloc::alloc(layout),
                capacity => alloc::realloc(old, self.layout_for(capacity), layout.size()),
            };
            let new = NonNull::new(new).unwrap_or_else(|| alloc::handle_alloc_error(layout));
            let padding = if is_lined { new.addr().get().wrapping_neg() % LINE } else { 0 };
            if padding != self.padding {
                new.add(padding).copy_from(new.add(self.padding), kept);
            }
            (self.start, self.capacity, self.padding) = (new.add(padding), capacity, padding);
        }
    }

    fn layout_for(&self, capacity: usize) -> Layout {
        let size = self.item_size.checked_mul(capacity);
        let size = size.and_then(|size| size.checked_add(if size >= LINED_FROM { LINE } else { 0 }));
        size.and_then(|size| Layout::from_size_align(size, self.item_align).ok()).expect("capacity overflow")
    }

    /// Copies the bytes of `count` rows.
    ///
    /// # Safety
    ///
    /// `from` points to that many items, and this buffer has room for them at `to`.
    #[inline]
    pub unsafe fn copy_in(&mut self, to: usize, from: *const u8, count: usize) {
        // SAFETY: both ranges are in bounds by the caller's promise, and `copy_from` allows them to overlap.
        unsafe { self.row(to).copy_from(from, count * self.item_size) }
    }

    /// # Safety
    ///
    /// Both rows are below the capacity.
    #[inline]
    pub unsafe fn swap(&mut self, a: usize, b: usize) {
        if a != b {
            type Byte = std::mem::MaybeUninit<u8>;
            // SAFETY: different rows in bounds do not overlap, and `MaybeUninit` carries padding.
            unsafe { std::ptr::swap_nonoverlapping(self.row(a).cast::<Byte>(), self.row(b).cast(), self.item_size) }
        }
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        if self.item_size != 0 && self.capacity != 0 {
            // SAFETY: `resize` allocated it with this layout.
            unsafe { alloc::dealloc(self.start().sub(self.padding), self.layout_for(self.capacity)) }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_contents_last_through_growing_and_shrinking_across_the_size_that_is_lined() {
        let numbers: Vec<u32> = (0..100_000).collect();
        let (mut buffer, mut filled) = (Buffer::new(&Shape::of::<u32>()), 0);
        for rows in [3, 300, 700, 255, 256, 100_000, 5_000, 90_000, 1, 40_000] {
            buffer.reserve(rows);
            buffer.shrink_to(rows);
            // SAFETY: the buffer has `rows` rows, of which those that are read were filled in the last round.
            unsafe {
                let kept = std::slice::from_raw_parts(buffer.start().cast::<u32>(), rows.min(filled));
                assert_eq!(kept, &numbers[..kept.len()]);
                buffer.copy_in(0, numbers.as_ptr().cast(), rows);
            }
            assert!(rows * 4 < LINED_FROM || buffer.start().addr().is_multiple_of(LINE));
            filled = rows;
        }
    }
}
