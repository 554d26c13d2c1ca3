//! Splitting a list into entries, and deciding which of them each comment belongs to.

use super::cursor::{Cursor, Parsed};
use super::find::skips_everything;
use super::spacing::Context;
use super::tokens::Token;
use super::tree::{Entry, List, Part, Piece, Role, Shape};

/// Takes one member of a list.
pub type Rule<'r, 't> = &'r dyn Fn(&mut Cursor<'t>) -> Parsed;

/// The comments at the start of `tokens` that end the line which is under way.
pub fn remarks<'t>(tokens: &[Token<'t>]) -> Vec<Token<'t>> {
    let mut remarks: Vec<Token<'t>> = Vec::new();
    for token in tokens {
        if token.starts_line() || remarks.last().is_some_and(Token::is_line_comment) {
            return remarks;
        } else if !token.is_comment() {
            break;
        }
        remarks.push(*token);
    }
    Vec::new()
}

/// `tokens` run from the one that opens the list to the one that ends it.
pub fn parse_list<'t>(tokens: &'t [Token<'t>], shape: Shape, member: Rule<'_, 't>) -> Parsed<List<'t>> {
    let (open, end) = (&tokens[0], &tokens[tokens.len() - 1]);
    let is_bounds = matches!(shape, Shape::Bounds { .. });
    let close = if is_bounds { "" } else { end.text };
    let remarks = remarks(&tokens[1..]);
    let mut rest = &tokens[1 + remarks.len()..];
    let is_spread = !remarks.is_empty() || is_bounds && open.starts_line();
    let mut list = List { shape, open: open.text, close, remarks, entries: Vec::new(), is_spread };
    let keeps_lines = !is_bounds && shape != Shape::Terms;
    let mut is_skipped = false;
    while let [first, next, ..] = rest {
        if first.is_comment() {
            list.push_comment(first, next);
            rest = &rest[1..];
            continue;
        }
        let (mut cursor, is_attribute) = (Cursor::new(rest), first.text == "#");
        if is_attribute {
            cursor.take(Context::Type);
            cursor.require("[", "`[`")?;
        } else {
            member(&mut cursor)?;
        }
        let typed = &rest[..rest.len() - cursor.rest.len()];
        let is_long_attribute = is_attribute && typed[1..].iter().any(Token::starts_line);
        let as_typed = || vec![Part { is_spaced: false, piece: Piece::AsTyped(typed) }];
        let parts = if is_long_attribute || is_skipped && !is_attribute { as_typed() } else { cursor.parts };
        is_skipped = is_attribute && (is_skipped || skips_everything(typed));
        let shares_line = !cursor.rest[0].starts_line();
        let role =
            if is_attribute { Role::Note { shares_line: shares_line && shape != Shape::Items } } else { Role::Member };
        list.is_spread |= keeps_lines && first.starts_line() || is_attribute && !shares_line;
        list.push(role, parts, first);
        rest = list.finish_entry(cursor.rest)?;
    }
    list.is_spread |= keeps_lines && end.starts_line() && !list.entries.is_empty();
    Ok(list)
}

impl<'t> List<'t> {
    fn push(&mut self, role: Role, parts: Vec<Part<'t>>, first: &Token<'t>) {
        let follows_blank_line = first.follows_blank_line() && !self.entries.is_empty();
        self.is_spread |= follows_blank_line;
        self.entries.push(Entry { role, parts, separator: "", remarks: Vec::new(), follows_blank_line });
    }

    fn push_comment(&mut self, comment: &Token<'t>, next: &Token<'t>) {
        let shares_line = comment.is_inline() && !next.starts_line();
        self.is_spread |= comment.starts_line() || !shares_line;
        self.push(
            Role::Note { shares_line },
            vec![Part { is_spaced: false, piece: Piece::Comment(*comment) }],
            comment,
        );
    }

    /// Takes the separators and comments after the last entry, and gives what is left.
    fn finish_entry(&mut self, rest: &'t [Token<'t>]) -> Parsed<&'t [Token<'t>]> {
        let needs_commas = self.shape.needs_commas();
        let entry = self.entries.last_mut().expect("one was just pushed");
        let is_member = entry.role == Role::Member;
        let is_separator = |token: &Token<'_>| is_member && (token.text == "," || token.text == ";" && !needs_commas);
        let count = rest[..rest.len() - 1].iter().take_while(|token| token.is_comment() || is_separator(token)).count();
        let (between, is_last) = (&rest[..count], count == rest.len() - 1);

        let mut separators = (0..count).filter(|&index| is_separator(&between[index]));
        let separator = separators.next();
        match (separator, separators.next()) {
            (None, _) if needs_commas && is_member && !is_last => return Cursor::new(rest).expected("`,`"),
            (_, Some(second)) if needs_commas => return Cursor::new(&rest[second..]).expected("an entry"),
            _ => entry.separator = separator.map_or("", |index| between[index].text),
        }

        // Those in `A /* a */, B /* b */)` stay where they are. Any other goes after the separator.
        let before = separator.unwrap_or(if is_last { count } else { 0 });
        let stays = rest[..before].iter().all(Token::is_inline) && !rest[..=before].iter().any(Token::starts_line);
        let (inside, after) = between.split_at(if stays { before } else { 0 });
        entry.parts.extend(inside.iter().map(|comment| Part { is_spaced: true, piece: Piece::Comment(*comment) }));

        let after: Vec<_> = after.iter().filter(|token| token.is_comment()).chain([&rest[count]]).copied().collect();
        entry.remarks = remarks(&after);
        let taken = entry.remarks.len();
        if taken > 0 {
            self.is_spread = true;
            entry.role = if is_member { Role::Member } else { Role::Note { shares_line: false } };
        }
        after[taken..].windows(2).for_each(|pair| self.push_comment(&pair[0], &pair[1]));
        Ok(&rest[count..])
    }
}
