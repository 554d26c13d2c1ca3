//! Putting `entity`, `commands`, `time` and `rng` in scope.
//!
//! A body may come through the user's own `macro_rules!`, where a name made at the call site would be out of its reach.
//! So each name is bound with the hygiene of the tokens that mention it.

use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use quote::quote;

use super::is_editor;

/// One span for each hygiene context in which the tokens mention `name`, in code or in a format string.
pub fn mentions(tokens: &TokenStream, name: &str) -> Vec<Span> {
    let mut spans = Vec::new();
    find(tokens.clone(), name, &mut spans);
    if spans.len() < 2 {
        return spans;
    }
    // Stable Rust can compare hygiene only through a span's debug form.
    let mut contexts = Vec::new();
    spans.retain(|&span| {
        let context = format!("{:?}", Span::call_site().resolved_at(span));
        let is_new = !contexts.contains(&context);
        contexts.push(context);
        is_new
    });
    spans
}

fn find(tokens: TokenStream, name: &str, spans: &mut Vec<Span>) {
    // The punctuation just before a token. After a lone `.` or a `::` comes a field or an item, and no variable.
    let mut before = String::new();
    for token in tokens {
        let is_member = before.ends_with("::") || before.ends_with('.') && !before.ends_with("..");
        match &token {
            TokenTree::Punct(punct) => before.push(punct.as_char()),
            _ => before.clear(),
        }
        match token {
            TokenTree::Ident(ident) if ident == name && !is_member => spans.push(ident.span()),
            TokenTree::Group(group) => find(group.stream(), name, spans),
            // First, because `rehome` cannot move a string.
            TokenTree::Literal(literal) if is_captured(&literal.to_string(), name) => spans.insert(0, literal.span()),
            _ => {}
        }
    }
}

fn is_captured(literal: &str, name: &str) -> bool {
    literal
        .match_indices(name)
        .any(|(start, _)| literal[..start].ends_with('{') && literal[start + name.len()..].starts_with(['}', ':', ' ']))
}

/// Gives every `name` in the tokens the hygiene of `home`.
fn rehome(tokens: TokenStream, name: &str, home: Span) -> TokenStream {
    let moved = tokens.into_iter().map(|token| match token {
        TokenTree::Ident(ident) if ident == name => Ident::new(name, ident.span().resolved_at(home)).into(),
        TokenTree::Group(group) => {
            let mut moved = Group::new(group.delimiter(), rehome(group.stream(), name, home));
            moved.set_span(group.span());
            moved.into()
        }
        other => other,
    });
    quote!(#(#moved)*)
}

/// The `let`s for those of `names` that `body`, which reads as `text`, mentions.
/// An editor gets them all, so that it can offer them.
pub fn bind_names(
    body: &mut TokenStream,
    text: &str,
    names: &[&str],
    value_of: &dyn Fn(&str) -> TokenStream,
) -> TokenStream {
    let mut lets = TokenStream::new();
    for &name in names {
        let mut spans = if text.contains(name) { mentions(body, name) } else { Vec::new() };
        if spans.is_empty() && is_editor() {
            spans.push(Span::call_site());
        }
        // It is a unique borrow, so there can be only one.
        if name == "rng" && spans.len() > 1 {
            spans.truncate(1);
            *body = rehome(std::mem::take(body), name, spans[0]);
        }
        for span in spans {
            let (value, name) = (value_of(name), Ident::new(name, span));
            let used = mark_used(&name, false);
            lets.extend(quote!(let #name = #value; #used));
        }
    }
    lets
}

/// A statement that keeps the `unused` lints off a variable. An `#[allow]` would fail in a crate that forbids them.
pub fn mark_used(name: &Ident, is_mutable: bool) -> Option<TokenStream> {
    // The lints pass over such a name, and clippy objects to a use of it.
    (!name.to_string().starts_with('_'))
        .then(|| if is_mutable { quote!(let _ = &mut #name;) } else { quote!(let _ = #name;) })
}
