//! `group!`

mod expand;
mod parse;

use proc_macro2::TokenStream;

use crate::syntax::expand_each;

pub fn expand(input: TokenStream) -> TokenStream {
    expand_each(input, |rift, header| Ok(parse::Group::parse(header)?.expand(rift, header)), expand::stub)
}
