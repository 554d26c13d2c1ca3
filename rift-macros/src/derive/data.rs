//! `Component`, `Resource`, `Event` and `Relation`.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::{DeriveInput, Generics, Ident, parse_quote};

use super::Role;
use super::fields::exact_comparison;
use super::generated::as_generated;
use super::options::Options;
use super::property::{field_swapper, properties};
use super::requires;
use crate::shorthand::will_make_serializable;
use crate::syntax::{deprecation_allowance, import_fallback, local};

pub fn expand(role: Role, input: TokenStream) -> TokenStream {
    let input: DeriveInput = match syn::parse2(input) {
        Ok(input) => input,
        Err(error) => return error.into_compile_error(),
    };
    let mut options = Options::default();
    let parsed = options.parse_role(role, &input.attrs).and_then(|()| match input.generics.lifetimes().next() {
        Some(lifetime) => {
            Err(syn::Error::new_spanned(lifetime, format!("a {} owns its data, so it takes no lifetime", role.word())))
        }
        None => properties(&options.rift(), &input),
    });
    let derive = Derive { role, rift: options.rift(), input: &input, options };
    match parsed {
        Ok(properties) => derive.expand(&properties),
        Err(error) => {
            let (error, stub) = (error.into_compile_error(), derive.impl_line(derive.trait_path(), TokenStream::new()));
            let (items, beside) = derive.relation_parts().unzip();
            quote!(#error #stub { #items } #beside)
        }
    }
}

struct Derive<'a> {
    role: Role,
    rift: TokenStream,
    input: &'a DeriveInput,
    options: Options,
}

impl Derive<'_> {
    fn is_generic(&self) -> bool {
        !self.input.generics.params.is_empty()
    }

    fn trait_path(&self) -> TokenStream {
        let rift = &self.rift;
        match self.role {
            Role::Component => quote!(#rift::Component),
            Role::Resource => quote!(#rift::Resource),
            Role::Event => quote!(#rift::Event),
            Role::Relation => quote!(#rift::Relation),
        }
    }

    /// A generic type has the trait for those arguments that give it `bounds`, each of which follows a `+`.
    fn impl_line(&self, of_trait: TokenStream, bounds: TokenStream) -> TokenStream {
        let mut generics: Generics = self.input.generics.clone();
        if self.is_generic() {
            let bound = parse_quote!(Self: ::core::marker::Send + ::core::marker::Sync + 'static #bounds);
            generics.make_where_clause().predicates.push(bound);
        }
        let ((params, arguments, conditions), name) = (generics.split_for_impl(), as_generated(&self.input.ident));
        let allowance = deprecation_allowance(&self.input.attrs);
        quote!(#[automatically_derived] #allowance impl #params #of_trait for #name #arguments #conditions)
    }

    fn expand(&self, properties: &[TokenStream]) -> TokenStream {
        let Self { rift, options, .. } = self;
        let saveable = options.serializable.is_some().then(|| quote!(+ #rift::__private::Saveable));
        let clone = options.clone.is_some().then(|| quote!(+ ::core::clone::Clone));
        let default = options.default.is_some().then(|| quote!(+ ::core::default::Default));
        let header = self.impl_line(self.trait_path(), quote!(#saveable #clone #default));
        let (requires, (of_relation, beside)) =
            (requires::constant(rift, &options.requires), self.relation_parts().unzip());

        let transient = options.transient.as_ref().map(|_| {
            quote!(
                const TRANSIENT: ::core::primitive::bool = true;
            )
        });
        let hook_constant = |name: &str, hook: &Option<TokenStream>| {
            hook.as_ref().map(|hook| {
                let name = local(name);
                // With a variable of its own, a hook of the wrong type gives an error that says nothing of `Some`.
                let (variable, ty) = (local("hook"), quote!(#rift::__private::Hook<Self>));
                quote! {
                    const #name: ::core::option::Option<#ty> = {
                        let #variable: #ty = #hook;
                        ::core::option::Option::Some(#variable)
                    };
                }
            })
        };
        let hooks = [hook_constant("ON_ATTACH", &options.on_attach), hook_constant("ON_DETACH", &options.on_detach)];
        let import = import_fallback(rift);
        let (description, registration) =
            (self.description(properties), options.serializable.as_ref().map(|_| self.registration()));
        quote! {
            #header {
                #transient
                #(#hooks)*
                #requires
                #of_relation

                fn __describe() -> #rift::__private::Description<Self> {
                    #import
                    #description
                }
            }
            #beside
            #registration
        }
    }

    /// For a relation: the items of its impl that say how it is stored, and the impls beside that one.
    fn relation_parts(&self) -> Option<(TokenStream, TokenStream)> {
        let (rift, &Options { is_one, is_symmetric, despawns_sources, .. }) = (&self.rift, &self.options);
        (self.role == Role::Relation).then_some(())?;
        let (list, saved) = if is_one && !is_symmetric {
            (quote!(One), quote!(saved_in_one))
        } else {
            (quote!(Many), quote!(saved_in_many))
        };
        let description = match (&self.options.transient, &self.options.serializable) {
            (Some(_), _) => quote!(__rift::Description::new()),
            (None, Some(_)) => quote!(__rift::Detect(__rift::Description::<Self>::new()).#saved().if_copy().0),
            (None, None) => {
                quote!(__rift::Detect(__rift::Description::<__rift::#list<Self>>::new()).if_clone().if_copy().0)
            }
        };
        let import = import_fallback(rift);
        let items = quote! {
            type __Targets = #rift::__private::#list<Self>;
            const __RULES: #rift::__private::Rules = #rift::__private::Rules {
                is_one: #is_one,
                is_symmetric: #is_symmetric,
                despawns_sources: #despawns_sources,
            };

            fn __describe_targets() -> #rift::__private::Description<#rift::__private::#list<Self>> {
                #import
                #description
            }
        };
        let relation = self.trait_path();
        let excludable = self.impl_line(quote!(#rift::Excludable), quote!(+ #relation));
        let one = self.impl_line(quote!(#rift::OneRelation), quote!(+ #relation));
        let one = is_one.then(|| quote!(#[diagnostic::do_not_recommend] #one {}));
        let beside = quote! {
            #[diagnostic::do_not_recommend]
            #excludable {
                fn __pool_type() -> &'static #rift::__private::TypeInfo {
                    #rift::__private::TypeInfo::component::<<Self as #rift::Relation>::__Targets>()
                }
            }
            #one
        };
        Some((items, beside))
    }

    fn description(&self, properties: &[TokenStream]) -> TokenStream {
        let Self { rift, options, .. } = self;
        let at = |word: &Ident| Span::call_site().located_at(word.span());
        let optional = |value: Option<TokenStream>| {
            value.map_or(quote!(::core::option::Option::None), |value| quote!(::core::option::Option::Some(#value)))
        };
        let clone = options.clone.as_ref().map(|word| quote_spanned!(at(word)=> .cloneable()));
        let serializable = options.serializable.as_ref().map(|word| {
            let (name, version) = (optional(options.name.as_ref().map(|name| quote!(#name))), options.version());
            let migrate = optional(options.migrate.clone());
            quote_spanned!(at(word)=> .serializable(#name, #version, #migrate))
        });
        let default = options.default.as_ref().map(|word| quote_spanned!(at(word)=> .made_by_default()));
        let category = options.category.iter();
        // Editors reach a value through serde, so only a serializable type's fields are of use to them.
        let properties = (serializable.is_some() && !properties.is_empty())
            .then(|| quote!(.properties(const { &[#(#properties),*] })));
        let swapper = serializable.as_ref().and_then(|_| field_swapper(self.input)).into_iter();
        let stated = quote!(#rift::__private::Description::<Self>::new() #clone #serializable #default #(.category(#category))* #properties #(.swapping(#swapper))*);
        let is_followed = self.role == Role::Component && !self.is_generic();
        let exact = exact_comparison(self.input).filter(|_| is_followed).into_iter();
        match (&options.transient, &options.serializable) {
            (Some(_), _) => stated,
            (None, Some(_)) => {
                quote!(#rift::__private::Detect(#stated).if_copy().if_partial_eq() #(.if_plain(#exact))*.0)
            }
            (None, None) => quote!(#rift::__private::Detect(#stated).if_clone().if_copy() #(.if_plain(#exact))*.0),
        }
    }

    /// Lets a load find the type: at link time, or through `register`.
    fn registration(&self) -> TokenStream {
        let (rift, name) = (&self.rift, as_generated(&self.input.ident));
        let info = |role: Role| {
            let function = local(role.word());
            quote!(#rift::__private::TypeInfo::#function)
        };
        let own = info(self.role);
        let linked = (!self.is_generic()).then(|| {
            quote! {
                #rift::__private::inventory::submit!(#rift::__private::LinkedType(#own::<#name>));
            }
        });
        // A type may play several roles, and the first of its derives speaks for them all.
        let is_saved = |role: &Role| {
            let mut options = Options::default();
            options.parse_role(*role, &self.input.attrs).is_ok() && options.serializable.is_some()
                || will_make_serializable(role.word(), &self.input.attrs, rift)
        };
        let mut roles = Role::ALL.to_vec();
        roles.retain(is_saved);
        let registrable = (roles.first() == Some(&self.role)).then(|| {
            let bounds = roles.iter().map(|&role| {
                Derive { role, rift: rift.clone(), input: self.input, options: Options::default() }.trait_path()
            });
            let (header, infos) = (
                self.impl_line(quote!(#rift::Serializable), quote!(#(+ #bounds)*)),
                roles.iter().map(|&role| info(role)),
            );
            quote! {
                #header {
                    fn __roles() -> ::std::vec::Vec<&'static #rift::__private::TypeInfo> {
                        ::std::vec![#(#infos::<Self>()),*]
                    }
                }
            }
        });
        quote!(#linked #registrable)
    }
}
