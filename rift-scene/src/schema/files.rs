//! Which files of a schema folder are read, and which look as if they were meant to be.

use std::fs;
use std::path::{Path, PathBuf};

use crate::diagnostic::Place;
use crate::text::Document;
use crate::{Diagnostic, Problem, Result, SceneError};

/// The top-level keys of a schema file.
pub const KINDS: [&str; 4] = ["component", "relation", "archetype", "constraint"];
const PARTS: [&str; 3] = ["components", "archetypes", "constraints"];

/// The search for stray files ends after so many entries, since the folder may be a whole project.
const MOST_ENTRIES: usize = 10_000;

/// The visible entries of a folder, with their names in lower case.
fn entries(folder: &Path) -> Result<Vec<(String, PathBuf)>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).map_err(SceneError::io(folder))? {
        let entry = entry.map_err(SceneError::io(folder))?;
        found.push((entry.file_name().to_string_lossy().to_lowercase(), entry.path()));
    }
    // Editors and archivers leave hidden files, such as `._door.toml`, that are not TOML.
    found.retain(|(name, _)| !name.starts_with('.'));
    Ok(found)
}

/// The parts' names count in any case, so that a folder means the same on every file system.
pub fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for (part_name, part) in
        entries(folder)?.into_iter().filter(|(name, path)| PARTS.contains(&&**name) && path.exists())
    {
        let schemas = entries(&part)?.into_iter().filter(|(name, _)| name.ends_with(".toml"));
        files.extend(schemas.map(|(_, path)| (part_name.clone(), path)));
    }
    files.sort();
    Ok(files.into_iter().map(|(_, path)| path).collect())
}

/// A warning for each file below `folders` that holds definitions and is not among those `read`.
pub fn stray_files(folders: &[PathBuf], read: &[PathBuf]) -> Vec<Diagnostic> {
    let mut known: hashbrown::HashSet<_> = read.iter().filter_map(|path| path.canonicalize().ok()).collect();
    let (mut waiting, mut strays) = (std::collections::VecDeque::from(folders.to_vec()), Vec::new());
    let mut entries_left = MOST_ENTRIES;
    while let Some(folder) = waiting.pop_front().filter(|_| entries_left > 0) {
        // A folder that cannot be listed holds nothing that is needed.
        for (name, path) in entries(&folder).unwrap_or_default().into_iter().take(entries_left) {
            entries_left -= 1;
            // Notepad adds the second ending.
            let is_toml = name.ends_with(".toml") || name.ends_with(".toml.txt");
            // Links may lead to one place in several ways, or in a circle.
            if (is_toml || path.is_dir()) && path.canonicalize().is_ok_and(|real| known.insert(real)) {
                if path.is_dir() { waiting.push_back(path) } else { strays.push(path) }
            }
        }
    }
    strays.sort();
    strays.iter().filter(|path| path.is_file()).filter_map(|path| warning_for(path)).collect()
}

fn warning_for(path: &Path) -> Option<Diagnostic> {
    let is_other_toml = |document: Document| KINDS.iter().all(|kind| document.table.get(kind).is_none());
    if Document::open(path).is_ok_and(is_other_toml) {
        return None;
    }
    let help = "schemas are the `.toml` files straight in `components`, `archetypes` and `constraints`; move it there";
    let warning = Diagnostic::new(Problem::IgnoredFile, format!("{} is not read", path.display()), Place::default());
    Some(warning.with_help(help.to_owned()))
}
