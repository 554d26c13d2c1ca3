//! Putting one question to rust-analyzer.

use ra_ap_ide::{AssistResolveStrategy, FilePosition, FileRange, TextRange};

use crate::case::{Kind, Question};
use crate::editor::Editor;
use crate::{Result, settings};

const NEW_NAME: &str = "Renamed";

/// Fails with what rust-analyzer gave, if that is not what was expected.
pub fn answer(editor: &Editor, Question { kind, cursor, expected, .. }: &Question) -> Result<()> {
    match kind {
        Kind::Complete => complete(editor, editor.find(cursor)?, expected),
        Kind::Hover => hover(editor, editor.find(cursor)?, expected),
        Kind::Define => define(editor, editor.find(cursor)?, editor.find(expected.trim_matches('`'))?),
        Kind::Rename => rename(editor, editor.find(cursor)?),
        Kind::Report => report(editor, expected),
    }
}

fn ensure(holds: bool, given: impl std::fmt::Debug) -> Result<()> {
    if holds { Ok(()) } else { Err(format!("got {given:?}").into()) }
}

fn complete(editor: &Editor, position: FilePosition, expected: &str) -> Result<()> {
    let items = editor.analysis().completions(&settings::completion(), position, None)?.unwrap_or_default();
    let offered: Vec<&str> = items.iter().map(|item| item.lookup()).collect();
    let is_right = |word: &str| match word.strip_prefix('!') {
        Some(unwanted) => !offered.contains(&unwanted),
        None => offered.contains(&word),
    };
    ensure(expected.split(' ').all(is_right), &offered)
}

fn hover(editor: &Editor, FilePosition { file_id, offset }: FilePosition, expected: &str) -> Result<()> {
    let range = FileRange { file_id, range: TextRange::empty(offset) };
    let text = editor.analysis().hover(&settings::hover(), range)?.map(|hover| hover.info.markup.to_string());
    // The macro's hidden items must not show.
    ensure(text.as_ref().is_some_and(|text| text.contains(expected) && !text.contains("__")), &text)
}

fn define(editor: &Editor, position: FilePosition, expected: FilePosition) -> Result<()> {
    let targets = editor.analysis().goto_definition(position, &settings::definition())?;
    let targets = targets.map(|targets| targets.info).unwrap_or_default();
    let mut starts: Vec<_> = targets.iter().map(|it| (it.file_id, it.focus_or_full_range().start())).collect();
    starts.dedup();
    ensure(starts == [(expected.file_id, expected.offset)], &targets)
}

fn rename(editor: &Editor, position: FilePosition) -> Result<()> {
    let change = editor.analysis().rename(position, NEW_NAME, &settings::rename())?.map_err(|it| it.to_string())?;
    let mut renamed = editor.text.clone();
    for (file, (edit, _)) in &change.source_file_edits {
        ensure(*file == editor.file, "an edit to another file")?;
        edit.apply(&mut renamed);
    }
    let is_boundary = |letter: char| !letter.is_alphanumeric() && letter != '_';
    let start = editor.text[..position.offset.into()].trim_end_matches(|letter| !is_boundary(letter)).len();
    let word = editor.text[start..].split(is_boundary).next().unwrap_or_default();
    let pieces = editor.text.split_inclusive(is_boundary);
    let expected: String = pieces
        .map(|piece| piece.replace(word, if piece.trim_end_matches(is_boundary) == word { NEW_NAME } else { word }))
        .collect();
    let wrong_lines: Vec<_> = renamed.lines().zip(expected.lines()).filter(|(a, b)| a != b).map(|(a, _)| a).collect();
    ensure(renamed == expected, wrong_lines)
}

fn report(editor: &Editor, expected: &str) -> Result<()> {
    let found =
        editor.analysis().full_diagnostics(&settings::diagnostics(), AssistResolveStrategy::None, editor.file)?;
    let shown = found.iter().filter(|found| found.severity != ra_ap_ide::Severity::Allow);
    let messages: Vec<&str> = shown.map(|found| found.message.as_str()).collect();
    let is_right = match messages[..] {
        [] => expected.is_empty(),
        [only] => !expected.is_empty() && only.contains(expected),
        _ => false,
    };
    ensure(is_right, messages)
}
