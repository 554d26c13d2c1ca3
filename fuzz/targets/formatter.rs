//! Any text is formatted to a fixed point or refused at a place in it, without a panic. rustfmt is left out.

#![no_main]

#[allow(dead_code)]
#[path = "../../rift-tools/cli/src/fmt"]
mod fmt {
    pub mod batch;
    mod cursor;
    pub mod error;
    mod essence;
    mod find;
    pub mod flaw;
    mod grammar;
    mod limits;
    mod lists;
    mod print;
    pub mod source;
    mod spacing;
    pub mod style;
    mod tokens;
    mod tree;
}

use fmt::batch::Batch;
use fmt::error::FormatError;
use fmt::flaw::Problem;
use fmt::source::{RustFormatter, format_file};
use fmt::style::Style;

struct AsTyped(Style);

impl RustFormatter for AsTyped {
    fn style(&mut self) -> Result<Option<Style>, FormatError> {
        Ok(Some(self.0))
    }

    fn prefers_crlf(&mut self) -> Result<bool, FormatError> {
        Ok(false)
    }

    fn format(&mut self, batch: &Batch<'_>) -> Result<String, FormatError> {
        Ok(batch.text.clone())
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let style = Style { max_width: 60, tab_spaces: 4, hard_tabs: text.len().is_multiple_of(3) };
    if let Err(FormatError::Flaw(flaw)) = format_file(text, &mut AsTyped(style)) {
        assert!(text.is_char_boundary(flaw.offset) && !matches!(flaw.problem, Problem::DoesNotSettle), "{flaw:?}");
    }
});
