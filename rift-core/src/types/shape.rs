//! The operations on a type that erased storage needs.

use std::any::TypeId;
use std::mem::MaybeUninit;
use std::ops::Range;

use crate::base::{BitSet, FirstPanic};

/// A type's identity, layout and destructor. Only a `Send + Sync` type has one.
#[derive(Clone, Copy)]
pub struct Shape {
    id: TypeId,
    /// Not a `Layout`, whose alignment is an enum that a debug build would describe anew in each unit that names a pool.
    size: usize,
    align: usize,
    drop: Option<unsafe fn(*mut u8, usize)>,
}

impl Shape {
    pub fn of<T: Send + Sync + 'static>() -> Self {
        unsafe fn drop_values<T>(first: *mut u8, count: usize) {
            // SAFETY: `Shape::drop_values` passes on its caller's promise of `count` owned values.
            unsafe { std::ptr::slice_from_raw_parts_mut(first.cast::<T>(), count).drop_in_place() }
        }
        let drop = const { if std::mem::needs_drop::<T>() { Some(drop_values::<T> as _) } else { None } };
        Self { id: TypeId::of::<T>(), size: const { size_of::<T>() }, align: const { align_of::<T>() }, drop }
    }

    #[inline]
    pub fn id(&self) -> TypeId {
        self.id
    }

    #[inline]
    pub fn size(&self) -> usize {
        self.size
    }

    #[inline]
    pub fn align(&self) -> usize {
        self.align
    }

    #[inline]
    pub fn needs_drop(&self) -> bool {
        self.drop.is_some()
    }

    #[inline]
    #[track_caller]
    pub(crate) fn assert_is<T: 'static>(&self) {
        assert!(self.id == TypeId::of::<T>(), "storage of one type was used as another");
    }

    /// # Safety
    ///
    /// `first` points to `count` values of this type, which nothing uses afterwards.
    #[inline]
    pub(crate) unsafe fn drop_values(&self, first: *mut u8, count: usize) {
        if let Some(drop) = self.drop {
            // SAFETY: `drop` was made for this type, and the caller gives the values up.
            unsafe { drop(first, count) }
        }
    }

    /// Drops every run, even after one of them panics.
    ///
    /// # Safety
    ///
    /// The rows of `runs`, counted from `base`, hold values of this type, which nothing uses afterwards.
    pub(crate) unsafe fn drop_runs(&self, base: *mut u8, runs: impl Iterator<Item = Range<usize>>) {
        if self.needs_drop() {
            let mut panics = FirstPanic::default();
            for run in runs {
                // SAFETY: the caller promises that the run is in bounds and gives its values up.
                panics.catch(|| unsafe { self.drop_values(base.add(run.start * self.size), run.len()) });
            }
            panics.resume();
        }
    }
}

/// Which rows of a buffer hold values.
#[derive(Clone, Copy)]
pub enum Rows<'a> {
    First(usize),
    Of(&'a BitSet),
}

/// A type's `Clone`.
#[derive(Clone, Copy)]
pub struct Cloner {
    id: TypeId,
    clone: unsafe fn(*const u8, *mut u8, Rows<'_>),
    is_bitwise: bool,
}

impl Cloner {
    pub fn of<T: Clone + 'static>() -> Self {
        Self { id: TypeId::of::<T>(), clone: clone_rows::<T>, is_bitwise: false }
    }

    pub fn bitwise<T: Copy + 'static>() -> Self {
        Self { id: TypeId::of::<T>(), clone: copy_rows::<T>, is_bitwise: true }
    }

    /// Whether the type is `Copy`, so that cloning runs no user code and cannot panic.
    #[inline]
    pub fn is_bitwise(&self) -> bool {
        self.is_bitwise
    }

    /// If a `clone` panics, the clones made so far are dropped.
    ///
    /// # Safety
    ///
    /// `from` holds values of `shape` in `rows`. `to` is another buffer of that shape, with room up to the last of them.
    #[inline]
    pub(crate) unsafe fn clone_rows(&self, shape: &Shape, from: *const u8, to: *mut u8, rows: Rows<'_>) {
        assert!(self.id == shape.id, "one type's `Clone` was used for another");
        // SAFETY: the function is this type's, as just checked, and the caller vouches for the buffers.
        unsafe { (self.clone)(from, to, rows) }
    }
}

unsafe fn copy_rows<T: Copy>(from: *const u8, to: *mut u8, rows: Rows<'_>) {
    let count = match rows {
        Rows::First(count) => count,
        Rows::Of(members) => members.exact_end(),
    };
    // SAFETY: both buffers reach the last row. The copy is untyped, so the gaps may be uninitialised.
    unsafe { to.copy_from_nonoverlapping(from, count * size_of::<T>()) }
}

unsafe fn clone_rows<T: Clone>(from: *const u8, to: *mut u8, rows: Rows<'_>) {
    struct Written<'a, T>(*mut T, &'a BitSet, usize);
    impl<T> Drop for Written<'_, T> {
        fn drop(&mut self) {
            for row in self.1.iter().take(self.2) {
                // SAFETY: this many of the rows have been written, and the caller will not treat them as values.
                unsafe { self.0.add(row as usize).drop_in_place() }
            }
        }
    }

    let (from, to) = (from.cast::<T>(), to.cast::<T>());
    match rows {
        // SAFETY: `from` holds `count` values, and `to` is a separate buffer with room for them.
        Rows::First(count) => unsafe {
            std::slice::from_raw_parts_mut(to.cast::<MaybeUninit<T>>(), count)
                .write_clone_of_slice(std::slice::from_raw_parts(from, count));
        },
        Rows::Of(members) => {
            let mut written = Written(to, members, 0);
            for row in members.iter() {
                // SAFETY: `from` holds a value in each member's row, and `to` reaches as far.
                unsafe { to.add(row as usize).write((*from.add(row as usize)).clone()) };
                written.2 += 1;
            }
            std::mem::forget(written);
        }
    }
}
