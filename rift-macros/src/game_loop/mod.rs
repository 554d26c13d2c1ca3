//! `game_loop!`

mod expand;
mod parse;
mod tick;

use proc_macro2::TokenStream;

use crate::syntax::expand_each;

pub fn expand(input: TokenStream) -> TokenStream {
    expand_each(
        input,
        |rift, header| Ok(parse::GameLoop::parse(header)?.expand(rift, header)),
        |rift, header| parse::GameLoop::default().expand(rift, header),
    )
}
