//! What is wrong with a text, and where.

use std::fmt;

use super::limits;

#[derive(Debug)]
pub struct Flaw {
    /// In bytes.
    pub offset: usize,
    pub problem: Problem,
}

#[derive(Debug)]
pub enum Problem {
    NotTokens,
    Expected {
        wanted: &'static str,
        found: String,
    },
    /// In rustfmt's words.
    NotRust(String),
    BracketsTooDeep,
    InvocationsTooDeep,
    WouldChangeCode,
    DoesNotSettle,
}

impl Problem {
    pub fn at(self, offset: usize) -> Flaw {
        Flaw { offset, problem: self }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const WAY_OUT: &str = "mark it `#[rustfmt::skip]`";
        match self {
            Self::NotTokens => f.write_str("an unmatched bracket, an unclosed string or comment, or a stray character"),
            Self::Expected { wanted, found } => write!(f, "expected {wanted}, found `{found}`"),
            Self::NotRust(message) => f.write_str(message),
            Self::BracketsTooDeep => {
                write!(f, "this nests more than {} levels deep; move some into a function", limits::NESTING)
            }
            Self::InvocationsTooDeep => {
                write!(f, "invocations nest more than {} deep; move this one out", limits::INVOCATION_NESTING)
            }
            Self::WouldChangeCode => write!(f, "formatting this invocation would change its code; {WAY_OUT}"),
            Self::DoesNotSettle => write!(f, "rustfmt lays this invocation out differently each time; {WAY_OUT}"),
        }
    }
}
