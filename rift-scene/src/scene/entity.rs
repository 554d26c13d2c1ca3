use std::sync::Arc;

use super::Scene;
use super::prefab::Origin;
use crate::text::describe;
use crate::{Diagnostic, Problem, Table, Value, limits};

/// The keys of an entity that are not components.
pub const RESERVED_KEYS: [&str; 6] = ["archetype", "id", "parent", ORDER, HOOKS, TIMERS];

/// Where an entity comes among its siblings.
pub const ORDER: &str = "rift.order";

/// If it is `false`, the file holds what the entity's hooks and `requires` have done, so a load must not repeat that.
pub const HOOKS: &str = "rift.hooks";

pub const TIMERS: &str = "rift.timers";

#[derive(Clone)]
pub struct SceneEntity {
    pub name: Arc<str>,
    /// Its table, reserved keys included.
    pub body: Table,
    pub id: u64,
    /// Its parent's place among the scene's entities.
    pub parent: Option<usize>,
    pub origin: Option<Box<Origin>>,
}

impl SceneEntity {
    /// An empty string is none.
    pub fn text(&self, key: &str) -> Option<&Arc<str>> {
        if let Value::String(text) = self.body.get(key)? { Some(text).filter(|text| !text.is_empty()) } else { None }
    }

    pub fn fires_hooks(&self) -> bool {
        self.body.get(HOOKS) != Some(&Value::Bool(false))
    }

    /// The path of its table in the scene's own file, which for an entity of a prefab is that of its overrides.
    pub fn keys_in_scene(&self) -> Vec<&str> {
        match &self.origin {
            None => vec!["entities", &self.name],
            Some(origin) => vec!["prefabs", &origin.instance, "overrides", &origin.name],
        }
    }
}

pub fn read_id(value: &Value) -> Result<u64, String> {
    let id = value.as_i64().and_then(|id| u64::try_from(id).ok()).filter(|id| (1..=limits::ID).contains(id));
    id.ok_or_else(|| format!("an id should be an integer from 1 to {}, not {}", limits::ID, describe(value)))
}

impl Scene {
    pub(super) fn add_entity(&mut self, name: Arc<str>, body: &Value, origin: Option<Box<Origin>>) {
        let table = body.as_table().cloned().unwrap_or_default();
        let mut entity = SceneEntity { name, body: table, id: 0, parent: None, origin };
        if body.as_table().is_none() {
            let message = format!("the entity `{}` should be a table, not {}", entity.name, describe(body));
            self.fault(&entity, Problem::Malformed, &[], message);
        }
        if entity.name.is_empty() {
            self.fault(&entity, Problem::Malformed, &[], "an entity's name cannot be empty".to_owned());
        }
        for key in ["archetype", "parent"] {
            if let Some(other) = entity.body.get(key).filter(|value| value.as_str().is_none()) {
                let message = format!("`{key}` is reserved and should be a string, not {}", describe(other));
                self.fault(&entity, Problem::Malformed, &[key], message);
            }
        }
        if let Some(other) = entity.body.get(ORDER).filter(|value| value.as_i64().is_none()) {
            let message = format!("`{ORDER}` should be an integer, not {}", describe(other));
            self.fault(&entity, Problem::Malformed, &[ORDER], message);
        }
        if let Some(other) = entity.body.get(HOOKS).filter(|value| !matches!(value, Value::Bool(_))) {
            let message = format!("`{HOOKS}` should be true or false, not {}", describe(other));
            self.fault(&entity, Problem::Malformed, &[HOOKS], message);
        }
        match entity.body.get("id").map(read_id).transpose() {
            Ok(id) => entity.id = id.unwrap_or(0),
            Err(message) => self.fault(&entity, Problem::Malformed, &["id"], message),
        }
        self.entities.push(entity);
    }

    fn fault(&mut self, entity: &SceneEntity, problem: Problem, keys: &[&str], message: String) {
        let fault = self.diagnostic(entity, problem, keys, message);
        self.faults.push(fault);
    }

    pub(crate) fn diagnostic(
        &self,
        entity: &SceneEntity,
        problem: Problem,
        keys: &[&str],
        message: String,
    ) -> Diagnostic {
        Diagnostic::new(problem, message, self.place(entity, keys)).about(Some(entity.name.clone()), None)
    }
}
