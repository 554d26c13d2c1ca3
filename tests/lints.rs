//! Lint levels reach the user's code inside the macros, and a deprecated item warns only where the user names it.

#![deny(warnings)]

use rift::prelude::*;

#[derive(Component)]
struct Age(u32);

#[deprecated]
const ONE: u32 = 1;

fn age_after(run: fn(&mut World) -> rift::Result<()>) -> u32 {
    let mut world = World::new();
    let entity = world.spawn(Age(0));
    run(&mut world).unwrap();
    world.get::<Age>(entity).unwrap().0
}

macro_rules! forwarding {
    ($meta:meta) => {
        system! { #[cfg_attr(test, $meta)] Forwarded(mut Age) { run { (age) -> age.0 += ONE; } } }
    };
}

#[test]
fn cfg_attr_carries_lint_levels_and_conditions() {
    forwarding!(expect(deprecated));
    group! {
        #[cfg_attr(test, allow(deprecated))]
        Young(Age) { where { (age) -> age.0 < ONE } }

        #[cfg_attr(test, cfg(false))]
        Young(Missing, Age) { key: Missing { missing } }
    }
    system! {
        #[cfg_attr(test, derive(Debug), cfg_attr(true, doc = "Nested.", expect(unused_variables), allow(deprecated)),)]
        #[cfg_attr(false, deny(deprecated), cfg(false))]
        Nested(mut Age) in Young {
            run { (age) ->
                let unused = 0;
                age.0 += ONE;
            }
        }

        #[cfg_attr(test, derive(Debug), cfg(false))]
        Nested(Missing, Age) { run {} }
    }
    game_loop! {
        #[cfg_attr(test, expect(deprecated))]
        Game { tick = std::time::Duration::from_secs(ONE as u64) main(Nested, Forwarded) }

        #[cfg_attr(test, cfg(false))]
        Game { render(Missing) }
    }
    assert_eq!((age_after(Game::tick), format!("{Nested:?}").as_str()), (2, "Nested"));
}

mod retired {
    use rift::prelude::*;
    use serde::{Deserialize, Serialize};

    use super::Age;

    #[deprecated]
    #[derive(Component, Resource, Event, Clone, Serialize, Deserialize)]
    #[component(serializable)]
    #[event(serializable)]
    pub struct Data {
        pub first: u32,
        pub second: u32,
    }

    #[deprecated = "generic"]
    #[derive(Component, Clone, Serialize, Deserialize)]
    #[component(serializable)]
    pub struct Wrapper<T>(pub T, pub u8);

    #[deprecated]
    fn hook(_: Entity, _: &Hooked, _: &Commands) {}

    #[expect(deprecated)]
    #[derive(Component)]
    #[component(on_attach = self::hook)]
    pub struct Hooked(pub Data);

    #[deprecated]
    #[derive(Bundle)]
    pub struct Kit<T: Send + Sync + 'static> {
        #[expect(deprecated)]
        pub wrapper: Wrapper<T>,
    }

    #[derive(Bundle)]
    pub struct Fields(#[deprecated] pub Hooked);

    group! {
        #[deprecated]
        pub ByAge<const STEP: u32>(Age) { key: u32 { (age) -> age.0 / STEP } }
    }

    system! {
        #[deprecated(since = "0.1.0", note = "plain")]
        pub Aging(mut Age) { run { (age) -> age.0 += 1; } }

        #[cfg_attr(test, derive(Debug), cfg_attr(test, deprecated))]
        pub Generic<T: Component = Age>(T) { uses { #[cfg(test)] ages: view(Age) } run {} }

        #[cfg_attr(false, deprecated)]
        pub Current { run(#[expect(deprecated)] Generic) }

        #[allow(deprecated)]
        pub Allowed(mut Age, Data?) in ByAge<1> {
            uses { data: Data?, sent: events(Data) }
            run { (age) -> age.0 += 1; }
        }
    }

    game_loop! {
        #[deprecated]
        pub Game {
            tick = std::time::Duration::from_secs(1)
            main(#[expect(deprecated)] Aging, Allowed)
            render(Current, #[cfg_attr(test, expect(deprecated))] Generic)
        }
    }
}

#[test]
fn deprecated_items_work_and_warn_where_they_are_named() {
    #[expect(deprecated)]
    let tick = retired::Game::tick;
    #[expect(deprecated)]
    let run_once = retired::Aging::run_once;
    assert_eq!((age_after(tick), age_after(run_once)), (2, 1));

    let mut world = World::new();
    #[expect(deprecated)]
    let entity = world.spawn((
        retired::Kit { wrapper: retired::Wrapper(1u8, 2) },
        retired::Fields(retired::Hooked(retired::Data { first: 3, second: 4 })),
    ));
    #[expect(deprecated)]
    let second = world.get::<retired::Hooked>(entity).unwrap().0.second;
    assert_eq!(second, 4);
}

#[test]
fn a_deprecated_systems_body_still_warns() {
    // The build fails if the expectation is not met.
    #[expect(deprecated)]
    mod inner {
        rift::system! {
            #[deprecated]
            pub Aging(mut super::Age) { run { (age) -> age.0 += super::ONE; } }
        }
    }
    #[expect(deprecated)]
    let run_once = inner::Aging::run_once;
    assert_eq!(age_after(run_once), 1);
}

/// The build fails if an expectation is not met, as when a derive makes its type count as used.
#[test]
fn dead_code_can_be_expected_of_a_derived_type() {
    #[expect(dead_code)]
    #[derive(Component)]
    struct NeverBuilt;

    #[expect(dead_code)]
    #[derive(Bundle)]
    struct NeverSpawned(Age);

    #[expect(dead_code)]
    #[derive(Component)]
    struct NeverRead(u8);

    let mut world = World::new();
    let entity = world.spawn(NeverRead(1));
    assert!(world.get::<NeverRead>(entity).is_some());
}
