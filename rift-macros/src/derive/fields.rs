//! Code that goes through a type's fields.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Data, DeriveInput, Fields};

use super::generated::as_generated;
use crate::syntax::local;

/// The fields of a packed struct cannot be borrowed.
pub fn is_packed(input: &DeriveInput) -> bool {
    let mut reprs = input.attrs.iter().filter(|attr| attr.path().is_ident("repr"));
    reprs.any(|repr| quote!(#repr).to_string().contains("packed"))
}

/// The arguments of `if_plain`: a closure that compares two values bit for bit, with which the change log can tell that a
/// write changed nothing.
///
/// A type that is not `Clone + PartialEq` has no use for it. There the closure is applied to a stand-in with the same field
/// names, so that it does not count as reading fields which rustc should report as unused.
pub fn exact_comparison(input: &DeriveInput) -> Option<TokenStream> {
    let (a, b) = (local("a"), local("b"));
    let (stand_in, body) = match &input.data {
        Data::Struct(data) if !is_packed(input) && !data.fields.is_empty() => {
            let fields: Vec<_> = data.fields.members().map(as_generated).collect();
            let units = fields.iter().map(|_| quote!(()));
            let stand_in = match data.fields {
                Fields::Named(_) => {
                    quote!({ struct StandIn { #(#fields: ()),* } ::core::marker::PhantomData::<StandIn> })
                }
                _ => quote!(::core::marker::PhantomData::<(#(#units,)*)>),
            };
            let body = quote!({
                use __rift::UnknownFields as _;
                __rift::Fields((#(&#a.#fields,)*), (#(&#b.#fields,)*)).difference()
            });
            (stand_in, body)
        }
        Data::Enum(data) if data.variants.iter().all(|variant| variant.fields.is_empty()) => (
            quote!(::core::marker::PhantomData::<Self>),
            quote!(::core::option::Option::Some((::core::mem::discriminant(#a) != ::core::mem::discriminant(#b)) as _)),
        ),
        _ => return None,
    };
    Some(quote!(#stand_in, |#a, #b| #body))
}
