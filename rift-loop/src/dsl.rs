//! The DSL's entry points. They are `macro_rules!` so that `$crate` finds Rift under any name.

/// Declares systems: the behaviour of a game. The manual's page on systems has the whole grammar.
///
/// ```text
/// system! {
///     pub PoisonSystem(mut Poisoned, mut Health, !Immune) {
///         uses { rules: Rules }
///         run { (poisoned, health) -> health.current -= poisoned.damage * rules.poison; }
///     }
/// }
/// ```
#[macro_export]
macro_rules! system {
    ($($input:tt)*) => {
        $crate::__private::expand_system! { [$crate] $($input)* }
    };
}

/// Declares game loops: which systems run, and in what order. A loop has the calls of [`GameLoop`](crate::GameLoop).
///
/// ```text
/// game_loop! {
///     pub Game {
///         tick = 600ms
///         startup(SpawnWorld)
///         main(Combat, PoisonSystem)
///         render(Animate)
///     }
/// }
/// ```
#[macro_export]
macro_rules! game_loop {
    ($($input:tt)*) => {
        $crate::__private::expand_game_loop! { [$crate] $($input)* }
    };
}

/// Declares groups: sets of entities that the world keeps current.
///
/// ```text
/// group! {
///     pub Players(PlayerControlled, !Dead)
///     pub Hungry(Fish) { where { (fish) -> fish.state == State::Hungry } }
///     pub ByTile(Position) { key: Tile { (position) -> position.tile } }
/// }
/// ```
#[macro_export]
macro_rules! group {
    ($($input:tt)*) => {
        $crate::__private::expand_group! { [$crate] $($input)* }
    };
}
