//! Making lists from iterators, with less code to compile than `collect` and `extend` bring.
//!
//! Those go through a dozen functions of the standard library, and a debug build compiles each anew for every call. An optimised
//! build inlines them and knows lengths ahead, so it keeps them.

use std::ops::Deref;

#[doc(hidden)]
pub trait ToList: Iterator + Sized {
    /// As `Vec::extend`.
    #[inline]
    fn append_to(self, list: &mut Vec<Self::Item>) {
        #[cfg(debug_assertions)]
        for item in self {
            list.push(item);
        }
        #[cfg(not(debug_assertions))]
        list.extend(self);
    }

    /// As `collect` into a `Vec`.
    #[inline]
    fn to_list(self) -> Vec<Self::Item> {
        #[cfg(debug_assertions)]
        {
            let mut list = Vec::new();
            for item in self {
                list.push(item);
            }
            list
        }
        #[cfg(not(debug_assertions))]
        self.collect()
    }
}

impl<I: Iterator> ToList for I {}

/// As `join`, which brings a long copying loop for each type of text.
pub fn joined(texts: &[impl Deref<Target = str>], separator: &str) -> String {
    let (mut all, mut before) = (String::new(), "");
    for text in texts {
        all.push_str(before);
        all.push_str(text);
        before = separator;
    }
    all
}
