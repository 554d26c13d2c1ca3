//! The error of the compact form's reader, writer and tracer.

use std::fmt;

/// Boxed twice, so that a result fits in a register.
#[derive(Debug)]
pub struct Fault(Box<Box<str>>);

pub type Result<T> = std::result::Result<T, Fault>;

impl Fault {
    #[cold]
    pub fn new(reason: impl fmt::Display) -> Self {
        Self(Box::new(reason.to_string().into()))
    }
}

impl From<Fault> for String {
    fn from(fault: Fault) -> Self {
        (*fault.0).into()
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for Fault {}

impl serde::ser::Error for Fault {
    fn custom<T: fmt::Display>(reason: T) -> Self {
        Self::new(reason)
    }
}

impl serde::de::Error for Fault {
    fn custom<T: fmt::Display>(reason: T) -> Self {
        Self::new(reason)
    }
}
