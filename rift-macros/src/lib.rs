//! The DSL and the derives of Rift. Each is parsed, checked and expanded in separate stages.
//!
//! Programs depend on `rift-ecs`, which re-exports them.

mod derive;
mod game_loop;
mod group;
#[cfg(test)]
mod snapshots;
mod syntax;
mod system;

use proc_macro::TokenStream;

#[doc(hidden)]
#[proc_macro]
pub fn expand_system(input: TokenStream) -> TokenStream {
    system::expand(input.into()).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn expand_game_loop(input: TokenStream) -> TokenStream {
    game_loop::expand(input.into()).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn expand_group(input: TokenStream) -> TokenStream {
    group::expand(input.into()).into()
}

/// Makes a type a component. Its options go in `#[component(…)]`.
///
/// | Option | Meaning |
/// |---|---|
/// | `serializable` | saved and checksummed; needs `Clone` and serde |
/// | `name = "…"`, `version = 2`, `migrate = f` | its saved name, its version, and how to read older ones |
/// | `transient` | left out of snapshots and saves; render may write it |
/// | `clone` | lets snapshots copy a generic type |
/// | `on_attach = f`, `on_detach = f` | hooks: `fn(Entity, &T, &Commands)` |
/// | `category = "…"` | its heading in an editor |
/// | `crate = path` | where Rift is, if the dependency is renamed |
///
/// For editors, a field takes `#[property(range = 0.0..=2.0, hint = "slider")]` or `#[property(hidden)]`.
#[proc_macro_derive(Component, attributes(component, property))]
pub fn derive_component(input: TokenStream) -> TokenStream {
    derive::expand(derive::Role::Component, input.into()).into()
}

/// Makes a type a resource. `#[resource(…)]` takes the options of a component, but for the hooks.
#[proc_macro_derive(Resource, attributes(resource, property))]
pub fn derive_resource(input: TokenStream) -> TokenStream {
    derive::expand(derive::Role::Resource, input.into()).into()
}

/// Makes a type an event. `#[event(…)]` takes the options of a component, but for the hooks and `category`.
#[proc_macro_derive(Event, attributes(event))]
pub fn derive_event(input: TokenStream) -> TokenStream {
    derive::expand(derive::Role::Event, input.into()).into()
}

/// Makes a struct of components and bundles a bundle. It takes `#[bundle(crate = path)]`.
#[proc_macro_derive(Bundle, attributes(bundle))]
pub fn derive_bundle(input: TokenStream) -> TokenStream {
    derive::expand_bundle(input.into()).into()
}
