//! The terms that follow a relation: `R -> (terms)`, `R -> (terms)?`, `R -> [terms]` and `R <- [terms]`.

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};
use quote::quote;
use syn::buffer::Cursor;
use syn::parse::ParseStream;
use syn::{Token, Type};

use super::header::take_group;
use super::{Entry, Scope, Selection, Term, TermKind, Trees, local, text_of};

#[derive(Clone, Copy)]
enum Kind {
    Target,
    MaybeTarget,
    Targets,
    Sources,
}

pub struct Join {
    pub relation: Type,
    kind: Kind,
    pub terms: Selection,
}

/// If an arrow comes before the term ends: the tokens before it, whether it is `<-`, and what follows it.
///
/// A type's parser cannot find it, since that takes the `<` of `R <- […]` for the start of generic arguments.
fn split_at_arrow(mut cursor: Cursor<'_>) -> Option<((TokenStream, bool), Cursor<'_>)> {
    let (mut before, mut depth) = (TokenStream::new(), 0usize);
    loop {
        let (token, rest) = cursor.token_tree()?;
        cursor = rest;
        if let TokenTree::Punct(first) = &token {
            let second = rest.punct().filter(|_| first.spacing() == Spacing::Joint);
            match (first.as_char(), second.map(|(second, after)| (second.as_char(), after))) {
                ('-', Some(('>', after))) if depth == 0 => return Some(((before, false), after)),
                ('<', Some(('-', after))) if depth == 0 && after.literal().is_none() => {
                    return Some(((before, true), after));
                }
                (',', _) if depth == 0 => return None,
                // The `>` of a function type's arrow closes nothing.
                ('<', _) | ('-', Some(('>', _))) => depth += 1,
                ('>', _) => depth = depth.saturating_sub(1),
                _ => {}
            }
        }
        quote::ToTokens::to_tokens(&token, &mut before);
    }
}

impl Join {
    pub fn parse_if_next(input: ParseStream<'_>) -> syn::Result<Option<Self>> {
        let start = input.span();
        let arrow = input
            .step(|cursor| Ok(split_at_arrow(*cursor).map_or((None, *cursor), |(found, rest)| (Some(found), rest))))?;
        let Some((before, is_backward)) = arrow else { return Ok(None) };
        let relation = match syn::parse2(before) {
            Ok(Term { kind: TermKind::Required, modifier: None, mutable: None, ty }) => ty,
            _ => {
                return Err(syn::Error::new(
                    start,
                    "a join begins with the relation alone; `mut` and the like go on its terms: `Likes -> [mut Likes]`",
                ));
            }
        };
        let name = text_of(&relation);
        let refuse = |message: String| Err(syn::Error::new_spanned(&relation, message));
        let (one, all) = (take_group(input, Delimiter::Parenthesis)?, take_group(input, Delimiter::Bracket)?);
        let is_optional = input.parse::<Option<Token![?]>>()?.is_some();
        let (kind, group) = match (one, all) {
            (Some(_), None) if is_backward => {
                return refuse(format!("an entity can have many sources; write `{name} <- […]`"));
            }
            (Some(group), None) => (if is_optional { Kind::MaybeTarget } else { Kind::Target }, group),
            (None, Some(_)) if is_optional => {
                return refuse("a join with `[…]` always matches; drop the `?`".to_owned());
            }
            (None, Some(group)) => (if is_backward { Kind::Sources } else { Kind::Targets }, group),
            _ => {
                return refuse(format!(
                    "a join's terms go in brackets: `{name} -> (Health)`, `{name} -> [Health]` or `{name} <- [Health]`"
                ));
            }
        };
        let mut terms = Selection::parse(Some(&group), None)?;
        for entry in &mut terms.entries {
            if let Entry::Term(term) = entry
                && term.kind != TermKind::Excluded
                && text_of(&term.ty) == name
            {
                if term.modifier.is_some() || term.kind != TermKind::Required {
                    let message =
                        format!("in its own join `{name}` is the data of the pair; write `{name}` or `mut {name}`");
                    return Err(syn::Error::new_spanned(&term.ty, message));
                }
                term.kind = TermKind::Pair;
            }
        }
        Ok(Some(Self { relation, kind, terms }))
    }

    pub(super) fn binding_type(&self, rift: &Trees) -> TokenStream {
        let item = self.terms.item_type(rift);
        match self.kind {
            Kind::Target => quote!(#rift::__private::JoinOne<#item>),
            Kind::MaybeTarget => quote!(#rift::__private::MaybeJoinOne<#item>),
            Kind::Targets | Kind::Sources => quote!(#rift::__private::JoinAll<#item>),
        }
    }

    pub(super) fn declaration(&self, scope: &Scope<'_>) -> TokenStream {
        let (is_one, kind) = match self.kind {
            Kind::Target => (true, quote!(Target)),
            Kind::MaybeTarget => (true, quote!(MaybeTarget)),
            Kind::Targets => (false, quote!(Targets)),
            Kind::Sources => (false, quote!(Sources)),
        };
        let (method, generic) =
            if is_one { (quote!(join_one), "GenericJoinOne") } else { (quote!(join), "GenericJoin") };
        let (rift, relation, terms, calls) =
            (scope.rift, &self.relation, local("terms"), self.terms.declaration(scope));
        let arguments = quote!(#rift::__private::JoinKind::#kind, |#terms| #terms #calls);
        scope.generic_term(relation, generic, &arguments).unwrap_or_else(|| quote!(.#method::<#relation>(#arguments)))
    }
}
