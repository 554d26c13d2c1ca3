use std::alloc::{self, Layout};
use std::ptr::NonNull;

/// Room for values of one type. Its owner knows which rows are filled, and drops them.
pub struct Buffer {
    start: NonNull<u8>,
    capacity: usize,
    item: Layout,
}

// SAFETY: a buffer is owned memory, and only types with a `Shape`, which are `Send + Sync`, are kept in one.
unsafe impl Send for Buffer {}
// SAFETY: as for `Send`.
unsafe impl Sync for Buffer {}

impl Buffer {
    pub fn new(item: Layout) -> Self {
        Self { start: item.dangling_ptr(), capacity: if item.size() == 0 { usize::MAX } else { 0 }, item }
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
        self.item.size()
    }

    #[inline]
    pub fn row(&self, row: usize) -> *mut u8 {
        self.start().wrapping_add(row * self.item.size())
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
        if self.item.size() != 0 && rows < self.capacity {
            self.resize(rows.max(1));
        }
    }

    #[cold]
    fn resize(&mut self, capacity: usize) {
        let layout = self.layout_for(capacity);
        // SAFETY: the size is not zero, as no caller asks for no rows or has a zero-sized item. A buffer with capacity was
        // allocated with `layout_for` that capacity.
        let start = unsafe {
            match self.capacity {
                0 => alloc::alloc(layout),
                old => alloc::realloc(self.start(), self.layout_for(old), layout.size()),
            }
        };
        self.start = NonNull::new(start).unwrap_or_else(|| alloc::handle_alloc_error(layout));
        self.capacity = capacity;
    }

    fn layout_for(&self, capacity: usize) -> Layout {
        let size = self.item.size().checked_mul(capacity);
        size.and_then(|size| Layout::from_size_align(size, self.item.align()).ok()).expect("capacity overflow")
    }

    /// Copies the bytes of `count` rows.
    ///
    /// # Safety
    ///
    /// `from` points to that many items, and this buffer has room for them at `to`.
    #[inline]
    pub unsafe fn copy_in(&mut self, to: usize, from: *const u8, count: usize) {
        // SAFETY: both ranges are in bounds by the caller's promise, and `copy_from` allows them to overlap.
        unsafe { self.row(to).copy_from(from, count * self.item.size()) }
    }

    /// # Safety
    ///
    /// Both rows are below the capacity.
    #[inline]
    pub unsafe fn swap(&mut self, a: usize, b: usize) {
        if a != b {
            type Byte = std::mem::MaybeUninit<u8>;
            // SAFETY: different rows in bounds do not overlap, and `MaybeUninit` carries padding.
            unsafe { std::ptr::swap_nonoverlapping(self.row(a).cast::<Byte>(), self.row(b).cast(), self.item.size()) }
        }
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        if self.item.size() != 0 && self.capacity != 0 {
            // SAFETY: `resize` allocated it with this layout.
            unsafe { alloc::dealloc(self.start(), self.layout_for(self.capacity)) }
        }
    }
}
