use std::any::{Any, TypeId};

/// A `Box<dyn Any>` that keeps its type's id beside it. A loop opens one on every tick, where a call through the vtable
/// would show in the time of a small game.
#[doc(hidden)]
pub struct ErasedBox(TypeId, Box<dyn Any + Send + Sync>);

impl ErasedBox {
    #[inline(always)]
    pub fn new<T: Any + Send + Sync>(value: Box<T>) -> Self {
        Self(TypeId::of::<T>(), value)
    }

    /// `None` if it holds another type.
    #[inline(always)]
    pub fn open<T: Any>(self) -> Option<Box<T>> {
        // SAFETY: the box was made from a `Box<T>`, as just checked.
        (self.0 == TypeId::of::<T>()).then(|| unsafe { Box::from_raw(Box::into_raw(self.1).cast()) })
    }
}
