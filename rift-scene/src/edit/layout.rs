//! Adding keys to a file, in whichever of TOML's forms it writes their table.
//!
//! toml_edit says where things are. Its own output is not used, because that changes line endings and regroups dotted keys.

use std::collections::BTreeMap;
use std::ops::Range;

use toml_edit::{Document, Item};

use super::splice::Splices;
use crate::diagnostic::Place;
use crate::text::{header, inline, key_path, write_table};
use crate::{Diagnostic, Problem, Result, Table, Value};

pub struct Layout<'a> {
    pub(super) document: Document<&'a str>,
    pub(super) splices: Splices<'a>,
    /// By the offset after a `{`: whether that table is empty, and its new entries.
    inline_entries: BTreeMap<usize, (bool, Vec<String>)>,
    /// New tables, for the end of the file.
    appendix: String,
}

/// How the deepest table that exists on a path is written.
struct Found<'d> {
    item: &'d Item,
    /// How many keys lead to it.
    depth: usize,
    /// Where its key first appears.
    key_span: Range<usize>,
    /// The nearest table at or above it that has a header or braces of its own, and that one's depth.
    host: (&'d Item, usize),
}

impl<'a> Layout<'a> {
    pub fn of(text: &'a str) -> Result<Self> {
        let document = Document::parse(text)
            .map_err(|error| Diagnostic::new(Problem::Uneditable, error.message(), Place::default()))?;
        Ok(Self { document, splices: Splices::new(text), inline_entries: BTreeMap::new(), appendix: String::new() })
    }

    /// Gives `key` a value in the table at `path`, which need not exist.
    pub fn set(&mut self, path: &[&str], key: &str, value: &Value) {
        let Found { item, depth, key_span, host: (host, host_depth) } = find(self.document.as_item(), path);
        let assignment = format!("{} = {}", key_path(&[&path[host_depth..], &[key]].concat()), inline(value));
        let table = format!("{}{} = {}\n", header(path), key_path(&[key]), inline(value));
        if let Some(old) = item.get(key).filter(|_| depth == path.len()).and_then(Item::span) {
            self.splices.replace(old, inline(value));
        } else if host.is_inline_table() {
            add_inline(&mut self.inline_entries, host, assignment);
        } else if depth < path.len() {
            self.appendix.extend(["\n", &table]);
        } else if host_depth < depth {
            self.splices.insert_before_line(key_span.start, assignment + "\n");
        } else if item.as_table().is_some_and(toml_edit::Table::is_implicit) {
            self.splices.insert_before_line(key_span.start, table + "\n");
        } else {
            self.splices.insert_after_line(item.span().map_or(key_span.end, |header| header.end), assignment + "\n");
        }
    }

    /// Adds a table that is not there yet.
    pub fn add_table(&mut self, path: &[&str], table: &Table) {
        let (host, host_depth) = find(self.document.as_item(), path).host;
        if host.is_inline_table() {
            let assignment = format!("{} = {}", key_path(&path[host_depth..]), inline(&table.clone().into()));
            add_inline(&mut self.inline_entries, host, assignment);
        } else {
            let mut text = String::new();
            write_table(&mut text, path, table, 1);
            self.appendix.extend(["\n", &text]);
        }
    }

    pub fn finish(mut self) -> String {
        for (at, (is_empty, entries)) in self.inline_entries {
            self.splices.replace(at..at, format!(" {}{}", entries.join(", "), if is_empty { " " } else { "," }));
        }
        if !self.appendix.is_empty() {
            self.splices.insert_after_line(self.splices.text.len(), self.appendix);
        }
        self.splices.finish()
    }
}

fn add_inline(entries: &mut BTreeMap<usize, (bool, Vec<String>)>, host: &Item, assignment: String) {
    let is_empty = host.as_inline_table().is_some_and(toml_edit::InlineTable::is_empty);
    let inside = host.span().map_or(0, |braces| braces.start + 1);
    entries.entry(inside).or_insert((is_empty, Vec::new())).1.push(assignment);
}

fn find<'d>(root: &'d Item, path: &[&str]) -> Found<'d> {
    let mut found = Found { item: root, depth: 0, key_span: 0..0, host: (root, 0) };
    for name in path {
        let Some((key, item)) = found.item.as_table_like().and_then(|table| table.get_key_value(name)) else { break };
        let Some(table) = item.as_table_like() else { break };
        let depth = found.depth + 1;
        let host = if table.is_dotted() { found.host } else { (item, depth) };
        found = Found { item, depth, key_span: key.span().unwrap_or_default(), host };
    }
    found
}
