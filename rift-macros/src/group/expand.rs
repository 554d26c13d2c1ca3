use proc_macro2::TokenStream;
use quote::quote;

use super::parse::Group;
use crate::syntax::{Block, Entry, Header, Term, TermKind, Trees, hidden, local};
use crate::system::{clashes_within, deferred_checks};

fn group_type(rift: &Trees, header: &Header, calls: TokenStream) -> TokenStream {
    let (definition, as_group) = (header.type_definition(), header.impl_line(quote!(#rift::Group)));
    quote! {
        #definition
        #as_group {
            fn filter() -> #rift::Filter {
                #rift::Filter::new() #calls
            }
        }
    }
}

/// It takes any key and any position, so that a lookup or a search raises no second error.
pub fn stub(rift: &Trees, header: &Header) -> TokenStream {
    let (group, name, attrs) = (group_type(rift, header, TokenStream::new()), header.own_name(), header.shared_attrs());
    let indexed = header.generics.params.is_empty().then(
        || quote!(#attrs impl<K> #rift::KeyedBy<K> for #name {} #attrs impl<P> #rift::PositionedBy<P> for #name {}),
    );
    quote!(#group #indexed)
}

impl Group {
    pub fn expand(&self, rift: &Trees, header: &Header) -> TokenStream {
        let terms = self.signature.entries.iter().map(|entry| match entry {
            Entry::Term(Term { ty, kind: TermKind::Required, .. }) => quote!(.with::<#ty>()),
            Entry::Term(Term { ty, kind: TermKind::Optional, .. }) => quote!(.maybe::<#ty>()),
            Entry::Term(Term { ty, kind: TermKind::Excluded, .. }) => quote!(.without::<#ty>()),
            Entry::Any(terms) => {
                let (types, item) = (terms.iter().map(|term| &term.ty), local("item"));
                let (optional, places) = (types.clone(), (0..terms.len()).map(syn::Index::from));
                quote!(#(.maybe::<#types>())* .__where::<(#(::core::option::Option<&#optional>,)*)>(|#item| #(#item.#places.is_some())||*))
            }
            _ => TokenStream::new(),
        });
        let bindings = self.signature.tuple_type(rift);
        let predicate = self.predicate.iter().map(closure);
        let key = self.key.iter().map(|(ty, block)| {
            let closure = closure(block);
            quote!(.__keyed_by::<#bindings, #ty>(#closure))
        });
        let position = self.position.iter().map(|(ty, block)| {
            let closure = closure(block);
            quote!(.__positioned_by::<#bindings, #ty>(#closure))
        });
        let calls = quote!(#(#terms)* #(.__where::<#bindings>(#predicate))* #(#key)* #(#position)*);
        let group = group_type(rift, header, calls);
        let positioned = self.position.iter().map(|(ty, _)| header.impl_line(quote!(#rift::PositionedBy<#ty>)));
        let keyed = self.key.iter().map(|(ty, _)| header.impl_line(quote!(#rift::KeyedBy<#ty>)));
        let checks = deferred_checks(rift, header, &clashes_within(&header.name, &self.signature));
        quote!(#group #(#keyed {})* #(#positioned {})* #checks)
    }
}

fn closure(block: &Block) -> TokenStream {
    let item = hidden("item");
    let body = block.with_setup(TokenStream::new(), quote!(#item), block.body.clone());
    quote!(|#item| #body)
}
