//! `requires(Velocity, Health = Health { current: 10 })`

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::parse::{Parse, ParseStream};
use syn::{Expr, Ident, Token, Type};

use crate::syntax::{local, span_of, text_of};

pub struct Requirement {
    ty: Type,
    value: Option<Expr>,
}

impl Parse for Requirement {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        Ok(Self { ty: input.parse()?, value: input.parse::<Option<Token![=]>>()?.map(|_| input.parse()).transpose()? })
    }
}

pub fn parse_list(word: &Ident, input: ParseStream<'_>) -> syn::Result<Vec<Requirement>> {
    if !input.peek(syn::token::Paren) {
        return Err(syn::Error::new(word.span(), "`requires` takes a list: `requires(Velocity, Health = Health(10))`"));
    }
    let list;
    syn::parenthesized!(list in input);
    let all: Vec<Requirement> = list.parse_terminated(Requirement::parse, Token![,])?.into_iter().collect();
    for (place, Requirement { ty, .. }) in all.iter().enumerate() {
        if all[..place].iter().any(|earlier| text_of(&earlier.ty) == text_of(ty)) {
            return Err(syn::Error::new_spanned(ty, format!("`{}` is required twice; keep one", text_of(ty))));
        }
    }
    Ok(all)
}

/// The constant of `Component` that asks for them.
pub fn constant(rift: &TokenStream, requirements: &[Requirement]) -> Option<TokenStream> {
    let entity = local("entity");
    let calls = requirements.iter().map(|Requirement { ty, value }| match value {
        Some(value) => quote!(#entity.add::<#ty>(|| #value);),
        None => quote_spanned!(span_of(ty)=> #entity.add_default::<#ty>();),
    });
    (!requirements.is_empty()).then(|| quote! {
        const REQUIRES: ::core::option::Option<#rift::__private::Require> = ::core::option::Option::Some(|#entity| { #(#calls)* });
    })
}
