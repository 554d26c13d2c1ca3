use std::fmt;
use std::ops::Deref;

use super::{Diagnostic, Severity};

/// The steps that one list may spend on finding near names, so that many mistakes among many names stay quick.
const SUGGESTION_WORK: usize = 20_000_000;

/// A list of problems. It derefs to a slice, and displays them all.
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
            let distance = strsim::osa_distance(&lowercase, &name.to_lowercase());
            if distance <= tolerance && best.as_ref().is_none_or(|best| (distance, name) < (best.0, &best.1)) {
                best = Some((distance, name.to_owned()));
            }
        }
        best.map(|(_, name)| format!("did you mean `{name}`?"))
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
