//! All the Rust of a file's invocations as one text, for one run of rustfmt.

use std::ops::Range;

use super::essence::Essence;
use super::flaw::{Flaw, Problem};
use super::print::Formatted;
use super::style::Style;
use super::tokens::{Kind, Token, tokenize};

/// Stands before each fragment.
const MARKER: &str = "__rift_fmt_fragment";
/// The file itself leads the batch, so that rustfmt parses it too.
const FILE_OPENER: &str = "#[rustfmt::skip] mod file {\n";

/// Statements, or one macro call.
pub struct Fragment<'t> {
    pub tokens: &'t [Token<'t>],
    pub indent: usize,
    /// Whether it needs a `;` to be a statement.
    pub is_call: bool,
}

pub struct Batch<'t> {
    pub text: String,
    source: &'t str,
    style: Style,
    /// Each with its place in `text`.
    fragments: Vec<(Fragment<'t>, Range<usize>)>,
}

impl<'t> Batch<'t> {
    pub fn new(source: &'t str, style: Style) -> Self {
        Self { text: format!("{FILE_OPENER}{source}\n}}\n"), source, style, fragments: Vec::new() }
    }

    /// Wraps it in as many blocks as give it its indentation, so that rustfmt knows the width that is left.
    pub fn push(&mut self, fragment: Fragment<'t>) {
        let levels = fragment.indent / self.style.tab_spaces;
        let indent = levels * self.style.tab_spaces;
        self.text.extend((1..=levels).map(|level| if level < levels { "mod outer {\n" } else { "fn inner() {\n" }));
        self.text.extend([MARKER, "! {}", &self.style.new_line(indent)]);
        let start = self.text.len();
        self.text += &self.style.moved(fragment.tokens, indent);
        let place = start..self.text.len();
        self.text.extend([if fragment.is_call { ";\n" } else { "\n" }, &"}\n".repeat(levels)]);
        self.fragments.push((fragment, place));
    }

    /// Picks the fragments out of rustfmt's output. One whose code or comments it has harmed stays as typed.
    pub fn unpack(&self, output: &str) -> Formatted {
        let tokens = tokenize(output).unwrap_or_default();
        let after_file =
            tokens.iter().position(|token| token.text == "{").map_or(0, |open| open + tokens[open].reach());
        let mut results = (after_file..tokens.len()).filter(|&index| tokens[index].text == MARKER);
        let mut formatted = Formatted::new();
        for (fragment, _) in &self.fragments {
            let rest = results.next().and_then(|marker| tokens.get(marker + ["", "!", "{", "}"].len()..));
            let result = rest.map(|rest| fragment.result_in(rest));
            let is_sound =
                |result: &&[Token<'_>]| !result.is_empty() && Essence::of(result) == Essence::of(fragment.tokens);
            let text = self.style.moved(result.filter(is_sound).unwrap_or(fragment.tokens), fragment.indent);
            formatted.insert(fragment.tokens[0].start, text);
        }
        formatted
    }

    /// The place in the source of an error that rustfmt found in the batch. Both numbers count from 1.
    pub fn flaw(&self, line: usize, column: usize, message: String) -> Flaw {
        let line_start: usize = self.text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
        let offset = line_start
            + self.text[line_start..].chars().take(column.saturating_sub(1)).map(char::len_utf8).sum::<usize>();
        let Some((fragment, place)) = self.fragments.iter().rfind(|(_, place)| place.start <= offset) else {
            return Problem::NotRust(message).at(offset.saturating_sub(FILE_OPENER.len()).min(self.source.len()));
        };
        // The two differ in whitespace alone.
        let is_ink = |letter: &char| !letter.is_whitespace();
        let before = self.text[place.start..offset.min(place.end)].chars().filter(is_ink).count();
        let start = fragment.tokens[0].start;
        let letter = self.source[start..].char_indices().filter(|(_, letter)| is_ink(letter)).nth(before);
        Problem::NotRust(message).at(start + letter.map_or(0, |(distance, _)| distance))
    }
}

impl Fragment<'_> {
    /// `rest` starts with what rustfmt made of it.
    fn result_in<'r>(&self, rest: &'r [Token<'r>]) -> &'r [Token<'r>] {
        let mut end = 0;
        while let Some(token) = rest.get(end).filter(|token| token.kind != Kind::Close) {
            if self.is_call && token.text == ";" {
                break;
            }
            end += token.reach();
        }
        &rest[..end]
    }
}
