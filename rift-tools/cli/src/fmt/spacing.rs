//! Where a space goes between two tokens of a type, a pattern or an attribute.

use super::tokens::{Kind, Token};

#[derive(Clone, Copy, PartialEq)]
pub enum Context {
    Type,
    /// `<`, `&`, `*` and the like could be operators here, so they keep the spacing that they were typed with.
    Expression,
}

/// The words that something must follow.
pub fn is_prefix(word: &str) -> bool {
    matches!(word, "mut" | "ref" | "const" | "dyn" | "impl" | "in" | "as" | "unsafe" | "extern" | "for" | "where")
}

pub fn is_spaced(before: &Token<'_>, after: &Token<'_>, context: Context) -> bool {
    let follows_operand = match before.kind {
        Kind::Word => !is_prefix(before.text),
        Kind::Mark => before.text == ">",
        _ => before.kind == Kind::Close,
    };
    let as_typed = !after.gap.is_empty();
    match (before.text, after.text) {
        _ if before.is_line_comment() || after.is_line_comment() => true,
        ("(" | "[", _) | (_, ")" | "]" | "," | ";") | ("{", "}") => false,
        _ if before.is_comment() || after.is_comment() => true,
        ("," | ";" | ":" | "{", _) | (_, "{" | "}") => true,
        ("::" | "#", _) | (_, ":") => false,
        (_, "::" | "(" | "[") if follows_operand => false,
        _ if context == Context::Expression && (before.kind == Kind::Mark || after.kind == Kind::Mark) => as_typed,
        ("=" | "+" | "->" | "|" | "@", _) | (_, "=" | "+" | "->" | "|" | "@") => true,
        ("<" | "&" | "*" | "!" | "?" | "-", _) | (_, ">" | "?") | ("for", "<") => false,
        (_, "<" | "!") => !follows_operand,
        ("." | ".." | "..=", _) | (_, "." | ".." | "..=") => as_typed,
        _ => true,
    }
}
