//! The entries of `uses`.

use proc_macro2::{Delimiter, TokenStream};
use quote::quote;
use syn::parse::{Parse, ParseStream};
use syn::{Ident, Token, Type};

use super::header::{parse_inside, take_group};
use super::term::parse_modifier;
use super::types::ungrouped;
use super::{Scope, Selection, Trees, last_name, text_of, unknown};

pub struct Use {
    pub name: Ident,
    pub kind: UseKind,
}

pub enum UseKind {
    Resource { ty: Type, mutable: bool, optional: bool },
    View(Selection),
    Events(Type),
    Watch(Type),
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
        "watch" if mutable.is_some() => {
            refuse("`watch` only reads; change the resource with `commands.insert_resource`")
        }
        "view" => {
            let group = input.parse::<Option<Token![in]>>()?.map(|_| input.parse()).transpose()?;
            Ok(UseKind::View(Selection::parse(Some(&arguments), group)?))
        }
        "events" | "watch" => parse_inside(&arguments, |input| {
            let ty = Type::without_plus(input)?;
            input.parse::<Option<Token![,]>>()?;
            match input.is_empty() {
                true => Ok(if word == "events" { UseKind::Events(ty) } else { UseKind::Watch(ty) }),
                false => Err(input.error(format!("`{word}` takes one type; add an entry for each"))),
            }
        }),
        _ => Err(unknown("kind of use", &word, &["view", "events", "watch"])),
    }
}

fn parse_resource(input: ParseStream<'_>, mutable: bool) -> syn::Result<UseKind> {
    if let Some((_, word)) = parse_modifier(input)? {
        input.parse::<Option<Token![mut]>>()?;
        let name = text_of(&Type::without_plus(input)?);
        let message = format!(
            "`{word}` is for components; to follow a resource, write `watch({name})` and ask its `changed()` or `before()`"
        );
        return Err(syn::Error::new(word.span(), message));
    }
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
    pub fn declaration(&self, system: &Ident, scope: &Scope<'_>) -> TokenStream {
        match &self.kind {
            UseKind::Resource { ty, mutable, optional } => {
                let required = !optional;
                let call = scope.generic_call(ty, "GenericResource", quote!(#system, #mutable, #required));
                call.map_or_else(|| quote!(#system.resource::<#ty>(#mutable, #required);), |call| quote!(#call;))
            }
            UseKind::Watch(ty) => {
                let call = scope.generic_call(ty, "GenericWatch", quote!(#system));
                call.map_or_else(|| quote!(#system.watch::<#ty>();), |call| quote!(#call;))
            }
            UseKind::View(view) => {
                let terms = view.declaration(scope);
                quote!(#system.view() #terms;)
            }
            UseKind::Events(ty) => {
                let call = scope.generic_call(ty, "GenericEvents", quote!(#system));
                call.map_or_else(|| quote!(#system.events::<#ty>();), |call| quote!(#call;))
            }
            UseKind::World(ty) => quote!(#system.world::<#ty>();),
        }
    }

    /// The type that fetches it. A view keeps its type where it is only read, so that one helper serves both.
    pub fn fetch_type(&self, rift: &Trees, writable: bool) -> TokenStream {
        let fetch = match &self.kind {
            UseKind::Resource { ty, mutable, optional } => match (*mutable && writable, optional) {
                (false, false) => quote!(Read<#ty>),
                (true, false) => quote!(Write<#ty>),
                (false, true) => quote!(MaybeRead<#ty>),
                (true, true) => quote!(MaybeWrite<#ty>),
            },
            UseKind::View(view) => match (view.item_type(rift), &view.group) {
                (item, None) => quote!(ViewOf<#item>),
                (item, Some(group)) => quote!(GroupViewOf<#item, #group>),
            },
            UseKind::Events(ty) => quote!(EventsOf<#ty>),
            UseKind::Watch(ty) => quote!(WatchOf<#ty>),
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
