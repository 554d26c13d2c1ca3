use std::process::ExitCode;
use std::{fmt, io};

use rift::console::ConsoleError;
use rift::scene::__private::suggest;
use rift::scene::SceneError;

use crate::output;

pub type Outcome<T = ()> = Result<T, Failure>;

pub enum Failure {
    Scene(SceneError),
    /// An argument names a `what` that does not exist.
    Unknown {
        what: &'static str,
        name: String,
        help: Option<String>,
    },
    BadProps(String),
    Console(ConsoleError),
    Input(io::Error),
    Output(io::Error),
    /// The command has printed what is wrong.
    Reported,
}

impl Failure {
    pub fn unknown<'a>(what: &'static str, name: &str, known: impl Iterator<Item = &'a str>) -> Self {
        Self::Unknown { what, name: name.to_owned(), help: suggest(name, known) }
    }

    pub fn report(self) -> ExitCode {
        match &self {
            Self::Scene(SceneError::Invalid(diagnostics)) => output::warn_of(diagnostics),
            Self::Reported => {}
            other => output::warn(&format!("error: {other}")),
        }
        match self {
            Self::Console(ConsoleError::Connection(_) | ConsoleError::Denied { .. }) => ExitCode::from(3),
            Self::Console(ConsoleError::Unconfirmed { .. }) => ExitCode::from(4),
            _ => ExitCode::FAILURE,
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Scene(error) => error.fmt(f),
            Self::Unknown { what, name, help } => {
                write!(f, "there is no {what} called `{name}`")?;
                help.iter().try_for_each(|help| write!(f, "; {help}"))
            }
            Self::BadProps(reason) => {
                write!(f, r#"--props: {reason}; it takes components as JSON, such as {{"door": {{"locked": true}}}}"#)
            }
            Self::Console(error @ ConsoleError::NoToken) => write!(f, "{error}, or give --token-file"),
            Self::Console(error) => error.fmt(f),
            Self::Input(error) => write!(f, "the commands cannot be read: {error}"),
            Self::Output(error) => write!(f, "the output cannot be written: {error}"),
            Self::Reported => Ok(()),
        }
    }
}

impl From<ConsoleError> for Failure {
    fn from(error: ConsoleError) -> Self {
        Self::Console(error)
    }
}

impl From<SceneError> for Failure {
    fn from(error: SceneError) -> Self {
        Self::Scene(error)
    }
}
