//! The error of Rift's serializers.

use std::fmt;

/// How deeply arrays and maps may nest in one value.
pub(super) const MAX_DEPTH: usize = 500;

/// Boxed, so that a result fits in a register.
#[derive(Debug)]
#[expect(clippy::box_collection, reason = "see above")]
pub struct Refusal(Box<String>);

impl Refusal {
    /// With this reason as its message.
    #[cold]
    pub fn new(reason: impl fmt::Display) -> Self {
        Self(Box::new(reason.to_string()))
    }

    #[cold]
    pub(super) fn too_deep() -> Self {
        Self::new(format_args!("it nests more than {MAX_DEPTH} levels deep"))
    }
}

impl From<Refusal> for String {
    fn from(refusal: Refusal) -> Self {
        *refusal.0
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for Refusal {}

impl serde::ser::Error for Refusal {
    fn custom<T: fmt::Display>(reason: T) -> Self {
        Self::new(reason)
    }
}

impl serde::de::Error for Refusal {
    fn custom<T: fmt::Display>(reason: T) -> Self {
        Self::new(reason)
    }
}
