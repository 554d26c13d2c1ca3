//! `{ (bindings) -> body }`. The body stays the user's own tokens, so a half-typed one reaches rustc and the editor.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::ParseStream;
use syn::{Ident, Token};

use super::header::{parse_inside, take_group};

pub struct Block {
    pub keyword: Ident,
    /// One pattern for each, or `None` without `(…) ->`.
    pub bindings: Option<Vec<TokenStream>>,
    pub body: TokenStream,
    /// The body as text. One look at it spares most bodies a search of their tokens, which is far slower.
    pub text: String,
    braces: Group,
}

impl Block {
    pub fn parse(keyword: Ident, input: ParseStream<'_>) -> syn::Result<Self> {
        let missing = || syn::Error::new(keyword.span(), format!("`{keyword}` takes a block: `{keyword} {{ … }}`"));
        let braces = take_group(input, Delimiter::Brace)?.ok_or_else(missing)?;
        let (bindings, body): (_, TokenStream) = parse_inside(&braces, |input| {
            let has_bindings = input.peek(syn::token::Paren) && (input.peek2(Token![->]) || input.peek2(Token![=>]));
            let bindings = if has_bindings { take_group(input, Delimiter::Parenthesis)? } else { None };
            if input.peek(Token![=>]) && has_bindings {
                return Err(syn::Error::new_spanned(input.parse::<Token![=>]>()?, "bindings are followed by `->`"));
            } else if has_bindings {
                input.parse::<Token![->]>()?;
            } else if input.peek(Ident) && input.peek2(Token![->]) {
                let name: Ident = input.parse()?;
                return Err(syn::Error::new(name.span(), format!("bindings go in parentheses: `({name}) ->`")));
            }
            Ok((bindings.map(|bindings| split_patterns(bindings.stream())), input.parse()?))
        })?;
        Ok(Self { keyword, bindings, text: body.to_string(), body, braces })
    }

    /// Stands in for a block that is yet to be typed.
    pub fn empty(keyword: Ident) -> Self {
        let braces = Group::new(Delimiter::Brace, TokenStream::new());
        Self { keyword, bindings: None, body: TokenStream::new(), text: String::new(), braces }
    }

    /// The body with its last statement closed. A half-typed one would otherwise also fail for not being `()`.
    pub fn statements(&self) -> TokenStream {
        let body = &self.body;
        if self.text.ends_with(';') {
            return body.clone();
        }
        match body.clone().into_iter().last() {
            Some(TokenTree::Punct(last)) if last.as_char() == ';' => body.clone(),
            Some(TokenTree::Group(last)) if matches!(last.delimiter(), Delimiter::Brace | Delimiter::None) => {
                body.clone()
            }
            Some(last) => quote::quote_spanned!(last.span()=> #body;),
            None => TokenStream::new(),
        }
    }

    /// The patterns that stand for one term each.
    pub fn patterns(&self) -> impl Iterator<Item = &TokenStream> {
        self.bindings.as_deref().unwrap_or_default().iter().filter(|pattern| !is_rest(pattern))
    }

    /// Refuses more bindings than the signature has terms to give.
    pub fn check_bindings(&self, owner: &Ident, available: usize) -> syn::Result<()> {
        let Some(extra) = self.patterns().nth(available) else { return Ok(()) };
        let message = match available {
            0 => format!("`{owner}` has no term that binds, so `{}` takes no `(…) ->`", self.keyword),
            _ => format!(
                "too many bindings: `{}` has {}, but the signature of `{owner}` gives {available}; `!T` terms give none",
                self.keyword,
                self.patterns().count()
            ),
        };
        Err(syn::Error::new_spanned(extra, message))
    }

    /// The user's braces, with `setup` and the bindings of the tuple `item` before `body`.
    pub fn with_setup(&self, setup: TokenStream, item: TokenStream, body: TokenStream) -> Group {
        let bindings = self.bindings.as_ref().filter(|patterns| !patterns.is_empty()).map(|patterns| {
            let rest = (!patterns.iter().any(is_rest)).then(|| quote!(..));
            quote!(let (#(#patterns,)* #rest) = #item;)
        });
        let mut braces = Group::new(Delimiter::Brace, quote!(#setup #bindings #body));
        braces.set_span(self.braces.span());
        braces
    }
}

fn is_rest(pattern: &TokenStream) -> bool {
    pattern.to_string() == ".."
}

/// Splits at the commas that are outside all brackets, a turbofish's too.
fn split_patterns(tokens: TokenStream) -> Vec<TokenStream> {
    let (mut patterns, mut depth) = (vec![TokenStream::new()], 0usize);
    for token in tokens {
        match &token {
            TokenTree::Punct(punct) if punct.as_char() == ',' && depth == 0 => {
                patterns.push(TokenStream::new());
                continue;
            }
            TokenTree::Punct(punct) if punct.as_char() == '<' => depth += 1,
            TokenTree::Punct(punct) if punct.as_char() == '>' => depth = depth.saturating_sub(1),
            _ => {}
        }
        token.to_tokens(patterns.last_mut().expect("it starts with one"));
    }
    patterns.pop_if(|last| last.is_empty());
    patterns
}
