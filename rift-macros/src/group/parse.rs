use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Ident, Token, Type};

use crate::syntax::{Block, Errors, Header, Selection, parse_each, skip_separators, tolerate, unknown};
use crate::system::{Clash, clashes_within};

pub struct Group {
    pub signature: Selection,
    pub predicate: Option<Block>,
    pub key: Option<(Type, Block)>,
    pub position: Option<(Type, Block)>,
}

impl Group {
    pub fn parse(header: &Header) -> syn::Result<Self> {
        let name = &header.name;
        if let Some(outer) = &header.group {
            return Err(syn::Error::new_spanned(outer, "a group cannot be `in` another; repeat its terms"));
        } else if header.signature.is_none() {
            return Err(syn::Error::new(name.span(), format!("a group lists its components: `{name}(A, !B)`")));
        }
        let signature = Selection::parse(header.signature.as_ref(), None)?;
        let mut group = Self { signature, predicate: None, key: None, position: None };
        if header.body.is_some() {
            header.parse_body("where { … }", &mut |input| group.parse_items(name, input))?;
        }
        group.check(name).map(|()| group)
    }

    fn parse_items(&mut self, name: &Ident, input: ParseStream<'_>) -> syn::Result<()> {
        parse_each(input, &mut |input| {
            let word = Ident::parse_any(input)?;
            let is_repeated = if word == "where" {
                self.predicate.replace(Block::parse(word.clone(), input)?).is_some()
            } else if word == "key" {
                self.key.replace(typed_block(&word, "Tile { (position) -> position.tile }", input)?).is_some()
            } else if word == "position" {
                self.position.replace(typed_block(&word, "[i32; 2] { (tile) -> [tile.x, tile.y] }", input)?).is_some()
            } else {
                return Err(unknown("part of a group", &word, &["where", "key", "position"]));
            };
            if is_repeated {
                return Err(syn::Error::new(word.span(), format!("`{name}` has `{word}` twice; merge them into one")));
            }
            skip_separators(input)
        })
    }

    fn check(&self, name: &Ident) -> syn::Result<()> {
        let mut errors = Errors::default();
        Clash::report_plain(&clashes_within(name, &self.signature), &mut errors);
        for join in self.signature.joins() {
            errors
                .at(&join.relation, "a group depends on one entity alone, so it holds no join; put that in the system");
        }
        for term in self.signature.terms() {
            if let Some((_, word)) = &term.modifier {
                errors.at(
                    word,
                    format!("`{word}` is relative to a system's run, so a group cannot use it; put it in the system"),
                );
            } else if let Some(mutable) = term.mutable {
                errors.at(mutable, "a group only reads; put `mut` in the signature of a system that is `in` it");
            }
        }
        for block in self.predicate.iter().chain(self.key.iter().chain(&self.position).map(|(_, block)| block)) {
            block.check_bindings(name, self.signature.bound().count()).unwrap_or_else(|error| errors.add(error));
        }
        errors.finish()
    }
}

/// `: Type { … }`, after `keyword`.
fn typed_block(keyword: &Ident, example: &str, input: ParseStream<'_>) -> syn::Result<(Type, Block)> {
    let needs_type =
        |_| syn::Error::new(keyword.span(), format!("a {keyword} states its type: `{keyword}: {example}`"));
    input.parse::<Token![:]>().map_err(needs_type)?;
    let ty = input.parse()?;
    Ok((ty, tolerate(Block::parse(keyword.clone(), input))?.unwrap_or_else(|| Block::empty(keyword.clone()))))
}
