//! The pieces that `system!`, `game_loop!` and `group!` share.

mod attributes;
mod block;
mod conditions;
mod editor;
pub mod header;
mod join;
mod scope;
mod selection;
mod suggest;
mod term;
mod trees;
mod types;
mod uses;

pub use attributes::{Meta, conditions_and_lint_levels, deprecation_allowance};
pub use block::Block;
pub use conditions::Conditions;
pub use editor::{hidden, is_editor, parse_commas, parse_each, pointing_at, tolerate};
pub use header::{Header, expand_each};
pub use join::Join;
use proc_macro2::{Span, TokenStream};
pub use scope::{bind_names, mark_used, mentions};
pub use selection::{Scope, Selection};
pub use suggest::unknown;
use syn::parse::ParseStream;
use syn::{Attribute, Token, Type};
pub use term::{Entry, Term, TermKind};
pub use trees::Trees;
pub use types::{last_name, names_any, span_of, text_of, type_parameters};
pub use uses::{Use, UseKind};

/// Every mistake found so far.
#[derive(Default)]
pub struct Errors(Option<syn::Error>);

impl Errors {
    pub fn add(&mut self, error: syn::Error) {
        match &mut self.0 {
            Some(earlier) => earlier.combine(error),
            None => self.0 = Some(error),
        }
    }

    pub fn at(&mut self, tokens: impl quote::ToTokens, message: impl std::fmt::Display) {
        self.add(syn::Error::new_spanned(tokens.into_token_stream(), message.to_string()));
    }

    pub fn finish(self) -> syn::Result<()> {
        tolerate(self.0.map_or(Ok(()), Err)).map(drop)
    }

    /// For a macro that writes its whole expansion whatever is wrong, and so has nothing to pass over in an editor.
    pub fn into_compile_error(self) -> Option<TokenStream> {
        self.0.map(syn::Error::into_compile_error)
    }
}

/// A name that generated code uses and the user's code cannot see.
pub fn local(name: &str) -> syn::Ident {
    syn::Ident::new(name, Span::mixed_site())
}

/// Imports Rift's hidden module as `__rift`, and from it a trait that the code may turn out not to need. The lint on
/// unused imports passes over the second import only because no token of the user's path is in it.
pub fn import_fallback(rift: &dyn quote::ToTokens) -> TokenStream {
    quote::quote!(use #rift::__private as __rift; use __rift::Undetected as _;)
}

/// Brings in the names that a constant needs to ask rustc about types.
pub fn import_checks(rift: &Trees) -> TokenStream {
    quote::quote!(use #rift::__private::checks::*;)
}

/// Puts blocks in the order of their keywords in `words`. A sort would take longer to compile than the rest of a parser.
pub fn in_order_of<T>(words: &[&str], mut blocks: Vec<(syn::Ident, T)>) -> Vec<(syn::Ident, T)> {
    let mut ordered = Vec::new();
    for word in words {
        while let Some(place) = blocks.iter().position(|(keyword, _)| keyword == word) {
            ordered.push(blocks.remove(place));
        }
    }
    ordered
}

/// Items need no separator, but people write one.
pub fn skip_separators(input: ParseStream<'_>) -> syn::Result<()> {
    while input.parse::<Option<Token![,]>>()?.is_some() || input.parse::<Option<Token![;]>>()?.is_some() {}
    Ok(())
}

/// A system in a phase or in `run(…)`.
pub struct Listed {
    pub attrs: Vec<Attribute>,
    pub ty: Type,
}

impl Listed {
    /// Parses `(A, B, C)`.
    pub fn parse_list(input: ParseStream<'_>) -> syn::Result<Vec<Self>> {
        let list;
        syn::parenthesized!(list in input);
        let listed = |input: ParseStream<'_>| Ok(Self { attrs: Attribute::parse_outer(input)?, ty: input.parse()? });
        parse_commas(&list, listed)
    }

    /// The function `name`, which runs `systems` in order.
    pub fn phase_function(rift: &Trees, name: &syn::Ident, systems: &[Self]) -> TokenStream {
        let phase = local("phase");
        let calls = systems.iter().map(|Self { attrs, ty }| quote::quote!(#(#attrs)* #phase.run::<#ty>()?;));
        quote::quote! {
            fn #name(#phase: &mut impl #rift::__private::Phase) -> #rift::__private::Step {
                #(#calls)*
                ::core::result::Result::Ok(())
            }
        }
    }
}
