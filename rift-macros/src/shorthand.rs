//! `#[rift::component]` and its like, which stand for one of Rift's derives and the five that a saved type needs.
//!
//! The options are the derive's to check. Only `transient`, `serializable` and `crate` are read here.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, LitStr, Token, Visibility};

use crate::syntax::Meta;

/// The name of each attribute, which is also that of its derive's helper attribute, and the name of the derive.
const DERIVES: [(&str, &str); 4] =
    [("component", "Component"), ("resource", "Resource"), ("event", "Event"), ("relation", "Relation")];

fn derive_for(word: &str) -> Option<&'static str> {
    DERIVES.iter().find(|(known, _)| *known == word).map(|(_, derive)| *derive)
}

/// Expands `#[rift::word(options)] item`.
pub fn expand(word: &str, options: TokenStream, item: TokenStream) -> TokenStream {
    match Item::parse.parse2(item.clone()) {
        Ok(parsed) => parsed.expand(word, options),
        Err(_) => {
            let message = format!("`#[rift::{word}]` goes on a struct or an enum");
            let error = syn::Error::new(Span::call_site(), message).into_compile_error();
            quote!(#error #item)
        }
    }
}

/// Whether `attrs` hold a `#[rift::word]` that will make the type serializable. A derive above that attribute runs
/// before it is expanded.
pub fn will_make_serializable(word: &str, attrs: &[Attribute], rift: &TokenStream) -> bool {
    let is_rift = |name: &Ident| name == "rift" || last_word(rift.clone()).as_ref() == Some(name);
    attrs.iter().any(|attr| {
        let mut path = attr.path().segments.iter().rev().map(|segment| &segment.ident);
        path.next().is_some_and(|last| last == word)
            && path.next().is_some_and(is_rift)
            && find(&arguments_of(attr), "transient").is_none()
    })
}

/// A struct or an enum. Its fields are left to the derives.
struct Item {
    attrs: Vec<Attribute>,
    name: Ident,
    /// All that follows the attributes.
    definition: TokenStream,
}

impl Item {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let (attrs, head) = (Attribute::parse_outer(input)?, input.fork());
        head.parse::<Visibility>()?;
        if head.parse::<Option<Token![struct]>>()?.is_none() {
            head.parse::<Token![enum]>()?;
        }
        Ok(Self { attrs, name: head.parse()?, definition: input.parse()? })
    }

    /// The arguments of all its attributes called `name`. rustc has already resolved each `cfg_attr`.
    fn arguments(&self, name: &str) -> Vec<Meta> {
        let mut arguments = Vec::new();
        for attr in &self.attrs {
            if attr.path().is_ident(name) {
                arguments.append(&mut arguments_of(attr));
            }
        }
        arguments
    }

    fn expand(&self, word: &str, options: TokenStream) -> TokenStream {
        let listed: Vec<_> = self.arguments("derive").iter().filter_map(|path| last_word(quote!(#path))).collect();
        let is_listed = |derive: &str| listed.iter().any(|name| name == derive);
        let mut stated = Meta::list(options.clone());
        stated.append(&mut self.arguments(word));
        let (rift, is_saved) = (path_to_rift(&stated), find(&stated, "transient").is_none());

        let serde = quote!(#rift::__private::serde);
        let mut derives = Vec::new();
        let mut add = |module: TokenStream, derive: &str| {
            if !is_listed(derive) {
                let derive = format_ident!("{derive}");
                derives.push(quote!(#module::#derive));
            }
        };
        add(rift, derive_for(word).expect("each attribute is in the table"));
        if is_saved {
            add(quote!(::core::clone), "Clone");
            add(quote!(::core::fmt), "Debug");
            add(quote!(::core::cmp), "PartialEq");
            add(serde.clone(), "Serialize");
            add(serde.clone(), "Deserialize");
        }

        let derives_serde = is_saved && !(is_listed("Serialize") && is_listed("Deserialize"));
        let needs_serde_path = derives_serde && find(&self.arguments("serde"), "crate").is_none();
        let (serde_import, serde_path) = needs_serde_path.then(|| self.point_serde_at(serde)).unzip();
        let serializable = (is_saved && find(&stated, "serializable").is_none()).then(|| quote!(serializable,));

        // The others of these attributes go first, so that they see the derives below them and repeat none.
        let is_sibling = |attr: &&Attribute| {
            let name = attr.path().segments.last().map(|last| last.ident.to_string()).unwrap_or_default();
            let is_helper = |derive| attr.path().is_ident(&name) && (name == word || is_listed(derive));
            derive_for(&name).is_some_and(|derive| !is_helper(derive))
        };
        let (siblings, attrs): (Vec<_>, Vec<_>) = self.attrs.iter().partition(is_sibling);
        let (helper, definition) = (format_ident!("{word}"), &self.definition);
        quote! {
            #serde_import
            #(#siblings)*
            #[derive(#(#derives),*)]
            #(#attrs)*
            #[#helper(#serializable #options)]
            #serde_path
            #definition
        }
    }

    /// `#[serde(crate = "…")]`, after the import that it needs. A string cannot hold `$crate`, so that takes an alias.
    fn point_serde_at(&self, serde: TokenStream) -> (Option<TokenStream>, TokenStream) {
        let (mut path, mut import) = (serde.to_string(), None);
        if path.contains('$') {
            let alias = format_ident!("__serde_for_{}", self.name, span = Span::call_site());
            (path, import) = (alias.to_string(), Some(quote!(use #serde as #alias;)));
        }
        (import, quote!(#[serde(crate = #path)]))
    }
}

fn arguments_of(attr: &Attribute) -> Vec<Meta> {
    attr.meta.require_list().map_or_else(|_| Vec::new(), |list| Meta::list(list.tokens.clone()))
}

fn find<'m>(options: &'m [Meta], name: &str) -> Option<&'m Meta> {
    options.iter().find(|option| option.name() == name)
}

/// `Serialize` for `serde::Serialize`.
fn last_word(path: TokenStream) -> Option<Ident> {
    match path.into_iter().last()? {
        TokenTree::Ident(word) => Some(word),
        TokenTree::Group(group) => last_word(group.stream()),
        _ => None,
    }
}

/// A malformed `crate` is left for the derive to report.
fn path_to_rift(options: &[Meta]) -> TokenStream {
    let value = |input: ParseStream<'_>| {
        input.parse::<Token![crate]>()?;
        input.parse::<Token![=]>()?;
        if input.peek(LitStr) { input.parse::<LitStr>()?.parse() } else { input.parse::<syn::Path>() }
    };
    let path = find(options, "crate").and_then(|option| value.parse2(quote!(#option)).ok());
    path.map_or(quote!(::rift), ToTokens::into_token_stream)
}
