//! Tokens that an expansion repeats often.

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;

/// A few tokens, such as the path to Rift. Each time that a `TokenStream` is put into a `quote!`, even an empty one, it takes
/// several calls into the compiler, and a macro runs on every build. Single tokens take none.
pub struct Trees(Vec<TokenTree>);

impl Trees {
    pub const EMPTY: Self = Self(Vec::new());

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl From<TokenStream> for Trees {
    fn from(tokens: TokenStream) -> Self {
        Self(tokens.into_iter().collect())
    }
}

impl ToTokens for Trees {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        for token in &self.0 {
            token.to_tokens(tokens);
        }
    }
}
