//! Repeating the user's names without repeating their warnings.

use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};

/// The same tokens at the same place, but counted as the derive's own. rustc reports no deprecation in those.
pub fn as_generated(tokens: impl ToTokens) -> TokenStream {
    relocated(tokens.into_token_stream())
}

fn relocated(tokens: TokenStream) -> TokenStream {
    let tokens = tokens.into_iter().map(|mut token| {
        let span = Span::call_site().located_at(token.span());
        match &token {
            // Its span says which crate it means.
            TokenTree::Ident(ident) if ident == "$crate" => return token,
            // The span also brings this crate's edition, in which the word is reserved.
            TokenTree::Ident(ident) if ident == "gen" => token = Ident::new_raw("gen", span).into(),
            TokenTree::Group(group) => token = Group::new(group.delimiter(), relocated(group.stream())).into(),
            _ => {}
        }
        token.set_span(span);
        token
    });
    quote!(#(#tokens)*)
}
