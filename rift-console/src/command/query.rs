//! `entities` and `components`.

use rift_core::World;
use rift_scene::__private::printable;
use rift_scene::{Answer, SceneQuery, SceneWorld};

use super::target::title;
use super::{Result, in_one_line};
use crate::limits::ROWS;

/// A longer title pushes its own row to the right, and no other.
const WIDEST_COLUMN: usize = 40;

pub fn run(text: &str, world: &World) -> Result<String> {
    let query = SceneQuery::parse(text)?;
    let answer = query.run(world)?;
    let (count, mut lines) = match &answer {
        Answer::Components(names) => (names.len(), names.iter().take(ROWS).map(|name| printable(name)).collect()),
        _ => (answer.entities().len(), rows(&answer, world)),
    };
    // Finding mistyped names costs another scan, so it is done only when they are the likely cause.
    if answer.is_empty() {
        lines.extend(query.unknown_names(world).iter().map(|name| format!("warning: {}", in_one_line(name))));
    }
    let shown = if count > ROWS { format!(", of which these are the first {ROWS}") } else { String::new() };
    lines.push(format!("{count} found{shown}"));
    Ok(lines.join("\n"))
}

fn rows(answer: &Answer, world: &World) -> Vec<String> {
    let titled: Vec<_> = answer.entities().iter().take(ROWS).map(|&entity| (title(entity, world), entity)).collect();
    let width = titled.iter().map(|(title, _)| title.chars().count()).max().unwrap_or(0).min(WIDEST_COLUMN);
    let row = |(title, entity)| format!("{title:width$}  {}", world.component_names(entity).join(", "));
    titled.into_iter().map(|titled| printable(row(titled).trim_end())).collect()
}
