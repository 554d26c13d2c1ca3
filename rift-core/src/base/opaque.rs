//! Fields whose types stay out of a debug build's debug information.
//!
//! The compiler splits a crate into hundreds of units, and each describes every type that can be reached from those that it
//! names. Half of them name `World`, in a game's crate too, and each rebuild links all those descriptions. The description of a
//! trait object ends with its name.

/// A `T`, or with debug assertions a box that derefs to one. It is an alias, because a struct would name `T` as its parameter.
#[cfg(debug_assertions)]
pub type Opaque<T> = Box<dyn std::ops::DerefMut<Target = T> + Send + Sync>;
#[cfg(not(debug_assertions))]
pub type Opaque<T> = T;

pub fn opaque<T: Send + Sync + 'static>(value: T) -> Opaque<T> {
    #[cfg(debug_assertions)]
    let value = Box::new(Box::new(value));
    value
}
