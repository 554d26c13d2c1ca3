//! `replicate!`

mod expand;
mod parse;

use proc_macro2::TokenStream;

use crate::syntax::expand_each;

pub fn expand(input: TokenStream) -> TokenStream {
    expand_each(input, |net, header| Ok(parse::Protocol::parse(header)?.expand(net, header)), expand::stub)
}
