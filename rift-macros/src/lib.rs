//! The DSL and the derives of Rift. Each is parsed, checked and expanded in separate stages.
//!
//! Programs depend on `rift-ecs`, which re-exports them.

mod derive;
mod game_loop;
mod group;
#[cfg(any(feature = "net", test))]
mod replicate;
mod shorthand;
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

#[cfg(any(feature = "net", test))]
#[doc(hidden)]
#[proc_macro]
pub fn expand_replicate(input: TokenStream) -> TokenStream {
    replicate::expand(input.into()).into()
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
/// | `requires(A, B = B(1))` | components that come with it where the entity lacks them, from `Default` or the expression |
/// | `category = "…"` | its heading in an editor |
/// | `crate = path` | where Rift is, if the dependency is renamed |
///
/// For editors, a field takes `#[property(range = 0.0..=2.0, hint = "slider")]` or `#[property(hidden)]`.
///
/// ```
/// use rift::prelude::*;
///
/// #[derive(Component)]
/// struct Health(i32);
///
/// #[derive(Component)]
/// #[component(requires(Health = Health(10)))]
/// struct Goblin;
///
/// let mut world = World::new();
/// let goblin = world.spawn(Goblin);
/// assert_eq!(world.get::<Health>(goblin).unwrap().0, 10);
/// ```
#[proc_macro_derive(Component, attributes(component, property))]
pub fn derive_component(input: TokenStream) -> TokenStream {
    derive::expand(derive::Role::Component, input.into()).into()
}

/// Makes a type a resource. `#[resource(…)]` takes the options of a component, but for the hooks and `requires`.
///
/// With `default`, a missing one is made by `Default` when a system first needs it.
///
/// ```
/// use rift::prelude::*;
///
/// #[derive(Resource, Default)]
/// #[resource(default)]
/// struct Score(u32);
///
/// system! { Reward { uses { score: mut Score } run { score.0 += 5; } } }
///
/// let mut world = World::new();
/// Reward::run_once(&mut world)?;
/// assert_eq!(world.resource::<Score>().unwrap().0, 5);
/// # Ok::<(), rift::Error>(())
/// ```
#[proc_macro_derive(Resource, attributes(resource, property))]
pub fn derive_resource(input: TokenStream) -> TokenStream {
    derive::expand(derive::Role::Resource, input.into()).into()
}

/// Makes a type an event. `#[event(…)]` takes the options of a component, but for the hooks, `requires` and
/// `category`.
///
/// ```
/// use rift::prelude::*;
///
/// #[derive(Event)]
/// struct Hit { damage: u32 }
///
/// system! { Strike { run { commands.emit(Hit { damage: 3 }); } } }
///
/// let mut world = World::new();
/// Strike::run_once(&mut world)?;
/// assert_eq!(world.events::<Hit>()[0].damage, 3);
/// # Ok::<(), rift::Error>(())
/// ```
#[proc_macro_derive(Event, attributes(event))]
pub fn derive_event(input: TokenStream) -> TokenStream {
    derive::expand(derive::Role::Event, input.into()).into()
}

/// Makes a type a relation, and the data of each of its pairs. `#[relation(…)]` takes the options of a component, but for
/// the hooks and `requires`, and these:
///
/// | Option | Meaning |
/// |---|---|
/// | `one` | an entity has at most one target, and a new one replaces the old |
/// | `symmetric` | a pair holds both ways, with one value |
/// | `on_target_despawn = despawn` | despawning a target despawns its sources; the default is `unrelate` |
///
/// ```
/// #[derive(rift::Relation)]
/// #[relation(one, on_target_despawn = despawn)]
/// struct SummonedBy;
///
/// let mut world = rift::World::new();
/// let (wizard, imp) = (world.spawn(()), world.spawn(()));
/// world.relate(imp, SummonedBy, wizard)?;
/// world.despawn(wizard);
/// assert!(world.is_empty());
/// # Ok::<(), rift::Error>(())
/// ```
#[proc_macro_derive(Relation, attributes(relation, property))]
pub fn derive_relation(input: TokenStream) -> TokenStream {
    derive::expand(derive::Role::Relation, input.into()).into()
}

/// Makes a struct of components and bundles a bundle. It takes `#[bundle(crate = path)]`.
///
/// ```
/// use rift::prelude::*;
///
/// #[derive(Component)] struct Health(i32);
/// #[derive(Component)] struct Hostile;
///
/// #[derive(Bundle)]
/// struct Monster { health: Health, hostile: Hostile }
///
/// let mut world = World::new();
/// let troll = world.spawn(Monster { health: Health(40), hostile: Hostile });
/// assert!(world.has::<Health>(troll) && world.has::<Hostile>(troll));
/// ```
#[proc_macro_derive(Bundle, attributes(bundle))]
pub fn derive_bundle(input: TokenStream) -> TokenStream {
    derive::expand_bundle(input.into()).into()
}

/// Makes a struct or an enum a component that is saved, in one line.
///
/// It stands for `#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]` with
/// `#[component(serializable)]`, and takes the options of [`Component`](derive@Component). It leaves out what a
/// `#[derive]` below it lists. With `transient` it derives only `Component`. Your crate need not depend on serde.
///
/// ```
/// #[rift::component]
/// #[derive(Copy, Eq, Hash)]
/// struct Tile {
///     x: i32,
///     y: i32,
/// }
///
/// #[rift::component(transient)]
/// struct Sprite(std::sync::Mutex<Vec<u8>>);
///
/// let mut world = rift::World::new();
/// let tree = world.spawn((Tile { x: 1, y: 2 }, Sprite(Default::default())));
/// assert_eq!(world.get::<Tile>(tree), Some(&Tile { x: 1, y: 2 }));
/// ```
#[proc_macro_attribute]
pub fn component(options: TokenStream, item: TokenStream) -> TokenStream {
    shorthand::expand("component", options.into(), item.into()).into()
}

/// Makes a struct or an enum a resource that is saved, as [`component`](macro@component) makes a component. It takes
/// the options of [`Resource`](derive@Resource).
///
/// ```
/// #[rift::resource(name = "score")]
/// struct Score(u32);
///
/// let mut world = rift::World::new();
/// world.insert_resource(Score(3));
/// assert_eq!(world.resource::<Score>(), Some(&Score(3)));
/// ```
#[proc_macro_attribute]
pub fn resource(options: TokenStream, item: TokenStream) -> TokenStream {
    shorthand::expand("resource", options.into(), item.into()).into()
}

/// Makes a struct or an enum an event that is saved, as [`component`](macro@component) makes a component. It takes the
/// options of [`Event`](derive@Event).
///
/// ```
/// #[rift::event]
/// struct Died(rift::Entity);
///
/// let mut world = rift::World::new();
/// let goblin = world.spawn(());
/// world.emit(Died(goblin));
/// ```
#[proc_macro_attribute]
pub fn event(options: TokenStream, item: TokenStream) -> TokenStream {
    shorthand::expand("event", options.into(), item.into()).into()
}

/// Makes a struct or an enum a relation that is saved, as [`component`](macro@component) makes a component. It takes
/// the options of [`Relation`](derive@Relation).
///
/// ```
/// #[rift::relation(one)]
/// struct Targets;
///
/// let mut world = rift::World::new();
/// let (wolf, sheep) = (world.spawn(()), world.spawn(()));
/// world.relate(wolf, Targets, sheep).unwrap();
/// assert_eq!(world.target::<Targets>(wolf), Some(sheep));
/// ```
#[proc_macro_attribute]
pub fn relation(options: TokenStream, item: TokenStream) -> TokenStream {
    shorthand::expand("relation", options.into(), item.into()).into()
}
