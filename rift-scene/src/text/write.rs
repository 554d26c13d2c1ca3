//! From values to TOML. Every string is escaped onto one line, so line endings can be chosen afterwards.

use toml_writer::{ToTomlKey, ToTomlValue, TomlStringBuilder};

use crate::{Table, Value};

/// Keys with dots between them.
pub fn key_path(keys: &[impl AsRef<str>]) -> String {
    keys.iter().map(|key| key.as_ref().to_toml_key()).collect::<Vec<_>>().join(".")
}

pub fn header(keys: &[impl AsRef<str>]) -> String {
    format!("[{}]\n", key_path(keys))
}

/// A value on one line. A field that holds nothing is left out.
pub fn inline(value: &Value) -> String {
    match value {
        Value::Bool(flag) => flag.to_string(),
        Value::Integer(number) => number.to_string(),
        Value::Float(number) if number.is_nan() && number.is_sign_negative() => "-nan".to_owned(),
        Value::Float(number) => format!("{number:?}").to_lowercase(),
        Value::String(text) => TomlStringBuilder::new(text).as_basic().to_toml_value(),
        Value::Array(items) => format!("[{}]", items.iter().map(inline).collect::<Vec<_>>().join(", ")),
        Value::Table(table) => match assignments(table.iter()).collect::<Vec<_>>().join(", ") {
            fields if fields.is_empty() => "{}".to_owned(),
            fields => format!("{{ {fields} }}"),
        },
        other => format!("{other:?}"),
    }
}

fn assignments<'a>(entries: impl Iterator<Item = (impl AsRef<str>, &'a Value)>) -> impl Iterator<Item = String> {
    let entries = entries.filter(|(_, value)| **value != Value::None);
    entries.map(|(key, value)| format!("{} = {}", key_path(&[key]), inline(value)))
}

/// Appends a table under its header. The tables in it get headers of their own, down to `depth` levels.
pub fn write_table(out: &mut String, keys: &[&str], table: &Table, depth: usize) {
    let has_header = |value: &Value| depth > 0 && value.as_table().is_some();
    if !keys.is_empty() {
        out.push_str(if out.is_empty() { "" } else { "\n" });
        out.push_str(&header(keys));
    }
    assignments(table.iter().filter(|(_, value)| !has_header(value))).for_each(|line| out.extend([&line, "\n"]));
    for (key, inner) in table.iter().filter_map(|(key, value)| Some((key, value.as_table().filter(|_| depth > 0)?))) {
        write_table(out, &[keys, &[key]].concat(), inner, depth - 1);
    }
}

/// A value in a few words, for a message.
pub fn describe(value: &Value) -> String {
    match value {
        Value::None => "nothing".to_owned(),
        Value::String(text) if text.len() > 60 => "a long string".to_owned(),
        Value::String(_) => format!("the string {}", inline(value)),
        Value::Array(items) => format!("an array of {}", items.len()),
        Value::Table(_) => "a table".to_owned(),
        _ => inline(value),
    }
}

/// Says what a component has that no scene file can hold.
pub fn check_writable(component: &Value) -> Result<(), &'static str> {
    fn check(value: &Value, depth: usize) -> Result<(), &'static str> {
        match value {
            _ if depth > crate::limits::NESTING => Err("values that nest too deeply"),
            Value::None => Err("a null or `None`, which TOML cannot hold"),
            Value::Entity(_) => Err("a handle where a file needs the entity's name"),
            Value::Array(items) => items.iter().try_for_each(|item| check(item, depth + 1)),
            Value::Table(table) => table
                .iter()
                .filter(|(_, field)| **field != Value::None)
                .try_for_each(|(_, field)| check(field, depth + 1)),
            _ => Ok(()),
        }
    }
    // It lies under `entities` and the entity's name.
    check(component, 3)
}
