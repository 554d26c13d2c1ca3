use proc_macro2::{TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Ident, Token, Type};

use crate::syntax::{Errors, Header, Listed, skip_separators, text_of, unknown};

const WORDS: [&str; 6] = ["public", "owner", "resources", "inputs", "events", "interest"];

#[derive(Default)]
pub struct Protocol {
    /// Each list of types with its word, in the order of `WORDS`.
    pub lists: Vec<(Ident, Vec<Listed>)>,
    /// The group and the radius.
    pub interest: Option<(Type, TokenStream)>,
}

impl Protocol {
    pub fn parse(header: &Header) -> syn::Result<Self> {
        if header.signature.is_some() || header.group.is_some() || !header.generics.params.is_empty() {
            let message = format!("a protocol is a name and its braces: `{} {{ public(…) }}`", header.name);
            return Err(syn::Error::new(header.name.span(), message));
        }
        header.parse_body("public(…)", |input| Self::parse_parts(&header.name, input))
    }

    fn parse_parts(name: &Ident, input: ParseStream<'_>) -> syn::Result<Self> {
        let (mut protocol, mut seen, mut errors) = (Self::default(), Vec::new(), Errors::default());
        while !input.is_empty() {
            for attr in syn::Attribute::parse_outer(input)?.iter().filter(|attr| !attr.path().is_ident("doc")) {
                errors.at(attr, "attributes go before the protocol's name, or before a type in a list");
            }
            let word = Ident::parse_any(input)?;
            if !WORDS.iter().any(|known| word == known) {
                return Err(unknown("part of a protocol", &word, &WORDS));
            } else if seen.contains(&word) {
                errors.at(&word, format!("`{name}` has `{word}` twice; merge them into one"));
            }
            seen.push(word.clone());
            if word == "interest" {
                let usage = "`interest` takes a group and a radius: `interest(Around, 15)`";
                protocol.interest = Some(parse_interest(input).map_err(|_| syn::Error::new(word.span(), usage))?);
            } else if input.peek(syn::token::Paren) {
                protocol.lists.push((word, Listed::parse_list(input)?));
            } else {
                let message = format!("`{word}` lists its types in parentheses: `{word}(A, B)`");
                return Err(syn::Error::new(word.span(), message));
            }
            skip_separators(input)?;
        }
        protocol.check_repeats(&mut errors);
        protocol.lists.sort_by_key(|(word, _)| WORDS.iter().position(|known| word == known));
        errors.finish().map(|()| protocol)
    }

    /// A type under a condition, or under another name, is left to rustc.
    fn check_repeats(&self, errors: &mut Errors) {
        let is_part = |word: &Ident| word == "public" || word == "owner";
        let mut seen: Vec<(&Ident, String)> = Vec::new();
        for (word, list) in &self.lists {
            for listed in list.iter().filter(|listed| listed.attrs.iter().all(|attr| attr.path().is_ident("doc"))) {
                let name = text_of(&listed.ty);
                let clashes = |earlier: &Ident| earlier == word || is_part(earlier) && is_part(word);
                match seen.iter().find(|(earlier, known)| *known == name && clashes(earlier)) {
                    Some((earlier, _)) if *earlier == word => {
                        errors.at(&listed.ty, format!("`{word}` lists `{name}` twice; keep one"));
                    }
                    Some(_) => errors.at(
                        &listed.ty,
                        format!("`{name}` is in both `public` and `owner`; keep one, as an owner sees `public` too"),
                    ),
                    None => seen.push((word, name)),
                }
            }
        }
    }
}

/// `(Group, radius)`
fn parse_interest(input: ParseStream<'_>) -> syn::Result<(Type, TokenStream)> {
    let inside;
    syn::parenthesized!(inside in input);
    let (group, _, radius): (Type, Token![,], TokenStream) = (inside.parse()?, inside.parse()?, inside.parse()?);
    let mut radius = Vec::from_iter(radius);
    radius.pop_if(|last| matches!(last, TokenTree::Punct(mark) if mark.as_char() == ','));
    if radius.is_empty() { Err(inside.error("expected a radius")) } else { Ok((group, radius.into_iter().collect())) }
}
