//! From a file to values. Every format comes through here.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use hashbrown::HashSet;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::Section;
use crate::diagnostic::{Place, Source};
use crate::{Diagnostic, Diagnostics, Problem, Result, SceneError, Table, Value, limits};

fn check_size(name: &str, bytes: u64) -> Result<()> {
    if bytes <= limits::FILE_BYTES as u64 {
        return Ok(());
    }
    let message = format!("{name} is larger than {} MiB; split it into several files", limits::FILE_BYTES >> 20);
    Err(Diagnostic::new(Problem::TooLarge, message, Place::default()).into())
}

pub fn read_text(file: &File, path: &Path) -> Result<String> {
    let (name, size) = (path.display().to_string(), file.metadata().map_err(SceneError::io(path))?.len());
    check_size(&name, size)?;
    let mut text = String::with_capacity(size as usize);
    file.take(limits::FILE_BYTES as u64 + 1).read_to_string(&mut text).map_err(SceneError::io(path))?;
    check_size(&name, text.len() as u64).map(|()| text)
}

/// A TOML file, parsed.
pub struct Document {
    pub source: Arc<Source>,
    pub table: Table,
}

impl Document {
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::open(path).map_err(SceneError::io(path))?;
        Self::parse(&path.display().to_string(), read_text(&file, path)?)
    }

    pub fn parse(name: &str, mut text: String) -> Result<Self> {
        check_size(name, text.len() as u64)?;
        // Columns, and strings of several lines, then come out as in a clean file.
        if text.starts_with('\u{feff}') || text.contains('\r') {
            text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        }
        let source = Source::new(name, text);
        let (parsed, errors) = DeTable::parse_recoverable(&source.text);
        if !errors.is_empty() {
            return Err(syntax_errors(&source, &errors).into());
        }
        let mut converter = Converter { source: &source, keys: HashSet::new(), report: Diagnostics::default() };
        let table = converter.table(parsed.into_inner(), 0);
        let report = converter.report;
        if report.is_empty() { Ok(Self { source, table }) } else { Err(report.into()) }
    }

    pub fn root(&self) -> Section<'_> {
        Section { table: &self.table, place: Place::root(&self.source) }
    }
}

/// One value, as it would stand after `=` in a file.
pub fn parse_value(text: &str) -> Result<Value> {
    let source = Source::new("value", text.to_owned());
    let parsed = DeValue::parse(&source.text).map_err(|error| syntax_errors(&source, &[error]))?;
    let mut converter = Converter { source: &source, keys: HashSet::new(), report: Diagnostics::default() };
    let value = converter.value(parsed, 0);
    if converter.report.is_empty() { Ok(value) } else { Err(converter.report.into()) }
}

/// One for each line, as the rest of a line's errors follow from its first.
fn syntax_errors(source: &Arc<Source>, errors: &[toml::de::Error]) -> Diagnostics {
    let diagnostics = errors.iter().map(|error| {
        let span = error.span().unwrap_or_default();
        let help = lookalike_near(&source.text, span.start);
        Diagnostic::new(Problem::Syntax, error.message(), Place::bytes(source, span)).with_help(help)
    });
    let mut lines = HashSet::new();
    diagnostics.filter(|diagnostic| lines.insert(diagnostic.location().map(|location| location.line))).collect()
}

/// Text pasted from a web page or a word processor can look right and still not be TOML.
fn lookalike_near(text: &str, at: usize) -> Option<String> {
    const REACH: usize = 4;
    const LONGEST_LINE: usize = 200;
    let (before, after) = text.split_at_checked(at)?;
    let on_the_line = |letter: &char| *letter != '\n';
    let near = after.chars().take_while(on_the_line).take(REACH);
    // An unusual space before a string makes the parser lose its way only somewhere inside that string.
    let recent = &before[before.floor_char_boundary(at.saturating_sub(LONGEST_LINE))..];
    let unquoted = recent.rsplit('\n').take(1).flat_map(str::chars).take_while(|letter| !matches!(letter, '"' | '\''));
    near.chain(before.chars().rev().take_while(on_the_line).take(REACH)).chain(unquoted).find_map(|letter| {
        let advice = match letter {
            '\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{feff}' => "an invisible character; delete it",
            '‘' | '’' | '“' | '”' | '„' => "a typographic quote; type a straight one",
            '–' | '—' | '−' => "a typographic dash; type `-`",
            _ if letter.is_whitespace() && !letter.is_ascii() => "an unusual space; type a plain one",
            _ => return None,
        };
        Some(format!("U+{:04X} here is {advice}", u32::from(letter)))
    })
}

struct Converter<'a> {
    source: &'a Arc<Source>,
    /// The names of components and fields, which repeat throughout a scene.
    keys: HashSet<Arc<str>>,
    report: Diagnostics,
}

impl Converter<'_> {
    fn table(&mut self, table: DeTable<'_>, depth: usize) -> Table {
        let entry = |(key, value): (Spanned<Cow<'_, str>>, _)| {
            let key: &str = key.get_ref();
            let key = if depth < 2 { key.into() } else { self.keys.get_or_insert_with(key, |key| key.into()).clone() };
            (key, self.value(value, depth + 1))
        };
        table.into_iter().map(entry).collect()
    }

    fn value(&mut self, value: Spanned<DeValue<'_>>, depth: usize) -> Value {
        let span = value.span();
        let converted = match value.into_inner() {
            _ if depth > limits::NESTING => Err(format!("values nest more than {} levels deep", limits::NESTING)),
            DeValue::String(text) => Ok(Value::from(&*text)),
            DeValue::Integer(number) => i64::from_str_radix(number.as_str(), number.radix())
                .map(Value::Integer)
                .map_err(|_| "this integer does not fit in 64 bits".to_owned()),
            DeValue::Float(number) => {
                let fits = |parsed: &f64| !parsed.is_infinite() || number.as_str().contains("inf");
                let parsed = number.as_str().parse().ok().filter(fits);
                parsed.map(Value::Float).ok_or_else(|| "this float does not fit in 64 bits".to_owned())
            }
            DeValue::Boolean(flag) => Ok(flag.into()),
            DeValue::Datetime(moment) => Ok(moment.to_string().into()),
            DeValue::Array(items) => {
                Ok(Value::Array(items.into_iter().map(|item| self.value(item, depth + 1)).collect()))
            }
            DeValue::Table(table) => Ok(self.table(table, depth).into()),
        };
        converted.unwrap_or_else(|message| {
            self.report.push(Diagnostic::new(Problem::TooLarge, message, Place::bytes(self.source, span)));
            Value::None
        })
    }
}
