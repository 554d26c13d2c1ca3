//! What must be the same before and after formatting.

use std::collections::BTreeSet;

use super::tokens::{Kind, Token};

#[derive(PartialEq, Default)]
pub struct Essence {
    code: Vec<String>,
    /// The names in imports and derives, which rustfmt sorts and merges.
    unordered: BTreeSet<String>,
    /// Sorted, since they move with an import.
    comments: Vec<String>,
}

impl Essence {
    pub fn of(tokens: &[Token<'_>]) -> Self {
        let (comments, code): (Vec<&Token<'_>>, Vec<_>) = tokens.iter().partition(|token| token.is_comment());
        let mut essence = Self::default();
        essence.comments.extend(comments.iter().map(|comment| comment.text.split_whitespace().collect()));
        essence.comments.sort();

        let (texts, mut index): (Vec<_>, _) = (code.iter().map(|token| token.text).collect(), 0);
        while index < texts.len() {
            let rest = &texts[index..];
            let mut take_unordered = |end| {
                let count = rest.iter().position(|text| *text == end).unwrap_or(rest.len());
                let names = code[index..index + count].iter().filter(|token| token.kind == Kind::Word);
                essence.unordered.extend(names.filter(|name| name.text != "self").map(|name| name.text.to_owned()));
                count
            };
            index += match rest {
                ["use", next, ..] if *next != "<" => take_unordered(";"),
                ["extern", "crate", ..] | ["mod", _, ";", ..] => take_unordered(";"),
                ["#", "[", "derive", ..] => take_unordered("]"),
                // rustfmt can double a comma that stands between two comments, which breaks the code.
                [",", ",", ..] => {
                    essence.push(code[index]);
                    1
                }
                // rustfmt spells out the default ABI, shortens `x: x`, and adds or drops these marks.
                ["\"C\"", ..] if index > 0 && texts[index - 1] == "extern" => 1,
                [field, ":", value, ..] if field == value => 2,
                ["," | ";" | "|" | "(" | ")" | "{" | "}" | "[" | "]", ..] => 1,
                _ => {
                    essence.push(code[index]);
                    1
                }
            };
        }
        essence
    }

    fn push(&mut self, token: &Token<'_>) {
        if token.text.starts_with(|first: char| first.is_ascii_digit()) {
            // `pair.0 .1` and `pair.0.1` are cut differently.
            let pieces = token.text.split_inclusive('.').flat_map(|piece| match piece.strip_suffix('.') {
                Some(digits) => vec![digits, "."],
                None => vec![piece],
            });
            self.code.extend(pieces.map(str::to_lowercase));
        } else {
            self.code.push(token.text.replace("\r\n", "\n"));
        }
    }
}
