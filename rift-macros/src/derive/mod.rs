//! The derives.

mod bundle;
mod data;
mod fields;
mod generated;
mod options;
mod property;
mod requires;

pub use bundle::expand_bundle;
pub use data::expand;

/// Which of the four derives that share their options.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Component,
    Resource,
    Event,
    Relation,
}

impl Role {
    const ALL: [Self; 4] = [Self::Component, Self::Resource, Self::Event, Self::Relation];

    /// The name of its attribute.
    fn word(self) -> &'static str {
        match self {
            Self::Component => "component",
            Self::Resource => "resource",
            Self::Event => "event",
            Self::Relation => "relation",
        }
    }
}
