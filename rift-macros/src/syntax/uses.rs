//! The entries of `uses`.

use proc_macro2::{Delimiter, TokenStream};
use quote::quote;
use syn::parse::{Parse, ParseStream};
use syn::{Ident, Token, Type};

use super::header::{parse_inside, take_group};
use super::types::ungrouped;
use super::{Selection, last_name, text_of, unknown};

pub struct Use {
    pub name: Ident,
    pub kind: UseKind,
}

pub enum UseKind {
    Resource { ty: Type, mutable: bool, optional: bool },
    View(Selection),
    Events(Type),
    World(Type),
}

impl Parse for Use {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let name: Ident = input.parse()?;
        if !input.peek(Token![:]) || input.peek(Token![::]) && !input.peek2(Token![::]) {
            return Err(syn::Error::new(name.span(), "an entry of `uses` is `name: what`, as in `rules: Rules`"));
        }
        input.parse::<Token![:]>()?;
        let mutable: Option<Token![mut]> = input.parse()?;
        let kind = match input.peek(Ident) && input.peek2(syn::token::Paren) {
            true => parse_call(input, mutable)?,
            false => parse_resource(input, mutable.is_some())?,
        };
        Ok(Self { name, kind })
    }
}

fn parse_call(input: ParseStream<'_>, mutable: Option<Token![mut]>) -> syn::Result<UseKind> {
    let word: Ident = input.parse()?;
    let arguments = take_group(input, Delimiter::Parenthesis)?.expect("the caller saw it");
    let refuse = |message| Err(syn::Error::new_spanned(mutable, message));
    match word.to_string().as_str() {
        "view" if mutable.is_some() => refuse("`mut` goes on the terms of a view: `view(mut Health)`"),
        "events" if mutable.is_some() => refuse("events cannot be changed; send one with `commands.emit`"),
        "view" => {
            let group = input.parse::<Option<Token![in]>>()?.map(|_| input.parse()).transpose()?;
            Ok(UseKind::View(Selection::parse(Some(&arguments), group)?))
        }
        "events" => parse_inside(&arguments, |input| {
            let ty = Type::without_plus(input)?;
            input.parse::<Option<Token![,]>>()?;
            match input.is_empty() {
                true => Ok(UseKind::Events(ty)),
                false => Err(input.error("`events` takes one type; add an entry for each")),
            }
        }),
        _ => Err(unknown("kind of use", &word, &["view", "events"])),
    }
}

fn parse_resource(input: ParseStream<'_>, mutable: bool) -> syn::Result<UseKind> {
    let ty = Type::without_plus(input)?;
    let optional = input.parse::<Option<Token![?]>>()?.is_some();
    let refuse = |message: &str| Err(syn::Error::new_spanned(&ty, message));
    if let Type::Reference(reference) = ungrouped(&ty) {
        let mutable = reference.mutability.map_or("", |_| "mut ");
        return refuse(&format!("an entry of `uses` takes no `&`; write `{mutable}{}`", text_of(&reference.elem)));
    }
    match last_name(&ty) {
        Some(name) if name == "World" && mutable && !optional => Ok(UseKind::World(ty)),
        Some(name) if name == "World" => refuse("the whole world is used as `mut World`; to only read, use a `view`"),
        _ => Ok(UseKind::Resource { ty, mutable, optional }),
    }
}

impl Use {
    /// The statement that declares it. It is the one place that asks a trait of its types.
    pub fn declaration(&self, system: &Ident) -> TokenStream {
        match &self.kind {
            UseKind::Resource { ty, mutable: false, .. } => quote!(#system.resource::<#ty>();),
            UseKind::Resource { ty, mutable: true, .. } => quote!(#system.resource_mut::<#ty>();),
            UseKind::View(view) => {
                let terms = view.declaration();
                quote!(#system.view() #terms;)
            }
            UseKind::Events(ty) => quote!(#system.events::<#ty>();),
            UseKind::World(ty) => quote!(#system.world::<#ty>();),
        }
    }

    /// The type that fetches it. A view keeps its type where it is only read, so that one helper serves both.
    pub fn fetch_type(&self, rift: &TokenStream, writable: bool) -> TokenStream {
        let fetch = match &self.kind {
            UseKind::Resource { ty, mutable, optional } => match (*mutable && writable, optional) {
                (false, false) => quote!(Read<#ty>),
                (true, false) => quote!(Write<#ty>),
                (false, true) => quote!(MaybeRead<#ty>),
                (true, true) => quote!(MaybeWrite<#ty>),
            },
            UseKind::View(view) => match (view.item_type(), &view.group) {
                (item, None) => quote!(ViewOf<#item>),
                (item, Some(group)) => quote!(GroupViewOf<#item, #group>),
            },
            UseKind::Events(ty) => quote!(EventsOf<#ty>),
            UseKind::World(_) => quote!(Unused),
        };
        quote!(#rift::__private::#fetch)
    }

    /// Whether its variable must be `mut` for a body to write through it.
    pub fn needs_mut_binding(&self) -> bool {
        match &self.kind {
            UseKind::View(view) => view.written().next().is_some(),
            UseKind::Resource { mutable, optional, .. } => *mutable && *optional,
            _ => false,
        }
    }
}
