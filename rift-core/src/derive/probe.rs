//! Compile-time questions about types that never fail themselves, so that one mistake gives one error.
//!
//! Each is an inherent `const` that exists only where the answer is yes. Otherwise [`Fallback`] supplies it.

use std::marker::PhantomData;

use crate::types::Resource;
use crate::world::{Component, Relation};

/// Why a system may not be listed in `render`, as the message of a compile error.
pub type RenderFault = Option<&'static str>;

#[doc(hidden)]
pub trait Fallback {
    const IS_SAME: bool = false;
    const IS_LASTING: bool = false;
    const RENDER_FAULT: RenderFault = None;
}

/// Whether two types are one, even through an alias.
#[doc(hidden)]
pub struct Same<A, B>(PhantomData<(A, B)>);

impl<A> Same<A, A> {
    pub const IS_SAME: bool = true;
}

#[doc(hidden)]
pub struct ComponentProbe<T>(PhantomData<T>);

impl<T: Component> ComponentProbe<T> {
    pub const IS_LASTING: bool = !T::TRANSIENT;
}

#[doc(hidden)]
pub struct RelationProbe<T>(PhantomData<T>);

impl<T: Relation> RelationProbe<T> {
    pub const IS_LASTING: bool = !T::TRANSIENT;
}

#[doc(hidden)]
pub struct ResourceProbe<T>(PhantomData<T>);

impl<T: Resource> ResourceProbe<T> {
    pub const IS_LASTING: bool = !T::TRANSIENT;
}

impl<A, B> Fallback for Same<A, B> {}
impl<T> Fallback for ComponentProbe<T> {}
impl<T> Fallback for RelationProbe<T> {}
impl<T> Fallback for ResourceProbe<T> {}

/// Fails the constant that calls it, if there is a message.
#[track_caller]
pub const fn refuse(message: Option<&str>) {
    if let Some(message) = message {
        panic!("{}", message);
    }
}

/// Fails the constant that calls it, if something is wrong.
#[track_caller]
pub const fn refuse_if(is_wrong: bool, message: &str) {
    refuse(if is_wrong { Some(message) } else { None });
}

/// The message, if something is wrong.
pub const fn fault_if(is_wrong: bool, message: &'static str) -> RenderFault {
    if is_wrong { Some(message) } else { None }
}

/// The first of them that has a message.
pub const fn first_fault(mut faults: &[RenderFault]) -> RenderFault {
    while let [fault, later @ ..] = faults {
        if fault.is_some() {
            return *fault;
        }
        faults = later;
    }
    None
}
