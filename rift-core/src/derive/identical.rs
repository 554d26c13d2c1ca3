//! Comparing the fields of a plain struct bit for bit. Unlike `PartialEq`, this overlooks nothing that a group's `where` or
//! `key` could read.

use crate::base::{Entity, EntityId};

/// A type with nothing in it but numbers.
pub trait Bits {
    /// 0 if every bit is the same. Joining numbers vectorises far better than joining `bool`s does.
    fn difference(&self, other: &Self) -> u32;
}

macro_rules! by_bits {
    ($($($plain:ty)* => |$value:ident| $bits:expr;)*) => {$($(
        impl Bits for $plain {
            #[inline(always)]
            fn difference(&self, other: &Self) -> u32 {
                let bits_of = |$value: Self| $bits;
                let bits = u64::from(bits_of(*self) ^ bits_of(*other));
                bits as u32 | (bits >> 32) as u32
            }
        }
    )*)*};
}
by_bits! {
    u8 u16 u32 i8 i16 i32 bool char => |value| value as u32;
    u64 usize i64 isize => |value| value as u64;
    f32 f64 => |value| value.to_bits();
    EntityId => |id| id.get();
    Entity => |entity| u64::from(entity.slot) | u64::from(entity.generation.get()) << 32;
}

impl<T: Bits> Bits for &T {
    #[inline(always)]
    fn difference(&self, other: &Self) -> u32 {
        T::difference(self, other)
    }
}

impl<T: Bits> Bits for Option<T> {
    #[inline(always)]
    fn difference(&self, other: &Self) -> u32 {
        match (self, other) {
            (Some(own), Some(other)) => own.difference(other),
            _ => u32::from(self.is_some() != other.is_some()),
        }
    }
}

impl<T: Bits, const N: usize> Bits for [T; N] {
    #[inline(always)]
    fn difference(&self, other: &Self) -> u32 {
        (0..N).fold(0, |bits, index| bits | self[index].difference(&other[index]))
    }
}

macro_rules! tuple_bits {
    ($($part:ident $index:tt)*) => {
        impl<$($part: Bits),*> Bits for ($($part,)*) {
            #[inline(always)]
            fn difference(&self, _other: &Self) -> u32 {
                0 $(| self.$index.difference(&_other.$index))*
            }
        }
    };
}
for_each_tuple!(tuple_bits);

/// The fields of two values, each as a tuple of references.
#[doc(hidden)]
pub struct Fields<T>(pub T, pub T);

impl<T: Bits> Fields<T> {
    #[inline(always)]
    pub fn difference(&self) -> Option<u32> {
        Some(self.0.difference(&self.1))
    }
}

/// Stands in for the inherent method where a field is of some other type.
#[doc(hidden)]
pub trait UnknownFields {
    #[inline(always)]
    fn difference(&self) -> Option<u32> {
        None
    }
}

impl<T> UnknownFields for Fields<T> {}
