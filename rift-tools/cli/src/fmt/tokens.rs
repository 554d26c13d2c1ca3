//! Source text as a flat list of tokens, comments among them.

use proc_macro2::{LexError, TokenStream, TokenTree};

use super::flaw::{Flaw, Problem};

/// The marks of several characters that the DSL's grammar or spacing must tell from their parts.
const JOINED: [&str; 7] = ["::", "->", "=>", "==", "!=", "..", "..="];

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Word,
    Lifetime,
    Literal,
    Mark,
    /// With the distance in tokens to its partner.
    Open(usize),
    Close,
    /// Doc comments too.
    Comment,
}

#[derive(Clone, Copy)]
pub struct Token<'s> {
    pub kind: Kind,
    pub text: &'s str,
    pub start: usize,
    /// The whitespace before it.
    pub gap: &'s str,
    /// Its line, up to where it starts.
    pub lead: &'s str,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn starts_line(&self) -> bool {
        self.gap.contains('\n')
    }

    pub fn follows_blank_line(&self) -> bool {
        self.gap.matches('\n').nth(1).is_some()
    }

    pub fn is_comment(&self) -> bool {
        self.kind == Kind::Comment
    }

    pub fn is_line_comment(&self) -> bool {
        self.text.starts_with("//")
    }

    /// Whether other code can share its one line.
    pub fn is_inline(&self) -> bool {
        !self.is_line_comment() && !self.text.contains('\n')
    }

    /// How many tokens it stands for: all of a bracketed group, or just itself.
    pub fn reach(&self) -> usize {
        if let Kind::Open(distance) = self.kind { distance + 1 } else { 1 }
    }
}

pub fn tokenize(source: &str) -> Result<Vec<Token<'_>>, Flaw> {
    // The lexer keeps a copy of every text until it is told to forget them.
    proc_macro2::extra::invalidate_current_thread_spans();
    let stream: TokenStream =
        source.parse().map_err(|error: LexError| Problem::NotTokens.at(error.span().byte_range().start))?;
    let mut list = TokenList { source, tokens: Vec::new(), end: 0, line_start: 0 };
    let (mut trees, mut outer) = (stream.into_iter(), Vec::<(_, usize, usize)>::new());
    loop {
        let Some(tree) = trees.next() else {
            let Some((rest, open, end)) = outer.pop() else { break };
            list.push_code(Kind::Close, end - 1, end);
            let distance = list.tokens.len() - 1 - open;
            (trees, list.tokens[open].kind) = (rest, Kind::Open(distance));
            continue;
        };
        let range = tree.span().byte_range();
        // A doc comment comes as an attribute. It is picked up with the other comments, from between the tokens.
        if ["//", "/*"].iter().any(|opener| source[range.clone()].starts_with(opener)) {
            continue;
        }
        match tree {
            TokenTree::Group(group) => {
                list.push_code(Kind::Open(0), range.start, range.start + 1);
                let rest = std::mem::replace(&mut trees, group.stream().into_iter());
                outer.push((rest, list.tokens.len() - 1, range.end));
            }
            TokenTree::Ident(_) => list.push_code(Kind::Word, range.start, range.end),
            TokenTree::Literal(_) => list.push_code(Kind::Literal, range.start, range.end),
            TokenTree::Punct(_) => list.push_code(Kind::Mark, range.start, range.end),
        }
    }
    list.push_comments_before(source.len());
    Ok(list.tokens)
}

struct TokenList<'s> {
    source: &'s str,
    tokens: Vec<Token<'s>>,
    end: usize,
    line_start: usize,
}

impl TokenList<'_> {
    fn push_code(&mut self, kind: Kind, start: usize, end: usize) {
        self.push_comments_before(start);
        if let Some(last) = self.tokens.last_mut().filter(|last| last.end() == start) {
            let both = &self.source[last.start..end];
            if last.text == "'" || JOINED.contains(&both) {
                last.kind = if last.text == "'" { Kind::Lifetime } else { Kind::Mark };
                (last.text, self.end) = (both, end);
                return;
            }
        }
        self.push(kind, start, end);
    }

    fn push_comments_before(&mut self, limit: usize) {
        while let Some(distance) = self.source[self.end..limit].find('/') {
            let start = self.end + distance;
            self.push(Kind::Comment, start, start + comment_length(&self.source[start..limit]));
        }
    }

    fn push(&mut self, kind: Kind, start: usize, end: usize) {
        let since = self.tokens.last().map_or(0, |last| last.start);
        if let Some(line_break) = self.source[since..start].rfind('\n') {
            self.line_start = since + line_break + 1;
        }
        let [text, gap, lead] = [start..end, self.end..start, self.line_start..start].map(|range| &self.source[range]);
        self.tokens.push(Token { kind, text, start, gap, lead });
        self.end = end;
    }
}

fn comment_length(text: &str) -> usize {
    if text.starts_with("//") {
        return text.lines().next().unwrap_or(text).trim_end().len();
    }
    let (mut depth, mut length) = (1, 2);
    while depth > 0 && length < text.len() {
        (depth, length) = match text.as_bytes()[length..] {
            [b'/', b'*', ..] => (depth + 1, length + 2),
            [b'*', b'/', ..] => (depth - 1, length + 2),
            _ => (depth, length + 1),
        };
    }
    length
}

/// The index of the first token from `index` on that is no comment, or the length.
pub fn next_code(tokens: &[Token<'_>], index: usize) -> usize {
    (index..tokens.len()).find(|&index| !tokens[index].is_comment()).unwrap_or(tokens.len())
}
