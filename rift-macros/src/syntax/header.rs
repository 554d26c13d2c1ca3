//! What comes before the braces of a system, a loop or a group.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::quote;
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, GenericParam, Generics, Ident, Token, Type, Visibility};

use super::skip_separators;

/// `attributes visibility Name<generics>? (signature)? (in Group)? (where …)? { body }?`, with the groups unparsed, so
/// that a mistake in one item leaves the others whole.
pub struct Header {
    pub attrs: Vec<Attribute>,
    pub vis: Visibility,
    pub name: Ident,
    pub generics: Generics,
    pub signature: Option<Group>,
    pub group: Option<Type>,
    pub body: Option<Group>,
}

/// The next group, if it has this delimiter. It looks through the invisible one around a forwarded fragment.
pub fn take_group(input: ParseStream<'_>, delimiter: Delimiter) -> syn::Result<Option<Group>> {
    input.step(|cursor| {
        let Some((inside, span, rest)) = cursor.group(delimiter) else { return Ok((None, *cursor)) };
        let mut group = Group::new(delimiter, inside.token_stream());
        group.set_span(span.join());
        Ok((Some(group), rest))
    })
}

impl Header {
    fn parse_name(input: ParseStream<'_>) -> syn::Result<Self> {
        let (attrs, vis) = (Attribute::parse_outer(input)?, input.parse()?);
        if input.peek(Token![struct]) || input.peek(Token![fn]) {
            let keyword: TokenTree = input.parse()?;
            return Err(syn::Error::new(keyword.span(), format!("write the name without `{keyword}`")));
        }
        Ok(Self {
            attrs,
            vis,
            name: input.parse()?,
            generics: Generics::default(),
            signature: None,
            group: None,
            body: None,
        })
    }

    fn parse_rest(&mut self, input: ParseStream<'_>) -> syn::Result<()> {
        let generics: Generics = input.parse()?;
        if let Some(lifetime) = generics.lifetimes().next() {
            return Err(syn::Error::new_spanned(
                lifetime,
                format!("`{}` keeps no state, so it takes no lifetime", self.name),
            ));
        }
        self.generics = generics;
        self.signature = take_group(input, Delimiter::Parenthesis)?;
        if input.parse::<Option<Token![in]>>()?.is_some() {
            self.group = Some(input.parse()?);
        }
        self.generics.where_clause = input.parse()?;
        self.body = take_group(input, Delimiter::Brace)?;
        Ok(())
    }

    /// Parses what is between the braces, which must be there.
    pub fn parse_body<T>(
        &self,
        example: &str,
        parse: impl FnOnce(ParseStream<'_>) -> syn::Result<T>,
    ) -> syn::Result<T> {
        let missing = || syn::Error::new(self.name.span(), format!("`{}` needs braces: `{{ {example} }}`", self.name));
        parse_inside(self.body.as_ref().ok_or_else(missing)?, parse)
    }

    pub fn generic_names(&self) -> Vec<&Ident> {
        let types = self.generics.type_params().map(|param| &param.ident);
        types.chain(self.generics.const_params().map(|param| &param.ident)).collect()
    }

    /// The attributes that every generated item must repeat: conditions, and lint levels for the bodies.
    pub fn shared_attrs(&self) -> TokenStream {
        let shared = ["cfg", "allow", "warn", "deny", "forbid", "expect"];
        let attrs = self.attrs.iter().filter(|attr| shared.iter().any(|name| attr.path().is_ident(name)));
        attrs.map(without_expectation).collect()
    }

    /// The zero-sized type itself.
    pub fn type_definition(&self) -> TokenStream {
        let Self { vis, name, generics, .. } = self;
        let attrs = self.attrs.iter().map(without_expectation);
        let params: Vec<_> = generics.type_params().map(|param| &param.ident).collect();
        let marker = (!params.is_empty()).then(|| quote!((::core::marker::PhantomData<fn() -> (#(#params,)*)>)));
        // Its bounds stay on the impls, where they may name private traits.
        let bare = generics.params.iter().map(|param| match param {
            GenericParam::Type(param) => {
                let mut param = param.clone();
                param.bounds.clear();
                param.colon_token = None;
                quote!(#param)
            }
            other => quote!(#other),
        });
        let bare = (!generics.params.is_empty()).then(|| quote!(<#(#bare),*>));
        quote!(#(#attrs)* #vis struct #name #bare #marker;)
    }

    /// `impl<…> Trait for Name<…> where …`, or the inherent form.
    pub fn impl_line(&self, of_trait: Option<TokenStream>) -> TokenStream {
        let mut generics = self.generics.clone();
        for param in self.generics.type_params().map(|param| &param.ident) {
            generics.make_where_clause().predicates.push(syn::parse_quote!(#param: 'static));
        }
        let (params, arguments, conditions) = generics.split_for_impl();
        let (attrs, name) = (self.shared_attrs(), &self.name);
        let private =
            (of_trait.is_none() && !self.generics.params.is_empty()).then(|| quote!(#[allow(private_bounds)]));
        let of_trait = of_trait.map(|path| quote!(#path for));
        quote!(#attrs #private impl #params #of_trait #name #arguments #conditions)
    }
}

/// An `expect` cannot hold on each of several generated items, so it becomes an `allow`.
fn without_expectation(attr: &Attribute) -> TokenStream {
    match attr.meta.require_list() {
        Ok(list) if attr.path().is_ident("expect") => {
            let lints = &list.tokens;
            quote!(#[allow(#lints)])
        }
        _ => quote!(#attr),
    }
}

/// Parses a group's contents, so that an early end points at the group and not at the whole macro.
pub fn parse_inside<T>(group: &Group, parse: impl FnOnce(ParseStream<'_>) -> syn::Result<T>) -> syn::Result<T> {
    let mut braces = Group::new(Delimiter::Brace, group.stream());
    braces.set_span(group.span());
    let inside = |input: ParseStream<'_>| {
        let contents;
        syn::braced!(contents in input);
        parse(&contents)
    };
    inside.parse2(TokenTree::Group(braces).into())
}

/// Expands each item of `[path to Rift] item item …`. An item with a mistake gives its error and `stub`, so that its
/// uses raise no more.
pub fn expand_each(
    input: TokenStream,
    expand: impl Fn(&TokenStream, &Header) -> syn::Result<TokenStream>,
    stub: impl Fn(&TokenStream, &Header) -> TokenStream,
) -> TokenStream {
    let mut output = TokenStream::new();
    let items = |input: ParseStream<'_>| {
        let rift =
            take_group(input, Delimiter::Bracket)?.ok_or_else(|| input.error("expected a path to Rift"))?.stream();
        // After a broken header, tokens are skipped without further errors until an item begins.
        let mut is_lost = false;
        while !input.is_empty() {
            let mut header = match Header::parse_name(input) {
                Ok(header) => header,
                Err(error) => {
                    if !std::mem::replace(&mut is_lost, true) {
                        output.extend(error.into_compile_error());
                    }
                    if !input.peek(Ident) && !input.is_empty() {
                        input.parse::<TokenTree>()?;
                    }
                    continue;
                }
            };
            let parsed = header.parse_rest(input);
            if parsed.is_err() {
                while !input.is_empty() && take_group(input, Delimiter::Brace)?.is_none() {
                    input.parse::<TokenTree>()?;
                }
            }
            match parsed.and_then(|()| expand(&rift, &header)) {
                Ok(tokens) => output.extend(tokens),
                Err(error) => {
                    let errors = (!is_lost).then(|| error.into_compile_error());
                    output.extend([errors.unwrap_or_default(), stub(&rift, &header)]);
                }
            }
            is_lost = header.body.is_none() && header.signature.is_none();
            skip_separators(input)?;
        }
        Ok(())
    };
    if let Err(error) = items.parse2(input) {
        output.extend(error.into_compile_error());
    }
    output
}
