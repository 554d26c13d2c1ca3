use std::sync::Arc;

use super::World;
use crate::base::{Entity, Error, Result};
use crate::storage::PoolId;
use crate::types::Name;

impl World {
    /// Gives an entity a [`Name`], and frees the one that it had.
    ///
    /// # Errors
    ///
    /// If the entity is dead, or another has that name. Nothing changes then.
    pub fn set_name(&mut self, entity: Entity, name: &str) -> Result<()> {
        self.check_alive(entity)?;
        match self.by_name(name) {
            Some(owner) if owner == entity => return Ok(()),
            Some(owner) => return Err(Error::NameTaken { name: name.to_owned(), owner }),
            None => {}
        }
        let name: Arc<str> = name.into();
        self.data.names.insert(name.clone(), entity);
        if let Some(old) = self.insert(PoolId::NAME, entity.slot, Name(name)) {
            self.data.names.remove(&old.0);
        }
        Ok(())
    }

    /// The living entity with this name.
    pub fn by_name(&self, name: &str) -> Option<Entity> {
        self.data.names.get(name).copied()
    }
}
