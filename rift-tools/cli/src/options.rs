//! The options that several commands share.

use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};
use rift::World;
use rift::scene::{Problem, Scene, SceneWorld, Schemas};

use crate::failure::Outcome;
use crate::output;

const DEFAULT_FOLDER: &str = "schemas";

#[derive(Args)]
pub struct SchemaFolders {
    /// A folder of schemas; repeat it, and later definitions win [default: schemas]
    #[arg(long = "schemas", value_name = "DIR", value_hint = ValueHint::DirPath)]
    folders: Vec<PathBuf>,
}

impl SchemaFolders {
    /// Warns of the files that are not read, since they change every answer. Other warnings are left to `validate`.
    pub fn open(&self) -> Outcome<Schemas> {
        let schemas = self.open_quietly()?;
        let ignored = schemas.warnings().iter().filter(|warning| warning.problem() == Problem::IgnoredFile);
        output::warn_of(&ignored.cloned().collect::<Vec<_>>());
        Ok(schemas)
    }

    /// Only the default folder may be missing.
    pub fn open_quietly(&self) -> Outcome<Schemas> {
        let default = Some(Path::new(DEFAULT_FOLDER)).filter(|folder| self.folders.is_empty() && folder.exists());
        Ok(Schemas::open_all(self.folders.iter().map(PathBuf::as_path).chain(default))?)
    }
}

#[derive(Args)]
pub struct SceneSource {
    /// The scene file
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub scene: PathBuf,
    #[command(flatten)]
    pub schemas: SchemaFolders,
}

impl SceneSource {
    pub fn load(&self) -> Outcome<World> {
        let mut world = World::new();
        world.insert_resource(self.schemas.open()?);
        if world.load_scene(&Scene::open(&self.scene)?)?.diagnostics.has_errors() {
            output::warn(&format!(
                "note: {} does not match its schemas; `rift validate` says how",
                self.scene.display()
            ));
        }
        Ok(world)
    }
}
