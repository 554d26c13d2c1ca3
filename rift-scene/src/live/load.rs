//! Putting a scene into a world.

use std::borrow::Cow;
use std::sync::Arc;

use rift_core::__private::{as_one_operation, last_id, skip_ids_through};
use rift_core::{Entity, World};

use super::events::announce;
use super::lifecycle::{activate_oldest_if_none_is, remove_scene};
use super::plan::{Part, Plan, Purpose, State, report_flaw};
use crate::scene::ORDER;
use crate::{
    Archetype, Diagnostics, InScene, LoadedScene, Result, Scene, SceneId, SceneLoaded, SceneLoading, Scenes, Schemas,
    Value,
};

/// How to load a scene. The default replaces every loaded scene, and keeps names as they are written.
///
/// ```
/// use rift::prelude::*;
/// use rift::scene::{LoadOptions, Scene, SceneWorld};
///
/// let (mut world, room) = (World::new(), Scene::parse("room.scene.toml", "scene.name = 'Room'\n[entities.door]")?);
/// world.load_scene_with(&room, LoadOptions::additive().prefix("north"))?;
/// world.load_scene_with(&room, LoadOptions::additive().prefix("south"))?;
/// assert!(world.by_name("north_door").is_some() && world.by_name("south_door").is_some());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use = "each method returns the changed options"]
pub struct LoadOptions {
    pub(super) additive: bool,
    pub(super) prefix: Option<Arc<str>>,
}

impl LoadOptions {
    /// Keeps the scenes that are loaded.
    pub fn additive() -> Self {
        Self { additive: true, prefix: None }
    }

    /// Names each entity `<prefix>_<name>`. Its entity fields still mean the entities of its own copy.
    pub fn prefix(self, prefix: &str) -> Self {
        Self { prefix: Some(prefix.into()), ..self }
    }

    pub(super) fn name_of<'a>(&self, written: &'a str) -> Cow<'a, str> {
        self.prefix.as_ref().map_or(written.into(), |prefix| format!("{prefix}_{written}").into())
    }
}

/// The outcome of a load.
///
/// ```
/// use rift::prelude::*;
/// use rift::scene::{Problem, Scene, SceneWorld};
///
/// let mut world = World::new();
/// let loaded = world.load_scene(&Scene::parse("keep.scene.toml", "scene.name = 'Keep'\n[entities.gate.dor]")?)?;
/// assert_eq!(loaded.diagnostics[0].problem(), Problem::UnknownComponent);
/// world.unload_scene(loaded.scene)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// The scene's id in this world.
    pub scene: SceneId,
    /// What is wrong with the scene, though it could be built. All of its data was kept.
    pub diagnostics: Diagnostics,
}

pub fn load(world: &mut World, scene: &Scene, options: &LoadOptions) -> Result<Loaded> {
    let schemas = world.resource::<Schemas>().cloned().unwrap_or_default();
    let plan = Plan::new(world, scene, &schemas, Purpose::Load(options))?;
    // No hook's command runs before the end, so the plan holds and nothing below fails.
    as_one_operation(world, |world| {
        let (id, id_shift) = (Scenes::of(world).next_id(), last_id(world));
        let loaded = LoadedScene { id, prefix: options.prefix.clone(), settings: scene.settings().clone(), id_shift };
        announce::<SceneLoading>(world, &loaded);
        if !options.additive {
            Scenes::of(world).loaded().to_vec().iter().try_for_each(|old| remove_scene(world, old))?;
        }
        let handles = spawn(world, scene, &plan, &loaded, options)?;
        let diagnostics = attach(world, scene, plan, &handles)?;
        Scenes::of(world).add(loaded.clone());
        activate_oldest_if_none_is(world)?;
        announce::<SceneLoaded>(world, &loaded);
        Ok(Loaded { scene: id, diagnostics })
    })
}

/// Returns the handle of each of the scene's entities, by its place.
fn spawn(
    world: &mut World,
    scene: &Scene,
    plan: &Plan<'_>,
    loaded: &LoadedScene,
    options: &LoadOptions,
) -> Result<Vec<Entity>> {
    let new = || plan.order.iter().copied().filter(|&place| plan.survivors[place].is_none());
    let mut handles = plan.survivors.clone();
    for place in new() {
        let entity = &scene.entities[place];
        skip_ids_through(world, (loaded.id_shift + entity.id - 1).into());
        let handle = match entity.text("archetype") {
            Some(archetype) => world.spawn((InScene(loaded.id), Archetype(archetype.clone()))),
            None => world.spawn(InScene(loaded.id)),
        };
        world.set_name(handle, &options.name_of(&entity.name))?;
        handles[place] = Some(handle);
    }
    skip_ids_through(world, (loaded.id_shift + scene.last_id).into());
    let handles: Vec<Entity> = handles.into_iter().flatten().collect();
    attach_children(world, scene, new(), &handles).map(|()| handles)
}

/// Gives the entities in these places their parents.
pub fn attach_children(
    world: &mut World,
    scene: &Scene,
    places: impl Iterator<Item = usize>,
    handles: &[Entity],
) -> Result<()> {
    let mut children: Vec<_> = places.filter_map(|place| Some((place, scene.entities[place].parent?))).collect();
    children
        .sort_by_key(|&(child, _)| scene.entities[child].body.get(ORDER).and_then(Value::as_i64).unwrap_or(i64::MAX));
    for (child, parent) in children {
        world.set_parent(handles[child], handles[parent])?;
    }
    Ok(())
}

pub fn attach(world: &mut World, scene: &Scene, plan: Plan<'_>, handles: &[Entity]) -> Result<Diagnostics> {
    let (kinds, mut report) = (plan.kinds, plan.report);
    plan.ids
        .during(|| plan.pairs.into_values().try_for_each(|pairs| pairs.make(world, scene, handles, &mut report)))?;
    for Part { entity, kind, state } in plan.parts {
        let (kind, mut flaws) = (&kinds[kind], Vec::new());
        let resolve = |name: &str| scene.place_of(name).map(|place| handles[place]).or_else(|| world.by_name(name));
        let built = match state {
            State::Built(built) => Some(built),
            State::Linking(value) => plan.ids.during(|| kind.build(&value, &resolve, &mut flaws)),
        };
        match built {
            Some(built) => built.put(&kind.name, world, handles[entity], scene.entities[entity].fires_hooks())?,
            // Only a `Deserialize` that judges handles by their numbers can refuse now what it took before.
            None => flaws
                .into_iter()
                .for_each(|flaw| report_flaw(scene, &scene.entities[entity], &kind.name, flaw, &mut report)),
        }
    }
    plan.ids.during(|| plan.timers.set(world, scene, &kinds, handles, &mut report));
    Ok(report)
}
