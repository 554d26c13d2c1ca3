//! Looking at types without understanding them.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Ident, Type};

/// Looks through the invisible group around a forwarded `$ty`.
pub fn ungrouped(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => ungrouped(&group.elem),
        other => other,
    }
}

/// The last name of a path: `Entity` for `rift::Entity`.
pub fn last_name(ty: &Type) -> Option<&Ident> {
    let Type::Path(path) = ungrouped(ty) else { return None };
    path.path.segments.last().map(|segment| &segment.ident)
}

/// A type as a person writes it.
pub fn text_of(ty: &Type) -> String {
    // Nearly every type is one word, and a macro runs unoptimised on each debug build.
    if let Type::Path(path) = ty
        && let (None, Some(word)) = (&path.qself, path.path.get_ident())
    {
        return word.to_string();
    }
    let spaced = ty.to_token_stream().to_string();
    [(" :: ", "::"), (":: ", "::"), (" < ", "<"), ("< ", "<"), (" >", ">"), (" ,", ","), (" ;", ";"), ("& ", "&")]
        .iter()
        .fold(spaced, |text, (from, to)| text.replace(from, to))
}

/// Points at a type while staying generated code, which lints leave alone.
pub fn span_of(ty: &Type) -> Span {
    super::pointing_at(last_name(ty).map_or_else(|| syn::spanned::Spanned::span(ty), Ident::span))
}

/// Whether any of `names` occurs in the tokens.
pub fn names_any(tokens: TokenStream, names: &[&Ident]) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(ident) => ident == "Self" || names.contains(&&ident),
        TokenTree::Group(group) => names_any(group.stream(), names),
        _ => false,
    })
}

pub fn type_parameters(generics: &syn::Generics) -> Vec<&Ident> {
    let mut names = Vec::new();
    for parameter in generics.type_params() {
        names.push(&parameter.ident);
    }
    names
}
