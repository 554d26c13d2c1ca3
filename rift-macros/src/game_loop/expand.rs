use proc_macro2::{Literal, TokenStream};
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;

use super::parse::GameLoop;
use super::tick::Tick;
use crate::syntax::{Header, Listed, Trees, conditions_and_lint_levels, import_checks, local, pointing_at, span_of};

impl GameLoop {
    pub fn expand(&self, rift: &Trees, header: &Header) -> TokenStream {
        let (definition, as_phases) = (header.type_definition(), header.impl_line(quote!(#rift::__private::Phases)));
        let tick = self.tick.iter().map(|tick| match tick {
            Tick::Nanoseconds(length) => {
                let length = Literal::u64_unsuffixed(*length);
                quote!(::core::time::Duration::from_nanos(#length))
            }
            Tick::Constant(expr) => quote!(#expr),
        });
        let phases =
            self.phases.iter().map(|(name, systems)| Listed::phase_function(rift, &local(&name.to_string()), systems));
        let survives = self.survives_panics.then(|| {
            quote!(
                const SURVIVE_PANICS: ::core::primitive::bool = true;
            )
        });
        let (calls, checks) = (calls(rift, header), self.checks(rift, header));
        quote! {
            #definition
            #as_phases {
                #(const TICK: ::core::time::Duration = #tick;)*
                #survives
                #(#phases)*
            }
            #calls
            #checks
        }
    }

    /// One constant for each, so that every mistake is reported.
    fn checks(&self, rift: &Trees, header: &Header) -> TokenStream {
        let (name, shared) = (header.own_name(), header.shared_attrs());
        let constant = |attrs: &[syn::Attribute], check: TokenStream| {
            let (attrs, import) = (conditions_and_lint_levels(attrs), import_checks(rift));
            quote!(#shared #attrs const _: () = { #import #check };)
        };
        let mut checks = Vec::new();
        for (_, systems) in self.phases.iter().filter(|(phase, _)| phase == "render") {
            for Listed { attrs, ty } in systems {
                checks.push(constant(attrs, quote_spanned!(span_of(ty)=> __refuse(__System::<#ty>::RENDER_FAULT);)));
            }
        }
        if let Some(Tick::Constant(expr)) = &self.tick {
            let span = pointing_at(expr.span());
            checks.push(constant(
                &[],
                quote_spanned!(span=> __refuse_if(#name::TICK.is_zero(), "a tick must last at least a nanosecond");),
            ));
        }
        quote!(#(#checks)*)
    }
}

/// The calls of `GameLoop` as the loop's own, so that they need no import.
fn calls(rift: &Trees, header: &Header) -> TokenStream {
    let (inherent, vis) = (header.inherent_impl_line(), &header.vis);
    let simple = [
        (local("start"), " Runs `startup`, if it has not run in this world."),
        (local("tick"), " Runs `pre`, `main` and `post`."),
        (local("render"), " Runs `render`."),
        (local("run"), " Runs frames in real time until a system calls `commands.stop()`."),
    ];
    let simple = simple.iter().map(|(call, doc)| {
        quote! {
            #[doc = #doc]
            #[inline]
            #vis fn #call(world: &mut #rift::World) -> #rift::Result<()> {
                <Self as #rift::GameLoop>::#call(world)
            }
        }
    });
    quote! {
        #inherent {
            /// The length of a tick.
            #vis const TICK: ::core::time::Duration = <Self as #rift::GameLoop>::TICK;
            #(#simple)*
            /// Runs the ticks that are due, at most 10, and then `render`.
            #[inline]
            #vis fn frame(world: &mut #rift::World, elapsed: ::core::time::Duration) -> #rift::Result<()> {
                <Self as #rift::GameLoop>::frame(world, elapsed)
            }
            /// The schedule, for printing.
            #[inline]
            #[must_use]
            #vis fn describe() -> #rift::Schedule {
                <Self as #rift::GameLoop>::describe()
            }
        }
    }
}
