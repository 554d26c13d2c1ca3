use proc_macro2::{Group, TokenStream};
use quote::quote;

use super::parse::System;
use super::reserving::may_reserve;
use super::{Clash, deferred_checks};
use crate::syntax::{
    Block, Header, Listed, Scope, Selection, TermKind, Use, bind_names, conditions_and_lint_levels, hidden,
    import_fallback, is_editor, local, mark_used, mentions, text_of,
};

/// The type, with a `System` impl that holds `items`.
fn system_type(rift: &TokenStream, header: &Header, items: TokenStream) -> TokenStream {
    let (definition, vis) = (header.type_definition(), &header.vis);
    let (as_system, inherent) = (header.impl_line(quote!(#rift::System)), header.inherent_impl_line());
    let bound = (!header.generics.params.is_empty()).then(|| quote!(where Self: #rift::System));
    quote! {
        #definition
        #as_system { #items }
        #inherent {
            /// Runs this system by itself, for unit tests.
            #[inline]
            #vis fn run_once(world: &mut #rift::World) -> #rift::Result<()> #bound {
                <Self as #rift::System>::run_once(world)
            }
        }
    }
}

/// The bound makes both lifetimes early-bound. rustc records the span of a late-bound one, so after any edit of the
/// macro's input a debug build would compile the loops of every system in the crate again.
fn runner_parameters(rift: &TokenStream) -> TokenStream {
    let runner = hidden("runner");
    quote!(<'call, 'tick: 'call>(#runner: &'call mut #rift::__private::Runner<'tick>))
}

pub fn stub(rift: &TokenStream, header: &Header) -> TokenStream {
    system_type(rift, header, quote!(fn declare(_: &mut #rift::__private::Declaration) {}))
}

impl System<'_> {
    pub fn expand(&self, rift: &TokenStream, clashes: &[Clash<'_>]) -> TokenStream {
        let members =
            self.members.as_ref().map(|(_, members)| Listed::phase_function(rift, &local("members"), members));
        let items = [Some(self.declare(rift)), self.when(rift), self.bodies(rift), members, self.render_fault(rift)];
        let system = system_type(rift, self.header, items.into_iter().flatten().collect());
        let checks = deferred_checks(rift, self.header, clashes);
        quote!(#system #checks)
    }

    fn declare(&self, rift: &TokenStream) -> TokenStream {
        let system = local("system");
        let scope = &Scope { rift, generics: self.header.generic_names() };
        let (name, signature) = (self.name.iter(), self.signature.iter().map(|signature| signature.declaration(scope)));
        let mut blocks = [&self.order_by, &self.run, &self.cleanup].into_iter().flatten();
        let uses = self.uses.iter().map(|entry| entry.declaration(&system, scope));
        let flags = [
            (self.parallel.is_some(), quote!(parallel)),
            (self.unordered.is_some(), quote!(unordered)),
            (self.when.is_some(), quote!(has_when)),
            (self.order_by.is_some(), quote!(has_order_by)),
            (self.cleanup.is_some(), quote!(has_cleanup)),
            (blocks.any(|block| may_reserve(block.statements())), quote!(may_reserve)),
        ];
        let flags = flags.into_iter().filter_map(|(is_set, flag)| is_set.then_some(flag));
        quote! {
            fn declare(#system: &mut #rift::__private::Declaration) {
                #(#system.named(#name);)*
                #(#system.signature() #signature;)*
                #(#uses)*
                #(#system.#flags = true;)*
            }
        }
    }

    /// Those of `names` that no use has taken.
    fn unshadowed<'n>(&self, names: Vec<(&'n str, TokenStream, bool)>) -> Vec<(&'n str, TokenStream, bool)> {
        names.into_iter().filter(|(name, ..)| self.uses.iter().all(|entry| entry.name != name)).collect()
    }

    fn bind_uses(&self, writable: bool) -> Option<TokenStream> {
        let uses = hidden("uses");
        let bindings = self.uses.iter().map(|entry| (&entry.name, writable && entry.needs_mut_binding()));
        let patterns =
            bindings.clone().map(|(name, is_mutable)| if is_mutable { quote!(mut #name) } else { quote!(#name) });
        let used = bindings.map(|(name, is_mutable)| mark_used(name, is_mutable));
        (!self.uses.is_empty()).then(|| quote!(let (#(#patterns,)*) = #uses; #(#used)*))
    }

    /// Only the uses that the condition mentions are fetched for it, so a skipped system costs and needs no others.
    fn when(&self, rift: &TokenStream) -> Option<TokenStream> {
        let block = self.when.as_ref().filter(|_| !self.shares_uses())?;
        let (runner, time, uses) = (hidden("runner"), hidden("now"), hidden("uses"));
        let is_mentioned = |entry: &Use| !mentions(&block.body, &entry.name.to_string()).is_empty();
        let types = self.uses.iter().map(|entry| match is_mentioned(entry) {
            true => entry.fetch_type(rift, false),
            false => quote!(#rift::__private::Unused),
        });
        let method = if self.world().is_some() { quote!(when_world) } else { quote!(when::<(#(#types,)*)>) };
        let body = self.condition(block, quote!(#time), self.bind_uses(false));
        let parameters = runner_parameters(rift);
        Some(quote! {
            fn when #parameters -> #rift::__private::Step<::core::primitive::bool> {
                #runner.#method(|#time, #uses| #body)
            }
        })
    }

    fn condition(&self, block: &Block, time: TokenStream, bound_uses: Option<TokenStream>) -> Group {
        let mut body = block.body.clone();
        let names = bind_names(&mut body, &self.unshadowed(vec![("time", time, false)]));
        block.with_setup(quote!(#names #bound_uses), TokenStream::new(), body)
    }

    /// Whether each use is one variable for all the blocks. An editor needs that to rename it in them all.
    fn shares_uses(&self) -> bool {
        is_editor() && self.members.is_none()
    }

    /// Puts `when` and the calls of the passes into one more pass, which `first` begins and which binds the uses. Only an
    /// editor sees this, and it checks no borrows.
    fn with_shared_uses(&self, rift: &TokenStream, first: TokenStream, calls: TokenStream) -> TokenStream {
        let (turn, uses, bound_uses) = (hidden("turn"), hidden("uses"), self.bind_uses(true));
        let when = self.when.iter().map(|block| self.condition(block, quote!(#turn.time()), None));
        quote!(#first(#rift::__private::Pass::Run, |#turn, _, #uses| { #bound_uses #(let _ = || -> bool #when;)* #calls }))
    }

    fn closure(&self, block: &Block) -> TokenStream {
        let (turn, item, uses) = (hidden("turn"), hidden("item"), hidden("uses"));
        let entity = self.signature.as_ref().map(|_| ("entity", quote!(#turn.entity()), false));
        let always = [
            ("commands", quote!(&#turn.commands()), false),
            ("time", quote!(#turn.time()), false),
            ("rng", quote!(&mut #turn.rng()), true),
        ];
        let mut body = if block.keyword == "order_by" { block.body.clone() } else { block.statements() };
        let names = bind_names(&mut body, &self.unshadowed(entity.into_iter().chain(always).collect()));
        let bound_uses = self.bind_uses(true).filter(|_| !self.shares_uses());
        let body = block.with_setup(quote!(#names #bound_uses), quote!(#item), body);
        // The walk has a few loops, and each needs the body inside it to be vectorised.
        let inline = self.signature.as_ref().map(|_| quote!(#[cfg_attr(not(debug_assertions), inline(always))]));
        quote!(#inline |#turn, #item, #uses| #body)
    }

    fn bodies(&self, rift: &TokenStream) -> Option<TokenStream> {
        if self.members.is_some() {
            return None;
        }
        let (runner, passes) = (hidden("runner"), hidden("passes"));
        let blocks = [(&self.run, quote!(Run)), (&self.cleanup, quote!(Cleanup))].into_iter();
        let arguments = blocks.filter_map(|(block, pass)| {
            let closure = self.closure(block.as_ref()?);
            Some(quote!(#rift::__private::Pass::#pass, #closure))
        });
        let calls = if self.world().is_some() && self.shares_uses() {
            self.with_shared_uses(rift, quote!(#runner.exclusive), quote!(#(_ = #runner.exclusive(#arguments);)*))
        } else if self.world().is_some() {
            quote!(#(#runner.exclusive(#arguments)?;)* ::core::result::Result::Ok(()))
        } else {
            let signature = self.signature.as_ref().map_or(quote!(()), |signature| signature.tuple_type(rift));
            let uses = self.uses.iter().map(|entry| entry.fetch_type(rift, true));
            let key = self.order_by.iter().map(|block| self.closure(block));
            let method = match (&self.signature, &self.parallel) {
                (None, _) => quote!(once),
                (_, None) => quote!(each),
                (_, Some(_)) => quote!(each_in_parallel),
            };
            let mut calls = quote!(#(let mut #passes = #passes.order_by(#key);)* #(#passes.#method(#arguments);)*);
            if self.shares_uses() {
                calls = self.with_shared_uses(rift, quote!(#passes.once), calls);
            }
            quote!(#runner.passes::<#signature, (#(#uses,)*)>(|#passes| { #calls }))
        };
        let parameters = runner_parameters(rift);
        Some(quote!(fn bodies #parameters -> #rift::__private::Step { #calls }))
    }

    fn render_fault(&self, rift: &TokenStream) -> Option<TokenStream> {
        let title = self.title();
        let writes = |probe: TokenStream, marking: &str, ty: &syn::Type| {
            let message = format!(
                "`{title}` runs in `render` and writes `{}`, so the frame rate could change the game; \
                 mark that `#[{marking}(transient)]`, or list the system in another phase",
                text_of(ty)
            );
            quote!((#rift::__private::#probe::<#ty>::IS_LASTING, ::core::option::Option::Some(#message)))
        };
        let components = self.signature.iter().chain(self.windows()).flat_map(Selection::written);
        let components = components.map(|term| match term.kind {
            TermKind::Pair => writes(quote!(RelationProbe), "relation", &term.ty),
            _ => writes(quote!(ComponentProbe), "component", &term.ty),
        });
        let resources = self
            .resources()
            .filter(|(_, mutable)| *mutable)
            .map(|(ty, _)| writes(quote!(ResourceProbe), "resource", ty));
        let world = self.world().map(|_| {
            let message = format!("`{title}` runs in `render` and uses `mut World`; use views and transient data, or list it in another phase");
            quote!((true, ::core::option::Option::Some(#message)))
        });
        let members = self.members.iter().flat_map(|(_, members)| members);
        let members = members.map(|Listed { attrs, ty }| {
            let attrs = conditions_and_lint_levels(attrs);
            quote!(#attrs (true, #rift::__private::SystemProbe::<#ty>::RENDER_FAULT))
        });
        let checks: Vec<_> = components.chain(resources).chain(world).chain(members).collect();
        (!checks.is_empty()).then(|| {
            let import = import_fallback(rift, quote!(Fallback));
            quote! {
                const RENDER_FAULT: ::core::option::Option<&'static ::core::primitive::str> = {
                    #import
                    #rift::__private::first_fault(&[#(#checks),*])
                };
            }
        })
    }
}
