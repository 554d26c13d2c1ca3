//! Results go to standard output, and everything else to standard error.

use std::io::{self, Write};

use clap::{Args, ValueEnum};
pub use rift::scene::__private::printable;
use rift::scene::Diagnostic;
use serde::Serialize;
use tabwriter::TabWriter;

use crate::failure::{Failure, Outcome};

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    Json,
    Toml,
    Table,
}

#[derive(Args)]
pub struct Format {
    /// How to print the result
    #[arg(long, value_enum, default_value = "json")]
    format: Kind,
}

pub type Rows = Vec<Vec<String>>;

impl Format {
    /// `rows` gives the same for people to read.
    pub fn print(&self, value: &impl Serialize, rows: impl FnOnce() -> Rows) -> Outcome {
        let text = match self.format {
            Kind::Json => return print_json(value),
            Kind::Toml => toml::to_string(value).map_err(io::Error::other),
            Kind::Table => align(rows()),
        };
        print(text.map_err(Failure::Output)?.trim_end())
    }

    /// TOML has no array at its top, so there the list goes under `key`.
    pub fn print_list<T: Serialize>(
        &self,
        key: &str,
        items: &[T],
        heads: &[&str],
        row: impl Fn(&T) -> Vec<String>,
    ) -> Outcome {
        let rows = || {
            [heads.iter().map(|head| head.to_uppercase()).collect()].into_iter().chain(items.iter().map(row)).collect()
        };
        match self.format {
            Kind::Toml => self.print(&std::collections::BTreeMap::from([(key, items)]), rows),
            _ => self.print(&items, rows),
        }
    }
}

fn align(rows: Rows) -> io::Result<String> {
    let mut table = TabWriter::new(Vec::new());
    for row in rows {
        writeln!(table, "{}", row.iter().map(|cell| printable(cell)).collect::<Vec<_>>().join("\t"))?;
    }
    let bytes = table.into_inner().map_err(|error| io::Error::other(error.to_string()))?;
    Ok(String::from_utf8_lossy(&bytes).lines().map(str::trim_end).collect::<Vec<_>>().join("\n"))
}

pub fn print_json(value: &impl Serialize) -> Outcome {
    print(&serde_json::to_string_pretty(value).map_err(|error| Failure::Output(error.into()))?)
}

/// A reader that has seen enough is no failure, and leaves the exit status as it would have been.
fn unless_closed(written: io::Result<()>) -> Outcome {
    written
        .or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(Failure::Output(error)) })
}

pub fn print(text: &str) -> Outcome {
    unless_closed(writeln!(io::stdout().lock(), "{text}"))
}

fn write_diagnostics(mut out: impl Write, diagnostics: &[Diagnostic]) -> io::Result<()> {
    diagnostics.iter().try_for_each(|diagnostic| writeln!(out, "{}\n", diagnostic.styled()))
}

pub fn print_diagnostics(diagnostics: &[Diagnostic]) -> Outcome {
    unless_closed(write_diagnostics(anstream::stdout().lock(), diagnostics))
}

/// If standard error is closed, there is nobody left to tell.
pub fn warn(text: &str) {
    _ = writeln!(io::stderr(), "{text}");
}

pub fn warn_of(diagnostics: &[Diagnostic]) {
    _ = write_diagnostics(anstream::stderr().lock(), diagnostics);
}

/// A value on one line, for a table.
pub fn cell(value: &rift::scene::Value) -> String {
    value.as_str().map_or_else(|| serde_json::to_string(value).unwrap_or_default(), str::to_owned)
}
