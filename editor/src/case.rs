//! The files in `cases/`. A case is a line `== title`, some code, and lines `-- kind `cursor` expected`.
//!
//! A cursor is a piece of the code that occurs only once, with `^` where the cursor stands.

use crate::Result;

pub struct Case {
    pub title: String,
    pub code: String,
    pub questions: Vec<Question>,
}

pub struct Question {
    pub line: String,
    pub kind: Kind,
    pub cursor: String,
    pub expected: String,
}

#[derive(Clone, Copy)]
pub enum Kind {
    /// Completion offers each expected word, but none that is marked with `!`.
    Complete,
    /// The hover holds the expected text.
    Hover,
    /// The one definition is at the expected cursor.
    Define,
    /// Renaming changes every occurrence of the word, and nothing else.
    Rename,
    /// The only error holds the expected text. Without one, there is no error and no warning.
    Report,
}

impl Case {
    pub fn parse_all(text: &str) -> Result<Vec<Self>> {
        let mut cases: Vec<Self> = Vec::new();
        for line in text.lines() {
            if let Some(title) = line.strip_prefix("== ") {
                cases.push(Self { title: title.to_owned(), code: String::new(), questions: Vec::new() });
                continue;
            }
            let case = cases.last_mut().ok_or("a file of cases begins with `== title`")?;
            match line.strip_prefix("-- ") {
                Some(question) => case.questions.push(Question::parse(question)?),
                None => case.code.extend([line, "\n"]),
            }
        }
        Ok(cases)
    }
}

impl Question {
    fn parse(line: &str) -> Result<Self> {
        let (kind, rest) = line.split_once(' ').unwrap_or((line, ""));
        let kind = match kind {
            "complete" => Kind::Complete,
            "hover" => Kind::Hover,
            "define" => Kind::Define,
            "rename" => Kind::Rename,
            "report" => Kind::Report,
            _ => return Err(format!("`{line}` asks no known kind of question").into()),
        };
        let (cursor, expected) = rest.strip_prefix('`').and_then(|rest| rest.split_once('`')).unwrap_or(("", rest));
        if expected.is_empty() && !matches!(kind, Kind::Rename | Kind::Report) {
            return Err(format!("`{line}` expects nothing").into());
        }
        Ok(Self { line: line.to_owned(), kind, cursor: cursor.to_owned(), expected: expected.trim().to_owned() })
    }
}
