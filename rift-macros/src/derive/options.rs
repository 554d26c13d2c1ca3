//! `#[component(…)]` and its like.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Ident, LitInt, LitStr, Token};

use super::Role;
use super::requires::{self, Requirement};
use crate::syntax::unknown;

#[derive(Default)]
pub struct Options {
    rift: Option<syn::Path>,
    pub transient: Option<Ident>,
    pub serializable: Option<Ident>,
    pub clone: Option<Ident>,
    pub name: Option<LitStr>,
    pub version: Option<LitInt>,
    pub migrate: Option<TokenStream>,
    pub category: Option<LitStr>,
    pub on_attach: Option<TokenStream>,
    pub on_detach: Option<TokenStream>,
    pub requires: Vec<Requirement>,
    pub default: Option<Ident>,
    pub is_one: bool,
    pub is_symmetric: bool,
    pub despawns_sources: bool,
}

/// The options that every role takes.
const MARKINGS: [&str; 7] = ["crate", "transient", "serializable", "clone", "name", "version", "migrate"];

/// Calls `item` after each word in the attributes called `name`. It must be one of `known`, and come once.
pub fn parse_words(
    attrs: &[Attribute],
    name: &str,
    known: &[&str],
    item: &mut dyn FnMut(Ident, ParseStream<'_>) -> syn::Result<()>,
) -> syn::Result<()> {
    let mut seen = Vec::new();
    for attr in attrs.iter().filter(|attr| attr.path().is_ident(name)) {
        attr.parse_args_with(|input: ParseStream<'_>| {
            while !input.is_empty() {
                let word = Ident::parse_any(input)?;
                if !known.iter().any(|known| word == known) {
                    return Err(unknown(&format!("`{name}` option"), &word, known));
                } else if seen.contains(&word) {
                    return Err(syn::Error::new(word.span(), format!("`{word}` is given twice; keep one")));
                }
                seen.push(word.clone());
                item(word, input)?;
                if !input.is_empty() {
                    input.parse::<Token![,]>()?;
                }
            }
            Ok(())
        })?;
    }
    Ok(())
}

pub fn value<T: Parse>(word: &Ident, example: &str, input: ParseStream<'_>) -> syn::Result<T> {
    let parsed = input.parse::<Token![=]>().and_then(|_| input.parse());
    parsed.map_err(|_| syn::Error::new(word.span(), format!("`{word}` takes a value: `{word} = {example}`")))
}

/// The tokens up to the next comma, or up to where `is_end` holds.
pub fn tokens_until(input: ParseStream<'_>, is_end: fn(ParseStream<'_>) -> bool) -> syn::Result<TokenStream> {
    let mut tokens = TokenStream::new();
    while !input.is_empty() && !input.peek(Token![,]) && !is_end(input) {
        input.parse::<TokenTree>()?.to_tokens(&mut tokens);
    }
    Ok(tokens)
}

impl Options {
    pub fn rift(&self) -> TokenStream {
        self.rift.as_ref().map_or(quote!(::rift), ToTokens::to_token_stream)
    }

    /// After an error, the options before it are set.
    pub fn parse_role(&mut self, role: Role, attrs: &[Attribute]) -> syn::Result<()> {
        let own: &[&str] = match role {
            Role::Component => &["category", "on_attach", "on_detach", "requires"],
            Role::Resource => &["category", "default"],
            Role::Event => &[],
            Role::Relation => &["category", "one", "symmetric", "on_target_despawn"],
        };
        self.parse(attrs, role.word(), &[&MARKINGS, own].concat())?;
        self.check()
    }

    pub fn parse_bundle(&mut self, attrs: &[Attribute]) -> syn::Result<()> {
        self.parse(attrs, "bundle", &MARKINGS[..1])
    }

    fn parse(&mut self, attrs: &[Attribute], name: &str, known: &[&str]) -> syn::Result<()> {
        parse_words(attrs, name, known, &mut |word, input| {
            let function = || value::<syn::ExprPath>(&word, "a_function", input).map(|path| Some(quote!(#path)));
            match word.to_string().as_str() {
                "crate" if input.peek2(LitStr) => self.rift = Some(value::<LitStr>(&word, "path", input)?.parse()?),
                "crate" => self.rift = Some(value(&word, "path::to::rift", input)?),
                "transient" => self.transient = Some(word),
                "serializable" => self.serializable = Some(word),
                "clone" => self.clone = Some(word),
                "name" => self.name = Some(value(&word, "\"wind\"", input)?),
                "version" => self.version = Some(value(&word, "2", input)?),
                "category" => self.category = Some(value(&word, "\"Weather\"", input)?),
                "migrate" => self.migrate = function()?,
                "requires" => self.requires = requires::parse_list(&word, input)?,
                "default" => self.default = Some(word),
                "one" => self.is_one = true,
                "symmetric" => self.is_symmetric = true,
                "on_target_despawn" => match value::<Ident>(&word, "despawn", input)? {
                    policy if policy == "despawn" || policy == "unrelate" => {
                        self.despawns_sources = policy == "despawn"
                    }
                    policy => return Err(unknown("policy", &policy, &["despawn", "unrelate"])),
                },
                "on_attach" => self.on_attach = function()?,
                _ => self.on_detach = function()?,
            }
            Ok(())
        })
    }

    pub fn version(&self) -> u32 {
        self.version.as_ref().and_then(|version| version.base10_parse().ok()).unwrap_or(1)
    }

    fn check(&self) -> syn::Result<()> {
        let refuse = |tokens: &dyn ToTokens, message: &str| Err(syn::Error::new_spanned(tokens, message));
        if let (Some(_), Some(kept)) = (&self.transient, self.serializable.as_ref().or(self.clone.as_ref())) {
            return refuse(
                kept,
                &format!("a `transient` type is left out of snapshots and saves, so it cannot be `{kept}`"),
            );
        }
        let of_saves = [
            ("name", self.name.to_token_stream()),
            ("version", self.version.to_token_stream()),
            ("migrate", self.migrate.to_token_stream()),
        ];
        if let Some((word, tokens)) =
            of_saves.iter().find(|(_, tokens)| !tokens.is_empty() && self.serializable.is_none())
        {
            return refuse(tokens, &format!("`{word}` is about saves; add `serializable`"));
        }
        match (&self.name, &self.version, &self.migrate) {
            (Some(name), ..) if name.value().trim().is_empty() => refuse(name, "a saved name cannot be blank"),
            (_, Some(version), _) if !matches!(version.base10_parse::<u32>(), Ok(1..)) => {
                refuse(version, "a version is a number from 1 to 4294967295")
            }
            (.., Some(migrate)) if self.version() == 1 => {
                refuse(migrate, "`migrate` reads earlier versions; add `version = 2`")
            }
            _ => Ok(()),
        }
    }
}
