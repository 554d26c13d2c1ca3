//! Bringing each `GlobalTransform` up to date, at the cost of what moved.

use std::collections::BTreeMap;

use glam::Affine3;
use rift_loop::{Children, Commands, Entity, Inactive, Parent, View, group, system};
use rift_macros::Component;
use serde::{Deserialize, Serialize};

use super::{GlobalTransform, Transform};

/// What an entity's place was last worked out from.
///
/// `changed` and `Removed` would tell each listing only what is new to it. One that missed a move there and back, while
/// `when` skipped it or another loop ran, would then leave another listing's result standing.
#[derive(Component, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[component(crate = rift_loop, serializable, name = "rift.placed", category = "Transform")]
struct Placed {
    #[property(hidden)]
    local: Option<Transform>,
    #[property(hidden)]
    parent: Option<Entity>,
}

impl Placed {
    fn by(local: Option<&Transform>, parent: Option<&Parent>) -> Self {
        Self { local: local.copied(), parent: parent.map(Parent::get) }
    }
}

// Every selection names `Inactive`: a hidden entity still carries its children, and may be shown again.
group! {
    Moved(Placed, Transform?, Parent?, Inactive?) {
        where { (placed, local, parent) -> *placed != Placed::by(local, parent) }
    }
    NewChildren(Parent, !Placed, Inactive?)
    NewTransforms(Transform, !Placed, Inactive?)
    MissingGlobals(Transform, !GlobalTransform, Inactive?)
    SpareGlobals(GlobalTransform, !Transform, Inactive?)
}

system! {
    /// Gives each entity that has a [`Transform`] its [`GlobalTransform`]. List it after whatever moves things.
    ///
    /// It costs the entities that moved or changed parents, and their descendants. An entity without a `Transform`
    /// hands its parent's on to its children. Inactive entities are kept up to date too.
    ///
    /// ```
    /// use rift::kit::{GlobalTransform, Transform, TransformSystem};
    /// use rift::prelude::*;
    ///
    /// game_loop! { Game { post(TransformSystem) } }
    ///
    /// let mut world = World::new();
    /// let ship = world.spawn(Transform::from_xyz(10.0, 0.0, 0.0));
    /// Game::tick(&mut world)?;
    /// assert_eq!(world.get::<GlobalTransform>(ship).unwrap().position().x, 10.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub TransformSystem {
        uses {
            moved: view(Entity) in Moved,
            new_children: view(Entity) in NewChildren,
            new_transforms: view(Entity) in NewTransforms,
            missing_globals: view(Entity) in MissingGlobals,
            spare_globals: view(Entity) in SpareGlobals,
            records: view(mut Placed?, Transform?, Parent?, Inactive?),
            nodes: view(Transform?, Parent?, Children?, Inactive?),
            globals: view(mut GlobalTransform, Inactive?),
        }
        run {
            let groups = [&*moved, &*new_children, &*new_transforms, &*missing_globals, &*spare_globals];
            let mut stale: Vec<Entity> = groups.iter().flat_map(|group| group.iter()).collect();
            // A stable sort merges these sorted runs in linear time.
            stale.sort();
            stale.dedup();

            for &entity in &stale {
                match records.get_mut(entity) {
                    Some((_, None, None, _)) | None => commands.entity(entity).remove::<Placed>(),
                    Some((Some(placed), local, parent, _)) => *placed = Placed::by(local, parent),
                    Some((None, local, parent, _)) => commands.entity(entity).add(Placed::by(local, parent)),
                }
            }
            spare_globals.iter().for_each(|bare| commands.entity(bare).remove::<GlobalTransform>());

            let tree = Tree(nodes);
            let is_stale = |entity| groups.iter().any(|group| group.contains(entity));
            tree.refresh(tree.topmost(stale, is_stale), &mut globals, commands);
        }
    }
}

type Node<'a> = (Option<&'a Transform>, Option<&'a Parent>, Option<&'a Children>, Option<&'a Inactive>);
type Globals<'w, 'a> = View<'w, (&'a mut GlobalTransform, Option<&'a Inactive>)>;

struct Tree<'w, 'a>(View<'w, Node<'a>>);

impl Tree<'_, '_> {
    fn local(&self, entity: Entity) -> Option<&Transform> {
        self.0.get(entity)?.0
    }

    fn parent(&self, entity: Entity) -> Option<Entity> {
        self.0.get(entity)?.1.map(Parent::get)
    }

    fn children(&self, entity: Entity) -> &[Entity] {
        self.0.get(entity).and_then(|node| node.2).map_or(&[], |children| children)
    }

    /// Those of the sorted `stale` that are below no other. It looks down from each, where the work has to go anyway:
    /// looking up would make one leaf cost the depth of its tree.
    fn topmost(&self, mut stale: Vec<Entity>, is_stale: impl Fn(Entity) -> bool) -> Vec<Entity> {
        let (mut below, mut covered) = (Vec::new(), Vec::new());
        for &entity in &stale {
            below.extend_from_slice(self.children(entity));
            while let Some(descendant) = below.pop() {
                if is_stale(descendant) {
                    covered.push(descendant);
                } else {
                    below.extend_from_slice(self.children(descendant));
                }
            }
        }
        covered.sort_unstable();
        let mut covered = covered.iter().peekable();
        stale.retain(|entity| covered.next_if_eq(&entity).is_none());
        stale
    }

    /// Works out the `GlobalTransform` of `tops` and all below them. Those above them are current.
    fn refresh(&self, tops: Vec<Entity>, globals: &mut Globals<'_, '_>, commands: &Commands<'_>) {
        let (mut pending, mut bare_ancestors) = (Vec::new(), BTreeMap::new());
        for top in tops {
            pending.push((top, self.inherited(top, globals, &mut bare_ancestors)));
            while let Some((entity, mut frame)) = pending.pop() {
                if let Some(local) = self.local(entity).map(Transform::to_affine) {
                    let global = GlobalTransform(frame.map_or(local, |frame| frame * local));
                    frame = Some(global.0);
                    match globals.get_mut(entity) {
                        Some((kept, _)) => *kept = global,
                        None => commands.entity(entity).add(global),
                    }
                }
                pending.extend(self.children(entity).iter().map(|&child| (child, frame)));
            }
        }
    }

    /// The frame of the nearest ancestor that has one. `bare_ancestors` keeps the answer for those climbed past, so
    /// that none is climbed past twice.
    fn inherited(
        &self,
        entity: Entity,
        globals: &Globals<'_, '_>,
        bare_ancestors: &mut BTreeMap<Entity, Option<Affine3>>,
    ) -> Option<Affine3> {
        let mut passed = Vec::new();
        let mut ancestors = std::iter::successors(self.parent(entity), |&ancestor| self.parent(ancestor));
        let found = ancestors.find_map(|ancestor| {
            let own = globals.get(ancestor).map(|(global, _)| Some(global.0));
            let known = own.or_else(|| bare_ancestors.get(&ancestor).copied());
            if known.is_none() {
                passed.push(ancestor);
            }
            known
        });
        let frame = found.flatten();
        bare_ancestors.extend(passed.into_iter().map(|ancestor| (ancestor, frame)));
        frame
    }
}
