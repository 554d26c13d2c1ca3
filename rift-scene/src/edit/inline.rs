//! Taking entries out of an inline table, where commas and comments lie between them.

use std::ops::Range;

use toml_edit::InlineTable;

use super::splice::Splices;

struct Entry {
    /// From the start of its key to the end of its value.
    span: Range<usize>,
    /// The offset of the comma after it.
    comma: Option<usize>,
    is_doomed: bool,
}

/// An entry that has its lines to itself takes them along, with the comment at their end. Every other comment stays.
pub fn remove_entries(splices: &mut Splices<'_>, table: &InlineTable, is_doomed: impl Fn(&str) -> bool) {
    let (text, braces) = (splices.text, table.span().unwrap_or_default());
    let entries = entries_of(text, table, is_doomed);
    let is_on_one_line = |from: usize, to: usize| !text[from..to].contains('\n');

    // A gap is a row of doomed entries, between two kept ones or a brace.
    let mut previous: Option<&Entry> = None;
    for gap in entries.split_inclusive(|entry| !entry.is_doomed) {
        let next = gap.last().filter(|entry| !entry.is_doomed);
        let doomed = &gap[..gap.len() - usize::from(next.is_some())];
        let mut commas: Vec<usize> = previous.into_iter().chain(doomed).filter_map(|entry| entry.comma).collect();
        for row in doomed.chunk_by(|a, b| is_on_one_line(a.span.end, b.span.start)) {
            let cut = with_own_lines(splices, row[0].span.start..row[row.len() - 1].span.end);
            commas.retain(|comma| !cut.contains(comma));
            splices.replace(cut, String::new());
        }
        if !doomed.is_empty() {
            // Older readers of TOML refuse a comma before the closing brace, but only in a table of one line.
            let may_trail =
                |comma: &usize| Some(*comma) == previous.and_then(|it| it.comma) && !is_on_one_line(*comma, braces.end);
            let kept = previous.and(commas.first().copied()).filter(|comma| next.is_some() || may_trail(comma));
            for &comma in commas.iter().filter(|&&comma| Some(comma) != kept) {
                splices.replace(comma..comma + 1, String::new());
            }
            if let (Some(previous), None, Some(_)) = (previous, kept, next) {
                splices.replace(previous.span.end..previous.span.end, ",".to_owned());
            }
        }
        previous = next;
    }
}

/// Each dotted key is an entry of its own. toml_edit knows where only the first `a` of `a.x` and `a.y` is, so a key's
/// start is found from the value before it.
fn entries_of(text: &str, table: &InlineTable, is_doomed: impl Fn(&str) -> bool) -> Vec<Entry> {
    let values = table.get_values().into_iter().filter_map(|(keys, value)| Some((value.span()?.end, keys[0].get())));
    let mut values: Vec<_> = values.collect();
    values.sort_unstable();
    let mut after_comma = table.span().unwrap_or_default().start + 1;
    let entry = |(end, name)| {
        let (start, next) = (skip_blanks(text, after_comma), skip_blanks(text, end));
        after_comma = next + 1;
        Entry { span: start..end, comma: text[next..].starts_with(',').then_some(next), is_doomed: is_doomed(name) }
    };
    values.into_iter().map(entry).collect()
}

/// The first offset from `at` that is neither white space nor in a comment.
fn skip_blanks(text: &str, at: usize) -> usize {
    let mut rest = text[at..].trim_start();
    while rest.starts_with('#') {
        rest = rest.trim_start_matches(|letter| letter != '\n').trim_start();
    }
    text.len() - rest.len()
}

/// The whole lines if nothing but commas and a comment shares them, and else the span with the blanks on one side of it.
fn with_own_lines(splices: &Splices<'_>, span: Range<usize>) -> Range<usize> {
    let text = splices.text;
    let is_filler = |letter: char| matches!(letter, ' ' | '\t' | ',');
    let (before, after) =
        (text[..span.start].trim_end_matches(is_filler), text[span.end..].trim_start_matches(is_filler));
    match (before.ends_with('\n'), after.starts_with(['#', '\r', '\n'])) {
        (true, true) => before.len()..splices.next_line_start(span.end),
        // The indentation stays for the entry that follows.
        (true, false) => span.start..text.len() - after.len(),
        (false, _) => text[..span.start].trim_end_matches([' ', '\t']).len()..span.end,
    }
}
