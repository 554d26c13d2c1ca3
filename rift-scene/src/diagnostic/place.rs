//! A place is kept as a path of keys and turned into a line only when asked, so a load pays for no positions.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use hashbrown::HashMap;
use serde::Serialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// Characters are counted from the nearest multiple of this many bytes, which bounds the cost of a column.
const STRIDE: usize = 1024;

/// The position of a problem.
///
/// ```
/// use rift::scene::{Scene, Schemas};
///
/// let schemas = Schemas::parse("door.toml", "[component.door]\nlocked = 'bool'")?;
/// let scene = Scene::parse("keep.scene.toml", "scene.name = 'Keep'\nentities.gate.door.lokced = true")?;
/// let report = schemas.validate(&scene)?;
/// let location = report[0].location().unwrap();
/// assert_eq!((location.file, location.line), ("keep.scene.toml", 2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Location<'a> {
    /// The file's path as it was given, or `query`.
    pub file: &'a str,
    /// From 1.
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
}

/// The text of a file or a query.
pub struct Source {
    pub name: Arc<str>,
    pub text: String,
    spans: OnceLock<Spans>,
    line_starts: OnceLock<Vec<usize>>,
    characters_before_strides: OnceLock<Vec<usize>>,
}

impl Source {
    pub fn new(name: &str, text: String) -> Arc<Self> {
        let (spans, line_starts, characters_before_strides) = Default::default();
        Arc::new(Self { name: name.into(), text, spans, line_starts, characters_before_strides })
    }

    /// The number and the bytes of the line that holds `offset`.
    pub(super) fn line_at(&self, offset: usize) -> (usize, Range<usize>) {
        let starts = self
            .line_starts
            .get_or_init(|| std::iter::once(0).chain(self.text.match_indices('\n').map(|(at, _)| at + 1)).collect());
        let line = starts.partition_point(|&start| start <= offset);
        (line, starts[line - 1]..starts.get(line).map_or(self.text.len(), |next| next - 1))
    }

    fn characters_before(&self, offset: usize) -> usize {
        let count = |bytes: &[u8]| bytes.iter().filter(|&&byte| byte & 0xC0 != 0x80).count();
        let before = self.characters_before_strides.get_or_init(|| {
            let totals = self.text.as_bytes().chunks(STRIDE).scan(0, |total, chunk| {
                *total += count(chunk);
                Some(*total)
            });
            std::iter::once(0).chain(totals).collect()
        });
        before[offset / STRIDE] + count(&self.text.as_bytes()[offset / STRIDE * STRIDE..offset])
    }
}

#[derive(Default)]
struct Spans {
    key: Range<usize>,
    value: Range<usize>,
    inner: HashMap<String, Spans>,
}

impl Spans {
    fn of(key: Range<usize>, value: &Spanned<DeValue<'_>>) -> Self {
        let inner = match value.get_ref() {
            DeValue::Table(table) => Self::of_entries(table),
            DeValue::Array(items) => {
                items.iter().enumerate().map(|(index, item)| (index.to_string(), Self::of(item.span(), item))).collect()
            }
            _ => HashMap::new(),
        };
        Self { key, value: value.span(), inner }
    }

    fn of_entries(table: &DeTable<'_>) -> HashMap<String, Self> {
        table.iter().map(|(key, value)| (key.get_ref().to_string(), Self::of(key.span(), value))).collect()
    }
}

#[derive(Clone, Default)]
enum Part {
    #[default]
    Value,
    Key,
    Bytes(Range<usize>),
}

/// The default is nowhere.
#[derive(Clone, Default)]
pub struct Place {
    pub(super) source: Option<Arc<Source>>,
    keys: Vec<String>,
    part: Part,
}

impl Place {
    pub fn root(source: &Arc<Source>) -> Self {
        Self { source: Some(source.clone()), ..Self::default() }
    }

    pub fn bytes(source: &Arc<Source>, bytes: Range<usize>) -> Self {
        Self { part: Part::Bytes(bytes), ..Self::root(source) }
    }

    /// The value under `key`. If the file has none there, the place falls back to the nearest key above it.
    pub fn at(&self, key: impl ToString) -> Self {
        self.clone().below([key])
    }

    pub fn below(mut self, keys: impl IntoIterator<Item = impl ToString>) -> Self {
        self.keys.extend(keys.into_iter().map(|key| key.to_string()));
        self
    }

    /// The key, and not its value.
    pub fn key(self) -> Self {
        Self { part: Part::Key, ..self }
    }

    pub(super) fn span(&self) -> Option<Range<usize>> {
        let source = self.source.as_ref()?;
        let span = if let Part::Bytes(bytes) = &self.part { bytes.clone() } else { self.span_of_keys(source) };
        Some(source.text.floor_char_boundary(span.start)..source.text.ceil_char_boundary(span.end))
    }

    fn span_of_keys(&self, source: &Source) -> Range<usize> {
        let parse = || Spans::of_entries(DeTable::parse_recoverable(&source.text).0.get_ref());
        let mut spans = source.spans.get_or_init(|| Spans { inner: parse(), ..Spans::default() });
        for key in &self.keys {
            let Some(inner) = spans.inner.get(key) else { return spans.key.clone() };
            spans = inner;
        }
        if matches!(self.part, Part::Key) { spans.key.clone() } else { spans.value.clone() }
    }

    pub(crate) fn order(&self) -> Option<(Arc<str>, usize)> {
        Some((self.source.as_ref()?.name.clone(), self.span()?.start))
    }

    pub(super) fn location(&self) -> Option<Location<'_>> {
        let (source, start) = (self.source.as_ref()?, self.span()?.start);
        let (line, bytes) = source.line_at(start);
        let column = source.characters_before(start) - source.characters_before(bytes.start) + 1;
        Some(Location { file: &source.name, line, column })
    }
}
