use proc_macro2::TokenStream;
use quote::quote;
use syn::{Data, DeriveInput, parse_quote};

use super::generated::as_generated;
use super::options::Options;
use crate::syntax::{Errors, deprecation_allowance, local, names_any, text_of};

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
    let types: Vec<_> = fields.iter().map(|field| &field.ty).collect();
    for (place, ty) in types.iter().enumerate() {
        if types[..place].iter().any(|earlier| text_of(earlier) == text_of(ty)) {
            errors.at(ty, format!("the bundle `{name}` holds `{}` twice; keep one", text_of(ty)));
        }
    }

    let (rift, name, allowance) = (options.rift(), as_generated(name), deprecation_allowance(&input.attrs));
    let types: Vec<_> = types.into_iter().map(as_generated).collect();
    let params: Vec<_> = input.generics.type_params().map(|param| param.ident.clone()).collect();
    for ty in types.iter().filter(|ty| names_any(quote!(#ty), &params.iter().collect::<Vec<_>>())) {
        input.generics.make_where_clause().predicates.push(parse_quote!(#ty: #rift::Bundle));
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
