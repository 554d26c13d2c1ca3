//! `rift query`, and the listing of entities that other commands share.

use clap::Args;
use rift::scene::{Answer, Archetype, SceneQuery, SceneWorld, Table};
use rift::{Entity, EntityId, Name, World};
use serde::Serialize;

use crate::failure::Outcome;
use crate::options::SceneSource;
use crate::output::{self, Format};

const EXAMPLES: &str = "\
Paths:       name, archetype, parent, id, a component, component.field, .x .y .z, [n]
Conditions:  == != < <= > >= contains, and, or, not, ( ), under 'name'
Relations:   likes, likes -> 'name', likes <- 'name', likes -> (condition), likes <- any
Endings:     order by PATH [desc], limit N

Examples:
  rift query \"entities where door.locked == true\" --scene level.scene.toml
  rift query \"entities where under 'hall' order by transform.position.x limit 3\" --scene level.scene.toml
  rift query components --scene level.scene.toml";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Query {
    /// `entities` or `components`, optionally followed by `where <condition>`
    query: String,
    #[command(flatten)]
    source: SceneSource,
    #[command(flatten)]
    format: Format,
}

impl Query {
    pub fn run(self) -> Outcome {
        let query = SceneQuery::parse(&self.query)?;
        let world = self.source.load()?;
        output::warn_of(&query.unknown_names(&world));
        match query.run(&world)? {
            Answer::Components(names) => {
                self.format.print_list("components", &names, &["component"], |name| vec![name.clone()])
            }
            answer => print_entities(&world, answer.entities(), &self.format),
        }
    }
}

#[derive(Serialize)]
pub struct Summary<'w> {
    id: Option<EntityId>,
    name: &'w str,
    #[serde(skip_serializing_if = "Option::is_none")]
    archetype: Option<&'w str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    parent: Option<&'w str>,
    pub components: Vec<&'w str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub data: Option<Table>,
}

pub fn name_of(world: &World, entity: Entity) -> &str {
    world.get::<Name>(entity).map_or("", Name::as_str)
}

impl<'w> Summary<'w> {
    pub const HEADS: [&'static str; 5] = ["id", "name", "archetype", "parent", "components"];

    pub fn of(world: &'w World, entity: Entity) -> Self {
        Self {
            id: world.id_of(entity),
            name: name_of(world, entity),
            archetype: world.get::<Archetype>(entity).map(Archetype::as_str),
            parent: world.parent(entity).map(|parent| name_of(world, parent)),
            components: world.component_names(entity),
            data: None,
        }
    }

    pub fn row(&self) -> Vec<String> {
        let id = self.id.map(|id| id.to_string()).unwrap_or_default();
        let cells =
            [&id, self.name, self.archetype.unwrap_or("-"), self.parent.unwrap_or("-"), &self.components.join(", ")];
        cells.map(str::to_owned).into()
    }
}

pub fn print_entities(world: &World, entities: &[Entity], format: &Format) -> Outcome {
    let summaries: Vec<_> = entities.iter().map(|&entity| Summary::of(world, entity)).collect();
    format.print_list("entities", &summaries, &Summary::HEADS, Summary::row)
}
