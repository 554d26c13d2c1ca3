//! Runs the manual's examples as doctests.

macro_rules! pages {
    ($($name:ident $file:literal)*) => {
        $(#[doc = include_str!(concat!("../docs/", $file))] mod $name {})*
    };
}

pages! {
    readme "../README.md"
    introduction "introduction.md"
    first_game "first-game.md"
    fundamentals "fundamentals.md"
    translating "translating.md"
    compile_errors "compile-errors.md"
    world "world.md"
    systems "systems.md"
    game_loop "game-loop.md"
    determinism "determinism.md"
    groups "groups.md"
    space "space.md"
    events "events.md"
    hooks "hooks.md"
    hierarchy "hierarchy.md"
    relations "relations.md"
    timers "timers.md"
    states "states.md"
    persistence "persistence.md"
    parcels "parcels.md"
    architecture "architecture.md"
    webassembly "webassembly.md"
    recipe_inventory "recipe-inventory.md"
    recipe_cooldowns "recipe-cooldowns.md"
    recipe_pausing "recipe-pausing.md"
    recipe_levels "recipe-levels.md"
    recipe_library "recipe-library.md"
    recipe_testing "recipe-testing.md"
}

#[cfg(feature = "journal")]
pages! { journal "journal.md" }

#[cfg(feature = "metrics")]
pages! { metrics "metrics.md" }

#[cfg(feature = "kit")]
pages! {
    kit "kit.md"
    kit_steps "kit-steps.md"
    kit_transforms "kit-transforms.md"
    kit_entities "kit-entities.md"
}

#[cfg(feature = "contacts")]
pages! { kit_contacts "kit-contacts.md" }

#[cfg(feature = "net")]
pages! { replication "replication.md" }

#[cfg(feature = "websocket")]
pages! {
    multiplayer "multiplayer.md"
    websocket "websocket.md"
}

#[cfg(all(feature = "journal", feature = "websocket"))]
pages! { recipe_accounts "recipe-accounts.md" }

#[cfg(all(feature = "zones", feature = "websocket"))]
pages! { zones "zones.md" }

#[cfg(feature = "nats")]
pages! { running_zones "running-zones.md" }

#[cfg(feature = "scene")]
pages! {
    scenes "scenes.md"
    schemas "schemas.md"
    queries "queries.md"
    dungeon "dungeon.md"
}
