//! The secret that both ends share.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::{env, fmt};

use subtle::ConstantTimeEq;

use crate::error::{ConsoleError, Result};
use crate::limits::TOKEN_BYTES;

/// The secret that admits an operator: 16 to 256 printable ASCII characters, without spaces. It never prints.
///
/// Keep it out of a command's arguments, which every user of the machine can list.
///
/// ```
/// use rift::console::Token;
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("console.token");
/// std::fs::write(&path, "9c1185a5c5e9fc54612808977ee8f548\n")?;
/// let token = Token::from_file(&path)?;
/// assert_eq!(format!("{token:?}"), "Token(..)");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Token(String);

impl Token {
    /// The environment variable that [`from_env`](Self::from_env) and `rift attach` read.
    pub const VARIABLE: &str = "RIFT_CONSOLE_TOKEN";

    /// Takes a token from text. White space around it is dropped, and so is a byte-order mark.
    ///
    /// # Errors
    ///
    /// If it is too short or too long, or holds a character that a token may not.
    pub fn new(text: &str) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}').trim();
        if !text.bytes().all(|byte| byte.is_ascii_graphic()) {
            Err(ConsoleError::TokenCharacters)
        } else if !TOKEN_BYTES.contains(&text.len()) {
            Err(ConsoleError::TokenLength { len: text.len() })
        } else {
            Ok(Self(text.to_owned()))
        }
    }

    /// Reads the variable `RIFT_CONSOLE_TOKEN`.
    ///
    /// # Errors
    ///
    /// If it is not set, or as for [`new`](Self::new).
    pub fn from_env() -> Result<Self> {
        Self::new(&env::var_os(Self::VARIABLE).ok_or(ConsoleError::NoToken)?.to_string_lossy())
    }

    /// Reads a file that holds only the token.
    ///
    /// # Errors
    ///
    /// If it cannot be read, or as for [`new`](Self::new).
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        // Enough to tell that a file is no token, even if it is `/dev/urandom`.
        const MOST_BYTES: u64 = 4096;
        let mut bytes = Vec::new();
        File::open(&path)
            .and_then(|file| file.take(MOST_BYTES).read_to_end(&mut bytes))
            .map_err(|error| ConsoleError::TokenFile { path: path.as_ref().to_owned(), error })?;
        Self::new(&String::from_utf8_lossy(&bytes))
    }

    pub(crate) fn secret(&self) -> &str {
        &self.0
    }

    /// Both sides are padded to one length, so the time tells nothing of the token's bytes or of how many it has.
    pub(crate) fn admits(&self, offered: &str) -> bool {
        let padded = |text: &str| -> [u8; *TOKEN_BYTES.end()] {
            std::array::from_fn(|index| text.as_bytes().get(index).copied().unwrap_or(0))
        };
        (padded(&self.0)[..].ct_eq(&padded(offered)) & self.0.len().ct_eq(&offered.len())).into()
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Token(..)")
    }
}
