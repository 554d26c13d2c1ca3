use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::{Diagnostic, Severity};

/// A longer line is pointed to but not shown, since each problem on it would cost its whole length.
const LONGEST_LINE: usize = 2_000;

impl Diagnostic {
    /// As it displays, with a terminal's colours.
    pub fn styled(&self) -> String {
        self.render(&Renderer::styled())
    }

    fn render(&self, renderer: &Renderer) -> String {
        let level = match self.severity() {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Info => Level::INFO,
        };
        let code = self.constraint().unwrap_or(self.problem().as_str());
        let mut group = Group::with_title(level.primary_title(self.message()).id(code));
        let place = &self.0.place;
        if let (Some(source), Some(span), Some(location)) = (&place.source, place.span(), place.location()) {
            let (_, line) = source.line_at(span.start);
            group = if line.len() > LONGEST_LINE {
                group.element(Origin::path(location.file).line(location.line).char_column(location.column))
            } else {
                let underlined = span.start - line.start..span.end.min(line.end) - line.start;
                let snippet = Snippet::source(&source.text[line]).path(location.file).line_start(location.line);
                group.element(snippet.annotation(AnnotationKind::Primary.span(underlined)))
            };
        }
        renderer.render(&[group.elements(self.help().map(|help| Level::HELP.message(help)))])
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(&Renderer::plain()))
    }
}

impl fmt::Debug for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}[{}]: {}", self.severity().as_str(), self.problem().as_str(), self.message())
    }
}
