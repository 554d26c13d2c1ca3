//! `#[rift::component]`, `#[rift::resource]` and `#[rift::event]`.

#![deny(warnings)]

use std::fmt::Debug;

use rift::prelude::*;

fn copy_by_save(from: &World, to: &mut World) {
    let mut bytes = Vec::new();
    from.save(&mut bytes).unwrap();
    to.load(&bytes[..]).unwrap();
}

/// The component as a save gives it back. The bounds are part of the test.
fn saved_and_loaded<T: Component + rift::Serializable + Clone + Debug + PartialEq>(value: &T) -> T {
    let (mut world, mut loaded) = (World::new(), World::new());
    world.register::<T>();
    loaded.register::<T>();
    let entity = world.spawn(value.clone());
    copy_by_save(&world, &mut loaded);
    loaded.get::<T>(entity).unwrap().clone()
}

#[track_caller]
fn assert_survives_a_save<T: Component + rift::Serializable + Clone + Debug + PartialEq>(value: T) {
    assert_eq!(saved_and_loaded(&value), value);
}

#[test]
fn structs_enums_and_generic_types_are_saved() {
    #[rift::component]
    struct Health {
        #[property(range = 0..=9)]
        current: i32,
    }
    #[rift::component]
    enum Mood {
        Calm,
        Angry { at: u8 },
    }
    #[rift::component]
    pub(crate) struct Stack<T, const LIMIT: usize = 4>(Vec<T>)
    where
        T: Copy;

    assert_survives_a_save(Health { current: 3 });
    assert_survives_a_save(Mood::Calm);
    assert_survives_a_save(Mood::Angry { at: 2 });
    assert_survives_a_save(Stack::<u8>(vec![1, 2]));
}

#[test]
fn a_resource_is_saved_under_its_options() {
    #[rift::resource(serializable, name = "attributes.score", version = 2)]
    struct Score(u32);

    let (mut world, mut loaded) = (World::new(), World::new());
    world.insert_resource(Score(7));
    copy_by_save(&world, &mut loaded);
    assert_eq!(loaded.resource::<Score>(), Some(&Score(7)));
    assert!(world.to_json().unwrap().contains("attributes.score"));
}

#[test]
fn what_a_derive_below_lists_is_not_repeated() {
    #[rift::component]
    #[derive(Copy, std::clone::Clone, Eq, Hash, Component)]
    #[cfg_attr(test, cfg_attr(test, derive(Debug)))]
    #[cfg_attr(not(test), derive(PartialEq))]
    struct Tile(i32);

    #[rift::component]
    #[derive(serde::Serialize)]
    #[serde(rename_all = "UPPERCASE")]
    struct OneOfSerde {
        level: u8,
    }

    #[rift::component]
    #[derive(serde::Serialize, ::serde::Deserialize)]
    struct BothOfSerde(u8);

    #[rift::component]
    #[serde(crate = "serde", default)]
    #[derive(Default)]
    struct Skipping {
        kept: u8,
        #[serde(skip)]
        cache: u8,
    }

    assert_survives_a_save(Tile(1));
    assert_survives_a_save(BothOfSerde(1));
    assert_survives_a_save(OneOfSerde { level: 1 });
    assert_eq!(serde_json::to_string(&OneOfSerde { level: 1 }).unwrap(), r#"{"LEVEL":1}"#);
    assert_eq!(saved_and_loaded(&Skipping { kept: 1, cache: 2 }), Skipping { kept: 1, cache: 0 });
}

#[test]
fn transient_adds_only_the_derive() {
    /// It has none of the five traits.
    struct Texture(u8);

    #[rift::component(transient)]
    #[rift::resource]
    #[resource(transient)]
    struct Sprite(Texture);

    let (mut world, mut loaded) = (World::new(), World::new());
    let entity = world.spawn(Sprite(Texture(1)));
    world.insert_resource(Sprite(Texture(2)));
    copy_by_save(&world, &mut loaded);
    assert_eq!(world.get::<Sprite>(entity).unwrap().0.0, 1);
    assert!(loaded.get::<Sprite>(entity).is_none() && loaded.resource::<Sprite>().is_none());
}

#[test]
fn the_attributes_stack_with_each_other_and_with_derives() {
    use rift::resource;

    #[rift::event]
    #[derive(Clone)]
    #[serde(transparent)]
    #[rift::component]
    #[resource]
    struct Hit(u8);

    #[rift::event(transient)]
    #[rift::component]
    struct HalfSaved(u8);

    #[rift::component]
    #[derive(Event)]
    #[event(serializable)]
    struct DeriveBelow(u8);

    #[derive(Event)]
    #[event(serializable)]
    #[rift::component]
    struct DeriveAbove(u8);

    #[derive(Component)]
    #[component(serializable)]
    #[rift::event]
    struct ComponentAbove(u8);

    assert_survives_a_save(Hit(1));
    assert_survives_a_save(HalfSaved(1));
    assert_survives_a_save(DeriveBelow(1));
    assert_survives_a_save(DeriveAbove(1));
    assert_survives_a_save(ComponentAbove(1));

    system! {
        Sum {
            uses { total: mut Hit, hits: events(Hit), others: events(DeriveAbove) }
            run { total.0 += hits.iter().map(|hit| hit.0).chain(others.iter().map(|other| other.0)).sum::<u8>(); }
        }
    }
    game_loop! { Game { main(Sum) } }
    let (mut world, mut loaded) = (World::new(), World::new());
    world.insert_resource(Hit(1));
    Game::tick(&mut world).unwrap();
    world.emit(Hit(2));
    world.emit(DeriveAbove(4));
    copy_by_save(&world, &mut loaded);
    Game::tick(&mut loaded).unwrap();
    assert_eq!(loaded.resource::<Hit>(), Some(&Hit(7)));
}

/// It has no prelude, and calls Rift by other names.
mod bare {
    #![no_implicit_prelude]

    pub use ::rift as engine;

    #[engine::component(crate = engine)]
    #[engine::event(crate = "engine")]
    pub struct Renamed(pub u8);

    macro_rules! declare {
        ($(#[$meta:meta])* $vis:vis $name:ident, $derive:path) => {
            #[$crate::bare::engine::component(crate = $crate::bare::engine)]
            #[derive($derive)]
            $(#[$meta])*
            $vis struct $name(pub u8);
        };
    }

    declare!(#[derive(::core::fmt::Debug)] pub Declared, ::core::clone::Clone);
}

#[test]
fn rift_may_have_another_name() {
    assert_survives_a_save(bare::Renamed(1));
    assert_survives_a_save(bare::Declared(1));
}

/// The glob brings in attributes that have the names of the derives' helper attributes.
mod glob {
    use rift::*;

    #[derive(Component, Resource, Event, Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
    #[component(serializable)]
    #[resource(transient)]
    #[cfg_attr(test, event(serializable))]
    pub struct LongForm(pub u8);

    #[component]
    #[event]
    pub struct ShortForm(pub u8);
}

#[test]
fn a_glob_import_leaves_the_helper_attributes_alone() {
    assert_survives_a_save(glob::LongForm(1));
    assert_survives_a_save(glob::ShortForm(1));
}

#[test]
fn a_deprecated_type_warns_only_where_it_is_named() {
    #[rift::component]
    #[deprecated]
    struct Retired(u8, u8);

    #[expect(deprecated)]
    assert_survives_a_save(Retired(1, 2));
}
