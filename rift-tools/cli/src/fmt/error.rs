//! Why a file was left as it is.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use super::flaw::Flaw;
use super::limits;

#[derive(Debug)]
pub enum FormatError {
    Flaw(Flaw),
    Io(io::Error),
    NotAFile,
    TooLarge,
    NotUtf8 {
        line: usize,
    },
    EditedMeanwhile,
    BadManifest {
        path: PathBuf,
        reason: String,
    },
    NoRustfmt {
        program: PathBuf,
        error: io::Error,
    },
    /// With what it printed.
    RustfmtFailed(String),
}

impl FormatError {
    /// The message for the file at `path`, which holds `text`.
    pub fn message(&self, path: &Path, text: &str) -> String {
        let Self::Flaw(flaw) = self else { return format!("error: {}: {self}", path.display()) };
        let before = text[..text.floor_char_boundary(flaw.offset)].trim_start_matches('\u{feff}');
        let (line, column) =
            (before.matches('\n').count(), before.chars().rev().take_while(|&letter| letter != '\n').count());
        format!("error: {}:{}:{}: {self}", path.display(), line + 1, column + 1)
    }
}

impl fmt::Display for FormatError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flaw(flaw) => flaw.problem.fmt(f),
            Self::Io(error) => error.fmt(f),
            Self::NotAFile => f.write_str("it is neither a regular file nor a folder"),
            Self::TooLarge => write!(f, "it is larger than {} MiB; split it into modules", limits::FILE_BYTES >> 20),
            Self::NotUtf8 { line } => write!(f, "line {line} is not UTF-8; save the file as UTF-8, as rustc needs it"),
            Self::EditedMeanwhile => f.write_str("it was edited while it was being formatted; run `rift fmt` again"),
            Self::BadManifest { path, reason } => {
                write!(f, "its edition cannot be read from {}: {reason}", path.display())
            }
            Self::NoRustfmt { program, error } => write!(
                f,
                "`{}` cannot be run: {error}; install it with `rustup component add rustfmt`, or set RUSTFMT to its path",
                program.display()
            ),
            Self::RustfmtFailed(output) => write!(f, "rustfmt failed: {output}"),
        }
    }
}

impl From<Flaw> for FormatError {
    fn from(flaw: Flaw) -> Self {
        Self::Flaw(flaw)
    }
}

impl From<io::Error> for FormatError {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}
