//! `rift fmt`. A file is cut into tokens, its invocations are parsed into lists, their Rust goes through rustfmt in one
//! batch, and the lists are printed around it.

mod batch;
mod cursor;
mod edition;
mod error;
mod essence;
mod files;
mod find;
mod flaw;
mod grammar;
mod limits;
mod lists;
mod print;
mod rustfmt;
mod source;
mod spacing;
mod style;
mod target;
mod tokens;
mod tree;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, ValueHint};
use error::FormatError;
use rustfmt::Rustfmt;
use similar::TextDiff;

use crate::failure::{Failure, Outcome};
use crate::output;

#[derive(Args)]
#[command(
    after_help = "Bodies go through rustfmt, so your rustfmt.toml applies. The rest of a file is for `cargo fmt`."
)]
pub struct Fmt {
    /// Rust files, or folders to search for them; `target` and hidden folders below those are skipped
    #[arg(value_name = "PATH", required = true, value_hint = ValueHint::AnyPath)]
    paths: Vec<PathBuf>,
    /// Write nothing; print a diff, and exit with 1 if there is one
    #[arg(long)]
    check: bool,
}

impl Fmt {
    /// A file that cannot be formatted is reported and fails the command, but the others are still handled.
    pub fn run(self) -> Outcome {
        let (mut by_folder, mut outcome) = (HashMap::new(), Ok(()));
        for path in self.paths.iter().flat_map(|path| files::sources(path)) {
            let (path, mut text) = match path {
                Ok(path) => (path, String::new()),
                Err(error) => {
                    output::warn(&format!("error: {error}"));
                    outcome = Err(Failure::Reported);
                    continue;
                }
            };
            match self.format(&path, &mut text, &mut by_folder) {
                Ok(None) => {}
                Ok(Some(formatted)) if self.check => {
                    output::print(diff(&path, &text, &formatted).trim_end_matches('\n'))?;
                    outcome = Err(Failure::Reported);
                }
                Ok(Some(_)) => output::print(&format!("formatted {}", path.display()))?,
                Err(error) => {
                    output::warn(&error.message(&path, &text));
                    outcome = Err(Failure::Reported);
                    // Every other file would fail in the same way.
                    if matches!(error, FormatError::NoRustfmt { .. }) {
                        break;
                    }
                }
            }
        }
        outcome
    }

    /// Reads the file into `text`, and gives the formatted text if it differs.
    fn format(
        &self,
        path: &Path,
        text: &mut String,
        by_folder: &mut HashMap<PathBuf, Rustfmt>,
    ) -> Result<Option<String>, FormatError> {
        *text = files::read(path)?;
        let file = path.canonicalize()?;
        let folder = file.parent().unwrap_or(&file).to_owned();
        let rustfmt = by_folder.entry(folder).or_insert_with_key(|folder| Rustfmt::in_folder(folder.clone()));
        rustfmt.turn_to(file);
        let formatted = Some(source::format_file(text, rustfmt)?).filter(|formatted| formatted != text);
        if let (Some(formatted), false) = (&formatted, self.check) {
            files::replace(path, text, formatted)?;
        }
        Ok(formatted)
    }
}

fn diff(path: &Path, old: &str, new: &str) -> String {
    let name = path.display().to_string();
    // Past the timeout the diff is still right, only longer.
    TextDiff::configure()
        .timeout(Duration::from_secs(2))
        .diff_lines(old, new)
        .unified_diff()
        .header(&name, &name)
        .to_string()
}
