//! What comes before the braces of a system, a loop or a group.

use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Generics, Ident, Token, Type, Visibility};

use super::attributes::{allow_if_deprecated, conditions_and_lint_levels, without_expectations};
use super::conditions::parse_answers;
use super::editor::take_tolerated;
use super::{Trees, skip_separators, tolerate, type_parameters};

/// `attributes visibility Name<generics>? (signature)? (in Group)? (where …)? { body }?`, with the groups unparsed, so
/// that a mistake in one item leaves the others whole.
pub struct Header {
    /// Whether each `#[cfg]` inside the item holds, as far as rustc has been asked.
    pub answers: Vec<bool>,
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
        if let Some((TokenTree::Group(group), rest)) = cursor.token_tree()
            && group.delimiter() == delimiter
        {
            return Ok((Some(group), rest));
        }
        // It may have come through a `macro_rules!`, which wraps it in invisible delimiters.
        let Some((inside, span, rest)) = cursor.group(delimiter) else { return Ok((None, *cursor)) };
        let mut group = Group::new(delimiter, inside.token_stream());
        group.set_span(span.join());
        Ok((Some(group), rest))
    })
}

impl Header {
    fn parse_name(input: ParseStream<'_>) -> syn::Result<Self> {
        let (answers, attrs, vis) = (parse_answers(input)?, Attribute::parse_outer(input)?, input.parse()?);
        if input.peek(Token![struct]) || input.peek(Token![fn]) {
            let keyword: TokenTree = input.parse()?;
            return Err(syn::Error::new(keyword.span(), format!("write the name without `{keyword}`")));
        }
        Ok(Self {
            answers,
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
    pub fn parse_body(
        &self,
        example: &str,
        parse: &mut dyn FnMut(ParseStream<'_>) -> syn::Result<()>,
    ) -> syn::Result<()> {
        let missing = || syn::Error::new(self.name.span(), format!("`{}` needs braces: `{{ {example} }}`", self.name));
        tolerate(self.body.as_ref().ok_or_else(missing))?.map_or(Ok(()), |body| parse_inside(body, parse))
    }

    pub fn generic_names(&self) -> Vec<&Ident> {
        let mut names = Vec::new();
        for param in &self.generics.params {
            match param {
                syn::GenericParam::Type(param) => names.push(&param.ident),
                syn::GenericParam::Const(param) => names.push(&param.ident),
                syn::GenericParam::Lifetime(_) => {}
            }
        }
        names
    }

    /// The attributes that every generated item must repeat: conditions, and lint levels for the bodies.
    pub fn shared_attrs(&self) -> Trees {
        conditions_and_lint_levels(&self.attrs)
    }

    /// The name by which generated code refers to the type. For a deprecated type that is an alias, which raises no
    /// warning. An `allow` on the impls would also silence the user's bodies.
    pub fn own_name(&self) -> Ident {
        match allow_if_deprecated(&self.attrs).is_empty() {
            true => self.name.clone(),
            false => format_ident!("__Undeprecated{}", self.name, span = Span::call_site()),
        }
    }

    /// The zero-sized type itself.
    pub fn type_definition(&self) -> TokenStream {
        let Self { vis, name, generics, .. } = self;
        let params = type_parameters(generics);
        let marker = (!params.is_empty()).then(|| quote!((::core::marker::PhantomData<fn() -> (#(#params,)*)>)));
        let (bare, allow) = (self.bare_generics(), allow_if_deprecated(&self.attrs));
        let alias = (!allow.is_empty()).then(|| {
            let (shared, alias, (_, arguments, _)) = (self.shared_attrs(), self.own_name(), generics.split_for_impl());
            quote!(#shared #allow type #alias #bare = #name #arguments;)
        });
        let attrs = without_expectations(&self.attrs);
        quote!(#attrs #vis struct #name #bare #marker; #alias)
    }

    /// The parameters without their bounds. Those stay on the trait impls, where they may name private traits.
    fn bare_generics(&self) -> Generics {
        let mut bare = Generics { where_clause: None, ..self.generics.clone() };
        for param in bare.type_params_mut() {
            param.bounds.clear();
            param.colon_token = None;
        }
        bare
    }

    /// `impl<…> Trait for Name<…> where …`
    pub fn impl_line(&self, of_trait: TokenStream) -> TokenStream {
        let mut generics = self.generics.clone();
        for param in &type_parameters(&self.generics) {
            generics.make_where_clause().predicates.push(syn::parse_quote!(#param: 'static));
        }
        let (params, arguments, conditions) = generics.split_for_impl();
        let (attrs, name) = (self.shared_attrs(), self.own_name());
        quote!(#attrs impl #params #of_trait for #name #arguments #conditions)
    }

    /// `impl<…> Name<…>`, without bounds.
    pub fn inherent_impl_line(&self) -> TokenStream {
        let (attrs, name, generics) = (self.shared_attrs(), self.own_name(), self.bare_generics());
        let (params, arguments, _) = generics.split_for_impl();
        quote!(#attrs impl #params #name #arguments)
    }
}

/// The item as the user wrote it.
impl ToTokens for Header {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Self { attrs, vis, name, generics, signature, body, .. } = self;
        let (group, bounds) = (self.group.iter(), &generics.where_clause);
        tokens.extend(quote!(#(#attrs)* #vis #name #generics #signature #(in #group)* #bounds #body));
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
    expand: fn(&Trees, &Header) -> syn::Result<TokenStream>,
    stub: fn(&Trees, &Header) -> TokenStream,
) -> TokenStream {
    let mut output = TokenStream::new();
    let items = |input: ParseStream<'_>| {
        let rift = take_group(input, Delimiter::Bracket)?.ok_or_else(|| input.error("expected a path to Rift"))?;
        let rift = Trees::from(rift.stream());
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
            let (expanded, tolerated) = (tolerate(parsed).and_then(|_| expand(&rift, &header)), take_tolerated());
            let (tokens, error) = match expanded {
                Ok(tokens) => (tokens, tolerated),
                Err(error) => (stub(&rift, &header), Some(error)),
            };
            // The error comes last. To complete a word, an editor compares the expansions with and without it by offset.
            tokens.to_tokens(&mut output);
            if let Some(error) = error.filter(|_| !is_lost) {
                error.into_compile_error().to_tokens(&mut output);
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
