//! Signatures, views, and the terms of joins.

use proc_macro2::{Group, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::parse::Parse;
use syn::{Ident, Type};

use super::header::parse_inside;
use super::{Entry, Join, Term, TermKind, Trees, local, names_any, parse_commas};

/// What the declaration of a term needs to know of its system.
pub struct Scope<'a> {
    pub rift: &'a Trees,
    pub generics: Vec<&'a Ident>,
}

impl Scope<'_> {
    /// If the type has a parameter of the system in it: the call that declares it, and whose error speaks of bounds.
    pub fn generic_call(&self, ty: &Type, of_trait: &str, arguments: TokenStream) -> Option<TokenStream> {
        let is_generic = !self.generics.is_empty() && names_any(ty.to_token_stream(), &self.generics);
        is_generic.then(|| {
            let (rift, of_trait) = (self.rift, format_ident!("{of_trait}"));
            quote!(<#ty as #rift::__private::#of_trait<_>>::declare(|| (), #arguments))
        })
    }

    /// The same as one link in a chain of terms. `arguments` follow the terms.
    pub fn generic_term(&self, ty: &Type, of_trait: &str, arguments: &TokenStream) -> Option<TokenStream> {
        let terms = local("terms");
        self.generic_call(ty, of_trait, quote!(#terms, #arguments)).map(|call| quote!(.generic(|#terms| #call)))
    }
}

/// `(terms) in Group`
pub struct Selection {
    pub entries: Vec<Entry>,
    pub group: Option<Type>,
}

impl Selection {
    /// Tuples, and so bindings, go up to this length.
    pub const MAX_BINDINGS: usize = 16;

    pub fn parse(terms: Option<&Group>, group: Option<Type>) -> syn::Result<Self> {
        let entries = terms.map(|terms| parse_inside(terms, |input| parse_commas(input, Entry::parse)));
        let selection = Self { entries: entries.transpose()?.unwrap_or_default(), group };
        if let Some(entry) = selection.bound().nth(Self::MAX_BINDINGS) {
            let message = format!(
                "at most {} terms can bind; move some into a group, or look them up in a view",
                Self::MAX_BINDINGS
            );
            return Err(syn::Error::new_spanned(entry.ty(), message));
        }
        Ok(selection)
    }

    /// The entries that have a binding.
    pub fn bound(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| !matches!(entry, Entry::Term(term) if term.kind == TermKind::Excluded))
    }

    /// Its own terms, those inside an `any` too. Those of a join are about another entity.
    pub fn terms(&self) -> Vec<&Term> {
        let mut all = Vec::new();
        for entry in &self.entries {
            match entry {
                Entry::Term(term) => all.push(term),
                Entry::Any(terms) => all.extend(terms),
                Entry::Join(_) => {}
            }
        }
        all
    }

    pub fn joins(&self) -> impl Iterator<Item = &Join> {
        self.entries.iter().filter_map(|entry| if let Entry::Join(join) = entry { Some(&**join) } else { None })
    }

    /// Adds the terms of its joins at any depth.
    pub fn add_joined<'s>(&'s self, selections: &mut Vec<&'s Self>) {
        for join in self.joins() {
            selections.push(&join.terms);
            join.terms.add_joined(selections);
        }
    }

    pub fn written(&self) -> impl Iterator<Item = &Term> {
        self.terms().into_iter().filter(|term| term.mutable.is_some())
    }

    pub fn tuple_type(&self, rift: &Trees) -> TokenStream {
        let types = self.bound().map(|entry| entry.binding_type(rift));
        quote!((#(#types,)*))
    }

    /// As a view has it: the bare binding if there is one.
    pub fn item_type(&self, rift: &Trees) -> TokenStream {
        let mut bound = self.bound();
        match (bound.next(), bound.next()) {
            (Some(only), None) => only.binding_type(rift),
            _ => self.tuple_type(rift),
        }
    }

    pub fn declaration(&self, scope: &Scope<'_>) -> TokenStream {
        let (entries, group) = (self.entries.iter().map(|entry| entry.declaration(scope)), self.group.iter());
        quote!(#(#entries)* #(.within::<#group>())*)
    }
}
