//! Reading and writing TOML.

mod read;
mod section;
mod write;

pub use read::{Document, read_text};
pub use section::{Section, choose};
pub use write::{check_writable, describe, header, inline, key_path, write_table};
