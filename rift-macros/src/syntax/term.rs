//! Signatures and views.

use proc_macro2::{Group, TokenStream};
use quote::quote;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::{Ident, Token, Type};

use super::header::parse_inside;
use super::types::ungrouped;
use super::{last_name, text_of};

/// Tuples, and so bindings, go up to this length.
const MAX_BINDINGS: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub enum TermKind {
    Required,
    Optional,
    Excluded,
    /// `Entity` or `EntityId`.
    Identity,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Modifier {
    Added,
    Changed,
    Old,
}

pub struct Term {
    pub kind: TermKind,
    pub modifier: Option<(Modifier, Ident)>,
    pub mutable: Option<Token![mut]>,
    pub ty: Type,
}

/// Takes `added`, `changed` or `old`, unless it is the name of a type or a module.
fn parse_modifier(input: ParseStream<'_>) -> syn::Result<Option<(Modifier, Ident)>> {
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
        matches!(self.kind, TermKind::Required | TermKind::Optional) && !self.is_old()
    }

    fn binding_type(&self) -> TokenStream {
        let (ty, mutable) = (&self.ty, self.mutable);
        match self.kind {
            TermKind::Identity => quote!(#ty),
            TermKind::Optional => quote!(::core::option::Option<&#mutable #ty>),
            TermKind::Required | TermKind::Excluded => quote!(&#mutable #ty),
        }
    }

    /// The calls that declare it. They are the one place that asks a trait of its type.
    fn declaration(&self) -> TokenStream {
        let ty = &self.ty;
        let access = match (self.kind, self.mutable) {
            (TermKind::Identity, _) => return TokenStream::new(),
            (TermKind::Excluded, _) => quote!(.without::<#ty>()),
            (_, Some(_)) => quote!(.write::<#ty>()),
            (_, None) => quote!(.read::<#ty>()),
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

/// `(terms) in Group`
pub struct Selection {
    pub terms: Vec<Term>,
    pub group: Option<Type>,
}

impl Selection {
    pub fn parse(terms: Option<&Group>, group: Option<Type>) -> syn::Result<Self> {
        let terms = terms.map(|terms| parse_inside(terms, |input| input.parse_terminated(Term::parse, Token![,])));
        let selection = Self { terms: terms.transpose()?.into_iter().flatten().collect(), group };
        if let Some(term) = selection.bound().nth(MAX_BINDINGS) {
            let message =
                format!("at most {MAX_BINDINGS} terms can bind; move some into a group, or look them up in a view");
            return Err(syn::Error::new_spanned(&term.ty, message));
        }
        Ok(selection)
    }

    /// The terms that have a binding.
    pub fn bound(&self) -> impl Iterator<Item = &Term> {
        self.terms.iter().filter(|term| term.kind != TermKind::Excluded)
    }

    pub fn written(&self) -> impl Iterator<Item = &Term> {
        self.terms.iter().filter(|term| term.mutable.is_some())
    }

    pub fn tuple_type(&self) -> TokenStream {
        let types = self.bound().map(|term| term.binding_type());
        quote!((#(#types,)*))
    }

    /// As a view has it: the bare binding if there is one.
    pub fn item_type(&self) -> TokenStream {
        match self.bound().collect::<Vec<_>>()[..] {
            [only] => only.binding_type(),
            _ => self.tuple_type(),
        }
    }

    pub fn declaration(&self) -> TokenStream {
        let (terms, group) = (self.terms.iter().map(Term::declaration), self.group.iter());
        quote!(#(#terms)* #(.within::<#group>())*)
    }
}
