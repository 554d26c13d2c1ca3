//! `rift scene`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use clap::{Subcommand, ValueHint};
use rift::World;
use rift::scene::{Archetype, Scene, SceneError, SceneFile, SceneWorld, Value};
use serde::Serialize;
use walkdir::WalkDir;

use crate::failure::{Failure, Outcome};
use crate::output::{self, Format, cell};

const SUFFIX: &str = ".scene.toml";

#[derive(Subcommand)]
pub enum Command {
    /// Write a scene without entities; it never overwrites a file
    Create {
        /// Where to write it, usually ending in .scene.toml
        #[arg(value_hint = ValueHint::FilePath)]
        path: PathBuf,
        /// The scene's name [default: that of the file]
        #[arg(long)]
        name: Option<String>,
    },
    /// List the *.scene.toml files below a folder
    List {
        /// The folder to search; hidden folders below it are skipped
        #[arg(default_value = ".", value_hint = ValueHint::DirPath)]
        dir: PathBuf,
        #[command(flatten)]
        format: Format,
    },
    /// Print a scene's name and counts
    Info {
        /// The scene file
        #[arg(value_hint = ValueHint::FilePath)]
        path: PathBuf,
        #[command(flatten)]
        format: Format,
    },
}

impl Command {
    pub fn run(self) -> Outcome {
        match self {
            Self::Create { path, name } => {
                let file = path.file_name().unwrap_or_default().to_string_lossy();
                let stem = file.strip_suffix(SUFFIX).or(file.strip_suffix(".toml")).unwrap_or(&file);
                SceneFile::at(&path).create(name.as_deref().unwrap_or(stem))?;
                output::print(&format!("created {}", path.display()))
            }
            Self::List { dir, format } => list(&dir, &format),
            Self::Info { path, format } => {
                let info = Info::of(&path)?;
                format.print(&info, || info.rows())
            }
        }
    }
}

#[derive(Serialize)]
struct Info {
    path: String,
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    version: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    description: Option<Value>,
    entity_count: usize,
    with_parent: usize,
    by_archetype: BTreeMap<String, usize>,
}

impl Info {
    fn of(path: &Path) -> Result<Self, SceneError> {
        let (scene, mut world) = (Scene::open(path)?, World::new());
        world.load_scene(&scene)?;
        let all = world.select("entities")?;
        let mut by_archetype = BTreeMap::new();
        for archetype in all.entities().iter().filter_map(|&entity| world.get::<Archetype>(entity)) {
            *by_archetype.entry(archetype.as_str().to_owned()).or_default() += 1;
        }
        let header = |key| scene.settings().get("scene").and_then(|header| header.get(key)).cloned();
        Ok(Self {
            path: path.display().to_string(),
            name: scene.name().to_owned(),
            version: header("version"),
            description: header("description"),
            entity_count: world.len(),
            with_parent: all.entities().iter().filter_map(|&entity| world.parent(entity)).count(),
            by_archetype,
        })
    }

    fn rows(&self) -> output::Rows {
        let facts = [
            ("name", Some(self.name.clone())),
            ("version", self.version.as_ref().map(cell)),
            ("description", self.description.as_ref().map(cell)),
            ("with a parent", Some(self.with_parent.to_string())),
            ("entities", Some(self.entity_count.to_string())),
        ];
        let facts = facts.into_iter().filter_map(|(head, fact)| Some(vec![head.to_owned(), fact?]));
        facts
            .chain(self.by_archetype.iter().map(|(name, count)| vec![format!("  {name}"), count.to_string()]))
            .collect()
    }
}

/// A scene that cannot be read is reported and fails the command, but the others are still listed.
fn list(folder: &Path, format: &Format) -> Outcome {
    let is_hidden =
        |entry: &walkdir::DirEntry| entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".");
    let (mut scenes, mut outcome) = (Vec::new(), Ok(()));
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(|entry| !is_hidden(entry)) {
        match entry {
            Ok(entry)
                if entry.file_name().to_string_lossy().to_lowercase().ends_with(SUFFIX) && entry.path().is_file() =>
            {
                match Info::of(entry.path()) {
                    Ok(info) => scenes.push(info),
                    Err(error) => {
                        Failure::from(error).report();
                        outcome = Err(Failure::Reported);
                    }
                }
            }
            Ok(_) => {}
            Err(error) => {
                output::warn(&format!("error: {error}"));
                outcome = Err(Failure::Reported);
            }
        }
    }
    let row = |info: &Info| vec![info.path.clone(), info.name.clone(), info.entity_count.to_string()];
    format.print_list("scenes", &scenes, &["path", "name", "entities"], row).and(outcome)
}
