//! Activating and unloading.

use std::collections::BTreeSet;

use rift_core::__private::{ReflectedRelation, as_one_operation};
use rift_core::{Entity, Filter, Group, Inactive, KeyedBy, World};

use super::events::announce;
use crate::{
    InScene, LoadedScene, Persistent, Result, SceneActivated, SceneDeactivated, SceneError, SceneId, SceneUnloaded,
    SceneUnloading, Scenes,
};

/// The members of every scene, so that unloading one costs what it holds.
struct ByScene;

impl Group for ByScene {
    fn filter() -> Filter {
        Filter::new().with::<InScene>().maybe::<Inactive>().__keyed_by::<&InScene, _>(|member| member.scene())
    }
}

impl KeyedBy<SceneId> for ByScene {}

fn loaded(world: &World, scene: SceneId) -> Result<LoadedScene> {
    world.resource::<Scenes>().and_then(|scenes| scenes.get(scene)).cloned().ok_or(SceneError::NotLoaded { scene })
}

pub fn activate(world: &mut World, id: SceneId) -> Result<()> {
    let scene = loaded(world, id)?;
    if Scenes::of(world).active != Some(id) {
        deactivate(world);
        Scenes::of(world).active = Some(id);
        announce::<SceneActivated>(world, &scene);
    }
    Ok(())
}

fn deactivate(world: &mut World) {
    if let Some(active) = Scenes::of(world).active().cloned() {
        Scenes::of(world).active = None;
        announce::<SceneDeactivated>(world, &active);
    }
}

pub fn activate_oldest_if_none_is(world: &mut World) -> Result<()> {
    let scenes = Scenes::of(world);
    let oldest = scenes.loaded().first().map(LoadedScene::id).filter(|_| scenes.active.is_none());
    oldest.map_or(Ok(()), |oldest| activate(world, oldest))
}

pub fn unload(world: &mut World, id: SceneId) -> Result<()> {
    let scene = loaded(world, id)?;
    as_one_operation(world, |world| {
        remove_scene(world, &scene)?;
        activate_oldest_if_none_is(world)
    })
}

/// Whether unloading every scene would despawn the entity.
pub fn goes_with_its_scene(world: &World, entity: Entity) -> bool {
    let scene = world.get::<InScene>(entity).and_then(|member| world.resource::<Scenes>()?.get(member.scene()));
    scene.is_some() && !world.has::<Persistent>(entity)
}

/// Unloads a scene, and activates no other.
pub fn remove_scene(world: &mut World, scene: &LoadedScene) -> Result<()> {
    announce::<SceneUnloading>(world, scene);
    if Scenes::of(world).active == Some(scene.id) {
        deactivate(world);
    }
    let is_member = |world: &World, entity| world.get(entity) == Some(&InScene(scene.id));
    let (survivors, doomed): (Vec<_>, Vec<_>) =
        world.group::<ByScene>().at(&scene.id).partition(|&entity| world.has::<Persistent>(entity));
    survivors.into_iter().for_each(|survivor| _ = world.remove::<InScene>(survivor));

    // A despawn takes descendants along, so those that survive must leave first.
    let children = doomed.iter().flat_map(|&parent| world.children(parent)).copied();
    for orphan in children.filter(|&child| !is_member(world, child)).collect::<Vec<_>>() {
        world.unparent(orphan)?;
    }
    // So must those that a relation would take along.
    for relation in ReflectedRelation::all_in(world).into_iter().filter(|it| it.rules().despawns_sources) {
        let sources = doomed.iter().flat_map(|&target| relation.sources(world, target));
        for source in sources.filter(|&source| !is_member(world, source)).collect::<BTreeSet<_>>() {
            for target in relation.targets(world, source) {
                if is_member(world, target) {
                    relation.unrelate(world, source, target);
                }
            }
        }
    }
    let is_root = |&entity: &Entity| world.parent(entity).is_none_or(|parent| !is_member(world, parent));
    for root in doomed.into_iter().filter(is_root).collect::<Vec<_>>() {
        // It may have gone with a target.
        if world.contains(root) {
            world.despawn(root)?;
        }
    }
    Scenes::of(world).forget(scene.id);
    announce::<SceneUnloaded>(world, scene);
    Ok(())
}
