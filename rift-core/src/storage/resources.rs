use std::any::TypeId;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use foldhash::HashMap;

use crate::base::{Result, ToList};
use crate::types::{TypeInfo, Values};

/// A resource type's number in one world. It stays valid while the resource comes and goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ResourceId(usize);

/// For each resource type, its value or none.
#[derive(Default)]
pub struct Resources {
    cells: Vec<Values>,
    /// The digest of each cell, or 0 if it may have been written since that was taken.
    digests: Vec<AtomicU64>,
    by_type: HashMap<TypeId, usize>,
}

impl Resources {
    pub fn register(&mut self, info: &'static TypeInfo) -> ResourceId {
        self.find(info.id()).unwrap_or_else(|| {
            self.by_type.insert(info.id(), self.cells.len());
            self.cells.push(Values::new(info));
            self.digests.push(AtomicU64::new(0));
            ResourceId(self.cells.len() - 1)
        })
    }

    #[inline]
    pub fn find(&self, id: TypeId) -> Option<ResourceId> {
        Some(ResourceId(*self.by_type.get(&id)?))
    }

    #[inline]
    pub fn cell(&self, id: ResourceId) -> &Values {
        &self.cells[id.0]
    }

    #[inline]
    pub fn cell_mut(&mut self, id: ResourceId) -> &mut Values {
        self.note_write(id);
        &mut self.cells[id.0]
    }

    #[inline(always)]
    pub fn note_write(&self, id: ResourceId) {
        self.digests[id.0].store(0, Relaxed);
    }

    /// The digest of a resource. It is taken anew only if the resource has been borrowed mutably.
    pub fn digest(&self, info: &TypeInfo) -> Result<u64> {
        let id = ResourceId(self.by_type[&info.id()]);
        let (cell, known) = (self.cell(id), &self.digests[id.0]);
        if known.load(Relaxed) == 0 {
            known.store(cell.info().digest(cell.all())?, Relaxed);
        }
        Ok(known.load(Relaxed))
    }

    pub fn cells(&self) -> &[Values] {
        &self.cells
    }

    /// Replaces every resource that is not transient. Returns the old ones, for the caller to drop when it is safe.
    pub fn replace_lasting(&mut self, resources: Vec<Values>) -> Vec<Values> {
        let lasting = self.cells.iter_mut().filter(|cell| !cell.info().transient);
        let old = lasting.map(|cell| std::mem::replace(cell, Values::new(cell.info()))).to_list();
        // A resource that does not come back must not keep its digest.
        for digest in &mut self.digests {
            *digest.get_mut() = 0;
        }
        for resource in resources {
            let id = self.register(resource.info());
            *self.cell_mut(id) = resource;
        }
        old
    }
}
