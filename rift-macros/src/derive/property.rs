//! `#[property(…)]` on fields.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Data, DeriveInput, Field, Ident, LitStr, Token};

use super::fields::is_packed;
use super::generated::as_generated;
use super::options::{parse_words, tokens_until, value};
use crate::syntax::{local, text_of};

/// One `Property` for each field of a struct.
pub fn properties(rift: &TokenStream, input: &DeriveInput) -> syn::Result<Vec<TokenStream>> {
    let mut properties = Vec::new();
    match &input.data {
        Data::Struct(data) => {
            for (place, field) in data.fields.iter().enumerate() {
                properties.push(property(rift, place, field)?);
            }
        }
        Data::Enum(data) => {
            for variant in &data.variants {
                for field in &variant.fields {
                    if let Some(attr) = field.attrs.iter().find(|attr| attr.path().is_ident("property")) {
                        return Err(syn::Error::new_spanned(attr, "`property` describes the fields of a struct"));
                    }
                }
            }
        }
        Data::Union(_) => {}
    }
    Ok(properties)
}

/// A closure that exchanges one field of two values. None for one field or less, which is the same as the whole.
pub fn field_swapper(input: &DeriveInput) -> Option<TokenStream> {
    let Data::Struct(data) = &input.data else { return None };
    if data.fields.len() < 2 || is_packed(input) {
        return None;
    }
    let (a, b, place) = (local("a"), local("b"), local("place"));
    let (places, fields) = (0..data.fields.len(), data.fields.members().map(as_generated));
    Some(quote!(|#a, #b, #place| match #place {
        #(#places => ::core::mem::swap(&mut #a.#fields, &mut #b.#fields),)*
        _ => {}
    }))
}

fn property(rift: &TokenStream, place: usize, field: &Field) -> syn::Result<TokenStream> {
    let none = quote!(::core::option::Option::None);
    let (mut range, mut hint, mut hidden) = (none.clone(), none, false);
    parse_words(&field.attrs, "property", &["range", "hint", "hidden"], &mut |word, input| {
        match word.to_string().as_str() {
            "range" => range = parse_range(&word, input)?,
            "hint" => {
                let text: LitStr = value(&word, "\"slider\"", input)?;
                hint = quote!(::core::option::Option::Some(#text));
            }
            _ => hidden = true,
        }
        Ok(())
    })?;
    let (name, ty) =
        (field.ident.as_ref().map_or(place.to_string(), |name| name.unraw().to_string()), text_of(&field.ty));
    Ok(quote!(#rift::__private::Property { name: #name, type_name: #ty, range: #range, hint: #hint, hidden: #hidden }))
}

fn parse_range(word: &Ident, input: ParseStream<'_>) -> syn::Result<TokenStream> {
    let bounds = || {
        input.parse::<Token![=]>()?;
        let low = tokens_until(input, |input| input.peek(Token![..]))?;
        input.parse::<Token![..=]>()?;
        syn::Result::Ok((low, tokens_until(input, |_| false)?))
    };
    match bounds() {
        Ok((low, high)) if !low.is_empty() && !high.is_empty() => Ok(
            quote!(::core::option::Option::Some(((#low) as ::core::primitive::f64, (#high) as ::core::primitive::f64))),
        ),
        _ => Err(syn::Error::new(word.span(), "`range` takes both ends, and includes them: `range = 0.0..=2.0`")),
    }
}
