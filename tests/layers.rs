//! No module of the core imports from a layer that rests on it. `docs/architecture.md` describes the layers.

use std::fs;
use std::path::{Path, PathBuf};

/// From the bottom up. A world applies commands and a command changes a world, so those two are one layer.
const LAYERS: &[&[&str]] = &[
    &["base"],
    &["types"],
    &["storage"],
    &["change"],
    &["selection"],
    &["space"],
    &["group"],
    &["event"],
    &["timer"],
    &["world", "command"],
    &["system"],
    &["query"],
    &["persist"],
    &["parcel"],
    &["reflect"],
    &["derive"],
    &["journalling"],
    &["replicating"],
    &["zoning"],
];

fn height_of(module: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| layer.contains(&module))
}

/// The paths in the code of `module` that do not name its own layer or a lower one. A path through the crate's root, such
/// as `crate::World`, could hide any layer, and so counts too.
fn upward_paths(module: &str, source: &str) -> Vec<String> {
    let code = source.lines().map(|line| line.split("//").next().unwrap_or_default());
    let is_upward = |line: &&str| {
        let mut targets = line.split("crate::").skip(1).map(|path| path.split([':', ')']).next().unwrap_or_default());
        line.contains("super::super")
            || targets.any(|target| height_of(target).is_none_or(|height| Some(height) > height_of(module)))
    };
    code.filter(is_upward).map(|line| line.trim().to_owned()).collect()
}

fn files_under(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files_under(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.to_owned()],
    }
}

#[test]
fn every_import_points_down() {
    let mut files = 0;
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("rift-core/src")).unwrap() {
        let folder = entry.unwrap().path();
        let module = folder.file_name().unwrap().to_str().unwrap();
        if module == "lib.rs" {
            continue;
        }
        assert!(height_of(module).is_some(), "`{module}` is in no layer");
        for file in files_under(&folder) {
            let source = fs::read_to_string(&file).unwrap();
            // In a layer's own file, `super` is the crate's root.
            let source = if file == folder.join("mod.rs") { source.replace("super::", "crate::") } else { source };
            assert_eq!(upward_paths(module, &source), [""; 0], "in {}", file.display());
            files += 1;
        }
    }
    assert!(files > LAYERS.len());
}

#[test]
fn an_upward_import_is_noticed() {
    let source = "use crate::base::Entity;\nuse crate::world::World;\nuse crate::{Error, Rng};\n// crate::query::View";
    assert_eq!(upward_paths("storage", source), ["use crate::world::World;", "use crate::{Error, Rng};"]);
}

#[test]
fn the_core_does_not_depend_on_the_loop() {
    assert!(!include_str!("../rift-core/Cargo.toml").contains("rift-ecs-loop"));
}
