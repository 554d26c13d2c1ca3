//! Telling whether a value was read by serde's own code alone.
//!
//! If so, any other value of its shape comes back too, and need not be tried. Code of the user's may reject or alter some
//! numbers and not others. Only the names of types show it, so whatever is not recognised counts as the user's.

use std::any::type_name;

#[derive(Default)]
pub(super) struct Audit {
    /// It ends at the first sign of the user's code.
    is_clean: bool,
    /// The type that the next visitor must make, where that is known. Another one is converted afterwards, as by `try_from`.
    expected: Option<&'static str>,
}

fn is_derived(visitor: &str) -> bool {
    visitor.contains("de::Deserialize") && (visitor.ends_with("::__Visitor") || visitor.contains("::__Visitor<"))
}

fn is_trusted(visitor: &str) -> bool {
    let is_of_library = ["serde_core::de::", "serde::de::", "rift_core::"].iter().any(|path| visitor.starts_with(path));
    is_of_library || is_derived(visitor) || visitor.ends_with("::__FieldVisitor")
}

impl Audit {
    pub fn begun() -> Self {
        Self { is_clean: true, expected: None }
    }

    pub fn is_clean(&self) -> bool {
        self.is_clean
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn fail(&mut self) {
        self.is_clean = false;
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn expect<T>(&mut self) {
        if self.is_clean {
            self.expected = Some(type_name::<T>());
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn meet<Visitor, Made>(&mut self) {
        if self.is_clean {
            self.meet_named(type_name::<Visitor>(), type_name::<Made>());
        }
    }

    #[cold]
    fn meet_named(&mut self, visitor: &'static str, made: &'static str) {
        self.is_clean = is_trusted(visitor) && self.expected.is_none_or(|expected| expected == made);
        self.expected = made.strip_prefix("core::option::Option<").and_then(|inner| inner.strip_suffix('>'));
    }

    /// Whether to give a newtype's visitor its value as a sequence of one, which shows the type within.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn looks_into<Visitor>(&self) -> bool {
        self.is_clean && is_derived(type_name::<Visitor>())
    }
}
