//! The DSL's entry points. They are `macro_rules!` so that `$crate` finds Rift under any name.

/// Declares systems: the behaviour of a game. The manual's page on systems has the whole grammar.
///
/// ```
/// use rift::prelude::*;
///
/// #[derive(Component)] struct Health(i32);
/// #[derive(Component)] struct Poisoned { damage: i32 }
/// #[derive(Component)] struct Immune;
/// #[derive(Resource)] struct Rules { poison: i32 }
///
/// system! {
///     pub Poison(mut Health, Poisoned, !Immune) {
///         uses { rules: Rules }
///         run { (health, poisoned) -> health.0 -= poisoned.damage * rules.poison; }
///     }
/// }
///
/// let mut world = World::new();
/// world.insert_resource(Rules { poison: 2 });
/// let goblin = world.spawn((Health(10), Poisoned { damage: 3 }));
/// Poison::run_once(&mut world)?;
/// assert_eq!(world.get::<Health>(goblin).unwrap().0, 4);
/// # Ok::<(), rift::Error>(())
/// ```
#[macro_export]
macro_rules! system {
    ($($input:tt)*) => {
        $crate::__private::expand_system! { [$crate] $($input)* }
    };
}

/// Declares game loops: which systems run, and in what order. A loop has the calls of [`GameLoop`](crate::GameLoop).
///
/// ```
/// use rift::prelude::*;
///
/// #[derive(Component)] struct Tree { height: u32 }
///
/// system! {
///     Plant { run { commands.spawn(Tree { height: 0 }); } }
///     Grow(mut Tree) { run { (tree) -> tree.height += 1; } }
/// }
/// game_loop! {
///     pub Game {
///         tick = 600ms
///         startup(Plant)
///         main(Grow)
///     }
/// }
///
/// let mut world = World::new();
/// Game::tick(&mut world)?;
/// Game::tick(&mut world)?;
/// assert!(world.query::<&Tree>().map(|tree| tree.height).eq([2]));
/// # Ok::<(), rift::Error>(())
/// ```
#[macro_export]
macro_rules! game_loop {
    ($($input:tt)*) => {
        $crate::__private::expand_game_loop! { [$crate] $($input)* }
    };
}

/// Declares groups: sets of entities that the world keeps current.
///
/// ```
/// use rift::prelude::*;
///
/// #[derive(Component)] struct Fish { hunger: u8, tank: u32 }
/// #[derive(Component)] struct Dead;
///
/// group! {
///     pub Living(Fish, !Dead)
///     pub Hungry(Fish) { where { (fish) -> fish.hunger > 5 } }
///     pub ByTank(Fish) { key: u32 { (fish) -> fish.tank } }
/// }
///
/// let mut world = World::new();
/// let guppy = world.spawn(Fish { hunger: 9, tank: 1 });
/// let carp = world.spawn((Fish { hunger: 0, tank: 2 }, Dead));
/// assert!(world.group::<Living>().eq([guppy]));
/// assert!(world.group::<Hungry>().eq([guppy]));
/// assert!(world.group::<ByTank>().at(&2).eq([carp]));
/// ```
#[macro_export]
macro_rules! group {
    ($($input:tt)*) => {
        $crate::__private::expand_group! { [$crate] $($input)* }
    };
}
