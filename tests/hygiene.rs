//! The macros work wherever Rust code can stand, and raise no lint there.

#![forbid(unsafe_code)]
#![deny(warnings, clippy::pedantic, unused_qualifications, unused_results)]

use rift::prelude::*;

/// It has no prelude, and calls Rift by another name.
mod bare {
    #![no_implicit_prelude]

    use ::rift as engine;

    #[derive(engine::Component, ::core::clone::Clone, ::core::cmp::PartialEq)]
    #[component(crate = engine, category = "Tests")]
    pub struct Count(#[property(range = 0..=9)] pub u32);

    #[derive(engine::Resource, engine::Event)]
    #[resource(crate = engine, transient)]
    #[event(crate = engine)]
    pub struct Both;

    #[derive(engine::Bundle)]
    #[bundle(crate = engine)]
    pub struct Kit(pub Count);

    engine::group! { Small(Count) { key: u32 { (count) -> count.0 } } }

    engine::system! {
        Bump(changed mut Count) in Small {
            uses { both: Both?, sent: events(Both), before: view(old Count) }
            when { both.is_none() && sent.is_empty() }
            order_by { (count) -> count.0 }
            run { (count) -> count.0 += before.get(entity.id()).unwrap().0; }
        }
        Idle { run {} }
    }

    engine::game_loop! { pub Game { tick = 1s main(Bump) render(Idle) } }
}

#[test]
fn no_prelude_and_no_crate_name_is_needed() {
    let mut world = World::new();
    let entity = world.spawn(bare::Kit(bare::Count(2)));
    bare::Game::tick(&mut world).unwrap();
    assert_eq!(world.get::<bare::Count>(entity).unwrap().0, 4);
}

#[derive(Component, Resource, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
#[component(serializable)]
#[resource(serializable)]
struct Secret {
    #[property(range = -1.5..=2.0, hint = "slider")]
    text: String,
}

trait Hidden {}

impl Hidden for Secret {}

#[derive(Clone, PartialEq, Eq, Hash)]
struct PrivateKey;

group! {
    /// It is public, and its types are not.
    pub Secrets(Secret) { key: PrivateKey { PrivateKey } }
}

system! {
    /// It is public, and its types are not.
    pub Append<T: Component + Hidden>(T?, Entity) in Secrets {
        run { (_, handle) -> commands.entity(handle).update(|secret: &mut Secret| secret.text.push('!')); }
    }

    #[cfg(any())]
    Absent(mut DoesNotExist, Secret) { run {} }

    #[expect(unused_variables, reason = "a lint level reaches the body")]
    Lax(Secret) { run { (unused) -> } }
}

game_loop! {
    /// It is public, and its systems are not.
    pub Exposed { main(Append<Secret>, #[cfg(any())] Absent, Lax) }
}

#[test]
fn public_items_may_name_private_types() {
    let mut world = World::new();
    world.register::<Secret>();
    let entity = world.spawn(Secret { text: String::new() });
    Exposed::tick(&mut world).unwrap();
    assert_eq!(world.get::<Secret>(entity).unwrap().text, "!");
}

macro_rules! forwarding {
    ($vis:vis $name:ident, $ty:ty, $pattern:pat, $value:expr, $tick:expr, $body:block) => {
        system! {
            $vis $name(changed mut $ty) {
                run { ($pattern) -> let _ = (rng.chance(0.5), entity.id()); let _ = $value; $body }
                cleanup $body
            }
        }
        game_loop! { $vis Forwarded { tick = $tick main($name) } }
    };
}

#[test]
fn a_body_may_come_through_the_users_own_macro() {
    forwarding!(Write, Secret, secret, secret.text.push_str(&rng.range(7..8).to_string()), 5ms, {
        let text = format!(" {}", format!("{time:?}").contains("tick: 0"));
        let _ = commands;
        entity.update(move |secret: &mut Secret| secret.text.push_str(&text));
    });
    let mut world = World::new();
    let entity = world.spawn(Secret { text: String::new() });
    Forwarded::tick(&mut world).unwrap();
    assert_eq!((&*world.get::<Secret>(entity).unwrap().text, Forwarded::TICK.as_millis()), ("7 true true", 5));
}

#[test]
fn the_words_of_the_dsl_stay_free_as_names() {
    #![allow(non_camel_case_types)]
    #[derive(Component, Clone, PartialEq)]
    struct changed(u8);
    #[derive(Resource)]
    struct view(u8);
    mod old {
        #[derive(rift::Component)]
        pub struct Style;
    }
    system! {
        Words(old::Style, changed mut changed) {
            uses { time: view }
            run { (_, entity) ->
                let (turn, item, uses) = (1, 2, 3);
                entity.0 = time.0 + turn + item + uses;
            }
        }
    }
    let mut world = World::new();
    let (entity, _) = (world.spawn((old::Style, changed(0))), world.insert_resource(view(4)));
    Words::run_once(&mut world).unwrap();
    assert_eq!(world.get::<changed>(entity).unwrap().0, 10);
}

/// `#[cfg]` on the entries of `uses`.
mod conditional_uses {
    use rift::prelude::*;

    #[derive(Component, Clone)]
    struct Size(u32);

    #[derive(Resource)]
    struct Score(u32);

    #[derive(Event)]
    struct Bonus(u32);

    fn world() -> (World, Entity) {
        let mut world = World::new();
        let _ = world.insert_resource(Score(1));
        let entity = world.spawn(Size(10));
        (world, entity)
    }

    #[test]
    fn an_entry_that_is_off_is_dropped_with_its_type() {
        system! {
            Count {
                uses {
                    #[cfg(not(test))] score: mut Missing,
                    /// It has the name of the entry above, and the type of the one below.
                    #[cfg(test)] score: mut Score,
                    #[cfg(test)] #[cfg(false)] again: Score,
                    #[cfg_attr(test, doc = "Off.", cfg_attr(test, cfg(false)))] sizes: view(
                        mut Size,
                        Missing,
                    ) in Missing,
                    #[cfg_attr(false, cfg(false))] sizes: view(Size),
                    #[cfg(any(test, false))] bonuses: events(Bonus),
                    #[cfg(not(test))] world: mut World,
                }
                when { score.0 == 1 }
                run {
                    score.0 += sizes.iter().map(|size| size.0).chain(bonuses.iter().map(|bonus| bonus.0)).sum::<u32>();
                }
            }
            Reward {
                uses { #[cfg(false)] score: Score, #[cfg(test)] world: mut World }
                run { world.emit(Bonus(100)); }
            }
        }
        game_loop! { Game { main(Reward, Count) } }
        let (mut world, _) = world();
        (0..2).for_each(|_| Game::tick(&mut world).unwrap());
        assert_eq!(world.resource::<Score>().unwrap().0, 111);
    }

    #[test]
    fn an_entry_that_is_off_conflicts_with_nothing() {
        system! {
            Grow(mut Size) {
                parallel = true
                uses {
                    #[cfg(not(test))] score: mut Score,
                    #[cfg(not(test))] sizes: view(Size),
                    #[cfg(test)] sizes: view(old Size),
                }
                run { (size) -> size.0 += sizes.get(entity.id()).unwrap().0; }
            }
            Draw { uses { #[cfg(false)] score: mut Score, #[cfg(false)] time: Score } run { assert!(time.tick < 2); } }
        }
        game_loop! { Game { main(Grow) render(Draw) } }
        let (mut world, entity) = world();
        Game::frame(&mut world, Game::TICK).unwrap();
        assert_eq!(world.get::<Size>(entity).unwrap().0, 20);
    }

    macro_rules! with_spares {
        ($($system:literal)*; #[$kept:meta] $name:ident, $body:block) => {
            system! {
                Many<T: Component>(T) where T: Clone {
                    uses { $(#[cfg(all(not(test), target_os = $system))] spare: Score,)* #[$kept] $name: mut Score }
                    run $body
                }
            }
        };
    }

    #[test]
    fn entries_that_are_off_do_not_count_towards_the_limit() {
        with_spares!(
            "aix" "android" "cuda" "dragonfly" "emscripten" "freebsd" "fuchsia" "haiku" "hermit" "illumos" "ios" "linux"
            "macos" "netbsd" "none" "openbsd" "redox" "solaris" "wasi" "windows";
            #[cfg(test)] score, { score.0 += 1; }
        );
        let (mut world, _) = world();
        Many::<Size>::run_once(&mut world).unwrap();
        assert_eq!(world.resource::<Score>().unwrap().0, 2);
    }
}
