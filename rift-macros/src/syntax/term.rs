//! One term of a signature, a view or a join.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::{Ident, Token, Type};

use super::join::Join;
use super::types::ungrouped;
use super::{Scope, Selection, Trees, last_name, text_of};

#[derive(Clone, Copy, PartialEq)]
pub enum TermKind {
    Required,
    Optional,
    Excluded,
    /// `Entity` or `EntityId`.
    Identity,
    /// The relation's own name, among the terms of a join.
    Pair,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Modifier {
    Added,
    Changed,
    Old,
}

/// What stands between two commas of a selection.
#[expect(clippy::large_enum_variant, reason = "nearly every entry is the large one")]
pub enum Entry {
    Term(Term),
    Any(Vec<Term>),
    Join(Box<Join>),
}

impl Parse for Entry {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        if let Some(join) = Join::parse_if_next(input)? {
            return Ok(Self::Join(Box::new(join)));
        } else if !(input.fork().parse::<Ident>().is_ok_and(|word| word == "any") && input.peek2(syn::token::Paren)) {
            return input.parse().map(Self::Term);
        }
        let word: Ident = input.parse()?;
        let inside;
        syn::parenthesized!(inside in input);
        let component = |input: ParseStream<'_>| match Self::parse(input)? {
            Self::Term(term) if term.kind == TermKind::Required => Ok(term),
            entry @ (Self::Term(_) | Self::Join(_)) => Err(syn::Error::new_spanned(
                entry.ty(),
                "`any` takes components, without `!` or `?`; move this term out of it",
            )),
            Self::Any(_) => Err(syn::Error::new(word.span(), "one `any` is enough; list all the terms in it")),
        };
        let mut terms = Vec::new();
        while !inside.is_empty() {
            terms.push(component(&inside)?);
            if !inside.is_empty() {
                inside.parse::<Token![,]>()?;
            }
        }
        match terms.len() {
            1..=Selection::MAX_BINDINGS => Ok(Self::Any(terms)),
            _ => Err(syn::Error::new(word.span(), "`any` takes from 1 to 16 terms: `any(changed A, added B)`")),
        }
    }
}

impl Entry {
    /// Where an error about it points.
    pub fn ty(&self) -> &Type {
        match self {
            Self::Term(term) => &term.ty,
            Self::Any(terms) => &terms[0].ty,
            Self::Join(join) => &join.relation,
        }
    }

    pub(super) fn binding_type(&self, rift: &Trees) -> TokenStream {
        match self {
            Self::Term(term) => term.binding_type(rift),
            Self::Any(terms) => {
                let types = terms.iter().map(|term| term.binding_type(rift));
                quote!((#(::core::option::Option<#types>,)*))
            }
            Self::Join(join) => join.binding_type(rift),
        }
    }

    pub(super) fn declaration(&self, scope: &Scope<'_>) -> TokenStream {
        match self {
            Self::Term(term) => term.declaration(scope),
            Self::Any(terms) => {
                let (count, terms) = (terms.len(), terms.iter().map(|term| term.declaration(scope)));
                quote!(#(#terms)* .any(#count))
            }
            Self::Join(join) => join.declaration(scope),
        }
    }
}

pub struct Term {
    pub kind: TermKind,
    pub modifier: Option<(Modifier, Ident)>,
    pub mutable: Option<Token![mut]>,
    pub ty: Type,
}

/// Takes `added`, `changed` or `old`, unless it is the name of a type or a module.
pub(super) fn parse_modifier(input: ParseStream<'_>) -> syn::Result<Option<(Modifier, Ident)>> {
    let ahead = input.fork();
    let modifier = match Ident::parse_any(&ahead).map(|word| word.to_string()).as_deref() {
        Ok("added") => Modifier::Added,
        Ok("changed") => Modifier::Changed,
        Ok("old") => Modifier::Old,
        _ => return Ok(None),
    };
    let type_follows = ahead.peek(syn::token::Group) || ahead.peek(Ident::peek_any);
    Ok(if type_follows { Some((modifier, input.parse()?)) } else { None })
}

impl Parse for Term {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let not: Option<Token![!]> = input.parse()?;
        let modifier = parse_modifier(input)?;
        let mutable: Option<Token![mut]> = input.parse()?;
        if let Some((_, second)) = parse_modifier(input)? {
            let message = match &modifier {
                Some((_, first)) => format!("a term is `{first}` or `{second}`, not both"),
                None => format!("`{second}` comes before `mut`"),
            };
            return Err(syn::Error::new(second.span(), message));
        }
        // It will follow a `&`, where a `+` does not parse.
        let ty = Type::without_plus(input)?;
        let optional: Option<Token![?]> = input.parse()?;

        let refuse = |message: String| Err(syn::Error::new_spanned(&ty, message));
        let name = text_of(&ty);
        if let Type::Reference(reference) = ungrouped(&ty) {
            let (mutable, name) = (reference.mutability.map_or("", |_| "mut "), text_of(&reference.elem));
            return refuse(format!("a term takes no `&`; write `{mutable}{name}`"));
        }
        if let Some(inner) = name.strip_prefix("Option<").and_then(|rest| rest.strip_suffix('>')) {
            return refuse(format!("an optional term is written `{}?`", inner.trim_start_matches('&')));
        }
        let is_decorated = modifier.is_some() || mutable.is_some() || optional.is_some();
        let kind = match last_name(&ty) {
            Some(last) if last == "Entity" || last == "EntityId" => match is_decorated || not.is_some() {
                true => return refuse(format!("every entity has its `{last}`, and gets it by value; write it alone")),
                false => TermKind::Identity,
            },
            _ if not.is_some() && is_decorated => {
                return refuse(format!("an excluded term binds nothing; write `!{name}` alone"));
            }
            _ if not.is_some() => TermKind::Excluded,
            _ if optional.is_some() => TermKind::Optional,
            _ => TermKind::Required,
        };
        if mutable.is_some() && matches!(modifier, Some((Modifier::Old, _))) {
            return refuse(format!("`old {name}` is a copy, so it cannot be `mut`"));
        }
        Ok(Self { kind, modifier, mutable, ty })
    }
}

impl Term {
    pub fn is_old(&self) -> bool {
        matches!(self.modifier, Some((Modifier::Old, _)))
    }

    /// Whether it gives a reference into the world as it is now.
    pub fn is_live(&self) -> bool {
        matches!(self.kind, TermKind::Required | TermKind::Optional | TermKind::Pair) && !self.is_old()
    }

    fn binding_type(&self, rift: &Trees) -> TokenStream {
        let (ty, mutable) = (&self.ty, self.mutable);
        match self.kind {
            TermKind::Identity => quote!(#ty),
            TermKind::Optional => quote!(::core::option::Option<&#mutable #ty>),
            TermKind::Pair => quote!(#rift::__private::PairData<&#mutable #ty>),
            TermKind::Required | TermKind::Excluded => quote!(&#mutable #ty),
        }
    }

    /// The calls that declare it. They are the one place that asks a trait of its type.
    fn declaration(&self, scope: &Scope<'_>) -> TokenStream {
        let ty = &self.ty;
        let generic = |of_trait| scope.generic_term(ty, of_trait, &TokenStream::new());
        let access = match (self.kind, self.mutable) {
            (TermKind::Identity, _) => return TokenStream::new(),
            (TermKind::Pair, Some(_)) => quote!(.pair_mut::<#ty>()),
            (TermKind::Pair, None) => quote!(.pair()),
            (TermKind::Excluded, _) => generic("GenericWithout").unwrap_or_else(|| quote!(.without::<#ty>())),
            (_, Some(_)) => generic("GenericWrite").unwrap_or_else(|| quote!(.write::<#ty>())),
            (_, None) => generic("GenericRead").unwrap_or_else(|| quote!(.read::<#ty>())),
        };
        let optional = (self.kind == TermKind::Optional).then(|| quote!(.optional()));
        let modifier = self.modifier.as_ref().map(|(modifier, _)| match modifier {
            Modifier::Added => quote!(.added()),
            Modifier::Changed => quote!(.changed::<#ty>()),
            Modifier::Old => quote!(.old::<#ty>()),
        });
        quote!(#access #optional #modifier)
    }
}
