//! Declaring a type that has a parameter of its system in it. If such a type lacks a trait, the likely cause is a missing
//! bound and not a missing derive, so each has a message of its own.

use crate::event::ReadableEvent;
use crate::storage::ReadableRelation;
use crate::system::{Declaration, DeclaredTerms, JoinKind};
use crate::types::{Excludable, Readable, Resource};
use crate::world::{Component, OneRelation};

macro_rules! generic_traits {
    ($(
        $name:ident: [$($bound:tt)*], $message:literal, $label:literal, $note:literal,
        fn($($parameters:tt)*) $(-> $result:ty)? $body:block
    )*) => {$(
        /// `Unnameable` is a closure's type. It keeps rustc from advising a bound on this hidden trait.
        #[diagnostic::on_unimplemented(message = $message, label = $label, note = $note)]
        #[doc(hidden)]
        pub trait $name<Unnameable> {
            fn declare(_: Unnameable, $($parameters)*) $(-> $result)?;
        }

        #[diagnostic::do_not_recommend]
        impl<T: $($bound)*, Unnameable> $name<Unnameable> for T {
            fn declare(_: Unnameable, $($parameters)*) $(-> $result)? $body
        }
    )*};
}

type Declare = fn(&mut DeclaredTerms) -> &mut DeclaredTerms;

generic_traits! {
    GenericRead: [Readable],
    "this generic system does not say that `{Self}` is a component",
    "add `where {Self}: rift::Component` before the system's braces",
    "for a type like `Slot<T>`, the bound `T: Send + Sync` is often enough",
    fn(terms: &mut DeclaredTerms) -> &mut DeclaredTerms { terms.read::<T>() }

    GenericWrite: [Component],
    "this generic system does not say that `{Self}` is a component",
    "add `where {Self}: rift::Component` before the system's braces",
    "for a type like `Slot<T>`, the bound `T: Send + Sync` is often enough",
    fn(terms: &mut DeclaredTerms) -> &mut DeclaredTerms { terms.write::<T>() }

    GenericWithout: [Excludable],
    "this generic system does not say that `{Self}` is a component or a relation",
    "add `where {Self}: rift::Excludable` before the system's braces",
    "for a type like `Slot<T>`, the bound `T: Send + Sync` is often enough",
    fn(terms: &mut DeclaredTerms) -> &mut DeclaredTerms { terms.without::<T>() }

    GenericJoin: [ReadableRelation],
    "this generic system does not say that `{Self}` is a relation",
    "add `where {Self}: rift::Relation` before the system's braces",
    "for a type like `Owes<T>`, the bound `T: Send + Sync` is often enough",
    fn(terms: &mut DeclaredTerms, kind: JoinKind, inner: Declare) -> &mut DeclaredTerms { terms.join::<T>(kind, inner) }

    GenericJoinOne: [OneRelation],
    "this generic system does not say that `{Self}` is a `one` relation",
    "add `where {Self}: rift::OneRelation` before the system's braces",
    "for a type like `Owes<T>`, the bound `T: Send + Sync` is often enough",
    fn(terms: &mut DeclaredTerms, kind: JoinKind, inner: Declare) -> &mut DeclaredTerms { terms.join::<T>(kind, inner) }

    GenericWatch: [Resource + Clone + PartialEq],
    "this generic system does not say that `{Self}` is a resource that can be watched",
    "add `where {Self}: rift::Resource + Clone + PartialEq` before the system's braces",
    "`watch` compares the resource with a copy",
    fn(system: &mut Declaration) { system.watch::<T>() }

    GenericResource: [Resource],
    "this generic system does not say that `{Self}` is a resource",
    "add `where {Self}: rift::Resource` before the system's braces",
    "for a type like `Stock<T>`, the bound `T: Send + Sync` is often enough",
    fn(system: &mut Declaration, write: bool, required: bool) { system.resource::<T>(write, required) }

    GenericEvents: [ReadableEvent],
    "this generic system does not say that `{Self}` is an event",
    "add `where {Self}: rift::ReadableEvent` before the system's braces",
    "for a type like `Sold<T>`, the bound `T: Send + Sync` is often enough",
    fn(system: &mut Declaration) { system.events::<T>() }
}
