//! Reading and writing TOML.

mod read;
mod section;
mod words;
mod write;

pub use read::{Document, parse_value, read_text};
pub use section::{Section, choose};
pub use words::{printable, timer_in_words};
pub use write::{check_writable, describe, header, inline, key_path, write_table};
