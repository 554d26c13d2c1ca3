use super::World;
use crate::base::{Entity, Error, Result};
use crate::types::{Children, Links, Parent};

impl World {
    /// Makes `child` the last child of `parent`. If it is that entity's child already, it keeps its place.
    ///
    /// # Errors
    ///
    /// If either is dead, or `child` would become its own ancestor. Nothing changes then.
    pub fn set_parent(&mut self, child: Entity, parent: Entity) -> Result<()> {
        self.check_alive(child)?;
        self.check_alive(parent)?;
        if self.parent(child) == Some(parent) {
            return Ok(());
        }
        if self.is_at_or_under(parent, child) {
            return Err(Error::Cycle { child, parent });
        }
        self.link(child, Parent::new(parent), parent);
        Ok(())
    }

    /// Takes an entity from its parent, if it has one, in constant time on average.
    ///
    /// # Errors
    ///
    /// If the entity is dead.
    pub fn unparent(&mut self, entity: Entity) -> Result<()> {
        self.check_alive(entity)?;
        self.unlink_targets::<Parent>(entity);
        Ok(())
    }

    /// An entity's parent. `None` if it has none, or is dead.
    pub fn parent(&self, entity: Entity) -> Option<Entity> {
        self.get::<Parent>(entity).map(Parent::get)
    }

    /// An entity's children, in the order that they were attached. Empty if it is dead.
    pub fn children(&self, entity: Entity) -> &[Entity] {
        self.get::<Children>(entity).map_or(&[], |children| children)
    }

    /// Everything below an entity, depth first: each child is followed by its own descendants.
    #[cfg_attr(debug_assertions, inline)]
    pub fn descendants(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        let children_of =
            |entity| self.get::<Children>(entity).map_or(&[][..], |children| children.links.span()).iter();
        let (mut siblings, mut above) = (children_of(entity), Vec::new());
        std::iter::from_fn(move || {
            if siblings.len() == 0 {
                siblings = above.pop()?;
            }
            // A list ends with a child, so there is one after any hole.
            let next = *siblings.find(|entry| entry.slot != Links::HOLE)?;
            let children = children_of(next);
            if children.len() > 0 {
                let rest = std::mem::replace(&mut siblings, children);
                if rest.len() > 0 {
                    above.push(rest);
                }
            }
            Some(next)
        })
    }

    /// Climbs for no more steps than `root` has descendants, so a deep tree is quick to build from either end.
    fn is_at_or_under(&self, entity: Entity, root: Entity) -> bool {
        let (mut ancestor, mut under_root) = (entity, self.descendants(root));
        while ancestor != root {
            let (Some(parent), Some(_)) = (self.parent(ancestor), under_root.next()) else { return false };
            ancestor = parent;
        }
        true
    }
}
