//! `rift validate`.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum, ValueHint};
use rift::scene::{Diagnostic, Problem, Scene, SceneError, Schemas, Severity};
use serde::Serialize;

use crate::failure::{Failure, Outcome};
use crate::options::SchemaFolders;
use crate::output;

#[derive(Clone, Copy, ValueEnum)]
enum ReportFormat {
    Text,
    Json,
}

#[derive(Args)]
#[command(after_help = "It exits with 1 if any scene has an error. Warnings do not count.")]
pub struct Validate {
    /// The scene files
    #[arg(value_name = "SCENE", required = true, value_hint = ValueHint::FilePath)]
    scenes: Vec<PathBuf>,
    #[command(flatten)]
    schemas: SchemaFolders,
    /// Count a field that no schema declares as an error
    #[arg(long)]
    strict: bool,
    /// How to print the report
    #[arg(long, value_enum, default_value = "text")]
    format: ReportFormat,
}

#[derive(Default, Serialize)]
struct Report {
    valid: bool,
    errors: usize,
    warnings: usize,
    diagnostics: Vec<Diagnostic>,
    /// Why some file could not be checked at all.
    failures: Vec<String>,
}

impl Report {
    fn add_failure(&mut self, error: SceneError) {
        match error {
            SceneError::Invalid(diagnostics) => self.diagnostics.extend(diagnostics),
            other => self.failures.push(other.to_string()),
        }
    }

    fn count(&self, severity: Severity) -> usize {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.severity() == severity).count()
    }
}

impl Validate {
    pub fn run(self) -> Outcome {
        let mut report = Report::default();
        match self.schemas.open_quietly() {
            Ok(schemas) => {
                report.diagnostics.extend_from_slice(schemas.warnings());
                self.scenes.iter().for_each(|path| self.check(path, &schemas, &mut report));
            }
            Err(Failure::Scene(error)) => report.add_failure(error),
            Err(other) => return Err(other),
        }
        (report.errors, report.warnings) =
            (report.count(Severity::Error) + report.failures.len(), report.count(Severity::Warning));
        report.valid = report.errors == 0;
        match self.format {
            ReportFormat::Json => output::print_json(&report)?,
            ReportFormat::Text => {
                output::print_diagnostics(&report.diagnostics)?;
                report.failures.iter().for_each(|failure| output::warn(&format!("error: {failure}")));
                let counts = [(self.scenes.len(), "scene"), (report.errors, "error"), (report.warnings, "warning")];
                let [scenes, errors, warnings] =
                    counts.map(|(count, noun)| format!("{count} {noun}{}", if count == 1 { "" } else { "s" }));
                output::print(&format!("{scenes}: {errors}, {warnings}"))?;
            }
        }
        if report.valid { Ok(()) } else { Err(Failure::Reported) }
    }

    fn check(&self, path: &Path, schemas: &Schemas, report: &mut Report) {
        let judge = |diagnostic: Diagnostic| match diagnostic.problem() {
            Problem::UndeclaredField if self.strict => diagnostic.with_severity(Severity::Error),
            _ => diagnostic,
        };
        match Scene::open(path).and_then(|scene| schemas.validate(&scene)) {
            Ok(diagnostics) => report.diagnostics.extend(diagnostics.into_iter().map(judge)),
            Err(error) => report.add_failure(error),
        }
    }
}
