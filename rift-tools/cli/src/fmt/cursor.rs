//! Moving tokens into an entry. Comments come along, so that the grammar need not think of them.

use super::flaw::{Flaw, Problem};
use super::spacing::{Context, is_prefix, is_spaced};
use super::tokens::{Kind, Token, next_code};
use super::tree::{Part, Piece};

pub type Parsed<T = ()> = Result<T, Flaw>;

pub struct Cursor<'t> {
    /// What is left of a list, and then the token that ends it.
    pub rest: &'t [Token<'t>],
    pub parts: Vec<Part<'t>>,
    last: Option<Token<'t>>,
}

impl<'t> Cursor<'t> {
    pub fn new(rest: &'t [Token<'t>]) -> Self {
        Self { rest, parts: Vec::new(), last: None }
    }

    fn ahead(&self) -> usize {
        next_code(self.rest, 0).min(self.rest.len() - 1)
    }

    pub fn peek(&self) -> &'t Token<'t> {
        &self.rest[self.ahead()]
    }

    pub fn is_done(&self) -> bool {
        self.ahead() == self.rest.len() - 1
    }

    pub fn sees(&self, text: &str) -> bool {
        !self.is_done() && self.peek().text == text
    }

    /// A cursor past the next token or group, for looking further.
    pub fn beyond(&self) -> Self {
        let reach = if self.is_done() { 0 } else { self.peek().reach() };
        Self::new(&self.rest[self.ahead() + reach..])
    }

    /// The arrow of a join, if one is next, and how many tokens it is. `<-` is two, because of `Offset<-1>`.
    pub fn join_arrow(&self) -> Option<(&'static str, usize)> {
        let (arrow, token_count) = match &self.rest[self.ahead()..] {
            [first, _, ..] if first.text == "->" => ("->", 1),
            [first, second, _, ..] if first.text == "<" && second.text == "-" && second.gap.is_empty() => ("<-", 2),
            _ => return None,
        };
        let after = Self::new(&self.rest[self.ahead() + token_count..]);
        (after.sees("(") || after.sees("[")).then_some((arrow, token_count))
    }

    pub fn expected<T>(&self, wanted: &'static str) -> Parsed<T> {
        let found = self.peek().text.chars().take_while(|letter| !letter.is_control()).take(40).collect();
        Err(Problem::Expected { wanted, found }.at(self.peek().start))
    }

    fn step(&mut self, context: Context) {
        let token = self.rest[0];
        let piece = if token.is_comment() { Piece::Comment(token) } else { Piece::Word(token.text) };
        self.parts.push(Part { is_spaced: self.last.is_some_and(|last| is_spaced(&last, &token, context)), piece });
        (self.last, self.rest) = (Some(token), &self.rest[1..]);
    }

    /// Adds `piece` in place of the next `count` tokens.
    pub fn put(&mut self, piece: Piece<'t>, count: usize, is_spaced: bool) {
        self.parts.push(Part { is_spaced: is_spaced || self.last.is_some_and(|last| last.is_comment()), piece });
        (self.last, self.rest) = (Some(self.rest[count - 1]), &self.rest[count..]);
    }

    pub fn take_comments(&mut self) {
        (0..self.ahead()).for_each(|_| self.step(Context::Type));
    }

    /// Takes the next token, but not what it opens.
    pub fn take_one(&mut self) {
        self.take_comments();
        self.step(Context::Type);
    }

    /// Takes the next token or group.
    pub fn take(&mut self, context: Context) {
        self.take_comments();
        let mut contexts = vec![context];
        for token in &self.rest[..self.rest[0].reach()] {
            let context = *contexts.last().unwrap_or(&context);
            self.step(context);
            match token.kind {
                Kind::Open(_) => contexts.push(if token.text == "{" { Context::Expression } else { context }),
                Kind::Close => _ = contexts.pop(),
                // An array's length follows.
                _ if token.text == ";" => _ = contexts.last_mut().map(|context| *context = Context::Expression),
                _ => {}
            }
        }
    }

    pub fn take_if(&mut self, text: &str) -> bool {
        self.sees(text).then(|| self.take(Context::Type)).is_some()
    }

    pub fn require(&mut self, text: &str, wanted: &'static str) -> Parsed {
        if self.take_if(text) { Ok(()) } else { self.expected(wanted) }
    }

    pub fn require_kind(&mut self, kind: Kind, wanted: &'static str) -> Parsed {
        if self.is_done() || self.peek().kind != kind {
            return self.expected(wanted);
        }
        self.take(Context::Type);
        Ok(())
    }

    /// Takes a type, a bound or an expression. It ends where a word follows one that needs nothing more, since the DSL
    /// has no separators that it could rely on.
    pub fn take_phrase(&mut self, context: Context, wanted: &'static str) -> Parsed {
        let (mut is_whole, mut is_in_binder, mut angles, mut before) = (false, false, 0usize, "");
        while !self.is_done() {
            let token = self.peek();
            let starts_another = matches!(token.kind, Kind::Word | Kind::Literal) && token.text != "as"
                || token.text == "{" && context == Context::Type;
            // After parentheses, an arrow leads to the result of a function type.
            let starts_join = context == Context::Type && before != "(" && self.join_arrow().is_some();
            if angles == 0 && (matches!(token.text, "," | ";" | "#") || is_whole && (starts_another || starts_join)) {
                break;
            }
            self.take(context);
            // More must follow the `>` of `for<'a>`.
            is_in_binder |= token.text == "for";
            let closes_angle = token.text == ">" && angles > 0;
            angles -= usize::from(closes_angle);
            let is_operator = context != Context::Type && (is_whole || angles == 0 && before == "<");
            angles += usize::from(token.text == "<" && !is_operator);
            is_whole = match token.kind {
                Kind::Word => !is_prefix(token.text),
                Kind::Lifetime => before != "&",
                Kind::Literal => before != "extern",
                Kind::Mark if closes_angle => !std::mem::take(&mut is_in_binder),
                Kind::Mark => is_whole && token.text == "?",
                _ => true,
            };
            before = token.text;
        }
        if is_whole && angles == 0 { Ok(()) } else { self.expected(if angles == 0 { wanted } else { "`>`" }) }
    }
}
