//! An invocation as nested lists, with all that its layout depends on.

use super::tokens::Token;

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// The systems, loops, groups or protocols of an invocation.
    Items,
    /// What is between the braces of one of those.
    Properties,
    /// The entries of `uses`, the systems of a phase, or the types of a protocol's part.
    Roster,
    /// A signature, a view, a join, `any`, bindings or generics.
    Terms,
    /// The bounds after `where`. A comma may follow the last only if braces do.
    Bounds { has_braces: bool },
}

impl Shape {
    pub fn needs_commas(self) -> bool {
        !matches!(self, Self::Items | Self::Properties)
    }
}

pub struct List<'t> {
    pub shape: Shape,
    pub open: &'t str,
    pub close: &'t str,
    /// The comments on the line of `open`.
    pub remarks: Vec<Token<'t>>,
    pub entries: Vec<Entry<'t>>,
    /// It takes several lines even if one would do.
    pub is_spread: bool,
}

pub struct Entry<'t> {
    pub role: Role,
    pub parts: Vec<Part<'t>>,
    /// As typed.
    pub separator: &'t str,
    /// The comments that end its last line.
    pub remarks: Vec<Token<'t>>,
    pub follows_blank_line: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Member,
    /// A comment or an attribute before a member.
    Note {
        shares_line: bool,
    },
}

pub struct Part<'t> {
    pub is_spaced: bool,
    pub piece: Piece<'t>,
}

pub enum Piece<'t> {
    Word(&'t str),
    Comment(Token<'t>),
    AsTyped(&'t [Token<'t>]),
    List(List<'t>),
    Body(Body<'t>),
}

/// The Rust of a block, and its closing brace.
pub struct Body<'t> {
    /// The comments on the line of `{` or `->`.
    pub remarks: Vec<Token<'t>>,
    pub code: &'t [Token<'t>],
    pub is_spread: bool,
}

impl<'t> List<'t> {
    pub fn last_member(&self) -> Option<usize> {
        self.entries.iter().rposition(|entry| entry.role == Role::Member)
    }

    /// When each entry has a line of its own.
    pub fn separator_after(&self, entry: &Entry<'t>, is_last: bool) -> &'t str {
        match self.shape {
            Shape::Bounds { has_braces: false } if is_last => "",
            shape if shape.needs_commas() && entry.role == Role::Member => ",",
            _ => entry.separator,
        }
    }

    /// The code of each body that has any.
    pub fn bodies(&self) -> Vec<&'t [Token<'t>]> {
        let pieces = self.entries.iter().flat_map(|entry| &entry.parts).map(|part| &part.piece);
        let bodies_of = |piece: &Piece<'t>| match piece {
            Piece::List(list) => list.bodies(),
            Piece::Body(body) if !body.code.is_empty() => vec![body.code],
            _ => Vec::new(),
        };
        pieces.flat_map(bodies_of).collect()
    }
}
