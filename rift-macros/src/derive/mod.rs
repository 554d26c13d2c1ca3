//! The derives.

mod bundle;
mod data;
mod fields;
mod generated;
mod options;
mod property;

pub use bundle::expand_bundle;
pub use data::expand;

/// Which of the three derives that share their options.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Component,
    Resource,
    Event,
}

impl Role {
    const ALL: [Self; 3] = [Self::Component, Self::Resource, Self::Event];

    /// The name of its attribute.
    fn word(self) -> &'static str {
        match self {
            Self::Component => "component",
            Self::Resource => "resource",
            Self::Event => "event",
        }
    }
}
