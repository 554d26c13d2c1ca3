//! Widths and indentation, as the user's rustfmt has them. Both are counted in columns.

use unicode_width::UnicodeWidthStr;

use super::tokens::Token;

#[derive(Clone, Copy)]
pub struct Style {
    pub max_width: usize,
    pub tab_spaces: usize,
    pub hard_tabs: bool,
}

impl Style {
    pub fn width(&self, text: &str) -> usize {
        text.split('\t').map(|stretch| stretch.width() + self.tab_spaces).sum::<usize>() - self.tab_spaces
    }

    pub fn indent_of(&self, line: &str) -> usize {
        self.width(&line[..line.len() - line.trim_start_matches([' ', '\t']).len()])
    }

    /// A line break, and then `indent`.
    pub fn new_line(&self, indent: usize) -> String {
        let tabs = if self.hard_tabs { indent / self.tab_spaces } else { 0 };
        format!("\n{}{}", "\t".repeat(tabs), " ".repeat(indent - tabs * self.tab_spaces))
    }

    /// `tokens` as typed, for a line that is indented by `indent`. The later lines move along, but for those of a string.
    pub fn moved(&self, tokens: &[Token<'_>], indent: usize) -> String {
        let old_indent = tokens.first().map_or(0, |first| self.indent_of(first.lead));
        // None may end up left of the first, or rustfmt would push the whole invocation to the right.
        let new_line = |line: &str| self.new_line(indent + self.indent_of(line).saturating_sub(old_indent));
        let mut text = String::new();
        for (index, token) in tokens.iter().enumerate() {
            match token.gap.rsplit_once('\n') {
                _ if index == 0 => {}
                Some((blank, line)) => text.extend(blank.matches('\n').chain([new_line(line).as_str()])),
                None => text.push_str(token.gap),
            }
            if !token.is_comment() {
                text.push_str(token.text);
                continue;
            }
            for (number, line) in token.text.lines().map(str::trim_end).enumerate() {
                match line {
                    _ if number == 0 => text.push_str(line),
                    "" => text.push('\n'),
                    _ => text.extend([&new_line(line), line.trim_start_matches([' ', '\t'])]),
                }
            }
        }
        text
    }
}
