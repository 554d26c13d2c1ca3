//! Which target of a package a file belongs to, since each may have an edition of its own.

use std::path::{Path, PathBuf};

use toml::{Table, Value};

/// The arrays of a manifest that list targets, each with the folder in which cargo looks for their files.
const KINDS: [(&str, &str); 4] = [("bin", "src/bin"), ("example", "examples"), ("test", "tests"), ("bench", "benches")];

/// The edition that the manifest in `root` gives the target of `file`, if it gives that target one.
///
/// A module is taken to belong to the target whose root file is nearest above it, and to the library if there are several.
pub fn own_edition<'m>(manifest: &'m Table, root: &Path, file: &Path) -> Option<&'m str> {
    let declared = declared_targets(manifest, root);
    let is_found_by_cargo = ["src/lib.rs", "src/main.rs", "build.rs"].iter().any(|path| file == root.join(path))
        || KINDS.iter().any(|(_, folder)| file.parent() == Some(&root.join(folder)));
    let at = |path: &Path| declared.iter().find(|(known, _)| known == path).map(|(_, target)| *target);
    // `Some(None)` is a target that the manifest does not list.
    let rooted_at = |path: PathBuf| path.is_file().then(|| at(&path));
    let in_folder = |folder: &Path| {
        let listed = declared.iter().find(|(path, _)| path.parent() == Some(folder)).map(|(_, target)| Some(*target));
        rooted_at(folder.join("lib.rs")).or(listed).or_else(|| rooted_at(folder.join("main.rs")))
    };
    let target = match at(file) {
        None if !is_found_by_cargo => {
            file.ancestors().skip(1).take_while(|it| it.starts_with(root)).find_map(in_folder)?
        }
        target => target,
    };
    target?.get("edition")?.as_str()
}

/// Each target that the manifest lists and whose root file exists, with that file. The library comes first.
fn declared_targets<'m>(manifest: &'m Table, root: &Path) -> Vec<(PathBuf, &'m Value)> {
    let text = |table: &'m Value, key: &str| table.get(key).and_then(Value::as_str);
    let package_name = manifest.get("package").and_then(|package| text(package, "name"));
    let mut targets = Vec::from_iter(manifest.get("lib").map(|lib| (lib, vec!["src/lib.rs".to_owned()])));
    for (kind, folder) in KINDS {
        for target in manifest.get(kind).and_then(Value::as_array).into_iter().flatten() {
            let name = text(target, "name").unwrap_or_default();
            let mut usual = vec![format!("{folder}/{name}.rs"), format!("{folder}/{name}/main.rs")];
            usual.extend((kind == "bin" && Some(name) == package_name).then(|| "src/main.rs".to_owned()));
            targets.push((target, usual));
        }
    }
    let with_file = |(target, usual): (&'m Value, Vec<String>)| {
        let paths = text(target, "path").map_or(usual, |path| vec![path.to_owned()]);
        Some((paths.iter().find_map(|path| root.join(path).canonicalize().ok())?, target))
    };
    targets.into_iter().filter_map(with_file).collect()
}
