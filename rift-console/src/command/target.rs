//! The entity or the resource that a command names.

use rift_core::__private::Reflected;
use rift_core::{Entity, Name, World};
use rift_scene::__private::{FieldPath, inline, read_component};
use rift_scene::{SceneWorld, Value};

use super::{Refusal, Result};

/// What holds the component or the resource at the start of a path.
#[derive(Clone, Copy)]
pub enum Target {
    Entity(Entity),
    Resource(Reflected),
}

impl Target {
    /// `word` is `resource`, or names an entity.
    pub fn find(word: &str, path: &FieldPath, world: &World) -> Result<Self> {
        if word != "resource" {
            return find_entity(word, world).map(Self::Entity);
        }
        let name = &*path.component;
        let mut found = Reflected::resources_of(world).filter(|ty| ty.saved_name() == Some(name));
        match (found.next(), found.next()) {
            (Some(ty), None) => Ok(Self::Resource(ty)),
            (Some(_), Some(_)) => Err(Refusal::new(&format!("two resources are saved as `{name}`"))),
            (None, _) => {
                let known = Reflected::resources_of(world).filter_map(Reflected::saved_name);
                Err(Refusal::suggesting(&format!("there is no serializable resource called `{name}`"), name, known))
            }
        }
    }

    /// The whole component or resource with this name.
    pub fn read(self, name: &str, world: &World) -> Result<Value> {
        match self {
            Self::Resource(ty) => Ok(ty.read_resource(world)?.unwrap_or(Value::None)),
            Self::Entity(entity) => read_component(world, entity, name)?.ok_or_else(|| {
                let reason = format!("{} has no serializable component called `{name}`", title(entity, world));
                Refusal::suggesting(&reason, name, world.component_names(entity))
            }),
        }
    }
}

/// `#12` is the entity with that id, whatever any entity is called.
pub fn by_id_or_name(world: &World, text: &str) -> Option<Entity> {
    match text.strip_prefix('#').and_then(|digits| digits.parse::<u64>().ok()) {
        Some(id) => world.by_id(id.into()),
        None => world.by_name(text),
    }
}

/// A word in quotes is always a name.
pub fn find_entity(word: &str, world: &World) -> Result<Entity> {
    let quoted = word.starts_with(['\'', '"']).then(|| FieldPath::parse(word)).transpose()?;
    let name = quoted.as_ref().filter(|path| path.keys().is_empty()).map(|path| &*path.component);
    name.map_or_else(|| by_id_or_name(world, word), |name| world.by_name(name)).ok_or_else(|| {
        let name = name.unwrap_or(word);
        Refusal::suggesting(&format!("there is no entity `{name}`"), name, world.query::<&Name>())
    })
}

/// `#12`, as commands take it back.
pub fn id(entity: Entity, world: &World) -> String {
    world.id_of(entity).map_or_else(|| "#despawned".to_owned(), |id| format!("#{id}"))
}

/// `#12 "Ann"`. The name is in quotes, because a player may have chosen it to look like something else.
pub fn title(entity: Entity, world: &World) -> String {
    let name = world.get::<Name>(entity).map(|name| format!(" {}", inline(&name.as_str().into())));
    id(entity, world) + &name.unwrap_or_default()
}

/// A value on one line, as `set` takes it back.
pub fn written(value: Option<&Value>, world: &World) -> String {
    match value {
        None | Some(Value::None) => "none".to_owned(),
        Some(Value::Entity(entity)) => id(*entity, world),
        Some(value) => {
            inline(&value.map_leaves(&mut |leaf| leaf.as_entity().map_or(leaf.clone(), |it| id(it, world).into())))
        }
    }
}
