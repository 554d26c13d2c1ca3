//! Declaring a type that has a parameter of its system in it. If such a type lacks a trait, the likely cause is a missing
//! bound and not a missing derive, so each has a message of its own.

use crate::event::ReadableEvent;
use crate::system::{Declaration, DeclaredTerms};
use crate::types::{Excludable, Readable, Resource};
use crate::world::Component;

macro_rules! generic_traits {
    ($($name:ident: $bound:ident, $message:literal, $label:literal, $note:literal, fn $parameters:tt $(-> $result:ty)? $body:block)*) => {$(
        #[diagnostic::on_unimplemented(message = $message, label = $label, note = $note)]
        #[doc(hidden)]
        pub trait $name {
            fn declare $parameters $(-> $result)?;
        }

        #[diagnostic::do_not_recommend]
        impl<T: $bound> $name for T {
            fn declare $parameters $(-> $result)? $body
        }
    )*};
}

generic_traits! {
    GenericRead: Readable,
    "this generic system does not say that `{Self}` is a component",
    "add `where {Self}: rift::Component` before the system's braces",
    "for a type like `Slot<T>`, the bound `T: Send + Sync` is often enough",
    fn(terms: &mut DeclaredTerms) -> &mut DeclaredTerms { terms.read::<T>() }

    GenericWrite: Component,
    "this generic system does not say that `{Self}` is a component",
    "add `where {Self}: rift::Component` before the system's braces",
    "for a type like `Slot<T>`, the bound `T: Send + Sync` is often enough",
    fn(terms: &mut DeclaredTerms) -> &mut DeclaredTerms { terms.write::<T>() }

    GenericWithout: Excludable,
    "this generic system does not say that `{Self}` is a component or a relation",
    "add `where {Self}: rift::Excludable` before the system's braces",
    "for a type like `Slot<T>`, the bound `T: Send + Sync` is often enough",
    fn(terms: &mut DeclaredTerms) -> &mut DeclaredTerms { terms.without::<T>() }

    GenericResource: Resource,
    "this generic system does not say that `{Self}` is a resource",
    "add `where {Self}: rift::Resource` before the system's braces",
    "for a type like `Stock<T>`, the bound `T: Send + Sync` is often enough",
    fn(system: &mut Declaration, write: bool, required: bool) { system.resource::<T>(write, required) }

    GenericEvents: ReadableEvent,
    "this generic system does not say that `{Self}` is an event",
    "add `where {Self}: rift::ReadableEvent` before the system's braces",
    "for a type like `Sold<T>`, the bound `T: Send + Sync` is often enough",
    fn(system: &mut Declaration) { system.events::<T>() }
}
