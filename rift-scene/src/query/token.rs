//! Cutting a query into tokens.

use std::ops::Range;

use super::Operator;
use super::join::Arrow;
use crate::Value;

#[derive(Clone, Debug, PartialEq)]
pub enum Token<'a> {
    Word(&'a str),
    Text(String),
    Number(Value),
    Operator(Operator),
    Arrow(Arrow),
    /// One of `( ) [ ] . ,`.
    Mark(char),
    End,
}

pub type Spanned<T> = (T, Range<usize>);

const OPERATORS: [(&str, Operator); 6] = [
    ("==", Operator::Equal),
    ("!=", Operator::NotEqual),
    ("<=", Operator::AtMost),
    (">=", Operator::AtLeast),
    ("<", Operator::Less),
    (">", Operator::Greater),
];

/// What other languages and word processors put where a query wants something else.
const SLIPS: [(&[&str], &str); 6] = [
    (&["<>"], "write `!=`"),
    (&["&&", "&"], "write `and`"),
    (&["||", "|"], "write `or`"),
    (&["‘", "’", "“", "”", "`"], "write a straight quote, ' or \""),
    (&["="], "write `==`"),
    (&["!"], "write `not`"),
];

/// The tokens, which end with `End`, or else a message for each thing that is no token.
pub fn tokens(text: &str) -> Result<Vec<Spanned<Token<'_>>>, Vec<Spanned<String>>> {
    let (mut tokens, mut errors, mut end) = (Vec::<Spanned<Token<'_>>>::new(), Vec::new(), 0);
    loop {
        let rest = text[end..].trim_start_matches(|letter: char| letter.is_whitespace() || letter == '\u{feff}');
        let Some(first) = rest.chars().next() else { break };
        let follows_dot = matches!(tokens.last(), Some((Token::Mark('.'), _)));
        let (token, len) = next_token(rest, first, follows_dot);
        let start = text.len() - rest.len();
        end = start + len;
        match token {
            Ok(token) => tokens.push((token, start..end)),
            Err(message) => errors.push((message, start..end)),
        }
    }
    tokens.push((Token::End, end..end));
    if errors.is_empty() { Ok(tokens) } else { Err(errors) }
}

/// Letters of any script count, and so do their accents.
pub fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '_' | '-' | '\u{300}'..='\u{36f}')
}

fn next_token(rest: &str, first: char, follows_dot: bool) -> (Result<Token<'_>, String>, usize) {
    let run = |belongs: fn(char) -> bool| &rest[..rest.find(|letter| !belongs(letter)).unwrap_or(rest.len())];
    // `x <-5` compares with a number.
    let is_in_number = |letter: char| is_in_word(letter) || matches!(letter, '.' | '+');
    if rest.strip_prefix("<-").is_some_and(|after| !after.starts_with(is_in_number)) {
        return (Ok(Token::Arrow(Arrow::ToSource)), 2);
    }
    if !follows_dot && rest.starts_with("->") {
        return (Ok(Token::Arrow(Arrow::ToTarget)), 2);
    }
    if !follows_dot && (first.is_ascii_digit() || matches!(first, '-' | '+')) {
        let digits = run(is_in_number);
        let number = digits.parse().map(Value::Integer).or_else(|_| digits.parse().map(Value::Float));
        return (
            number.map(Token::Number).map_err(|_| format!("`{digits}` is no number; quote it if it is text")),
            digits.len(),
        );
    }
    if is_in_word(first) {
        return (Ok(Token::Word(run(is_in_word))), run(is_in_word).len());
    }
    if let Some((sign, operator)) = OPERATORS.iter().find(|(sign, _)| rest.starts_with(sign) && !rest.starts_with("<>"))
    {
        return (Ok(Token::Operator(*operator)), sign.len());
    }
    let slip = SLIPS.iter().find_map(|(signs, fix)| Some((signs.iter().find(|sign| rest.starts_with(**sign))?, fix)));
    match (first, slip) {
        ('\'' | '"', _) => quoted(rest, first),
        ('(' | ')' | '[' | ']' | '.' | ',', _) => (Ok(Token::Mark(first)), 1),
        (_, Some((sign, fix))) => (Err(format!("`{sign}` is not part of the query language; {fix}")), sign.len()),
        _ => (Err(format!("{first:?} is not part of the query language; quote it if it is text")), first.len_utf8()),
    }
}

/// A backslash escapes only a quote or a backslash, so a Windows path can be typed as it is.
fn quoted(rest: &str, quote: char) -> (Result<Token<'static>, String>, usize) {
    let (mut text, mut letters) = (String::new(), rest.char_indices().skip(1).peekable());
    while let Some((at, letter)) = letters.next() {
        match letter {
            '\\' => {
                text.push(letters.next_if(|(_, next)| matches!(next, '\\' | '\'' | '"')).map_or('\\', |next| next.1))
            }
            _ if letter == quote => return (Ok(Token::Text(text)), at + 1),
            _ => text.push(letter),
        }
    }
    (Err(format!("this string has no closing {quote}")), rest.len())
}
