use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Ident, Token};

use super::tick::Tick;
use crate::syntax::{Errors, Header, Listed, in_order_of, parse_each, skip_separators, unknown};

/// The two settings, and then the phases in the order that they run.
const WORDS: [&str; 7] = ["tick", "survive_panics", "startup", "pre", "main", "post", "render"];

#[derive(Default)]
pub struct GameLoop {
    pub tick: Option<Tick>,
    pub survives_panics: bool,
    /// In the order that they run.
    pub phases: Vec<(Ident, Vec<Listed>)>,
}

impl GameLoop {
    pub fn parse(header: &Header) -> syn::Result<Self> {
        if header.signature.is_some() || header.group.is_some() || !header.generics.params.is_empty() {
            let message = format!("a loop is a name and its braces: `{} {{ main(…) }}`", header.name);
            return Err(syn::Error::new(header.name.span(), message));
        }
        let mut game_loop = Self::default();
        header.parse_body("main(…)", &mut |input| game_loop.parse_items(&header.name, input))?;
        Ok(game_loop)
    }

    fn parse_items(&mut self, name: &Ident, input: ParseStream<'_>) -> syn::Result<()> {
        let (mut seen, mut errors) = (Vec::new(), Errors::default());
        parse_each(input, &mut |input| {
            for attr in syn::Attribute::parse_outer(input)?.iter().filter(|attr| !attr.path().is_ident("doc")) {
                errors.at(attr, "attributes go before the loop's name, or before a system in a phase");
            }
            let word = Ident::parse_any(input)?;
            if !WORDS.iter().any(|known| word == known) {
                return Err(unknown("phase", &word, &WORDS[if input.peek(Token![=]) { 0 } else { 2 }..]));
            } else if seen.contains(&word) {
                errors.at(&word, format!("`{name}` has `{word}` twice; merge them into one"));
            }
            seen.push(word.clone());
            if word == "tick" {
                input
                    .parse::<Token![=]>()
                    .map_err(|_| syn::Error::new(word.span(), "`tick` takes a length: `tick = 600ms`"))?;
                self.tick = Some(input.parse()?);
            } else if word == "survive_panics" {
                let value = input.parse::<Token![=]>().and_then(|_| input.parse::<syn::LitBool>());
                let needs_literal =
                    |_| syn::Error::new(word.span(), "`survive_panics` takes a literal: `survive_panics = true`");
                self.survives_panics = value.map_err(needs_literal)?.value;
            } else if input.peek(syn::token::Paren) {
                self.phases.push((word, Listed::parse_list(input)?));
            } else {
                return Err(syn::Error::new(
                    word.span(),
                    format!("a phase lists its systems in parentheses: `{word}(A, B)`"),
                ));
            }
            skip_separators(input)
        })?;
        self.phases = in_order_of(&WORDS, std::mem::take(&mut self.phases));
        errors.finish()
    }
}
