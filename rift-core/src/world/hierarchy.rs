use super::World;
use crate::base::{Entity, Error, Result};
use crate::storage::PoolId;
use crate::types::{Children, Parent};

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
        self.leave_parents_list(child);
        self.link(child, parent);
        Ok(())
    }

    /// Takes an entity from its parent, if it has one.
    ///
    /// # Errors
    ///
    /// If the entity is dead.
    pub fn unparent(&mut self, entity: Entity) -> Result<()> {
        self.check_alive(entity)?;
        self.leave_parents_list(entity);
        self.take::<Parent>(PoolId::PARENT, entity);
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
    pub fn descendants(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        let (mut siblings, mut above) = (self.children(entity).iter(), Vec::new());
        std::iter::from_fn(move || {
            let next = siblings.next().or_else(|| {
                siblings = above.pop()?;
                siblings.next()
            })?;
            let children = self.children(*next);
            if !children.is_empty() {
                above.extend(Some(std::mem::replace(&mut siblings, children.iter())).filter(|rest| rest.len() > 0));
            }
            Some(*next)
        })
    }

    /// Climbs for no more steps than `root` has descendants, so a deep tree is quick to build from either end.
    fn is_at_or_under(&self, entity: Entity, root: Entity) -> bool {
        let ancestors = std::iter::successors(Some(entity), |&entity| self.parent(entity));
        ancestors.zip(std::iter::once(root).chain(self.descendants(root))).any(|(ancestor, _)| ancestor == root)
    }

    /// Both are alive, and the child is in no list of children.
    pub(super) fn link(&mut self, child: Entity, parent: Entity) {
        self.insert(PoolId::PARENT, child.slot, Parent(parent));
        match self.borrow_mut::<Children>(PoolId::CHILDREN, parent.slot) {
            Some(children) => children.push(child),
            None => _ = self.insert(PoolId::CHILDREN, parent.slot, Children::new(vec![child])),
        }
    }

    pub(super) fn leave_parents_list(&mut self, child: Entity) {
        if let Some(parent) = self.parent(child)
            && let Some(siblings) = self.borrow_mut::<Children>(PoolId::CHILDREN, parent.slot)
        {
            siblings.remove(child);
            if siblings.is_empty() {
                self.take::<Children>(PoolId::CHILDREN, parent);
            }
        }
    }
}
