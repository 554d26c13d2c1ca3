use proc_macro2::{Group, TokenStream};
use quote::{format_ident, quote};

use super::parse::System;
use super::reserving::may_reserve;
use super::{Clash, deferred_checks};
use crate::syntax::{
    Block, Header, Listed, Scope, TermKind, Trees, Use, bind_names, conditions_and_lint_levels, hidden, import_checks,
    is_editor, local, mark_used, mentions, text_of,
};

/// The type, with a `System` impl that holds `items`.
fn system_type(rift: &Trees, header: &Header, items: TokenStream) -> TokenStream {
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
fn runner_parameters(rift: &Trees) -> TokenStream {
    let runner = hidden("runner");
    quote!(<'call, 'tick: 'call>(#runner: &'call mut #rift::__private::Runner<'tick>))
}

pub fn stub(rift: &Trees, header: &Header) -> TokenStream {
    system_type(rift, header, quote!(fn declare(_: &mut #rift::__private::Declaration) {}))
}

impl System<'_> {
    pub fn expand(&self, rift: &Trees, clashes: &[Clash<'_>]) -> TokenStream {
        let members =
            self.members.as_ref().map(|(_, members)| Listed::phase_function(rift, &local("members"), members));
        let (declare, when, bodies, render_fault) =
            (self.declare(rift), self.when(rift), self.bodies(rift), self.render_fault(rift));
        let flag = (when.is_some() || members.is_some()).then(|| {
            quote!(
                const HAS_WHEN_OR_MEMBERS: ::core::primitive::bool = true;
            )
        });
        let system = system_type(rift, self.header, quote!(#flag #declare #when #bodies #members #render_fault));
        let checks = deferred_checks(rift, self.header, clashes);
        quote!(#system #checks)
    }

    fn declare(&self, rift: &Trees) -> TokenStream {
        let system = local("system");
        let scope = &Scope { rift, generics: self.header.generic_names() };
        let (name, signature) = (self.name.iter(), self.signature.iter().map(|signature| signature.declaration(scope)));
        let mut blocks = [&self.order_by, &self.run, &self.cleanup].into_iter().flatten();
        let uses = self.uses.iter().map(|entry| entry.declaration(&system, scope));
        let flags = [
            (self.parallel.is_some(), "parallel"),
            (self.unordered.is_some(), "unordered"),
            (self.when.is_some(), "has_when"),
            (self.order_by.is_some(), "has_order_by"),
            (self.cleanup.is_some(), "has_cleanup"),
            (blocks.any(|block| block.text.contains("commands") && may_reserve(block.statements())), "may_reserve"),
        ];
        let flags = flags.iter().filter(|(is_set, _)| *is_set).map(|(_, flag)| format_ident!("{flag}"));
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
    fn unshadowed<'n>(&self, names: &[&'n str]) -> Vec<&'n str> {
        let mut names = names.to_vec();
        names.retain(|name| self.uses.iter().all(|entry| entry.name != name));
        names
    }

    fn bind_uses(&self, writable: bool) -> Option<TokenStream> {
        let uses = hidden("uses");
        let bindings = self.uses.iter().map(|entry| (&entry.name, writable && entry.needs_mut_binding()));
        let patterns =
            bindings.clone().map(|(name, is_mutable)| if is_mutable { quote!(mut #name) } else { quote!(#name) });
        let patterns = tuple_of_uses(patterns);
        let used = bindings.map(|(name, is_mutable)| mark_used(name, is_mutable));
        (!self.uses.is_empty()).then(|| quote!(let #patterns = #uses; #(#used)*))
    }

    /// Only the uses that the condition mentions are fetched for it, so a skipped system costs and needs no others.
    fn when(&self, rift: &Trees) -> Option<TokenStream> {
        let block = self.when.as_ref().filter(|_| !self.shares_uses())?;
        let (runner, time, uses) = (hidden("runner"), hidden("now"), hidden("uses"));
        let is_mentioned = |entry: &Use| !mentions(&block.body, &entry.name.to_string()).is_empty();
        let types = self.uses.iter().map(|entry| match is_mentioned(entry) {
            true => entry.fetch_type(rift, false),
            false => quote!(#rift::__private::Unused),
        });
        let types = tuple_of_uses(types);
        let method = if self.world().is_some() { quote!(when_world) } else { quote!(when::<#types>) };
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
        let names = bind_names(&mut body, &block.text, &self.unshadowed(&["time"]), &|_| time.clone());
        block.with_setup(quote!(#names #bound_uses), TokenStream::new(), body)
    }

    /// Whether each use is one variable for all the blocks. An editor needs that to rename it in them all.
    fn shares_uses(&self) -> bool {
        is_editor() && self.members.is_none()
    }

    /// Puts `when` and the calls of the passes into one more pass, which `first` begins and which binds the uses. Only an
    /// editor sees this, and it checks no borrows.
    fn with_shared_uses(&self, rift: &Trees, first: TokenStream, calls: TokenStream) -> TokenStream {
        let (turn, uses, bound_uses) = (hidden("turn"), hidden("uses"), self.bind_uses(true));
        let when = self.when.iter().map(|block| self.condition(block, quote!(#turn.time()), None));
        quote!(#first(#rift::__private::Pass::Run, |#turn, _, #uses| { #bound_uses #(let _ = || -> bool #when;)* #calls }))
    }

    fn closure(&self, block: &Block) -> TokenStream {
        let (turn, item, uses) = (hidden("turn"), hidden("item"), hidden("uses"));
        let value_of = |name: &str| match name {
            "entity" => quote!(#turn.entity()),
            "commands" => quote!(&#turn.commands()),
            "time" => quote!(#turn.time()),
            _ => quote!(&mut #turn.rng()),
        };
        let names = &["entity", "commands", "time", "rng"][usize::from(self.signature.is_none())..];
        let mut body = if block.keyword == "order_by" { block.body.clone() } else { block.statements() };
        let names = bind_names(&mut body, &block.text, &self.unshadowed(names), &value_of);
        let bound_uses = self.bind_uses(true).filter(|_| !self.shares_uses());
        let body = block.with_setup(quote!(#names #bound_uses), quote!(#item), body);
        // The walk has a few loops, and each needs the body inside it to be vectorised.
        let inline = self.signature.as_ref().map(|_| quote!(#[cfg_attr(not(debug_assertions), inline(always))]));
        quote!(#inline |#turn, #item, #uses| #body)
    }

    fn bodies(&self, rift: &Trees) -> Option<TokenStream> {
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
            let signature = self.signature.as_ref().map(|signature| signature.tuple_type(rift));
            let uses = tuple_of_uses(self.uses.iter().map(|entry| entry.fetch_type(rift, true)));
            let key = self.order_by.iter().map(|block| self.closure(block));
            let method = match (&self.signature, &self.parallel) {
                (None, _) => quote!(once),
                _ if self.order_by.is_some() => quote!(each),
                (_, None) => quote!(each::<#signature>),
                (_, Some(_)) => quote!(each_in_parallel::<#signature>),
            };
            let mut calls =
                quote!(#(let mut #passes = #passes.order_by::<#signature, _>(#key);)* #(#passes.#method(#arguments);)*);
            if self.shares_uses() {
                calls = self.with_shared_uses(rift, quote!(#passes.once), calls);
            }
            quote!(#runner.passes::<#uses>(|#passes| { #calls }))
        };
        let parameters = runner_parameters(rift);
        Some(quote!(fn bodies #parameters -> #rift::__private::Step { #calls }))
    }

    fn render_fault(&self, rift: &Trees) -> Option<TokenStream> {
        let title = self.title();
        let writes = |probe: &str, marking: &str, ty: &syn::Type| {
            let probe = format_ident!("{probe}");
            let message = format!(
                "`{title}` runs in `render` and writes `{}`, so the frame rate could change the game; \
                 mark that `#[{marking}(transient)]`, or list the system in another phase",
                text_of(ty)
            );
            quote!(__fault_if(#probe::<#ty>::IS_LASTING, #message))
        };
        let mut checks = Vec::new();
        for selection in self.selections() {
            for term in selection.written() {
                checks.push(match term.kind {
                    TermKind::Pair => writes("__Relation", "relation", &term.ty),
                    _ => writes("__Component", "component", &term.ty),
                });
            }
        }
        for (ty, mutable) in self.resources() {
            if mutable {
                checks.push(writes("__Resource", "resource", ty));
            }
        }
        if self.world().is_some() {
            let message = format!(
                "`{title}` runs in `render` and uses `mut World`; use views and transient data, or list it in another phase"
            );
            checks.push(quote!(__fault_if(true, #message)));
        }
        if let Some((_, members)) = &self.members {
            for Listed { attrs, ty } in members {
                let attrs = conditions_and_lint_levels(attrs);
                checks.push(quote!(#attrs __System::<#ty>::RENDER_FAULT));
            }
        }
        (!checks.is_empty()).then(|| {
            let import = import_checks(rift);
            let fault = match &checks[..] {
                [only] if self.members.is_none() => only.clone(),
                _ => quote!(__first_fault(&[#(#checks),*])),
            };
            quote! {
                const RENDER_FAULT: #rift::__private::RenderFault = {
                    #import
                    #fault
                };
            }
        })
    }
}

/// The types or the patterns of a system's uses, as one tuple. The core knows tuples of up to four, so more than four
/// are a tuple of such tuples.
fn tuple_of_uses(entries: impl Iterator<Item = TokenStream>) -> TokenStream {
    let mut all = Vec::new();
    for entry in entries {
        all.push(entry);
    }
    let tuples = all.chunks(4).map(|chunk| quote!((#(#chunk,)*)));
    if (1..=4).contains(&all.len()) { quote!(#(#tuples)*) } else { quote!((#(#tuples,)*)) }
}
