//! What the macros do differently for rust-analyzer.
//!
//! A compiler is best served by one error and a stub, and by no code that the user did not ask for. An editor knows only
//! what the expansion shows it, and nearly always sees an item that is half typed. So there, parsing goes on past mistakes.

use std::cell::RefCell;
use std::sync::LazyLock;

use proc_macro2::{Ident, Span, TokenTree};
use quote::format_ident;
use syn::Token;
use syn::parse::ParseStream;
use syn::parse::discouraged::Speculative;

use super::local;

/// Whether rust-analyzer runs the macro. `#[cfg(rust_analyzer)]` would tell too, but makes rustc warn in the user's crate.
pub fn is_editor() -> bool {
    static IS_EDITOR: LazyLock<bool> = LazyLock::new(|| {
        let program = std::env::current_exe().unwrap_or_default();
        program.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"rust-analyzer"))
    });
    *IS_EDITOR
}

/// A span for generated code whose errors are to point at a token of the user's. An editor would take all that code for
/// meanings of the token, so that renaming a type would try to rename Rift's own functions.
pub fn pointing_at(token: Span) -> Span {
    if is_editor() { Span::call_site() } else { Span::call_site().located_at(token) }
}

/// A variable of generated code around a body. Completion ignores hygiene, so there it is marked as not the user's.
pub fn hidden(name: &str) -> Ident {
    if is_editor() { format_ident!("__{}", local(name)) } else { local(name) }
}

thread_local! {
    /// The first mistake that was passed over in the current item. Later ones mostly follow from it.
    static TOLERATED: RefCell<Option<syn::Error>> = const { RefCell::new(None) };
}

/// In an editor, turns an error into `None` and keeps it for [`take_tolerated`].
pub fn tolerate<T>(result: syn::Result<T>) -> syn::Result<Option<T>> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(error) => keep(error).map(|()| None),
    }
}

fn keep(error: syn::Error) -> syn::Result<()> {
    if !is_editor() {
        return Err(error);
    }
    TOLERATED.with_borrow_mut(|first| _ = first.get_or_insert(error));
    Ok(())
}

pub fn take_tolerated() -> Option<syn::Error> {
    TOLERATED.take()
}

/// Calls `parse` until the input ends. Where it fails in an editor, it is tried again one token further on.
pub fn parse_each(
    input: ParseStream<'_>,
    parse: &mut dyn FnMut(ParseStream<'_>) -> syn::Result<()>,
) -> syn::Result<()> {
    while !input.is_empty() {
        let ahead = input.fork();
        match tolerate(parse(&ahead))? {
            Some(()) => input.advance_to(&ahead),
            None => _ = input.parse::<TokenTree>()?,
        }
    }
    Ok(())
}

/// Like [`parse_each`], with commas between the entries. An editor also gets an entry whose comma is yet to be typed.
pub fn parse_commas<T>(input: ParseStream<'_>, parse: fn(ParseStream<'_>) -> syn::Result<T>) -> syn::Result<Vec<T>> {
    let mut entries = Vec::new();
    parse_each(input, &mut |input| {
        entries.push(parse(input)?);
        if !input.is_empty() {
            tolerate(input.parse::<Token![,]>())?;
        }
        Ok(())
    })?;
    Ok(entries)
}
