use proc_macro2::{Delimiter, TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Ident, Token, Type};

use crate::syntax::header::{parse_inside, take_group};
use crate::syntax::{Errors, Header, Listed, in_order_of, parse_each, skip_separators, text_of, tolerate, unknown};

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
        let mut protocol = Self::default();
        header.parse_body("public(…)", &mut |input| protocol.parse_parts(&header.name, input))?;
        Ok(protocol)
    }

    fn parse_parts(&mut self, name: &Ident, input: ParseStream<'_>) -> syn::Result<()> {
        let (mut seen, mut errors) = (Vec::new(), Errors::default());
        parse_each(input, &mut |input| {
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
                self.interest = Some(parse_interest(input, &syn::Error::new(word.span(), usage))?);
            } else if input.peek(syn::token::Paren) {
                self.lists.push((word, Listed::parse_list(input)?));
            } else {
                let message = format!("`{word}` lists its types in parentheses: `{word}(A, B)`");
                return Err(syn::Error::new(word.span(), message));
            }
            skip_separators(input)
        })?;
        self.check_repeats(&mut errors);
        self.lists = in_order_of(&WORDS, std::mem::take(&mut self.lists));
        errors.finish()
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
fn parse_interest(input: ParseStream<'_>, usage: &syn::Error) -> syn::Result<(Type, TokenStream)> {
    let arguments = take_group(input, Delimiter::Parenthesis)?.ok_or_else(|| usage.clone())?;
    let parts =
        parse_inside(&arguments, |input| Ok((input.parse()?, input.parse::<Option<Token![,]>>()?, input.parse()?)));
    let (group, comma, radius): (Type, _, TokenStream) = parts.map_err(|_| usage.clone())?;
    let mut radius = Vec::from_iter(radius);
    radius.pop_if(|last| matches!(last, TokenTree::Punct(mark) if mark.as_char() == ','));
    tolerate(if comma.is_none() || radius.is_empty() { Err(usage.clone()) } else { Ok(()) })?;
    Ok((group, radius.into_iter().collect()))
}
