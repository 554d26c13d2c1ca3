use std::any::TypeId;

use super::World;
use crate::types::{Resource, TypeInfo};

impl World {
    /// Adds a resource, and returns the one that it replaces.
    pub fn insert_resource<R: Resource>(&mut self, resource: R) -> Option<R> {
        let known = self.data.resources.find(TypeId::of::<R>());
        let id = known.unwrap_or_else(|| self.data.resources.register(TypeInfo::resource::<R>()));
        let cell = self.data.resources.cell_mut(id);
        let old = cell.pop();
        cell.push(resource);
        old
    }

    /// A resource, if the world has one of this type.
    #[inline]
    pub fn resource<R: Resource>(&self) -> Option<&R> {
        self.data.resources.cell(self.data.resources.find(TypeId::of::<R>())?).all().of().first()
    }

    /// A resource to change, if the world has one of this type.
    #[inline]
    pub fn resource_mut<R: Resource>(&mut self) -> Option<&mut R> {
        let resources = &mut self.data.resources;
        resources.cell_mut(resources.find(TypeId::of::<R>())?).as_mut_slice().first_mut()
    }

    /// Takes a resource out of the world.
    pub fn remove_resource<R: Resource>(&mut self) -> Option<R> {
        let resources = &mut self.data.resources;
        resources.cell_mut(resources.find(TypeId::of::<R>())?).pop()
    }
}
