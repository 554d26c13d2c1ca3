use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::Ident;

use super::parse::Protocol;
use crate::syntax::{Header, Listed, Trees, conditions_and_lint_levels, local, span_of};

/// `To`, `Near` and `ToAll`.
const WRAPPERS_OF_AN_EVENT: usize = 3;

/// It takes any input, so that `send` raises no second error.
pub fn stub(net: &Trees, header: &Header) -> TokenStream {
    let (protocol, name, attrs) = (Protocol::default().expand(net, header), header.own_name(), header.shared_attrs());
    let inputs = header.generics.params.is_empty().then(|| quote!(#attrs impl<E> #net::HasInput<E> for #name {}));
    quote!(#protocol #inputs)
}

impl Protocol {
    pub fn expand(&self, net: &Trees, header: &Header) -> TokenStream {
        let (protocol, name, shared) = (local("_protocol"), header.own_name(), header.shared_attrs());
        let (mut calls, mut impls, mut generic_events) = (Vec::new(), Vec::new(), 0);
        for (word, Listed { attrs, ty }) in
            self.lists.iter().flat_map(|(word, list)| list.iter().map(move |ty| (word, ty)))
        {
            let (kind, listed, wrappers) = match &*word.to_string() {
                "resources" => (None, quote!(__private::ListedOnce<#ty, #net::__private::AmongResources>), 0),
                "inputs" => (None, quote!(HasInput<#ty>), 1),
                "events" => {
                    (None, quote!(__private::ListedOnce<#ty, #net::__private::AmongEvents>), WRAPPERS_OF_AN_EVENT)
                }
                _ => (Some(quote!(, _)), quote!(__private::ListedOnce<#ty, #net::__private::AmongParts>), 0),
            };
            let (method, attrs) = (Ident::new(&word.to_string(), span_of(ty)), conditions_and_lint_levels(attrs));
            calls.push(quote!(#attrs #protocol.#method::<#ty #kind>();));
            impls.push(quote_spanned!(span_of(ty)=> #shared #attrs impl #net::#listed for #name {}));
            generic_events += wrappers;
        }
        let interest = self.interest.iter().map(|(group, radius)| quote!(#protocol.interest::<#group, _>(#radius);));
        let links = (0..generic_events).map(|index| {
            quote! {
                #shared #net::__private::inventory::submit!(#net::__private::LinkedType(|| {
                    <#name as #net::Protocol>::__declaration().generic_event(#index)
                }));
            }
        });
        let (definition, as_protocol) = (header.type_definition(), header.impl_line(quote!(#net::Protocol)));
        let (declaration, cell) = (quote!(#net::__private::Declaration), local("__DECLARATION"));
        quote! {
            #definition
            #as_protocol {
                fn __declaration() -> &'static #declaration {
                    static #cell: ::std::sync::OnceLock<#declaration> = ::std::sync::OnceLock::new();
                    #cell.get_or_init(|| #declaration::new(|#protocol| { #(#calls)* #(#interest)* }))
                }
            }
            #(#impls)*
            #(#links)*
        }
    }
}
