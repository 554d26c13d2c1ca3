use proc_macro2::TokenStream;
use quote::quote;
use syn::{Data, DeriveInput, parse_quote};

use super::generated::as_generated;
use super::options::Options;
use crate::syntax::{Errors, deprecation_allowance, local, names_any, text_of, type_parameters};

pub fn expand_bundle(input: TokenStream) -> TokenStream {
    let mut input: DeriveInput = match syn::parse2(input) {
        Ok(input) => input,
        Err(error) => return error.into_compile_error(),
    };
    let (mut options, mut errors, name) = (Options::default(), Errors::default(), &input.ident);
    options.parse_bundle(&input.attrs).unwrap_or_else(|error| errors.add(error));
    let fields = match &input.data {
        Data::Struct(data) => data.fields.clone(),
        _ => {
            errors.at(name, "only a struct can be a bundle; to store an enum, derive `Component`");
            syn::Fields::Unit
        }
    };
    let (mut texts, mut types) = (Vec::new(), Vec::new());
    for syn::Field { ty, .. } in &fields {
        let text = text_of(ty);
        if texts.contains(&text) {
            errors.at(ty, format!("the bundle `{name}` holds `{text}` twice; keep one"));
        }
        texts.push(text);
        types.push(as_generated(ty));
    }

    let (rift, name, allowance) = (options.rift(), as_generated(name), deprecation_allowance(&input.attrs));
    let declared = input.generics.clone();
    let parameters = type_parameters(&declared);
    for ty in &types {
        if names_any(ty.clone(), &parameters) {
            input.generics.make_where_clause().predicates.push(parse_quote!(#ty: #rift::Bundle));
        }
    }
    if !input.generics.params.is_empty() {
        input.generics.make_where_clause().predicates.push(parse_quote!(Self: ::core::marker::Send + 'static));
    }
    let (params, arguments, conditions) = input.generics.split_for_impl();
    let (visitor, sink, members) = (local("visitor"), local("sink"), fields.members().map(as_generated));
    let errors = errors.into_compile_error();
    quote! {
        #errors
        #[automatically_derived]
        #allowance
        impl #params #rift::Bundle for #name #arguments #conditions {
            #[inline]
            fn __types(#visitor: &mut impl #rift::__private::TypeVisitor) {
                #(<#types as #rift::Bundle>::__types(#visitor);)*
            }

            #[inline]
            fn __unpack(self, #sink: &mut impl #rift::__private::ComponentSink) {
                #(<#types as #rift::Bundle>::__unpack(self.#members, #sink);)*
            }
        }
    }
}
