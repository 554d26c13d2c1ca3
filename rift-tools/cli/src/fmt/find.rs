//! Finding the invocations that are to be formatted.

use super::flaw::{Flaw, Problem};
use super::limits;
use super::tokens::{Kind, Token, next_code};

#[derive(Clone, Copy, PartialEq)]
pub enum Macro {
    System,
    GameLoop,
    Group,
    Replicate,
}

impl Macro {
    const ALL: [(&str, Self); 4] = [
        ("system", Self::System),
        ("game_loop", Self::GameLoop),
        ("group", Self::Group),
        ("replicate", Self::Replicate),
    ];

    fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().find(|(known, _)| *known == name).map(|&(_, which)| which)
    }
}

pub struct Invocation<'t> {
    pub which: Macro,
    /// From the start of its path to its closing bracket.
    pub tokens: &'t [Token<'t>],
    /// The index of its opening bracket.
    pub open: usize,
}

impl<'t> Invocation<'t> {
    pub fn brackets(&self) -> &'t [Token<'t>] {
        &self.tokens[self.open..]
    }

    pub fn start(&self) -> usize {
        self.tokens[0].start
    }

    pub fn end(&self) -> usize {
        self.tokens[self.tokens.len() - 1].end()
    }

    /// Whether it reads as a call, like `group!(A(B), C(D))`. rustfmt formats those, and must have its way.
    pub fn is_plain_rust(&self) -> bool {
        let (brackets, mut index, mut follows_group) = (self.brackets(), 1, false);
        while index + 1 < brackets.len() {
            let token = &brackets[index];
            let has_contents = token.text == "{" && brackets[next_code(brackets, index + 1)].text != "}";
            index += token.reach();
            match token.kind {
                Kind::Comment => continue,
                Kind::Word if follows_group || token.text == "pub" => return false,
                _ if has_contents => return false,
                _ => follows_group = matches!(token.text, "(" | "{"),
            }
        }
        brackets[0].text != "{"
    }
}

/// The macros that an attribute tells rustfmt to leave alone.
fn skipped_by(attribute: &[Token<'_>]) -> Vec<Macro> {
    let words: Vec<_> = attribute.iter().filter(|token| !token.is_comment()).map(|token| token.text).collect();
    match words.windows(3).position(|path| path == ["rustfmt", "::", "skip"]).map(|start| &words[start + 3..]) {
        Some(["::", "macros", names @ ..]) => names.iter().filter_map(|name| Macro::named(name)).collect(),
        None | Some(["::", ..]) => Vec::new(),
        Some(_) => Macro::ALL.map(|(_, which)| which).into(),
    }
}

/// Whether an attribute leaves no macro to be formatted, as `#[rustfmt::skip]` does.
pub fn skips_everything(attribute: &[Token<'_>]) -> bool {
    skipped_by(attribute).len() == Macro::ALL.len()
}

/// In order, each before those in its bodies.
pub fn invocations<'t>(tokens: &'t [Token<'t>]) -> Result<Vec<Invocation<'t>>, Flaw> {
    let mut found = Vec::new();
    // A file without the DSL is none of our business, however deep it nests.
    let mut code = tokens.iter().filter(|token| !token.is_comment()).peekable();
    while let Some(token) = code.next() {
        if Macro::named(token.text).is_some() && code.peek().is_some_and(|next| next.text == "!") {
            search(tokens, Scope::default(), &mut found)?;
            break;
        }
    }
    Ok(found)
}

#[derive(Clone, Default)]
struct Scope {
    skipped: Vec<Macro>,
    is_in_macro_rules: bool,
    brackets: usize,
    invocations: usize,
}

impl Scope {
    fn skip(&mut self, attribute: &[Token<'_>]) {
        for which in skipped_by(attribute) {
            if !self.skipped.contains(&which) {
                self.skipped.push(which);
            }
        }
    }
}

fn search<'t>(tokens: &'t [Token<'t>], mut block: Scope, found: &mut Vec<Invocation<'t>>) -> Result<(), Flaw> {
    // The indices of the tokens so far of this item or statement, and what its attributes add.
    let (mut seen, mut item) = (Vec::<usize>::new(), block.clone());
    let mut index = next_code(tokens, 0);
    while let Some(token) = tokens.get(index) {
        let group = &tokens[index..index + token.reach()];
        let back = |steps: usize| seen.len().checked_sub(steps).map_or("", |place| tokens[seen[place]].text);
        if group.len() > 1 {
            let mut inner = Scope { brackets: item.brackets + 1, ..item.clone() };
            if inner.brackets > limits::NESTING {
                return Err(Problem::BracketsTooDeep.at(token.start));
            }
            match (back(2), back(1)) {
                (_, "#") => item.skip(group),
                ("#", "!") => [&mut block, &mut item].into_iter().for_each(|scope| scope.skip(group)),
                ("!", _) if back(3) == "macro_rules" => inner.is_in_macro_rules = true,
                (name, "!") if is_macro_name(name) => {
                    let is_template = item.is_in_macro_rules && group.iter().any(|token| token.text == "$");
                    match Macro::named(name).filter(|which| !item.skipped.contains(which) && !is_template) {
                        Some(_) if item.invocations == limits::INVOCATION_NESTING => {
                            return Err(Problem::InvocationsTooDeep.at(token.start));
                        }
                        Some(which) => {
                            let start = path_start(tokens, &seen[..seen.len() - 1]);
                            let tokens = &tokens[start..index + group.len()];
                            found.push(Invocation { which, tokens, open: index - start });
                            inner.invocations += 1;
                        }
                        // What another macro makes of its input is not known.
                        None => inner.skipped = Macro::ALL.map(|(_, which)| which).into(),
                    }
                }
                _ => {}
            }
            search(&group[1..group.len() - 1], inner, found)?;
        }
        seen.push(index);
        index = next_code(tokens, index + group.len());
        let goes_on = tokens.get(index).is_some_and(|next| matches!(next.text, "else" | "." | "=" | "?"));
        if token.text == ";" || token.text == "{" && !goes_on {
            (seen, item) = (Vec::new(), block.clone());
        }
    }
    Ok(())
}

/// Tells `name!(…)` from `if !(…)`.
fn is_macro_name(word: &str) -> bool {
    word.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && !matches!(word, "if" | "while" | "match" | "return" | "break" | "in" | "mut")
}

/// `seen` ends with the path's last name.
fn path_start(tokens: &[Token<'_>], mut seen: &[usize]) -> usize {
    while let [.., outer, joint, _] = *seen
        && tokens[joint].text == "::"
        && tokens[outer].kind == Kind::Word
    {
        seen = &seen[..seen.len() - 2];
    }
    seen[seen.len() - 1]
}
