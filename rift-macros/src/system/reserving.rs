//! Whether a body could call `commands.spawn(…).id()`. Such a body must be visited in entity order, and any other is free
//! to go the fastest way. Where the tokens leave a doubt, the answer is yes.

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// The methods of `Commands` whose results do not lead to `id()` of a spawn.
const HARMLESS: [&str; 7] = ["emit", "entity", "stop", "fail", "defer", "insert_resource", "after"];

/// `body` ends with its last statement's `;`.
pub fn may_reserve(body: TokenStream) -> bool {
    reaches(body, true)
}

/// If `has_statements`, the tokens are known to be a sequence of statements.
fn reaches(tokens: TokenStream, has_statements: bool) -> bool {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    tokens.iter().enumerate().any(|(place, token)| {
        let (before, after) = (&tokens[..place], &tokens[place + 1..]);
        match token {
            TokenTree::Group(group) => {
                let is_argument = matches!(before, [.., TokenTree::Ident(name), bang] if is(bang, '!') && name != "if" && name != "while");
                let is_block = matches!(group.delimiter(), Delimiter::Brace | Delimiter::None);
                reaches(group.stream(), is_block && !is_argument)
            }
            TokenTree::Ident(name) if name == "commands" => !is_harmless(before, after, has_statements),
            _ => false,
        }
    })
}

fn is(token: &TokenTree, mark: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == mark)
}

/// Given the tokens on either side of a `commands`.
fn is_harmless(before: &[TokenTree], after: &[TokenTree], has_statements: bool) -> bool {
    let [dot, TokenTree::Ident(method), rest @ ..] = after else { return false };
    let begins_statement = match before {
        [] => true,
        [.., TokenTree::Group(block)] => block.delimiter() == Delimiter::Brace,
        [.., last] => is(last, ';'),
    };
    let is_ignored = matches!(before, [.., TokenTree::Ident(pattern), equals] if pattern == "_" && is(equals, '='));
    let is_discarded = match rest {
        [TokenTree::Group(_), dot, TokenTree::Ident(next), ..] if is(dot, '.') => next == "child_of",
        [TokenTree::Group(_), end, ..] if is(end, ';') => is_ignored || has_statements && begins_statement,
        [TokenTree::Group(_), end, ..] => is_ignored && is(end, ','),
        [TokenTree::Group(_)] => is_ignored,
        _ => false,
    };
    is(dot, '.') && (HARMLESS.iter().any(|harmless| method == harmless) || method == "spawn" && is_discarded)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_body_that_cannot_reach_a_new_handle_is_free() {
        let free = [
            "match entity.id() { a => _ = commands.spawn(A), _ => {} }",
            "commands.spawn(A); if x { commands.spawn(B); } commands.spawn(C).child_of(p);",
            "_ = commands.spawn(A); commands.entity(e).id(); commands.after(3).spawn(A);",
        ];
        let bound = [
            "commands.spawn(A).id();",
            "let new = commands.spawn(A); new.id();",
            "helper(commands);",
            "let copy = *commands;",
            "{ commands.spawn(A) }.id();",
            "[commands.spawn(A); 1][0].id();",
            "rewrite! { commands.spawn(A); }",
            "commands.emit(Born(commands.spawn(A).id()));",
        ];
        assert_eq!(free.map(|body| may_reserve(body.parse().unwrap())), [false; 3]);
        assert_eq!(bound.map(|body| may_reserve(body.parse().unwrap())), [true; 8]);
    }
}
