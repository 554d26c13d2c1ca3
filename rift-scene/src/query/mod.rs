//! The query language.

mod join;
mod lint;
mod parse;
mod path;
mod run;
mod token;

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

pub use path::FieldPath;
use rift_core::Entity;

use crate::diagnostic::Source;
use crate::{Result, Value};

/// A parsed query, such as `entities where door.locked == true order by name limit 3`.
///
/// ```
/// use rift::prelude::*;
/// use rift::scene::{Scene, SceneQuery, SceneWorld};
///
/// let mut world = World::new();
/// world.load_scene(&Scene::parse("keep.scene.toml", r#"
///     scene.name = "Keep"
///     entities = { hall = {}, gate.door.locked = true, hatch.door.locked = false }
/// "#)?)?;
/// let locked = SceneQuery::parse("entities where door.locked == true")?;
/// assert_eq!(locked.run(&world)?.entities(), [world.by_name("gate").unwrap()]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct SceneQuery {
    source: Arc<Source>,
    wants_components: bool,
    condition: Option<Condition>,
    order: Vec<(Operand, Direction)>,
    limit: Option<usize>,
}

/// What a query finds.
///
/// ```
/// use rift::prelude::*;
/// use rift::scene::{Answer, Scene, SceneWorld};
///
/// let mut world = World::new();
/// world.load_scene(&Scene::parse("keep.scene.toml", r#"
///     scene.name = "Keep"
///     entities = { hall = {}, gate.door.locked = true, hatch.door.locked = false }
/// "#)?)?;
/// assert_eq!(world.select("entities where door")?.entities().len(), 2);
/// assert_eq!(world.select("components")?, Answer::Components(vec!["door".to_owned()]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Answer {
    /// Entities, in name order unless the query gives another. Those without a name come last, by id.
    Entities(Vec<Entity>),
    /// The sorted names of the components in use.
    Components(Vec<String>),
}

impl Answer {
    /// The entities, or none if the query asked for components.
    pub fn entities(&self) -> &[Entity] {
        if let Self::Entities(entities) = self { entities } else { &[] }
    }

    /// Whether the query found nothing.
    pub fn is_empty(&self) -> bool {
        match self {
            Self::Entities(entities) => entities.is_empty(),
            Self::Components(names) => names.is_empty(),
        }
    }
}

#[derive(Clone)]
enum Condition {
    Any(Vec<Condition>),
    All(Vec<Condition>),
    Not(Box<Condition>),
    Under(Arc<str>, Range<usize>),
    Join(join::Join),
    /// A path by itself.
    Holds(Operand),
    Compare(Operand, Operator, Value),
}

#[derive(Clone)]
enum Operand {
    Name,
    Archetype,
    Parent,
    Id,
    Field(FieldPath, Range<usize>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Operator {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Contains,
}

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Ascending,
    Descending,
}

impl SceneQuery {
    /// Parses a query.
    ///
    /// # Errors
    ///
    /// If the text is no query, or is past a limit. The error underlines the culprit.
    pub fn parse(text: &str) -> Result<Self> {
        parse::query(text, &["entities", "components"])
    }

    pub(crate) fn parse_for_entities(text: &str) -> Result<Self> {
        parse::query(text, &["entities"])
    }

    /// Any text as a string literal, for building a query around what a user typed.
    pub fn quote(text: &str) -> String {
        format!("'{}'", text.replace('\\', r"\\").replace('\'', r"\'"))
    }
}

impl fmt::Display for SceneQuery {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.source.text)
    }
}

impl fmt::Debug for SceneQuery {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SceneQuery").field(&self.source.text).finish()
    }
}
