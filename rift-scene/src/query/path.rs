//! A component, or a part of one.

use std::fmt;
use std::sync::Arc;

use rift_core::{Entity, World};

use super::SceneQuery;
use super::token::is_in_word;
use crate::live::read_component;
use crate::{Result, Value};

/// A path such as `bag.items[0]`.
#[derive(Clone, Debug)]
pub struct FieldPath {
    /// Its first word.
    pub component: Arc<str>,
    pub(super) steps: Vec<Step>,
}

#[derive(Clone, Debug)]
pub enum Step {
    Key(Arc<str>),
    Index(usize),
}

const AXES: [[&str; 4]; 2] = [["x", "y", "z", "w"], ["r", "g", "b", "a"]];

impl Step {
    /// `.x` and `[0]` are the same, whether a vector is written as an array or as a table.
    fn index(&self) -> Option<usize> {
        match self {
            Self::Index(index) => Some(*index),
            Self::Key(key) => AXES.iter().find_map(|axes| axes.iter().position(|axis| *axis == &**key)),
        }
    }

    fn key_in(&self, table: &crate::Table) -> Option<&str> {
        match self {
            Self::Key(key) => Some(key),
            Self::Index(index) => {
                AXES.iter().filter_map(|axes| axes.get(*index).copied()).find(|key| table.get(key).is_some())
            }
        }
    }

    fn within<'v>(&self, value: &'v Value) -> Option<&'v Value> {
        match value {
            Value::Array(items) => items.get(self.index()?),
            Value::Table(table) => table.get(self.key_in(table)?),
            _ => None,
        }
    }
}

impl FieldPath {
    /// Reads a path as the query language writes it.
    pub fn parse(text: &str) -> Result<Self> {
        super::parse::path(text)
    }

    /// The steps below the component.
    pub fn keys(&self) -> Vec<String> {
        let key = |step: &Step| match step {
            Step::Key(key) => key.to_string(),
            Step::Index(index) => index.to_string(),
        };
        self.steps.iter().map(key).collect()
    }

    /// The path of a field below this one.
    pub fn join(&self, key: &Arc<str>) -> Self {
        Self { component: self.component.clone(), steps: [&self.steps[..], &[Step::Key(key.clone())]].concat() }
    }

    /// What lies at this path, even if that is an empty `Option`.
    pub fn lookup<'v>(&self, component: &'v Value) -> Option<&'v Value> {
        self.steps.iter().try_fold(component, |value, step| step.within(value))
    }

    /// The same, but an empty `Option` counts as missing.
    pub fn within<'v>(&self, component: &'v Value) -> Option<&'v Value> {
        self.lookup(component).filter(|value| **value != Value::None)
    }

    pub(crate) fn value_of(&self, world: &World, entity: Entity) -> Result<Option<Value>> {
        Ok(read_component(world, entity, &self.component)?.and_then(|component| self.within(&component).cloned()))
    }

    /// The component with `new` at this path. `None` unless all but the last key are there.
    pub fn replace_in(&self, component: &Value, new: Value) -> Option<Value> {
        replace(&self.steps, Some(component), new)
    }
}

fn replace(steps: &[Step], old: Option<&Value>, new: Value) -> Option<Value> {
    let [step, rest @ ..] = steps else { return Some(new) };
    let inner = replace(rest, step.within(old?), new)?;
    match old? {
        Value::Array(items) => {
            let mut items = items.to_vec();
            *items.get_mut(step.index()?)? = inner;
            Some(Value::Array(items.into()))
        }
        Value::Table(table) => {
            let mut changed = table.clone();
            changed.insert(step.key_in(table)?, inner);
            Some(changed.into())
        }
        _ => None,
    }
}

impl fmt::Display for FieldPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_word = |key: &str| !key.is_empty() && key.chars().all(is_in_word);
        let written = |key: &str| if is_word(key) { key.to_owned() } else { SceneQuery::quote(key) };
        f.write_str(&written(&self.component))?;
        self.steps.iter().try_for_each(|step| match step {
            Step::Key(key) => write!(f, ".{}", written(key)),
            Step::Index(index) => write!(f, "[{index}]"),
        })
    }
}
