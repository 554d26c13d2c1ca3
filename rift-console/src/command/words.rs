//! Cutting a command apart, around the quotes of the query language.

/// What comes before and after the first `is_mark` outside of quotes, both trimmed.
pub fn split_at(text: &str, is_mark: fn(char) -> bool) -> Option<(&str, &str)> {
    let (mut letters, mut open_quote) = (text.char_indices(), None);
    while let Some((at, letter)) = letters.next() {
        match (open_quote, letter) {
            (Some(_), '\\') => _ = letters.next(),
            (Some(quote), _) if letter == quote => open_quote = None,
            // Not in the middle of a word, so that a name such as O'Neil needs no quotes.
            (None, '\'' | '"') if !text[..at].ends_with(char::is_alphanumeric) => open_quote = Some(letter),
            (None, _) if is_mark(letter) => return Some((text[..at].trim(), letters.as_str().trim())),
            _ => {}
        }
    }
    None
}

/// The first word, which may be in quotes, and the rest.
pub fn split_word(text: &str) -> (&str, &str) {
    split_at(text.trim(), char::is_whitespace).unwrap_or((text.trim(), ""))
}
