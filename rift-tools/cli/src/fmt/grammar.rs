//! The DSL's grammar, as far as layout needs it. What is well formed but wrong is for the compiler to report.

use std::cell::Cell;

use super::cursor::{Cursor, Parsed};
use super::find::{Invocation, Macro, invocations};
use super::lists::{Rule, parse_list, remarks};
use super::spacing::Context;
use super::tokens::{Kind, Token};
use super::tree::{Body, List, Piece, Shape};

/// The invocations of a file, but for those that stand where another has a type or a pattern. That one lays them out.
pub fn parse<'t>(tokens: &'t [Token<'t>]) -> Parsed<Vec<(Invocation<'t>, List<'t>)>> {
    let mut parsed = Vec::new();
    // The end and the bodies of each invocation around the present one.
    let mut around: Vec<(usize, Vec<&[Token<'_>]>)> = Vec::new();
    for invocation in invocations(tokens)? {
        let start = invocation.start();
        around.retain(|(end, _)| start < *end);
        let is_in_body = around.last().is_none_or(|(_, bodies)| {
            let next = bodies.partition_point(|body| body[body.len() - 1].start < start);
            bodies.get(next).is_some_and(|body| body[0].start <= start)
        });
        if is_in_body {
            let list = parse_list(invocation.brackets(), Shape::Items, &|cursor| cursor.item(invocation.which))?;
            around.push((invocation.end(), list.bodies()));
            parsed.push((invocation, list));
        }
    }
    Ok(parsed)
}

impl<'t> Cursor<'t> {
    fn item(&mut self, which: Macro) -> Parsed {
        if self.take_if("pub") {
            self.take_if("(");
        }
        self.require_kind(Kind::Word, "a name")?;
        if self.sees("<") {
            self.generics()?;
        }
        let has_signature = self.sees("(");
        if has_signature {
            self.list("(", Shape::Terms, &Self::term)?;
        }
        self.in_group()?;
        if self.sees("where") {
            self.bounds()?;
        }
        match which {
            Macro::System => self.list("{", Shape::Properties, &Self::system_property),
            Macro::GameLoop => self.list("{", Shape::Properties, &Self::loop_property),
            Macro::Group if !has_signature => self.expected("`(`"),
            Macro::Group if self.sees("{") => self.list("{", Shape::Properties, &Self::group_property),
            Macro::Group => Ok(()),
            Macro::Replicate => self.list("{", Shape::Properties, &Self::protocol_part),
        }
    }

    fn system_property(&mut self) -> Parsed {
        let word = self.peek().text;
        if !["run", "cleanup", "when", "order_by", "uses", "name", "parallel", "unordered"].contains(&word) {
            return self.expected("`run`, `cleanup`, `when`, `order_by`, `uses`, `name`, `parallel` or `unordered`");
        }
        self.take_one();
        match word {
            "run" if self.sees("(") => self.list("(", Shape::Roster, &Self::a_type),
            "uses" => self.list("{", Shape::Roster, &Self::use_entry),
            "name" => self.require("=", "`=`").and_then(|()| self.require_kind(Kind::Literal, "a string")),
            "parallel" | "unordered" => self.flag(),
            _ => self.block(),
        }
    }

    fn loop_property(&mut self) -> Parsed {
        if self.take_if("tick") {
            self.require("=", "`=`")?;
            let first = self.parts.len();
            self.take_phrase(Context::Expression, "the length of a tick")?;
            self.parts[first].is_spaced = true;
            Ok(())
        } else if self.take_if("survive_panics") {
            self.flag()
        } else if ["startup", "pre", "main", "post", "render"].iter().any(|phase| self.take_if(phase)) {
            self.list("(", Shape::Roster, &Self::a_type)
        } else {
            self.expected("`tick`, `survive_panics`, `startup`, `pre`, `main`, `post` or `render`")
        }
    }

    /// `= true` or `= false`
    fn flag(&mut self) -> Parsed {
        self.require("=", "`=`")?;
        self.require_kind(Kind::Word, "`true`")
    }

    fn group_property(&mut self) -> Parsed {
        if self.take_if("key") || self.take_if("position") {
            self.require(":", "`:`")?;
            self.a_type()?;
        } else {
            self.require("where", "`where`, `key` or `position`")?;
        }
        self.block()
    }

    fn protocol_part(&mut self) -> Parsed {
        if self.take_if("interest") {
            let is_group = Cell::new(true);
            self.list("(", Shape::Terms, &|cursor| {
                if is_group.take() { cursor.a_type() } else { cursor.take_phrase(Context::Expression, "a radius") }
            })
        } else if ["public", "owner", "resources", "inputs", "events"].iter().any(|part| self.take_if(part)) {
            self.list("(", Shape::Roster, &Self::a_type)
        } else {
            self.expected("`public`, `owner`, `resources`, `inputs`, `events` or `interest`")
        }
    }

    fn use_entry(&mut self) -> Parsed {
        self.require_kind(Kind::Word, "a name")?;
        self.require(":", "`:`")?;
        if self.beyond().sees("(") && ["view", "events", "watch"].iter().any(|kind| self.take_if(kind)) {
            self.list("(", Shape::Terms, &Self::term)?;
            return self.in_group();
        }
        self.a_type()
    }

    fn in_group(&mut self) -> Parsed {
        if self.take_if("in") { self.a_type() } else { Ok(()) }
    }

    fn term(&mut self) -> Parsed {
        if self.beyond().sees("(") && self.take_if("any") {
            return self.list("(", Shape::Terms, &Self::term);
        }
        if self.beyond().peek().kind == Kind::Word {
            _ = ["added", "changed", "old"].iter().any(|modifier| self.take_if(modifier));
        }
        self.a_type()?;
        self.join()
    }

    /// The `-> (terms)?`, `-> [terms]` or `<- [terms]` after a relation, if there is one.
    fn join(&mut self) -> Parsed {
        let Some((arrow, token_count)) = self.join_arrow() else { return Ok(()) };
        self.take_comments();
        self.put(Piece::Word(arrow), token_count, true);
        self.list(if self.sees("[") { "[" } else { "(" }, Shape::Terms, &Self::term)?;
        self.take_if("?");
        Ok(())
    }

    fn a_type(&mut self) -> Parsed {
        if self.sees("{") { self.expected("a type") } else { self.take_phrase(Context::Type, "a type") }
    }

    fn pattern(&mut self) -> Parsed {
        if self.sees(",") {
            return self.expected("a pattern");
        }
        let mut angles = 0usize;
        while !self.is_done() && (angles > 0 || !self.sees(",")) {
            angles = (angles + usize::from(self.sees("<"))).saturating_sub(usize::from(self.sees(">")));
            self.take(Context::Type);
        }
        Ok(())
    }

    fn list(&mut self, open: &'static str, shape: Shape, member: Rule<'_, 't>) -> Parsed {
        if !self.sees(open) {
            return self.expected(if open == "{" { "`{`" } else { "`(`" });
        }
        self.take_comments();
        let is_spaced =
            open == "{" || matches!(self.parts.last().map(|part| &part.piece), Some(Piece::Word("{" | "->" | "<-")));
        let count = self.peek().reach();
        self.put(Piece::List(parse_list(&self.rest[..count], shape, member)?), count, is_spaced);
        Ok(())
    }

    fn generics(&mut self) -> Parsed {
        self.take_comments();
        let (mut end, mut angles) = (self.beyond(), 1usize);
        while angles > 0 {
            if end.is_done() {
                return end.expected("`>`");
            }
            angles = angles + usize::from(end.sees("<")) - usize::from(end.sees(">"));
            end = end.beyond();
        }
        let count = self.rest.len() - end.rest.len();
        self.put(Piece::List(parse_list(&self.rest[..count], Shape::Terms, &Self::pattern)?), count, false);
        Ok(())
    }

    fn bounds(&mut self) -> Parsed {
        self.take_comments();
        let mut end = self.beyond();
        while !(end.is_done() || end.sees("{") || end.sees(";")) {
            end.a_type()?;
            if !end.take_if(",") {
                break;
            }
        }
        let has_braces = end.sees("{");
        if has_braces {
            end.take_comments();
        }
        let count = self.rest.len() - end.rest.len();
        self.put(
            Piece::List(parse_list(&self.rest[..=count], Shape::Bounds { has_braces }, &Self::a_type)?),
            count,
            true,
        );
        Ok(())
    }

    /// `{ (bindings) -> body }`
    fn block(&mut self) -> Parsed {
        if !self.sees("{") {
            return self.expected("`{`");
        }
        self.take_comments();
        let length_after = self.rest.len() - self.peek().reach();
        self.take_one();
        if self.sees("(") && self.beyond().sees("->") {
            self.list("(", Shape::Terms, &Self::pattern)?;
            self.take_one();
        }
        let count = self.rest.len() - length_after;
        let remarks = remarks(&self.rest[..count]);
        let code = &self.rest[remarks.len()..count - 1];
        let is_spread = !remarks.is_empty() || code.first().is_some_and(|first| first.starts_line());
        self.put(Piece::Body(Body { remarks, code, is_spread }), count, false);
        Ok(())
    }
}
