//! Any input to the DSL's macros expands to Rust items, without a panic.

#![no_main]

#[path = "../../rift-macros/src/game_loop/mod.rs"]
mod game_loop;
#[path = "../../rift-macros/src/group/mod.rs"]
mod group;
#[path = "../../rift-macros/src/replicate/mod.rs"]
mod replicate;
#[allow(dead_code, unused_imports, reason = "the derives use the rest")]
#[path = "../../rift-macros/src/syntax/mod.rs"]
mod syntax;
#[path = "../../rift-macros/src/system/mod.rs"]
mod system;

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::quote;

/// Empties the braces that came from the input. A body is passed on unread, so it need not be Rust.
fn without_bodies(tokens: TokenStream) -> TokenStream {
    let empty = |token| match token {
        TokenTree::Group(group) => {
            let is_body = group.delimiter() == Delimiter::Brace && !group.span().byte_range().is_empty();
            let inside = if is_body { TokenStream::new() } else { without_bodies(group.stream()) };
            Group::new(group.delimiter(), inside).into()
        }
        other => other,
    };
    tokens.into_iter().map(empty).collect()
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    proc_macro2::extra::invalidate_current_thread_spans();
    let Ok(tokens) = text.parse::<TokenStream>() else { return };
    let [TokenTree::Ident(name), _, TokenTree::Group(input)] = &Vec::from_iter(tokens)[..] else { return };
    let expand = match name.to_string().as_str() {
        "game_loop" => game_loop::expand,
        "group" => group::expand,
        "replicate" => replicate::expand,
        _ => system::expand,
    };
    let input = input.stream();
    let output = without_bodies(expand(quote!([rift] #input)));
    if let Err(error) = syn::parse2::<syn::File>(output.clone()) {
        panic!("{error} in {output}");
    }
});
