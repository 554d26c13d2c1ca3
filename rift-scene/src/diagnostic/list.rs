use std::fmt;
use std::ops::Deref;

use super::{Diagnostic, Severity};

/// The steps that one list may spend on finding near names, so that many mistakes among many names stay quick.
const SUGGESTION_WORK: usize = 20_000_000;

/// A list of problems. It derefs to a slice, and displays them all.
///
/// ```
/// use rift::scene::{Scene, Schemas};
///
/// let schemas = Schemas::parse("door.toml", "[component.door]\nlocked = 'bool'")?;
/// let scene = Scene::parse("keep.scene.toml", "scene.name = 'Keep'\nentities.gate.door.lokced = true")?;
/// let report = schemas.validate(&scene)?;
/// assert_eq!((report.len(), report.has_errors()), (1, false));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Default)]
pub struct Diagnostics {
    list: Vec<Diagnostic>,
    suggestion_work: usize,
}

impl Diagnostics {
    /// Whether any of them is an error.
    pub fn has_errors(&self) -> bool {
        self.iter().any(|diagnostic| diagnostic.severity() == Severity::Error)
    }

    pub(crate) fn push(&mut self, diagnostic: Diagnostic) {
        self.list.push(diagnostic);
    }

    /// In the order of files and lines.
    pub(crate) fn sorted(mut self) -> Self {
        self.list.sort_by_cached_key(|diagnostic| diagnostic.0.place.order());
        self
    }

    /// "did you mean …?", if one of `known` is near `word`.
    pub(crate) fn suggest<S: AsRef<str>>(&mut self, word: &str, known: impl IntoIterator<Item = S>) -> Option<String> {
        let lowercase = word.to_lowercase();
        let tolerance = (word.chars().count() / 3).max(1);
        let mut best: Option<(usize, String)> = None;
        for name in known {
            let name = name.as_ref();
            self.suggestion_work = self.suggestion_work.saturating_add((word.len() + 4).saturating_mul(name.len() + 4));
            if self.suggestion_work > SUGGESTION_WORK {
                break;
            }
            // Who writes `tile` may well mean `rift.tile`.
            let lacks_prefix = name.rsplit_once('.').is_some_and(|(_, short)| short.to_lowercase() == lowercase);
            let distance = if lacks_prefix { 0 } else { strsim::osa_distance(&lowercase, &name.to_lowercase()) };
            if distance <= tolerance && best.as_ref().is_none_or(|best| (distance, name) < (best.0, &best.1)) {
                best = Some((distance, name.to_owned()));
            }
        }
        best.map(|(_, name)| format!("did you mean `{name}`?"))
    }

    /// The advice for a known name with a dot, such as `rift.tile`, that was read as the component `word` with a key.
    pub(crate) fn suggest_quotes<'a>(
        &mut self,
        word: &str,
        keys: impl Iterator<Item = &'a str> + Clone,
        known: impl Iterator<Item = &'a str>,
    ) -> Option<String> {
        let mut affordable = known.take_while(|_| {
            self.suggestion_work = self.suggestion_work.saturating_add(1);
            self.suggestion_work <= SUGGESTION_WORK
        });
        let is_meant = |name: &&str| {
            let rest = name.strip_prefix(word).and_then(|rest| rest.strip_prefix('.'));
            rest.is_some_and(|rest| keys.clone().any(|key| key == rest))
        };
        affordable.find(is_meant).map(|name| format!("a name with a dot needs quotes: \"{name}\""))
    }
}

impl Deref for Diagnostics {
    type Target = [Diagnostic];

    fn deref(&self) -> &[Diagnostic] {
        &self.list
    }
}

impl FromIterator<Diagnostic> for Diagnostics {
    fn from_iter<I: IntoIterator<Item = Diagnostic>>(diagnostics: I) -> Self {
        Self { list: diagnostics.into_iter().collect(), suggestion_work: 0 }
    }
}

impl Extend<Diagnostic> for Diagnostics {
    fn extend<I: IntoIterator<Item = Diagnostic>>(&mut self, diagnostics: I) {
        self.list.extend(diagnostics);
    }
}

impl IntoIterator for Diagnostics {
    type Item = Diagnostic;
    type IntoIter = std::vec::IntoIter<Diagnostic>;

    fn into_iter(self) -> Self::IntoIter {
        self.list.into_iter()
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter().enumerate().try_for_each(|(place, each)| write!(f, "{}{each}", if place > 0 { "\n\n" } else { "" }))
    }
}

impl fmt::Debug for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.list.fmt(f)
    }
}
