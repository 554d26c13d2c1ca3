//! From tokens to a query.

use std::ops::Range;
use std::sync::Arc;

use super::join::{Join, OtherEnd};
use super::path::Step;
use super::token::{Spanned, Token, tokens};
use super::{Condition, Direction, FieldPath, Operand, Operator, SceneQuery};
use crate::diagnostic::{Place, Source};
use crate::{Diagnostic, Diagnostics, Problem, Result, SceneError, Value, limits};

/// Words that cannot start a path unless they are quoted.
const KEYWORDS: [&str; 6] = ["and", "or", "not", "where", "true", "false"];

pub fn query(text: &str, subjects: &[&'static str]) -> Result<SceneQuery> {
    parse(text, |parser| {
        let subject = subjects.iter().find(|subject| parser.word(subject));
        let wants_components = *subject.ok_or_else(|| parser.unexpected(None))? == "components";
        let condition = parser.word("where").then(|| parser.any(0)).transpose()?;
        let order = if !wants_components && parser.word("order") { parser.order()? } else { Vec::new() };
        let limit = parser.word("limit").then(|| parser.count()).transpose()?;
        Ok(SceneQuery { source: parser.source.clone(), wants_components, condition, order, limit })
    })
}

pub fn path(text: &str) -> Result<FieldPath> {
    parse(text, |parser| parser.path())
}

fn parse<T>(text: &str, read: impl FnOnce(&mut Parser<'_>) -> Result<T>) -> Result<T> {
    if text.len() > limits::QUERY_BYTES {
        let message = format!("the query is longer than {} KiB", limits::QUERY_BYTES >> 10);
        return Err(Diagnostic::new(Problem::TooLarge, message, Place::default()).into());
    }
    let source = Source::new("query", text.to_owned());
    let syntax_error = |(message, span)| Diagnostic::new(Problem::Syntax, message, Place::bytes(&source, span));
    let tokens = tokens(text).map_err(|errors| errors.into_iter().map(syntax_error).collect::<Diagnostics>())?;
    let mut parser = Parser { source: &source, tokens, next: 0, tried: Vec::new() };
    let parsed = read(&mut parser)?;
    if *parser.peek() == Token::End { Ok(parsed) } else { Err(parser.unexpected(Some("the end"))) }
}

struct Parser<'a> {
    source: &'a Arc<Source>,
    tokens: Vec<Spanned<Token<'a>>>,
    next: usize,
    /// The words that would have been taken at this point.
    tried: Vec<&'static str>,
}

impl<'a> Parser<'a> {
    fn peek(&self) -> &Token<'a> {
        &self.tokens[self.next].0
    }

    fn span(&self) -> Range<usize> {
        self.tokens[self.next].1.clone()
    }

    /// Moves on if `pick` takes the next token, which it never does for `End`.
    fn take<T>(&mut self, pick: impl FnOnce(&Token<'a>) -> Option<T>) -> Option<T> {
        let picked = pick(self.peek())?;
        self.next += 1;
        self.tried.clear();
        Some(picked)
    }

    fn expect<T>(&mut self, what: &str, pick: impl FnOnce(&Token<'a>) -> Option<T>) -> Result<T> {
        self.take(pick).ok_or_else(|| self.unexpected(Some(what)))
    }

    fn word(&mut self, word: &'static str) -> bool {
        self.tried.push(word);
        self.take(|token| (*token == Token::Word(word)).then_some(())).is_some()
    }

    fn mark(&mut self, mark: char) -> bool {
        self.take(|token| (*token == Token::Mark(mark)).then_some(())).is_some()
    }

    fn close(&mut self, mark: char) -> Result<()> {
        if self.mark(mark) { Ok(()) } else { Err(self.unexpected(Some(&format!("`{mark}`")))) }
    }

    fn unexpected(&self, other: Option<&str>) -> SceneError {
        let mut expected: Vec<String> = self.tried.iter().map(|word| format!("`{word}`")).collect();
        expected.extend(other.map(str::to_owned));
        let last = expected.pop().unwrap_or_default();
        let expected = if expected.is_empty() { last } else { format!("{} or {last}", expected.join(", ")) };
        let found = &self.source.text[self.span()];
        let help = Diagnostics::default().suggest(found, &self.tried);
        let message = match self.peek() {
            Token::End => format!("expected {expected}, but the query ends"),
            _ => format!("expected {expected}, found `{found}`"),
        };
        Diagnostic::new(Problem::Syntax, message, Place::bytes(self.source, self.span())).with_help(help).into()
    }

    fn any(&mut self, depth: usize) -> Result<Condition> {
        self.joined("or", |parser| parser.joined("and", |parser| parser.single(depth)).map(Condition::All))
            .map(Condition::Any)
    }

    fn joined(&mut self, word: &'static str, part: impl Fn(&mut Self) -> Result<Condition>) -> Result<Vec<Condition>> {
        let mut parts = vec![part(self)?];
        while self.word(word) {
            parts.push(part(self)?);
        }
        Ok(parts)
    }

    fn single(&mut self, depth: usize) -> Result<Condition> {
        if depth > limits::NESTING {
            let message = format!("the query nests more than {} levels deep", limits::NESTING);
            return Err(Diagnostic::new(Problem::TooLarge, message, Place::bytes(self.source, self.span())).into());
        }
        if self.word("not") {
            return Ok(Condition::Not(Box::new(self.single(depth + 1)?)));
        }
        if self.mark('(') {
            let inner = self.any(depth + 1)?;
            return self.close(')').map(|()| inner);
        }
        if self.word("under") {
            return self.name("an entity's name in quotes").map(|(name, span)| Condition::Under(name, span));
        }
        if let Some(&(Token::Arrow(arrow), _)) = self.tokens.get(self.next + 1) {
            let span = self.span();
            let relation = if self.word("parent") { None } else { Some((self.key("a relation", &KEYWORDS)?, span)) };
            self.take(|_| Some(()));
            return Ok(Condition::Join(Join { relation, arrow, other: self.other_end(depth)? }));
        }
        let operand = self.operand()?;
        let sign = self.take(|token| if let Token::Operator(operator) = token { Some(*operator) } else { None });
        Ok(match sign.or_else(|| self.word("contains").then_some(Operator::Contains)) {
            Some(operator) => Condition::Compare(operand, operator, self.literal()?),
            None => Condition::Holds(operand),
        })
    }

    fn name(&mut self, what: &str) -> Result<Spanned<Arc<str>>> {
        let span = self.span();
        self.expect(what, |token| if let Token::Text(name) = token { Some((name.as_str().into(), span)) } else { None })
    }

    fn other_end(&mut self, depth: usize) -> Result<OtherEnd> {
        if self.word("any") {
            Ok(OtherEnd::Any)
        } else if *self.peek() == Token::Mark('(') {
            Ok(OtherEnd::Meeting(Box::new(self.single(depth)?)))
        } else {
            let (name, span) = self.name("an entity's name in quotes or a condition in parentheses")?;
            Ok(OtherEnd::Named(name, span))
        }
    }

    fn literal(&mut self) -> Result<Value> {
        if let Some(flag) = [("true", true), ("false", false)].iter().find(|(word, _)| self.word(word)) {
            return Ok(flag.1.into());
        }
        self.expect("a number or a string in quotes", |token| match token {
            Token::Text(text) => Some(text.as_str().into()),
            Token::Number(number) => Some(number.clone()),
            _ => None,
        })
    }

    fn operand(&mut self) -> Result<Operand> {
        let (start, first) = (self.span().start, self.peek().clone());
        let path = self.path()?;
        Ok(match (first, path.steps.is_empty()) {
            (Token::Word("name"), true) => Operand::Name,
            (Token::Word("archetype"), true) => Operand::Archetype,
            (Token::Word("parent"), true) => Operand::Parent,
            (Token::Word("id"), true) => Operand::Id,
            _ => Operand::Field(path, start..self.tokens[self.next - 1].1.end),
        })
    }

    fn key(&mut self, what: &str, refused: &[&str]) -> Result<Arc<str>> {
        self.expect(what, |token| match token {
            Token::Word(word) if !refused.contains(word) => Some((*word).into()),
            Token::Text(text) => Some(text.as_str().into()),
            _ => None,
        })
    }

    fn path(&mut self) -> Result<FieldPath> {
        let mut path = FieldPath { component: self.key("a path such as `door.locked`", &KEYWORDS)?, steps: Vec::new() };
        while path.steps.len() <= limits::NESTING {
            if self.mark('.') {
                path.steps.push(Step::Key(self.key("the name of a field", &[])?));
            } else if self.mark('[') {
                path.steps.push(Step::Index(self.count()?));
                self.close(']')?;
            } else {
                break;
            }
        }
        Ok(path)
    }

    fn count(&mut self) -> Result<usize> {
        self.expect("a whole number that is not negative", |token| match token {
            Token::Number(Value::Integer(number)) => usize::try_from(*number).ok(),
            _ => None,
        })
    }

    fn order(&mut self) -> Result<Vec<(Operand, Direction)>> {
        if !self.word("by") {
            return Err(self.unexpected(None));
        }
        let mut keys = Vec::new();
        while keys.is_empty() || (keys.len() < limits::NESTING && self.mark(',')) {
            let operand = self.operand()?;
            let descends = !self.word("asc") && self.word("desc");
            keys.push((operand, if descends { Direction::Descending } else { Direction::Ascending }));
        }
        Ok(keys)
    }
}
