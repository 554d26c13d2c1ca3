//! Searching with the query language, a slice of the world in each frame.

use egui::{Key, Label, RichText, ScrollArea, TextEdit, Ui};
use rift::__private::all_entities;
use rift::scene::{Answer, SceneError, SceneQuery};
use rift::{Entity, World};

use crate::rows::REFRESH_SECONDS;
use crate::widgets::error_label;

/// How many entities one frame tests. A test may take a component through serde.
const SLICE: usize = 2_000;

#[derive(Default)]
pub struct Search {
    text: String,
    query: Option<SceneQuery>,
    progress: Progress,
    answer: Option<Answer>,
    error: Option<SceneError>,
    /// The names in the query that nothing in the world has.
    warnings: Vec<String>,
    /// The user has pressed Enter, and so may be kept waiting once.
    was_entered: bool,
}

#[derive(Default)]
enum Progress {
    /// It goes on when the user types or presses Enter.
    #[default]
    Stopped,
    RestingUntil(f64),
    Scanning {
        untested: std::vec::IntoIter<Entity>,
        found: Vec<Entity>,
    },
}

/// Takes a whole query, a condition alone, `#` and an id, or one word that is a component or part of a name.
fn parse(text: &str) -> Result<SceneQuery, SceneError> {
    let is_word = text.chars().all(|letter| letter.is_alphanumeric() || "_-".contains(letter));
    let query = if matches!(text.split_whitespace().next(), Some("entities" | "components")) {
        text.to_owned()
    } else if let Some(id) = text.strip_prefix('#') {
        format!("entities where id == {id}")
    } else if is_word {
        format!("entities where name contains {0} or {0}", SceneQuery::quote(text))
    } else {
        format!("entities where {text}")
    };
    SceneQuery::parse(&query)
}

impl Search {
    /// What was last found, or `None` while the box is empty.
    pub fn found(&self) -> Option<&[Entity]> {
        (!self.text.trim().is_empty()).then(|| self.answer.as_ref().map_or(&[][..], Answer::entities))
    }

    pub fn show(&mut self, ui: &mut Ui, world: &World) {
        let hint = "Search: a name, #12, or health.current < 5";
        let response = ui.add(TextEdit::singleline(&mut self.text).hint_text(hint).desired_width(f32::INFINITY));
        let response = response.accessible_name("Search");
        let was_entered = response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if response.changed() || was_entered {
            self.restart(was_entered);
        }
        if let Err(error) = self.advance(world, ui.input(|input| input.time)) {
            (self.error, self.answer, self.progress) = (Some(error), None, Progress::Stopped);
        }
        if matches!(self.progress, Progress::Scanning { .. }) {
            ui.ctx().request_repaint();
        }
        self.show_outcome(ui);
    }

    fn restart(&mut self, was_entered: bool) {
        *self = Self { text: std::mem::take(&mut self.text), was_entered, ..Self::default() };
        match Some(self.text.trim()).filter(|text| !text.is_empty()).map(parse) {
            Some(Ok(query)) => (self.query, self.progress) = (Some(query), Progress::RestingUntil(0.0)),
            Some(Err(error)) => self.error = Some(error),
            None => {}
        }
    }

    fn advance(&mut self, world: &World, now: f64) -> Result<(), SceneError> {
        let Some(query) = &self.query else { return Ok(()) };
        if matches!(self.progress, Progress::RestingUntil(time) if time <= now) {
            let untested = all_entities(world).collect::<Vec<_>>().into_iter();
            self.progress = Progress::Scanning { untested, found: Vec::new() };
        }
        let Progress::Scanning { untested, found } = &mut self.progress else { return Ok(()) };
        found.extend(query.__keep(world, untested.take(SLICE).filter(|&entity| world.contains(entity)).collect())?);
        if untested.len() > 0 {
            return Ok(());
        }
        let found = std::mem::take(found);
        // Linting and sorting cannot be sliced, so they are not repeated where they would drop frames.
        if !found.is_empty() {
            self.warnings.clear();
        } else if std::mem::take(&mut self.was_entered) || world.len() <= SLICE {
            let unknown = query.unknown_names(world);
            let with_help =
                |message: &str, help: Option<&str>| help.map_or(message.into(), |help| format!("{message}; {help}"));
            self.warnings = unknown.iter().map(|warning| with_help(warning.message(), warning.help())).collect();
        }
        let is_cheap = query.__only_filters() || found.len() <= SLICE;
        self.progress = if is_cheap { Progress::RestingUntil(now + REFRESH_SECONDS) } else { Progress::Stopped };
        self.answer =
            Some(if query.__only_filters() { Answer::Entities(found) } else { query.__answer(world, found)? });
        Ok(())
    }

    fn show_outcome(&self, ui: &mut Ui) {
        let stale = if matches!(self.progress, Progress::Stopped) { "; press Enter to search again" } else { "" };
        match (&self.error, &self.answer) {
            (Some(error), _) => show_error(ui, error),
            (_, Some(Answer::Components(names))) => _ = ui.label(names.join(", ")),
            (_, Some(answer)) => _ = ui.weak(format!("{} found{stale}", answer.entities().len())),
            (_, None) if self.query.is_some() => _ = ui.weak("Searching…"),
            (_, None) => {}
        }
        self.warnings.iter().for_each(|warning| _ = ui.colored_label(ui.visuals().warn_fg_color, warning));
    }
}

/// The message may wrap, but the caret lines up with the query only if those lines do not.
fn show_error(ui: &mut Ui, error: &SceneError) {
    let text = error.to_string();
    let lines = text.lines().filter(|line| !line.trim_start().starts_with("-->"));
    let (quoted, message): (Vec<_>, Vec<_>) = lines.partition(|line| line.get(1..3) == Some(" |"));
    error_label(ui, message.join("\n"));
    let quoted = Label::new(RichText::new(quoted.join("\n")).monospace()).extend();
    ScrollArea::horizontal().id_salt("error").show(ui, |ui| ui.add(quoted));
}
