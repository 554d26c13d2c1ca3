//! `rift entity`.

use std::path::PathBuf;

use clap::{ArgGroup, Args, Subcommand, ValueHint};
use rift::scene::{NewEntity, SceneFile, SceneQuery, SceneWorld, Table, Value};

use crate::failure::{Failure, Outcome};
use crate::options::SceneSource;
use crate::output::{self, Format, cell, printable};
use crate::query::{Summary, name_of, print_entities};

#[derive(Subcommand)]
pub enum Command {
    /// Add an entity to a scene file
    Create(Create),
    /// Remove an entity and its descendants from a scene file
    Delete(Delete),
    /// Print an entity with its fields, defaults included
    Show(Show),
    /// Print every entity of a scene
    List(List),
}

impl Command {
    pub fn run(self) -> Outcome {
        match self {
            Self::Create(create) => create.run(),
            Self::Delete(delete) => delete.run(),
            Self::Show(show) => show.run(),
            Self::List(List { source, format }) => {
                let world = source.load()?;
                print_entities(&world, world.select("entities")?.entities(), &format)
            }
        }
    }
}

#[derive(Args)]
#[command(after_help = r#"Example:
  rift entity create --scene level.scene.toml --name gate --archetype door --props '{"door": {"locked": true}}'"#)]
pub struct Create {
    /// A name that no other entity of the scene has
    #[arg(long)]
    name: String,
    /// The archetype that gives it components and defaults
    #[arg(long, value_name = "NAME")]
    archetype: Option<String>,
    /// The name of its parent
    #[arg(long, value_name = "NAME")]
    parent: Option<String>,
    /// Its own components, as a JSON object
    #[arg(long, value_name = "JSON")]
    props: Option<String>,
    #[command(flatten)]
    source: SceneSource,
}

impl Create {
    fn run(self) -> Outcome {
        let mut entity = NewEntity::named(self.name);
        (entity.archetype, entity.parent) = (self.archetype, self.parent);
        entity.components = self.props.as_deref().map(parse_props).transpose()?.unwrap_or_default();
        let (id, warnings) = SceneFile::at(&self.source.scene).add_entity(&entity, &self.source.schemas.open()?)?;
        output::warn_of(&warnings);
        output::print(&format!("created {} (id {id})", printable(&entity.name)))
    }
}

fn parse_props(json: &str) -> Outcome<Table> {
    let props: Table = serde_json::from_str(json.trim_start_matches('\u{feff}'))
        .map_err(|error| Failure::BadProps(error.to_string()))?;
    let mut refusal = None;
    Value::from(props.clone()).map_leaves(&mut |leaf| {
        match *leaf {
            Value::None => refusal = Some("TOML has no null, so leave that field out".to_owned()),
            Value::Float(number) if is_rounded_integer(number, json) => {
                refusal = Some(format!("an integer near {number:e} does not fit in 64 bits; put it in quotes"));
            }
            _ => {}
        }
        Value::None
    });
    refusal.map_or(Ok(props), |reason| Err(Failure::BadProps(reason)))
}

/// serde_json reads an integer that does not fit in 64 bits as the nearest float, and does not say so.
fn is_rounded_integer(number: f64, json: &str) -> bool {
    let mut words = json.split(|letter: char| letter.is_whitespace() || "[]{},:".contains(letter));
    number.abs() >= i64::MAX as f64 && words.any(|word| !word.contains(['.', 'e', 'E']) && word.parse() == Ok(number))
}

#[derive(Args)]
#[command(group(ArgGroup::new("which").required(true)))]
pub struct Delete {
    /// The entity's name
    #[arg(value_name = "NAME", group = "which")]
    entity: Option<String>,
    /// The entity's name, as an option
    #[arg(long, group = "which")]
    name: Option<String>,
    /// The scene file
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    scene: PathBuf,
}

impl Delete {
    fn run(self) -> Outcome {
        let removed = SceneFile::at(self.scene).remove_entity(&self.entity.or(self.name).unwrap_or_default())?;
        output::print(&removed.iter().map(|name| format!("deleted {}", printable(name))).collect::<Vec<_>>().join("\n"))
    }
}

#[derive(Args)]
pub struct Show {
    /// The entity's name
    name: String,
    #[command(flatten)]
    source: SceneSource,
    #[command(flatten)]
    format: Format,
}

impl Show {
    fn run(self) -> Outcome {
        let world = self.source.load()?;
        let Some(entity) = world.by_name(&self.name) else {
            let all = world.select("entities")?;
            return Err(Failure::unknown(
                "entity",
                &self.name,
                all.entities().iter().map(|&other| name_of(&world, other)),
            ));
        };
        let mut summary = Summary::of(&world, entity);
        let mut named =
            |leaf: &Value| leaf.as_entity().map_or_else(|| leaf.clone(), |other| name_of(&world, other).into());
        let mut data = Vec::new();
        for &component in &summary.components {
            let value = world.field(entity, &SceneQuery::quote(component))?;
            data.extend(value.map(|value| (component, value.map_leaves(&mut named))));
        }
        summary.data = Some(data.iter().cloned().collect());
        self.format.print(&summary, || {
            let mut rows: Vec<_> =
                Summary::HEADS.iter().zip(summary.row()).map(|(head, cell)| vec![head.to_string(), cell]).collect();
            for (component, value) in &data {
                match value.as_table() {
                    Some(fields) => {
                        rows.extend(fields.iter().map(|(key, field)| vec![format!("{component}.{key}"), cell(field)]))
                    }
                    None => rows.push(vec![component.to_string(), cell(value)]),
                }
            }
            rows
        })
    }
}

#[derive(Args)]
pub struct List {
    #[command(flatten)]
    source: SceneSource,
    #[command(flatten)]
    format: Format,
}
