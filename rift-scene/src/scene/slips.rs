//! Entities and prefabs that stand where nothing reads them. Any other table may be the host's, so these are warnings.

use crate::diagnostic::Place;
use crate::text::Section;
use crate::{Diagnostic, Diagnostics, Problem, Value};

const LISTS: [&str; 2] = ["entities", "prefabs"];

/// Warns of each top-level table of a scene whose name is nearly `entities` or `prefabs`.
pub fn warn_of_misspelt_lists(root: &Section<'_>, report: &mut Diagnostics) {
    for (key, _) in root.table.iter().filter(|(key, value)| holds_tables(value) && !LISTS.contains(&&***key)) {
        if let Some(help) = meant_list(key) {
            let message = format!("`{key}` is left to the host, and adds no entity");
            report.push(Diagnostic::new(Problem::UnknownKey, message, root.place.at(key).key()).with_help(help));
        }
    }
}

/// Warns of each list that has slipped into another table, as `entities.a = {}` does below any header.
pub fn warn_of_nested_lists(root: &Section<'_>, report: &mut Diagnostics) {
    for (key, value) in root.table.iter().filter(|(key, _)| !LISTS.contains(&&***key)) {
        search(key, value, &root.place.at(key), report);
    }
}

fn search(host: &str, value: &Value, place: &Place, report: &mut Diagnostics) {
    for (index, item) in value.as_array().into_iter().flatten().enumerate().filter(|(_, item)| holds_tables(item)) {
        search(host, item, &place.at(index), report);
    }
    let entries = value.as_table().into_iter().flat_map(|table| table.iter());
    for (key, inner) in entries.filter(|(_, inner)| holds_tables(inner)) {
        let is_list = inner.as_table().is_some_and(|table| table.iter().any(|(_, body)| body.as_table().is_some()));
        if is_list && meant_list(key).is_some() {
            let message = format!("`{key}` here lies inside `{host}`, and adds no entity");
            let help = "a key belongs to the header above it; write a header such as `[entities.NAME]`".to_owned();
            report.push(Diagnostic::new(Problem::UnknownKey, message, place.at(key).key()).with_help(help));
        } else {
            search(host, inner, &place.at(key), report);
        }
    }
}

fn holds_tables(value: &Value) -> bool {
    value.as_array().and_then(<[Value]>::first).unwrap_or(value).as_table().is_some()
}

/// "did you mean …?", if the key is nearly the name of a list.
fn meant_list(key: &str) -> Option<String> {
    // The singular is too far from its plural to count as a typo.
    let is_singular = strsim::osa_distance(&key.to_lowercase(), "entity") <= 1;
    Diagnostics::default().suggest(if is_singular { "entities" } else { key }, LISTS)
}
