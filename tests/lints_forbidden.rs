//! Generated code raises no lint and allows none, so it compiles in a crate that forbids them.

#![deny(warnings)]
#![forbid(unused, rust_2018_idioms, let_underscore)]
#![forbid(dead_code, deprecated, private_bounds, private_interfaces, unfulfilled_lint_expectations)]
#![forbid(unused_imports, unused_variables, unused_mut, unused_assignments, unused_attributes, unused_results)]
#![forbid(unused_qualifications, unused_import_braces, unused_lifetimes, single_use_lifetimes, redundant_imports)]
#![forbid(trivial_casts, trivial_numeric_casts, missing_docs, unsafe_code, non_camel_case_types, non_snake_case)]

/// It has serde's traits by hand, because serde's derives allow lints. It stands outside `forbid(warnings)`, because
/// the macro of `inventory` that registers it allows `non_upper_case_globals`.
#[derive(rift::Component, Clone, PartialEq)]
#[component(serializable)]
struct Saved {
    #[property(range = 0.0..=2.0)]
    low: f64,
    high: f64,
}

impl serde::Serialize for Saved {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.low, self.high).serialize(serializer)
    }
}

impl<'de> serde::Deserialize<'de> for Saved {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <(f64, f64)>::deserialize(deserializer).map(|(low, high)| Self { low, high })
    }
}

/// It is public, so that its public items are reachable.
#[forbid(warnings)]
pub mod game {
    use rift as engine;
    use rift::prelude::*;

    use super::Saved;

    #[derive(Component, Clone, Copy, PartialEq)]
    #[component(crate = engine)]
    struct Coin(u32);

    #[derive(Component)]
    #[component(transient, crate = engine)]
    struct Glint(u32);

    #[derive(Resource, Clone, Copy)]
    struct Purse(u32);

    #[derive(Event)]
    struct Paid {
        entity: u32,
    }

    #[derive(Bundle)]
    struct Treasure(Coin, Glint);

    /// A deprecated type needs no `allow` from its derives either.
    #[deprecated]
    #[derive(Component, Resource, Event)]
    pub struct Retired;

    trait Private {}

    impl Private for Coin {}

    group! { Rich(Coin, Glint?) { where { (coin) -> coin.0 > 1 } key: u32 { 0 } } }

    system! {
        /// It is public, and its bound is not.
        pub Collect<T: Component + Private>(T, Entity) in Rich {
            uses { purse: mut Purse, idle: mut Absent?, glints: view(mut Glint), _paid: events(Paid) }
            when { purse.0 == 0 }
            order_by { 0 }
            run {
                purse.0 += 3;
                // Each of these is spelt like a variable that Rift provides, and is none.
                let (time, rng) = (1, 2);
                commands.emit(Paid { entity: time + rng });
            }
        }

        Audit {
            uses { paid: events(Paid), #[cfg(test)] purse: mut Purse }
            run { purse.0 += paid.iter().map(|paid| paid.entity).sum::<u32>(); }
        }

        Shine(mut Glint, Coin) { parallel = true run { (glint, coin) -> glint.0 += coin.0; } }
        Draw { run(Shine) }
        Nothing { uses { world: mut World } when { true } run {} }
    }

    #[derive(Resource)]
    struct Absent;

    game_loop! { Game { tick = std::time::Duration::from_secs(1) main(Collect<Coin>, Audit, Nothing) render(Draw) } }

    #[test]
    fn a_game_runs_where_lints_are_forbidden() {
        let mut world = World::new();
        _ = world.insert_resource(Purse(0));
        let treasure = world.spawn((Treasure(Coin(2), Glint(0)), Saved { low: 0.0, high: 1.0 }));
        Game::frame(&mut world, Game::TICK).unwrap();
        assert_eq!((world.resource::<Purse>().unwrap().0, world.get::<Glint>(treasure).unwrap().0), (6, 2));
    }
}
