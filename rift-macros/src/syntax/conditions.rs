//! `#[cfg]` on a part of an item, such as an entry of `uses`.
//!
//! A macro cannot evaluate a predicate, so it asks rustc: it expands to two calls of itself, under `#[cfg(p)]` and
//! `#[cfg(not(p))]`, which each carry the answer. Once no question is open, the parser drops the parts that are off, and
//! the later stages never learn of them.

use proc_macro2::{Delimiter, TokenStream};
use quote::quote;
use syn::parse::ParseStream;
use syn::{Attribute, LitBool, Token};

use super::attributes::Meta;
use super::header::{Header, parse_inside, take_group};
use super::{Trees, parse_commas};

/// Parses the `@(true, false)` that `Conditions::ask` puts before an item.
pub fn parse_answers(input: ParseStream<'_>) -> syn::Result<Vec<bool>> {
    if !(input.peek(Token![@]) && input.peek2(syn::token::Paren)) {
        return Ok(Vec::new());
    }
    input.parse::<Token![@]>()?;
    let answers = take_group(input, Delimiter::Parenthesis)?.expect("it was just seen");
    parse_inside(&answers, |input| parse_commas(input, |input| Ok(input.parse::<LitBool>()?.value)))
}

/// The predicates of one item.
pub struct Conditions<'h> {
    header: &'h Header,
    /// Each distinct predicate in the order met, which is also the order of the header's answers.
    predicates: Vec<(String, TokenStream)>,
}

impl<'h> Conditions<'h> {
    pub fn new(header: &'h Header) -> Self {
        Self { header, predicates: Vec::new() }
    }

    /// Whether the part with these attributes is known to be on.
    pub fn keeps(&mut self, attrs: &[Attribute]) -> syn::Result<bool> {
        let metas: Vec<_> = attrs.iter().map(Meta::of).collect();
        let Some(predicate) = predicate_of(&metas)? else { return Ok(true) };
        let text = predicate.to_string();
        let index = self.predicates.iter().position(|(known, _)| *known == text).unwrap_or_else(|| {
            self.predicates.push((text, predicate));
            self.predicates.len() - 1
        });
        Ok(self.header.answers.get(index) == Some(&true))
    }

    /// If a predicate has no answer yet, the two calls of the macro `expander` that get it.
    pub fn ask(&self, rift: &Trees, expander: TokenStream) -> Option<TokenStream> {
        let (header, answers) = (self.header, &self.header.answers);
        let (_, predicate) = self.predicates.get(answers.len())?;
        Some(quote! {
            #[cfg(#predicate)] #rift::__private::#expander! { [#rift] @(#(#answers,)* true) #header }
            #[cfg(not(#predicate))] #rift::__private::#expander! { [#rift] @(#(#answers,)* false) #header }
        })
    }
}

/// The one predicate that holds where all the attributes keep their part, or `None` if they always do.
fn predicate_of(metas: &[Meta]) -> syn::Result<Option<TokenStream>> {
    let mut predicates = Vec::new();
    for meta in metas.iter().filter(|meta| meta.name() != "doc") {
        match (meta.conditional(), meta.arguments().as_deref()) {
            (Some((condition, inner)), _) => {
                if let Some(inner) = predicate_of(&inner)? {
                    predicates.push(quote!(any(not(#condition), #inner)));
                }
            }
            (None, Some([predicate])) if meta.name() == "cfg" => predicates.push(quote!(#predicate)),
            _ => {
                let message = "only `#[cfg(predicate)]` goes here; other attributes go before the system's name";
                return Err(syn::Error::new_spanned(meta, message));
            }
        }
    }
    Ok((!predicates.is_empty()).then(|| quote!(all(#(#predicates),*))))
}
