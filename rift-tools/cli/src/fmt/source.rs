//! Formatting the text of one file.

use super::batch::{Batch, Fragment};
use super::error::FormatError;
use super::essence::Essence;
use super::find::Invocation;
use super::flaw::{Flaw, Problem};
use super::print::{BODY_LEVEL, Formatted, Printer};
use super::style::Style;
use super::tokens::{Kind, Token, tokenize};
use super::tree::List;
use super::{grammar, limits};

/// What gives the style and formats Rust. It is not asked about a file without invocations.
pub trait RustFormatter {
    /// Gives `None` if formatting is turned off.
    fn style(&mut self) -> Result<Option<Style>, FormatError>;
    /// For a file that has no line break to go by.
    fn prefers_crlf(&mut self) -> Result<bool, FormatError>;
    fn format(&mut self, batch: &Batch<'_>) -> Result<String, FormatError>;
}

/// A [`Flaw`] in the error counts from the start of `file`.
pub fn format_file(file: &str, rust: &mut impl RustFormatter) -> Result<String, FormatError> {
    let mut source = file.strip_prefix('\u{feff}').unwrap_or(file);
    if source.strip_prefix("#!").is_some_and(|rest| !rest.trim_start().starts_with('[')) {
        source = &source[source.find('\n').unwrap_or(source.len())..];
    }
    let preamble = &file[..file.len() - source.len()];
    match settle(source, rust) {
        Ok(formatted) => Ok([preamble, &formatted].concat()),
        Err(FormatError::Flaw(flaw)) => Err(flaw.problem.at(preamble.len() + flaw.offset).into()),
        Err(other) => Err(other),
    }
}

/// Formats until nothing changes. rustfmt does not always get there at once, and nested invocations wait their turn.
fn settle(source: &str, rust: &mut impl RustFormatter) -> Result<String, FormatError> {
    let Some((mut text, mut changed)) = pass(source, rust)? else { return Ok(source.to_owned()) };
    let mut problem = Problem::DoesNotSettle;
    for _ in 0..limits::PASSES {
        match pass(&text, rust) {
            Ok(None) => return Ok(text),
            Ok(Some(next)) => (text, changed) = next,
            Err(FormatError::Flaw(flaw)) => {
                let tokens = tokenize(&text).unwrap_or_default();
                let found = grammar::parse(&tokens).unwrap_or_default();
                changed = found.iter().rposition(|(found, _)| found.start() <= flaw.offset).unwrap_or(changed);
                problem = Problem::WouldChangeCode;
                break;
            }
            Err(other) => return Err(other),
        }
    }
    let start = grammar::parse(&tokenize(source)?)?.get(changed).map_or(0, |(invocation, _)| invocation.start());
    Err(problem.at(start).into())
}

/// The new text and the index of the first invocation that changed, if any did.
fn pass(source: &str, rust: &mut impl RustFormatter) -> Result<Option<(String, usize)>, FormatError> {
    let tokens = tokenize(source)?;
    let invocations = grammar::parse(&tokens)?;
    let Some(style) = (if invocations.is_empty() { None } else { rust.style()? }) else { return Ok(None) };

    let mut batch = Batch::new(source, style);
    for (invocation, list) in &invocations {
        let indent = style.indent_of(invocation.tokens[0].lead);
        if indent > limits::NESTING * style.tab_spaces {
            return Err(Problem::BracketsTooDeep.at(invocation.start()).into());
        } else if invocation.is_plain_rust() {
            batch.push(Fragment { tokens: invocation.tokens, indent, is_call: true });
        } else {
            let indent = indent + BODY_LEVEL * style.tab_spaces;
            list.bodies().into_iter().for_each(|tokens| batch.push(Fragment { tokens, indent, is_call: false }));
        }
    }
    let formatted = batch.unpack(&rust.format(&batch)?);
    let is_crlf = match source.split_once('\n') {
        Some((first_line, _)) => first_line.ends_with('\r'),
        None => rust.prefers_crlf()?,
    };

    let (mut text, mut done, mut first_changed) = (String::new(), 0, None);
    for (index, (invocation, list)) in invocations.iter().enumerate() {
        if invocation.start() < done {
            continue;
        }
        let printed = print(source, invocation, list, style, &formatted);
        let printed = finish(&printed, invocation, is_crlf)?;
        if printed != source[invocation.start()..invocation.end()] {
            text.extend([&source[done..invocation.start()], &printed]);
            done = invocation.end();
            first_changed.get_or_insert(index);
        }
    }
    Ok(first_changed.map(|index| (text + &source[done..], index)))
}

fn print(source: &str, invocation: &Invocation<'_>, list: &List<'_>, style: Style, formatted: &Formatted) -> String {
    if invocation.is_plain_rust() {
        return formatted[&invocation.start()].clone();
    }
    let [first, before, open] = [0, invocation.open - 1, invocation.open].map(|index| invocation.tokens[index]);
    let gap = match open.text {
        _ if before.is_comment() => open.gap,
        "{" => " ",
        _ => "",
    };
    let head = [&source[first.start..before.end()], gap].concat();
    // Past the widest line, it does not matter how far.
    let lead = &first.lead[..first.lead.floor_char_boundary(4 * style.max_width)];
    let list =
        Printer::print(list, style, formatted, style.indent_of(first.lead), style.width(lead) + style.width(&head));
    head + &list
}

/// Checks `printed` against the original, and gives it the file's line endings. A string keeps its own.
fn finish(printed: &str, original: &Invocation<'_>, is_crlf: bool) -> Result<String, Flaw> {
    let tokens = tokenize(printed).ok().filter(|tokens| Essence::of(tokens) == Essence::of(original.tokens));
    let tokens = tokens.ok_or(Problem::WouldChangeCode.at(original.start()))?;
    let is_long_string = |token: &Token<'_>| token.kind == Kind::Literal && !token.is_inline();
    let strings = original.tokens.iter().filter(|token| is_long_string(token));
    let ended = |text: &str| text.replace("\r\n", "\n").replace('\n', if is_crlf { "\r\n" } else { "\n" });
    let (mut text, mut done) = (String::new(), 0);
    for (string, typed) in tokens.iter().filter(|token| is_long_string(token)).zip(strings) {
        text.extend([&ended(&printed[done..string.start]), typed.text]);
        done = string.end();
    }
    Ok(text + &ended(&printed[done..]))
}
