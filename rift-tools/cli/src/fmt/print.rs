//! Laying out an invocation. A list takes one line if it may and it fits, and otherwise a line for each entry.

use std::collections::HashMap;

use super::style::Style;
use super::tokens::Token;
use super::tree::{Body, Entry, List, Part, Piece, Role, Shape};

/// Invocation, item, block.
pub const BODY_LEVEL: usize = 3;

/// Each formatted piece of Rust, by where it starts in the source.
pub type Formatted = HashMap<usize, String>;

pub struct Printer<'p> {
    style: Style,
    formatted: &'p Formatted,
    text: String,
    column: usize,
    /// How many lines have been finished.
    lines: usize,
}

impl<'p> Printer<'p> {
    /// Prints `list` from `column` on, in a line that is indented by `indent`.
    pub fn print(list: &List<'_>, style: Style, formatted: &'p Formatted, indent: usize, column: usize) -> String {
        let mut printer = Self { style, formatted, text: String::new(), column, lines: 0 };
        let semicolon = usize::from(list.open != "{");
        match printer.flat_list(list).filter(|flat| list.entries.is_empty() || printer.fits(flat, semicolon)) {
            Some(flat) => printer.write(&flat),
            None => printer.spread_list(list, indent),
        }
        printer.text
    }

    fn write(&mut self, text: &str) {
        self.text.push_str(text);
        self.lines += text.matches('\n').count();
        self.column = match text.rsplit_once('\n') {
            Some((_, last_line)) => self.style.width(last_line),
            None => self.column + self.style.width(text),
        };
    }

    fn new_line(&mut self, indent: usize) {
        self.write(&self.style.new_line(indent));
    }

    fn fits(&self, text: &str, reserve: usize) -> bool {
        self.column + self.style.width(text) + reserve <= self.style.max_width
    }

    fn code(&self, body: &Body<'_>) -> &'p str {
        body.code.first().map_or("", |first| &self.formatted[&first.start])
    }

    fn flat_list(&self, list: &List<'_>) -> Option<String> {
        let mut entries = Vec::new();
        let last_member = list.last_member();
        for (index, entry) in list.entries.iter().enumerate().take_while(|_| !list.is_spread) {
            let is_last = list.shape.needs_commas() && Some(index) == last_member;
            entries.push(self.flat_parts(&entry.parts)? + if is_last { "" } else { entry.separator });
        }
        let is_padded = list.open == "{" && !entries.is_empty();
        let [before, after] = [is_padded || list.close.is_empty() && !entries.is_empty(), is_padded].map(space_if);
        (!list.is_spread).then(|| [list.open, before, &entries.join(" "), after, list.close].concat())
    }

    fn flat_parts(&self, parts: &[Part<'_>]) -> Option<String> {
        let mut text = String::new();
        for part in parts {
            let flat = self.flat_piece(&part.piece, text.ends_with('{'))?;
            text.extend([space_if(part.is_spaced), &flat]);
        }
        Some(text)
    }

    fn flat_piece(&self, piece: &Piece<'_>, follows_brace: bool) -> Option<String> {
        let flat = match piece {
            Piece::Word(word) => Some((*word).to_owned()),
            Piece::Comment(comment) => comment.is_inline().then(|| comment.text.to_owned()),
            Piece::AsTyped(tokens) => Some(self.style.moved(tokens, 0)),
            Piece::List(list) => self.flat_list(list),
            Piece::Body(body) if body.is_spread || body.code.iter().any(Token::is_line_comment) => None,
            Piece::Body(body) if body.code.is_empty() => Some([space_if(!follows_brace), "}"].concat()),
            Piece::Body(body) => Some(format!(" {} }}", self.code(body))),
        };
        flat.filter(|text| !text.contains('\n'))
    }

    fn spread_list(&mut self, list: &List<'_>, indent: usize) {
        let inner = indent + self.style.tab_spaces;
        self.write(list.open);
        self.remarks(&list.remarks, indent, 0);
        let (last_member, remark_column) = (list.last_member(), self.remark_column(list, inner));
        let mut shares_line = false;
        for (index, entry) in list.entries.iter().enumerate() {
            if shares_line {
                self.write(" ");
            } else {
                self.write(if entry.follows_blank_line { "\n" } else { "" });
                self.new_line(inner);
            }
            self.entry(entry, inner, list.separator_after(entry, Some(index) == last_member));
            self.remarks(&entry.remarks, inner, remark_column);
            shares_line = entry.role == Role::Note { shares_line: true };
        }
        if !list.close.is_empty() {
            self.new_line(indent);
            self.write(list.close);
        }
    }

    /// Where the comments after entries start, if the author lined them up. It is 0 otherwise.
    fn remark_column(&self, list: &List<'_>, indent: usize) -> usize {
        let remarked = || list.entries.iter().filter_map(|entry| Some((entry, entry.remarks.first()?)));
        let typed: Vec<_> = remarked().map(|(_, remark)| self.style.width(remark.lead)).collect();
        if typed.len() < 2 || typed.iter().any(|&column| column != typed[0]) {
            return 0;
        }
        let column_after = |(entry, remark): (&Entry<'_>, &Token<'_>)| {
            let flat = self.flat_parts(&entry.parts)? + list.separator_after(entry, false);
            let end = indent + self.style.width(&flat);
            let typed = indent + typed[0] - self.style.indent_of(remark.lead);
            (end <= self.style.max_width).then_some(typed.max(end + 1))
        };
        remarked().map(column_after).try_fold(0, |widest, column| Some(column?.max(widest))).unwrap_or(0)
    }

    fn remarks(&mut self, remarks: &[Token<'_>], indent: usize, column: usize) {
        for remark in remarks {
            self.write(&" ".repeat(column.saturating_sub(self.column).max(1)));
            self.write(&self.style.moved(&[*remark], indent));
        }
    }

    fn entry(&mut self, entry: &Entry<'_>, indent: usize, separator: &str) {
        let (first_line, mut must_break) = (self.lines, false);
        for (index, Part { is_spaced, piece }) in entry.parts.iter().enumerate() {
            let is_braces = matches!(piece, Piece::Body(_) | Piece::List(List { open: "{", .. }));
            let is_bounds = matches!(piece, Piece::List(List { shape: Shape::Bounds { .. }, .. }));
            let flat = self.flat_piece(piece, self.text.ends_with('{')).filter(|flat| match piece {
                Piece::List(List { entries, .. }) if entries.is_empty() => true,
                Piece::Body(Body { code: [], .. }) | Piece::Word(_) | Piece::Comment(_) | Piece::AsTyped(_) => true,
                // These would be lost at the end of a head of several lines.
                _ if (is_braces || is_bounds) && (must_break || self.lines > first_line) => false,
                _ => self.fits(flat, usize::from(*is_spaced) + self.reserve(&entry.parts[index + 1..], separator)),
            });
            let is_spread_bounds = is_bounds && flat.is_none();
            if must_break || is_spread_bounds {
                let is_outdented = is_braces || is_bounds || matches!(piece, Piece::Word("{"));
                self.new_line(if is_outdented { indent } else { indent + self.style.tab_spaces });
            } else {
                self.write(space_if(*is_spaced));
            }
            match (flat, piece) {
                (Some(flat), _) => self.write(&flat),
                (None, Piece::Word(word)) => self.write(word),
                (None, Piece::Comment(comment)) => self.write(&self.style.moved(&[*comment], indent)),
                (None, Piece::AsTyped(tokens)) => self.write(&self.style.moved(tokens, indent)),
                (None, Piece::List(list)) => self.spread_list(list, indent),
                (None, Piece::Body(body)) => self.spread_body(body, indent),
            }
            must_break = is_spread_bounds || matches!(piece, Piece::Comment(comment) if comment.is_line_comment());
        }
        self.write(separator);
    }

    /// The width of what must share a line with the end of a list: all up to the next place to break.
    fn reserve(&self, rest: &[Part<'_>], separator: &str) -> usize {
        let mut width = 0;
        for Part { is_spaced, piece } in rest {
            let space = usize::from(*is_spaced);
            match piece {
                Piece::Word(word) => width += space + self.style.width(word),
                Piece::Comment(comment) if comment.is_inline() => width += space + self.style.width(comment.text),
                Piece::List(list) if !list.close.is_empty() => return width + space + list.open.len(),
                _ => return width,
            }
        }
        width + separator.len()
    }

    fn spread_body(&mut self, body: &Body<'_>, indent: usize) {
        self.remarks(&body.remarks, indent, 0);
        if !body.code.is_empty() {
            self.new_line(indent + self.style.tab_spaces);
            self.write(self.code(body));
        }
        self.new_line(indent);
        self.write("}");
    }
}

fn space_if(is_spaced: bool) -> &'static str {
    if is_spaced { " " } else { "" }
}
