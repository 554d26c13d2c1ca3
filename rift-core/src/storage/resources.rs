use std::any::TypeId;

use hashbrown::HashMap;

use super::Values;
use crate::description::TypeInfo;

/// A resource type's place in one world. It stays valid while the resource comes and goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ResourceId(usize);

/// For each resource type, its value or none.
#[derive(Default)]
pub struct Resources {
    cells: Vec<Values>,
    by_type: HashMap<TypeId, ResourceId>,
}

impl Resources {
    pub fn register(&mut self, info: &'static TypeInfo) -> ResourceId {
        *self.by_type.entry(info.id()).or_insert_with(|| {
            self.cells.push(Values::new(info));
            ResourceId(self.cells.len() - 1)
        })
    }

    #[inline]
    pub fn find(&self, id: TypeId) -> Option<ResourceId> {
        self.by_type.get(&id).copied()
    }

    #[inline]
    pub fn cell(&self, id: ResourceId) -> &Values {
        &self.cells[id.0]
    }

    #[inline]
    pub fn cell_mut(&mut self, id: ResourceId) -> &mut Values {
        &mut self.cells[id.0]
    }

    pub fn cells(&self) -> &[Values] {
        &self.cells
    }

    /// Replaces every resource that is not transient. Returns the old ones, for the caller to drop when it is safe.
    pub fn replace_lasting(&mut self, resources: Vec<Values>) -> Vec<Values> {
        let lasting = self.cells.iter_mut().filter(|cell| !cell.info().transient);
        let old = lasting.map(|cell| std::mem::replace(cell, Values::new(cell.info()))).collect();
        for resource in resources {
            let id = self.register(resource.info());
            self.cells[id.0] = resource;
        }
        old
    }
}
