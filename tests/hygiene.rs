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
