use syn::Ident;

/// The error for a word that is none of `known`, with the nearest of them if one is near.
pub fn unknown(what: &str, word: &Ident, known: &[&str]) -> syn::Error {
    let typed = word.to_string();
    let distances = known.iter().map(|name| (strsim::osa_distance(&typed.to_lowercase(), name), name));
    let hint = match distances.min().filter(|(distance, name)| *distance <= name.len().div_ceil(3)) {
        Some((_, nearest)) => format!("did you mean `{nearest}`?"),
        None => format!("expected one of `{}`", known.join("`, `")),
    };
    syn::Error::new(word.span(), format!("unknown {what} `{typed}`; {hint}"))
}
