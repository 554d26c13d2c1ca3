//! Keeping other people's text from steering a terminal.

/// Whether the character moves the cursor, begins an escape sequence or changes the direction of the text around it.
pub fn is_control(character: char) -> bool {
    let breaks_line = matches!(character, '\u{2028}' | '\u{2029}');
    let sets_direction =
        matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    character.is_control() || breaks_line || sets_direction
}

/// The text with a replacement character in place of each control character.
pub fn printable(text: &str) -> String {
    text.replace(is_control, "\u{fffd}")
}
