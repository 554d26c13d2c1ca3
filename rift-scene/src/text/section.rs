use std::sync::Arc;

use super::describe;
use crate::diagnostic::Place;
use crate::{Diagnostic, Diagnostics, Problem, Table, Value};

/// A table of a file, with getters that report a key which holds the wrong thing.
pub struct Section<'a> {
    pub table: &'a Table,
    pub place: Place,
}

impl<'a> Section<'a> {
    fn typed<T>(
        &self,
        key: &str,
        wanted: &str,
        read: impl FnOnce(&'a Value) -> Option<T>,
        report: &mut Diagnostics,
    ) -> Option<T> {
        let value = self.table.get(key)?;
        let typed = read(value);
        if typed.is_none() {
            let message = format!("`{key}` should be {wanted}, not {}", describe(value));
            report.push(Diagnostic::new(Problem::Malformed, message, self.place.at(key)));
        }
        typed
    }

    pub fn text(&self, key: &str, report: &mut Diagnostics) -> Option<Arc<str>> {
        self.typed(key, "a string", |value| value.as_str().map(Arc::from), report)
    }

    pub fn required_text(&self, key: &str, report: &mut Diagnostics) -> Option<Arc<str>> {
        self.require(key, report);
        self.text(key, report)
    }

    pub fn texts(&self, key: &str, report: &mut Diagnostics) -> Option<Vec<Arc<str>>> {
        let read = |value: &Value| value.as_array()?.iter().map(|item| item.as_str().map(Arc::from)).collect();
        self.typed(key, "an array of strings", read, report)
    }

    pub fn flag(&self, key: &str, report: &mut Diagnostics) -> Option<bool> {
        self.typed(key, "true or false", Value::as_bool, report)
    }

    pub fn number(&self, key: &str, report: &mut Diagnostics) -> Option<f64> {
        self.typed(key, "a number", |value| value.as_f64().filter(|number| !number.is_nan()), report)
    }

    pub fn section(&self, key: &str, report: &mut Diagnostics) -> Option<Self> {
        self.typed(key, "a table", Value::as_table, report).map(|table| Self { table, place: self.place.at(key) })
    }

    /// The tables in the table under `key`.
    pub fn sections(&self, key: &str, report: &mut Diagnostics) -> Vec<(&'a Arc<str>, Self)> {
        let Some(outer) = self.section(key, report) else { return Vec::new() };
        outer.table.iter().filter_map(|(name, _)| Some((name, outer.section(name, report)?))).collect()
    }

    /// The tables in the array under `key`.
    pub fn listed_sections(&self, key: &str, report: &mut Diagnostics) -> Vec<Self> {
        let read = |value: &'a Value| value.as_array()?.iter().map(Value::as_table).collect::<Option<Vec<_>>>();
        let tables = self.typed(key, &format!("an array of tables, written `[[{key}]]`"), read, report);
        let section = |(index, table)| Self { table, place: self.place.at(key).at(index) };
        tables.into_iter().flatten().enumerate().map(section).collect()
    }

    pub fn require(&self, key: &str, report: &mut Diagnostics) {
        if self.table.get(key).is_none() {
            report.push(Diagnostic::new(Problem::Malformed, format!("`{key}` is missing"), self.place.clone()));
        }
    }

    /// The choice that the string under `key` names.
    pub fn choice<T: Clone>(&self, key: &str, choices: &[(&str, T)], report: &mut Diagnostics) -> Option<T> {
        choose(&self.text(key, report)?, choices, self.place.at(key), report)
    }

    pub fn warn_of_keys_but(&self, known: &[&str], report: &mut Diagnostics) {
        for (key, _) in self.table.iter().filter(|(key, _)| !known.contains(&&***key)) {
            let help = report.suggest(key, known).unwrap_or_else(|| format!("the keys here are {}", known.join(", ")));
            let message = format!("`{key}` means nothing here, and is ignored");
            report.push(Diagnostic::new(Problem::UnknownKey, message, self.place.at(key).key()).with_help(help));
        }
    }
}

pub fn choose<T: Clone>(word: &str, choices: &[(&str, T)], place: Place, report: &mut Diagnostics) -> Option<T> {
    let found = choices.iter().find(|(name, _)| *name == word).map(|(_, choice)| choice.clone());
    if found.is_none() {
        let names: Vec<&str> = choices.iter().map(|(name, _)| *name).collect();
        let help = report.suggest(word, &names);
        let message = format!("{word:?} is not one of {}", names.join(", "));
        report.push(Diagnostic::new(Problem::Malformed, message, place).with_help(help));
    }
    found
}
