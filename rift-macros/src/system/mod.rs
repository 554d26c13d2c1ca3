//! `system!`

mod check;
mod expand;
mod parse;
mod reserving;

pub use check::{Clash, clashes_within, deferred_checks};
use proc_macro2::TokenStream;
use quote::quote;

use crate::syntax::expand_each;

pub fn expand(input: TokenStream) -> TokenStream {
    expand_each(
        input,
        |rift, header| {
            let system = parse::System::parse(header)?;
            if let Some(question) = system.conditions.ask(rift, quote!(expand_system)) {
                return Ok(question);
            }
            let clashes = system.clashes();
            system.check(&clashes)?;
            Ok(system.expand(rift, &clashes))
        },
        expand::stub,
    )
}
