//! Running the user's rustfmt.

use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde::Deserialize;

use super::batch::Batch;
use super::edition::edition_of;
use super::error::FormatError;
use super::source::RustFormatter;
use super::style::Style;

/// The options that would rewrite comments, strings or code, each with the value that turns it off.
const REWRITES: [(&str, &str); 9] = [
    ("format_strings", "false"),
    ("wrap_comments", "false"),
    ("normalize_comments", "false"),
    ("normalize_doc_attributes", "false"),
    ("format_code_in_doc_comments", "false"),
    ("use_try_shorthand", "false"),
    ("condense_wildcard_suffixes", "false"),
    ("reorder_impl_items", "false"),
    ("float_literal_trailing_zero", "Preserve"),
];

#[derive(Deserialize)]
struct Config {
    max_width: u32,
    tab_spaces: u16,
    hard_tabs: bool,
    newline_style: String,
    edition: String,
    disable_all_formatting: bool,
    #[serde(flatten)]
    others: toml::Table,
}

/// rustfmt as it is set up for the files of one folder.
pub struct Rustfmt {
    folder: PathBuf,
    /// The one that is being formatted. Files of one folder may differ in their editions.
    file: PathBuf,
    config: Option<Config>,
}

impl Rustfmt {
    pub fn in_folder(folder: PathBuf) -> Self {
        Self { folder, file: PathBuf::new(), config: None }
    }

    /// `file` is in the folder, and its path holds no link.
    pub fn turn_to(&mut self, file: PathBuf) {
        self.file = file;
    }

    fn config(&mut self) -> Result<&Config, FormatError> {
        let config = match self.config.take() {
            Some(config) => config,
            None => self.read_config()?,
        };
        Ok(self.config.insert(config))
    }

    fn read_config(&self) -> Result<Config, FormatError> {
        // Under `use_small_heuristics = "Off"` rustfmt has widths that it fails to print, and none of them is needed here.
        let arguments = ["--print-config", "current", "--config", "use_small_heuristics=Max", "file.rs"];
        let output = self.run(&arguments, Stdio::null())?;
        toml::from_slice(&output.stdout).map_err(|_| failure(&output))
    }

    /// It runs in the folder, since that is where it looks for its settings and rustup for a toolchain.
    fn run(&self, arguments: &[&str], input: Stdio) -> Result<Output, FormatError> {
        let named = PathBuf::from(std::env::var_os("RUSTFMT").unwrap_or("rustfmt".into()));
        let program = if named.parent() == Some(Path::new("")) { named } else { std::path::absolute(named)? };
        let output = Command::new(&program).args(arguments).current_dir(&self.folder).stdin(input).output();
        output.map_err(|error| FormatError::NoRustfmt { program, error })
    }
}

impl RustFormatter for Rustfmt {
    fn style(&mut self) -> Result<Option<Style>, FormatError> {
        let &Config { max_width, tab_spaces, hard_tabs, disable_all_formatting, .. } = self.config()?;
        let style = Style { max_width: max_width as usize, tab_spaces: usize::from(tab_spaces.max(1)), hard_tabs };
        Ok((!disable_all_formatting).then_some(style))
    }

    fn prefers_crlf(&mut self) -> Result<bool, FormatError> {
        let style = &self.config()?.newline_style;
        Ok(style == "Windows" || style != "Unix" && cfg!(windows))
    }

    fn format(&mut self, batch: &Batch<'_>) -> Result<String, FormatError> {
        let of_package = edition_of(&self.file)?;
        let config = self.config()?;
        // rustfmt refuses an option that it is too old to know.
        let known = REWRITES.iter().filter(|(option, _)| config.others.contains_key(*option));
        let settings =
            known.fold("newline_style=Unix".to_owned(), |list, (option, off)| format!("{list},{option}={off}"));
        // 2015 is rustfmt's default, which a loose file that uses Rift hardly means.
        let edition = of_package.unwrap_or_else(|| config.edition.replace("2015", "2024"));

        let mut input = tempfile::tempfile()?;
        input.write_all(batch.text.as_bytes())?;
        input.rewind()?;
        let output = self.run(&["--color", "never", "--edition", &edition, "--config", &settings], input.into())?;
        // It also fails over a line that it could not tidy, but then it has printed all the rest.
        if !output.stdout.is_empty() && output.status.code().is_some_and(|code| code <= 1) {
            return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
        }
        Err(match first_error(&String::from_utf8_lossy(&output.stderr)) {
            Some((line, column, message)) => batch.flaw(line, column, message.to_owned()).into(),
            None => failure(&output),
        })
    }
}

fn failure(output: &Output) -> FormatError {
    let said = String::from_utf8_lossy(&output.stderr).trim().to_owned();
    FormatError::RustfmtFailed(if said.is_empty() { output.status.to_string() } else { said })
}

/// The line, column and message of the first error in a report.
fn first_error(report: &str) -> Option<(usize, usize, &str)> {
    let mut lines = report.lines().skip_while(|line| !line.starts_with("error"));
    let (_, message) = lines.next()?.split_once(": ")?;
    let (line, column) = lines.find_map(|line| line.trim_start().strip_prefix("--> <stdin>:"))?.split_once(':')?;
    Some((line.parse().ok()?, column.parse().ok()?, message))
}
