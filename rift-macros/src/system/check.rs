//! Mistakes that tokens alone can show, and those that rustc must be asked about.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::{Ident, Type};

use super::parse::System;
use crate::syntax::{Errors, Header, Selection, Term, TermKind, Trees, import_checks, names_any, span_of, text_of};

const MAX_USES: usize = 16;

/// Two types that must differ. An error points at the second.
pub struct Clash<'a> {
    first: &'a Type,
    second: &'a Type,
    message: String,
}

impl Clash<'_> {
    /// Reports the clashes that are spelt alike, once for each culprit.
    pub fn report_plain(clashes: &[Self], errors: &mut Errors) {
        let mut reported: Vec<&Type> = Vec::new();
        for clash in clashes.iter().filter(|clash| text_of(clash.first) == text_of(clash.second)) {
            if !reported.iter().any(|&earlier| std::ptr::eq(earlier, clash.second)) {
                errors.at(clash.second, &clash.message);
                reported.push(clash.second);
            }
        }
    }
}

/// `` `Health` `` or, for an alias, `` `Hp` (the same type as `Health`) ``.
fn culprit(first: &Type, second: &Type) -> String {
    match (text_of(first), text_of(second)) {
        (first, second) if first == second => format!("`{second}`"),
        (first, second) => format!("`{second}` (the same type as `{first}`)"),
    }
}

/// Each item with each that comes before it, the earlier one first.
fn pairs<T: Copy>(items: &[T]) -> Vec<(T, T)> {
    let mut pairs = Vec::new();
    for second in 0..items.len() {
        for first in 0..second {
            pairs.push((items[first], items[second]));
        }
    }
    pairs
}

pub fn clashes_within<'a>(owner: &Ident, selection: &'a Selection) -> Vec<Clash<'a>> {
    let mut clashes = Vec::new();
    for (a, b) in pairs(&selection.terms()) {
        // The data of a pair says nothing about the entity that the pair leads to.
        let are_comparable = (a.kind == TermKind::Pair) == (b.kind == TermKind::Pair);
        if !are_comparable || a.kind == TermKind::Identity || b.kind == TermKind::Identity {
            continue;
        }
        let name = culprit(&a.ty, &b.ty);
        let message = match (a.kind == TermKind::Excluded, b.kind == TermKind::Excluded) {
            (true, false) | (false, true) => {
                format!("`{owner}` both requires and excludes {name}; drop one of the two")
            }
            (false, false) if a.is_old() != b.is_old() => continue,
            _ => format!("`{owner}` names {name} twice; keep one, with `mut` if it is written"),
        };
        clashes.push(Clash { first: &a.ty, second: &b.ty, message });
    }
    clashes
}

/// Adds the pairs of live terms, one from each selection, of which at least one is written.
fn add_written_pairs<'a>(first: &'a Selection, second: &'a Selection, pairs: &mut Vec<(&'a Term, &'a Term)>) {
    for a in first.terms() {
        for b in second.terms() {
            if a.is_live() && b.is_live() && (a.mutable.is_some() || b.mutable.is_some()) {
                pairs.push((a, b));
            }
        }
    }
}

/// A constant that fails where two types of a clash turn out to be one. A generic parameter cannot be asked about
/// here, and is left to the check at run time.
pub fn deferred_checks(rift: &Trees, header: &Header, clashes: &[Clash<'_>]) -> Option<TokenStream> {
    let generics = header.generic_names();
    let is_concrete = |ty: &Type| !names_any(ty.to_token_stream(), &generics);
    let mut checks = Vec::new();
    for Clash { first, second, message } in clashes {
        if is_concrete(first) && is_concrete(second) {
            checks.push(quote_spanned!(span_of(second)=> __refuse_if(__Same::<#first, #second>::IS_SAME, #message);));
        }
    }
    let (attrs, import) = (header.shared_attrs(), import_checks(rift));
    (!checks.is_empty()).then(|| quote!(#attrs const _: () = { #import #(#checks)* };))
}

impl System<'_> {
    pub fn clashes(&self) -> Vec<Clash<'_>> {
        let (title, views) = (self.title(), self.windows());
        let has_joins = views.len() > self.views().count();
        let (mut clashes, mut resources) = (Vec::new(), Vec::new());
        for selection in self.selections() {
            clashes.append(&mut clashes_within(title, selection));
        }
        for (ty, _) in self.resources() {
            resources.push(ty);
        }
        for (first, second) in pairs(&resources) {
            let message = format!(
                "`{title}` uses the resource {} twice; keep one, with `mut` if it is written",
                culprit(first, second)
            );
            clashes.push(Clash { first, second, message });
        }
        let mut shared = Vec::new();
        for (first, second) in pairs(&views) {
            add_written_pairs(first, second, &mut shared);
        }
        for (a, b) in shared {
            let (name, ty) = (culprit(&a.ty, &b.ty), text_of(&b.ty));
            let message = match (has_joins, b.kind) {
                (_, TermKind::Pair) => {
                    format!("`{title}` reaches the pairs of {name} twice and writes them; keep one of the two")
                }
                (true, _) => format!(
                    "`{title}` reaches {name} through two joins or views and one writes it; read `old {ty}` in the other"
                ),
                (false, _) => format!(
                    "`{title}` has two views of {name} and one writes it; merge them, or view `old {ty}` in the other"
                ),
            };
            clashes.push(Clash { first: &a.ty, second: &b.ty, message });
        }
        if let (Some(signature), Some(_)) = (&self.signature, &self.parallel) {
            let mut shared = Vec::new();
            for view in views {
                add_written_pairs(signature, view, &mut shared);
            }
            shared.retain(|(_, viewed)| viewed.mutable.is_none());
            for (a, b) in shared {
                let (name, ty) = (culprit(&a.ty, &b.ty), text_of(&b.ty));
                let message = format!("`{title}` runs in parallel and writes {name}; view `old {ty}` instead");
                clashes.push(Clash { first: &a.ty, second: &b.ty, message });
            }
        }
        clashes
    }

    pub fn check(&self, clashes: &[Clash<'_>]) -> syn::Result<()> {
        let mut errors = Errors::default();
        Clash::report_plain(clashes, &mut errors);
        self.check_blocks(&mut errors);
        self.check_uses(&mut errors);
        for window in self.windows() {
            for join in window.joins() {
                for term in join.terms.written() {
                    errors.at(&term.ty, "a join inside a view or another join only reads; drop `mut`, or move the join to the signature");
                }
            }
        }
        match &self.signature {
            Some(signature) => self.check_walk(signature, &mut errors),
            None => {
                for word in self
                    .parallel
                    .iter()
                    .chain(&self.unordered)
                    .chain(self.order_by.as_ref().map(|block| &block.keyword))
                {
                    errors.at(
                        word,
                        format!(
                            "`{}` has no signature, so it runs once and `{word}` has nothing to act on",
                            self.title()
                        ),
                    );
                }
            }
        }
        errors.finish()
    }

    fn check_blocks(&self, errors: &mut Errors) {
        let title = self.title();
        let available = self.signature.as_ref().map_or(0, |signature| signature.bound().count());
        for block in [&self.order_by, &self.run, &self.cleanup].into_iter().flatten() {
            block.check_bindings(title, available).unwrap_or_else(|error| errors.add(error));
        }
        if let Some(when) = self.when.as_ref().filter(|when| when.bindings.is_some()) {
            errors.at(&when.keyword, "`when` is asked once a tick, so it has no bindings; test each entity in `run`");
        }
        if let Some(name) = self.name.as_ref().filter(|name| name.value().trim().is_empty()) {
            errors.at(name, "a system's name cannot be blank");
        }
        match (&self.members, &self.cleanup) {
            (Some((word, _)), _) if self.signature.is_some() => {
                errors.at(word, format!("`run(…)` lists other systems, so `{title}` takes no signature; write `run {{ (…) -> … }}` for a body"));
            }
            (Some(_), Some(cleanup)) => {
                errors.at(&cleanup.keyword, "`run(…)` lists other systems, so it has no `cleanup`; list one more")
            }
            (None, None) if self.run.is_none() => {
                errors.at(title, format!("`{title}` does nothing; add `run {{ … }}`"))
            }
            _ => {}
        }
    }

    fn check_uses(&self, errors: &mut Errors) {
        let title = self.title();
        for (place, entry) in self.uses.iter().enumerate() {
            if self.uses[..place].iter().any(|earlier| earlier.name == entry.name) {
                errors.at(&entry.name, format!("`{title}` has two uses called `{}`; rename one", entry.name));
            }
        }
        if let Some(entry) = self.uses.get(MAX_USES) {
            errors.at(&entry.name, format!("a system has at most {MAX_USES} uses; split it, or merge some resources"));
        }
        match self.world() {
            Some(world) if self.signature.is_some() => {
                errors.at(world, format!("`{title}` has a signature, so it cannot use `mut World`; use `commands.defer`, or drop the signature"));
            }
            Some(world) if self.uses.len() > 1 => {
                errors.at(world, format!("`mut World` must be the only use of `{title}`; reach the others through it"));
            }
            _ => {}
        }
    }

    fn check_walk(&self, signature: &Selection, errors: &mut Errors) {
        let title = self.title();
        for term in signature.terms() {
            if let (true, Some((_, word))) = (term.is_old(), &term.modifier) {
                errors.at(word, "`old` belongs in a view; an entity's own component has not changed before its turn");
            }
        }
        if let Some(order_by) = &self.order_by
            && let Some(word) = self.parallel.as_ref().or(self.unordered.as_ref())
        {
            errors.at(
                &order_by.keyword,
                format!("`{title}` is `{word}`, so it cannot keep the order of `order_by`; drop one of the two"),
            );
        }
        if self.parallel.is_some() {
            for (ty, _) in self.resources().filter(|(_, mutable)| *mutable) {
                let name = text_of(ty);
                errors.at(ty, format!("`{title}` runs in parallel and writes the resource `{name}`; drop `parallel`, or emit events for a serial system to add up"));
            }
            for view in self.views() {
                for term in view.written() {
                    let name = text_of(&term.ty);
                    errors.at(&term.ty, format!("`{title}` runs in parallel and writes `{name}` through a view; drop `parallel`, or use `commands.entity(e).update(…)`"));
                }
            }
            for join in signature.joins() {
                for term in join.terms.written() {
                    let name = text_of(&term.ty);
                    errors.at(&term.ty, format!("`{title}` runs in parallel and writes `{name}` through a join; drop `parallel`, or write it with a command"));
                }
            }
        }
    }
}
