//! Changes to a text, gathered and then made at once.

use std::ops::Range;

pub struct Splices<'a> {
    pub text: &'a str,
    /// New text has `\n`, which becomes the ending of the line that it joins.
    changes: Vec<(Range<usize>, Kind, String)>,
}

/// Of the changes at one offset, those that go on the table above must come before any new header.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    InPlace,
    AfterLine,
    BeforeLine,
}

impl<'a> Splices<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, changes: Vec::new() }
    }

    pub fn replace(&mut self, range: Range<usize>, new: String) {
        self.changes.push((range, Kind::InPlace, new));
    }

    /// The first line starts after the byte-order mark.
    pub fn line_start(&self, at: usize) -> usize {
        let first = self.text.len() - self.text.trim_start_matches('\u{feff}').len();
        self.text[..at].rfind('\n').map_or(first, |newline| newline + 1)
    }

    pub fn next_line_start(&self, at: usize) -> usize {
        self.text[at..].find('\n').map_or(self.text.len(), |newline| at + newline + 1)
    }

    /// Adds lines after the one that holds `at`.
    pub fn insert_after_line(&mut self, at: usize, lines: String) {
        let next = self.next_line_start(at);
        self.changes.push((next..next, Kind::AfterLine, lines));
    }

    /// Adds lines before the one that holds `at`.
    pub fn insert_before_line(&mut self, at: usize, lines: String) {
        let start = self.line_start(at);
        self.changes.push((start..start, Kind::BeforeLine, lines));
    }

    /// Insertions at one place keep their order, and removals may overlap.
    pub fn finish(mut self) -> String {
        self.changes.sort_by_key(|(range, kind, _)| (range.start, *kind));
        let newlines: Vec<usize> = self.text.match_indices('\n').map(|(at, _)| at).collect();
        let (mut out, mut done) = (String::with_capacity(self.text.len()), 0);
        for (range, kind, new) in &self.changes {
            out.push_str(&self.text[done..range.start.max(done)]);
            let nearest = newlines.get(newlines.partition_point(|&at| at < range.start).saturating_sub(1));
            let is_crlf = nearest.is_some_and(|&at| self.text[..at].ends_with('\r'));
            let ending = if is_crlf { "\r\n" } else { "\n" };
            if *kind == Kind::AfterLine && !out.is_empty() && !out.ends_with('\n') {
                out.push_str(ending);
            }
            out.push_str(&new.replace("\r\n", "\n").replace('\n', ending));
            done = done.max(range.end);
        }
        out + &self.text[done..]
    }
}
