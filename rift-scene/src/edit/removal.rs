//! Taking entities out of a file.

use std::ops::Range;

use hashbrown::HashSet;
use toml_edit::{Item, Key, Table, Value};

use super::inline::remove_entries;
use super::layout::Layout;
use super::splice::Splices;

impl Layout<'_> {
    /// Comments above an entity stay, since they often head a whole group.
    pub fn without_entities(mut self, names: &HashSet<&str>) -> String {
        match self.document.get("entities") {
            Some(Item::Table(entities)) => {
                for (key, item) in names.iter().filter_map(|name| entities.get_key_value(name)) {
                    remove_item(&mut self.splices, key, item);
                }
            }
            Some(Item::Value(Value::InlineTable(entities))) => {
                remove_entries(&mut self.splices, entities, |name| names.contains(name));
            }
            _ => {}
        }
        self.finish()
    }
}

fn remove_item(splices: &mut Splices<'_>, key: &Key, item: &Item) {
    match item {
        Item::Value(value) => {
            if let (Some(key), Some(value)) = (key.span(), value.span()) {
                splices.replace(whole_lines(splices, key.start..value.end), String::new());
            }
        }
        Item::Table(table) => remove_table(splices, table),
        Item::ArrayOfTables(tables) => tables.iter().for_each(|table| remove_table(splices, table)),
        Item::None => {}
    }
}

fn remove_table(splices: &mut Splices<'_>, table: &Table) {
    if let Some(header) = table.span().filter(|_| !table.is_implicit() && !table.is_dotted()) {
        let end = table.get_values().iter().filter_map(|(_, value)| value.span()).map(|span| span.end).max();
        let mut lines = whole_lines(splices, header.start..end.unwrap_or(header.end));
        // The blank line that set the table apart goes with it.
        let above = splices.line_start(splices.text.floor_char_boundary(lines.start.saturating_sub(1)));
        if splices.text[above..lines.start].trim().is_empty() {
            lines.start = above;
        }
        splices.replace(lines, String::new());
    }
    for (key, item) in table.iter().filter_map(|(name, _)| table.get_key_value(name)) {
        remove_item(splices, key, item);
    }
}

fn whole_lines(splices: &Splices<'_>, span: Range<usize>) -> Range<usize> {
    splices.line_start(span.start)..splices.next_line_start(span.end)
}
