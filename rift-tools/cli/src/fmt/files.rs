//! Finding, reading and replacing source files.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use rift::scene::__private::Replacement;
use walkdir::{DirEntry, WalkDir};

use super::error::FormatError;
use super::limits;

/// `path` itself, whatever it is called, or the `.rs` files below it.
pub fn sources(path: &Path) -> impl Iterator<Item = walkdir::Result<PathBuf>> {
    let is_left_out = |entry: &DirEntry| {
        let name = entry.file_name();
        entry.depth() > 0 && (name == "target" || name.as_encoded_bytes().starts_with(b"."))
    };
    let is_source = |entry: &DirEntry| match entry.depth() {
        0 => !entry.path().is_dir(),
        _ => entry.path().extension().is_some_and(|extension| extension == "rs") && entry.path().is_file(),
    };
    let entries = WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(move |entry| !is_left_out(entry));
    entries.filter(move |entry| entry.as_ref().map_or(true, is_source)).map(|entry| entry.map(DirEntry::into_path))
}

pub fn read(path: &Path) -> Result<String, FormatError> {
    if !path.metadata()?.is_file() {
        return Err(FormatError::NotAFile);
    }
    let mut bytes = Vec::new();
    if File::open(path)?.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes)? as u64 > limits::FILE_BYTES {
        return Err(FormatError::TooLarge);
    }
    String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        FormatError::NotUtf8 { line: valid.split(|&byte| byte == b'\n').count() }
    })
}

/// Only if the file still holds `old`. It keeps its owner, and a link stays a link.
pub fn replace(path: &Path, old: &str, new: &str) -> Result<(), FormatError> {
    let path = path.canonicalize()?;
    // A rename would get past a read-only file.
    let file = File::options().write(true).open(&path)?;
    let replacement = Replacement::prepare(&file, &path, new)?;
    if fs::read(&path)? != old.as_bytes() {
        return Err(FormatError::EditedMeanwhile);
    }
    Ok(replacement.commit(&file, &path)?)
}
