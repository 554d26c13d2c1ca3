//! Choosing which of the user's attributes go on which generated item, also from inside `cfg_attr`.

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::Attribute;

use super::Trees;

/// The attributes that every generated item must repeat: conditions, and lint levels for the user's code in it.
pub fn conditions_and_lint_levels(attrs: &[Attribute]) -> Trees {
    rewrite(attrs, |meta| match meta.name().as_str() {
        "cfg" | "allow" | "warn" | "deny" | "forbid" | "expect" => Some(meta.without_expectation()),
        _ => None,
    })
}

/// The `allow` by which the attributes silence `deprecated`. A derive repeats no other level, because an
/// `allow(dead_code)` on an impl would make its type count as used.
pub fn deprecation_allowance(attrs: &[Attribute]) -> Trees {
    rewrite(attrs, |meta| {
        let lints = matches!(meta.name().as_str(), "allow" | "expect").then(|| meta.arguments())??;
        let lint = lints.iter().find(|lint| matches!(lint.name().as_str(), "deprecated" | "warnings"))?;
        Some(quote!(allow(#lint)))
    })
}

/// All the attributes, for one of several generated items.
pub fn without_expectations(attrs: &[Attribute]) -> Trees {
    rewrite(attrs, |meta| Some(meta.without_expectation()))
}

/// `#[allow(deprecated)]` under the same conditions as each `#[deprecated]`. It is empty if there is none.
pub fn allow_if_deprecated(attrs: &[Attribute]) -> Trees {
    rewrite(attrs, |meta| (meta.name() == "deprecated").then(|| quote!(allow(deprecated))))
}

/// Replaces or drops each attribute, and each one inside a `cfg_attr`.
fn rewrite(attrs: &[Attribute], rule: fn(&Meta) -> Option<TokenStream>) -> Trees {
    if attrs.is_empty() {
        return Trees::EMPTY;
    }
    let metas = attrs.iter().filter_map(|attr| Meta::of(attr).rewritten(rule));
    quote!(#(#[#metas])*).into()
}

/// What stands between `#[` and `]`, or between two commas of a list such as `cfg_attr(…)`.
pub struct Meta(Vec<TokenTree>);

impl Meta {
    pub fn of(attr: &Attribute) -> Self {
        Self(attr.meta.to_token_stream().into_iter().collect())
    }

    /// Splits at commas, and looks through the invisible group around a forwarded `$meta`.
    pub fn list(tokens: TokenStream) -> Vec<Self> {
        let tokens: Vec<_> = tokens.into_iter().collect();
        let pieces = tokens.split(|token| matches!(token, TokenTree::Punct(punct) if punct.as_char() == ','));
        let mut metas = Vec::new();
        for piece in pieces {
            match piece {
                [] => {}
                [TokenTree::Group(group)] if group.delimiter() == Delimiter::None => {
                    metas.append(&mut Self::list(group.stream()))
                }
                _ => metas.push(Self(piece.to_vec())),
            }
        }
        metas
    }

    /// `allow` for `allow(unused)`. It is empty for a longer path.
    pub fn name(&self) -> String {
        match &self.0[..] {
            [_, TokenTree::Punct(punct), ..] if punct.as_char() == ':' => String::new(),
            [TokenTree::Ident(name), ..] => name.to_string(),
            _ => String::new(),
        }
    }

    /// What is in the parentheses after its name.
    pub fn arguments(&self) -> Option<Vec<Self>> {
        let [_, TokenTree::Group(list)] = &self.0[..] else { return None };
        Some(Self::list(list.stream()))
    }

    /// The predicate and the attributes of a `cfg_attr`.
    pub fn conditional(&self) -> Option<(Self, Vec<Self>)> {
        let mut arguments = (self.name() == "cfg_attr").then(|| self.arguments())??;
        (!arguments.is_empty()).then(|| (arguments.remove(0), arguments))
    }

    fn rewritten(&self, rule: fn(&Self) -> Option<TokenStream>) -> Option<TokenStream> {
        let Some((predicate, metas)) = self.conditional() else { return rule(self) };
        let kept: Vec<_> = metas.iter().filter_map(|meta| meta.rewritten(rule)).collect();
        (!kept.is_empty()).then(|| quote!(cfg_attr(#predicate, #(#kept),*)))
    }

    /// An `expect` cannot hold on each of several generated items, so it becomes an `allow`.
    fn without_expectation(&self) -> TokenStream {
        match &self.0[..] {
            [TokenTree::Ident(name), lints] if name == "expect" => {
                let allow = Ident::new("allow", proc_macro2::Span::call_site().located_at(name.span()));
                quote!(#allow #lints)
            }
            _ => self.to_token_stream(),
        }
    }
}

impl ToTokens for Meta {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        for token in &self.0 {
            token.to_tokens(tokens);
        }
    }
}
