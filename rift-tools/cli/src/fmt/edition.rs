//! The edition that `cargo fmt` would pass to rustfmt.

use std::path::Path;

use toml::{Table, Value};

use super::error::FormatError;
use super::target::own_edition;

/// That of the file's target, or else of the package around the file, if there is one.
pub fn edition_of(file: &Path) -> Result<Option<String>, FormatError> {
    let Some((root, manifest)) = nearest(file, "package")? else { return Ok(None) };
    if let Some(edition) = own_edition(&manifest, root, file) {
        return Ok(Some(edition.to_owned()));
    }
    let package = &manifest["package"];
    let edition = match package.get("edition") {
        None => return Ok(Some("2015".to_owned())),
        Some(Value::String(edition)) => Some(edition.clone()),
        Some(_) => {
            let start = root.join(package.get("workspace").and_then(Value::as_str).unwrap_or(""));
            let workspace = nearest(&start, "workspace")?;
            workspace.and_then(|(_, it)| Some(it["workspace"].get("package")?.get("edition")?.as_str()?.to_owned()))
        }
    };
    let reason = "no workspace above it sets `workspace.package.edition`".to_owned();
    edition.map(Some).ok_or(FormatError::BadManifest { path: root.join("Cargo.toml"), reason })
}

/// The first manifest from `folder` upward that has the table `key`: its folder, and all of it.
fn nearest<'f>(folder: &'f Path, key: &str) -> Result<Option<(&'f Path, Table)>, FormatError> {
    for folder in folder.ancestors() {
        let path = folder.join("Cargo.toml");
        if !path.is_file() {
            continue;
        }
        let bad = |reason: String| FormatError::BadManifest { path: path.clone(), reason };
        let text = std::fs::read_to_string(&path).map_err(|error| bad(error.to_string()))?;
        let manifest = text.parse::<Table>().map_err(|error| bad(error.to_string()))?;
        if manifest.contains_key(key) {
            return Ok(Some((folder, manifest)));
        }
    }
    Ok(None)
}
