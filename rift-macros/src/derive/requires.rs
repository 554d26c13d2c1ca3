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
    let mut all: Vec<Requirement> = Vec::new();
    while !list.is_empty() {
        let requirement = Requirement::parse(&list)?;
        let text = text_of(&requirement.ty);
        if all.iter().any(|earlier| text_of(&earlier.ty) == text) {
            return Err(syn::Error::new_spanned(&requirement.ty, format!("`{text}` is required twice; keep one")));
        }
        all.push(requirement);
        if !list.is_empty() {
            list.parse::<Token![,]>()?;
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
