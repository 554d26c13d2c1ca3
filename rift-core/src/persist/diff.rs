use std::fmt;

use super::facts::{Fact, Part, Shown, Subject};
use crate::base::{Entity, Result};
use crate::types::text_of;
use crate::world::World;

/// The first thing in which two worlds differ. See [`World::diff`].
///
/// ```
/// use rift::prelude::*;
///
/// #[rift::component] struct Health(i32);
///
/// let (mut here, mut there) = (World::new(), World::new());
/// let hero = here.spawn(Health(7));
/// there.spawn(Health(9));
///
/// let difference = here.diff(&there)?.unwrap();
/// assert_eq!(difference.entity, Some(hero));
/// assert_eq!((difference.left.as_deref(), difference.right.as_deref()), (Some("7"), Some("9")));
/// # Ok::<(), rift::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// What differs, in words: ``component `health` of Entity(3v1)``.
    pub subject: String,
    /// The entity, if the difference is in one.
    pub entity: Option<Entity>,
    /// The value in the world that `diff` was called on, or `None` if it has none.
    pub left: Option<String>,
    /// The value in the other world, or `None` if it has none.
    pub right: Option<String>,
}

impl fmt::Display for Difference {
    #[cfg_attr(debug_assertions, inline)]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (left, right) = (self.left.as_deref().unwrap_or("absent"), self.right.as_deref().unwrap_or("absent"));
        write!(f, "{} differs: {left} here, {right} in the other world", self.subject)
    }
}

impl Difference {
    #[cfg_attr(debug_assertions, inline)]
    fn new(subject: &Subject, left: Option<&Fact>, right: Option<&Fact>) -> Self {
        let entity = if let Subject::Entity(entity, _) = subject { Some(*entity) } else { None };
        let subject = match subject {
            Subject::Entity(entity, Part::Id) => format!("the id of {entity:?}"),
            Subject::Entity(entity, Part::Component(name)) => format!("component `{name}` of {entity:?}"),
            Subject::Entity(entity, Part::Targets(name)) => format!("the list of `{name}` targets of {entity:?}"),
            Subject::Entity(entity, Part::Sources(name)) => format!("the list of `{name}` sources of {entity:?}"),
            Subject::Timer(number) => format!("timer {number}"),
            Subject::Resource(name) => format!("resource `{name}`"),
            Subject::Clock(name) => format!("the clock of `{name}`"),
            Subject::Events(name) => format!("the queue of {name} events"),
            Subject::Seen(what) => format!("what has been seen of {what}"),
            Subject::World(what) => format!("the world's `{what}`"),
        };
        let text = |(_, value): &Fact| text_of(&value.0);
        Self { subject, entity, left: left.map(text), right: right.map(text) }
    }
}

impl World {
    /// The first difference between two worlds, or `None` if their checksums agree.
    ///
    /// Entities come first, in entity order, then resources, clocks, events, timers and what systems have seen.
    ///
    /// # Errors
    ///
    /// As for [`checksum`](Self::checksum).
    #[cfg_attr(debug_assertions, inline)]
    pub fn diff(&self, other: &World) -> Result<Option<Difference>> {
        let (left, right) = (self.facts(Shown::AsDigest)?, other.facts(Shown::AsDigest)?);
        let mut same = 0;
        let subject = loop {
            match (left.get(same), right.get(same)) {
                (None, None) => return Ok(None),
                (Some(left), Some(right)) if left == right => same += 1,
                (Some((left, _)), Some((right, _))) => break left.min(right),
                (Some((only, _)), None) | (None, Some((only, _))) => break only,
            }
        };
        let (left, right) = (self.facts(Shown::AsSaved)?, other.facts(Shown::AsSaved)?);
        let is_about_it = |fact: &&Fact| fact.0 == *subject;
        Ok(Some(Difference::new(subject, left.get(same).filter(is_about_it), right.get(same).filter(is_about_it))))
    }

    #[cfg_attr(debug_assertions, inline)]
    fn facts(&self, shown: Shown) -> Result<Vec<Fact>> {
        self.with_sorted_contents(|contents| contents.facts(shown))
    }
}
