//! Runs the manual's examples as doctests.

macro_rules! pages {
    ($($name:ident $file:literal)*) => {
        $(#[doc = include_str!(concat!("../docs/", $file))] mod $name {})*
    };
}

pages! {
    readme "../README.md"
    world "world.md"
    systems "systems.md"
    game_loop "game-loop.md"
    determinism "determinism.md"
    groups "groups.md"
    events "events.md"
    hooks "hooks.md"
    hierarchy "hierarchy.md"
    persistence "persistence.md"
}
