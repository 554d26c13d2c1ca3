//! What `save` or `export` accepts comes back equal, whatever its shape in serde. Anything else is refused with the type's name.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Debug;

use rift::prelude::*;
use serde::{Deserialize, Serialize};

use crate::any_shape::*;
use crate::saves::{edited, resealed};
use crate::support::*;

#[derive(Component, Resource, Event, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[component(serializable)]
#[resource(serializable)]
#[event(serializable)]
struct Holder<T> {
    held: T,
}

trait Held: Clone + Debug + PartialEq + Serialize + serde::de::DeserializeOwned + Send + Sync + 'static {}
impl<T: Clone + Debug + PartialEq + Serialize + serde::de::DeserializeOwned + Send + Sync + 'static> Held for T {}

/// Saves the value in each place that can hold one, and checks that it comes back. Returns the save.
fn round_trip<T: Held>(held: T) -> rift::Result<Vec<u8>> {
    let (mut world, mut loaded, mut save, holder) = (World::new(), World::new(), Vec::new(), Holder { held });
    world.spawn_batch([holder.clone(), holder.clone()]);
    world.insert_resource(holder.clone());
    world.emit(holder.clone());
    world.after(1).spawn(holder.clone());
    world.save(&mut save).inspect_err(|_| assert!(save.is_empty()))?;
    loaded.register::<Holder<T>>();
    loaded.load(&save[..]).unwrap();
    assert!(loaded.query::<&Holder<T>>().eq([&holder, &holder]), "{holder:?}");
    assert_eq!((loaded.resource(), loaded.diff(&world).unwrap()), (Some(&holder), None));
    Ok(save)
}

fn save_of(component: impl Bundle) -> Vec<u8> {
    let (mut world, mut save) = (World::new(), Vec::new());
    world.spawn(component);
    world.save(&mut save).unwrap();
    save
}

#[test]
fn a_generated_shape_comes_back_equal_or_is_refused_by_name() {
    let (mut rng, entity, mut refused) = (Rng::new(1), (World::new().spawn(()), 1.into()), 0);
    for _ in 0..1500 {
        let shape = any_shape(&mut rng, 3, true, entity);
        if let Err(error) = round_trip(shape.clone()) {
            // Only these can be lost in serde itself.
            let text = format!("{shape:?}");
            assert!(["Wide", "Untagged", "Unit"].iter().any(|culprit| text.contains(culprit)), "{error}: {text}");
            assert_fails::<()>(Err(error), &["`Holder<Shape>`", "it would"]);
            refused += 1;
        }
    }
    assert!((1..300).contains(&refused), "{refused}");
}

#[test]
fn a_generated_shape_travels_with_its_handles_just_when_a_save_takes_it() {
    let family = |others: usize| {
        let mut world = World::new();
        world.register::<Holder<Shape>>();
        world.spawn_batch(vec![(); others]);
        let [root, child] = [(); 2].map(|()| world.spawn(()));
        world.set_parent(child, root).unwrap();
        (world, root)
    };
    for seed in 0..1000 {
        let shape_under = |world: &World, root| {
            let child = world.children(root)[0];
            Holder { held: any_shape(&mut Rng::new(seed), 3, true, (child, world.id_of(child).unwrap())) }
        };
        let ((mut west, root), (mut east, _)) = (family(3), family(200));
        west.add(root, shape_under(&west, root)).unwrap();
        let exported = west.export(root);
        assert_eq!(exported.is_ok(), west.save(Vec::new()).is_ok(), "{seed}");
        let Ok(parcel) = exported else {
            assert_fails(exported, &["`Holder<Shape>`", "it would"]);
            continue;
        };
        let (arrived, copy) = (east.import(&parcel).unwrap(), west.duplicate(root).unwrap());
        assert_eq!(east.get(arrived), Some(&shape_under(&east, arrived)), "{seed}");
        assert_eq!(west.get(copy), Some(&shape_under(&west, copy)), "{seed}");
    }
}

#[test]
fn a_plain_value_is_the_messagepack_of_other_libraries_in_a_save_of_version_1() {
    let (mut rng, entity) = (Rng::new(2), (World::new().spawn(()), u64::MAX.into()));
    let long = [Shape::Text("x".repeat(70_000), 'x'), Shape::List(vec![Shape::Bare; 70_000])];
    for held in (0..500).map(|_| any_shape(&mut rng, 3, false, entity)).chain(long) {
        let holder = Holder { held };
        let (packed, save) = (rmp_serde::to_vec_named(&holder).unwrap(), save_of(holder.clone()));
        assert!(save[8] == 1 && save.windows(packed.len()).any(|bytes| bytes == packed), "{holder:?}");
    }
}

#[test]
fn options_within_options_and_addresses_within_tags_come_back_in_version_2() {
    let address = Shape::Address("127.0.0.1:43594".parse().unwrap());
    let tagged = |shape| Shape::Tagged(Tagged::Full { shape }.into());
    let nothing = Shape::Nothings(Some(Newtype(Some(None))));
    for shape in
        [tagged(address.clone()), Shape::List(vec![address.clone(), tagged(address)]), tagged(nothing.clone()), nothing]
    {
        round_trip(shape.clone()).unwrap();
        assert_eq!(save_of(Holder { held: shape })[8], 2);
    }
    round_trip([None, Some(None), Some(Some(())), None]).unwrap();
}

#[test]
fn a_difference_shows_how_many_somes_there_are() {
    let [mut a, mut b] = [World::new(), World::new()];
    a.spawn(Holder { held: Some(None::<u8>) });
    b.spawn(Holder { held: None::<Option<u8>> });
    assert!(a.diff(&b).unwrap().unwrap().to_string().contains("Some(nil)"));
}

#[test]
fn a_value_that_would_not_come_back_is_refused_with_the_cause() {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    struct Pouch {
        #[serde(skip_serializing_if = "Vec::is_empty")]
        gems: Vec<u8>,
    }
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    struct Cache(#[serde(skip_deserializing)] u8, u8);
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(try_from = "u8")]
    struct Percent(u8);
    impl TryFrom<u8> for Percent {
        type Error = &'static str;
        fn try_from(number: u8) -> Result<Self, Self::Error> {
            if number <= 100 { Ok(Self(number)) } else { Err("over 100") }
        }
    }
    #[derive(Component, Clone, Serialize, Deserialize)]
    #[component(serializable)]
    #[serde(untagged)]
    enum Either {
        First(u8),
        Second(u8),
    }

    round_trip((Pouch { gems: vec![1] }, Percent(100), Untagged::Large(256))).unwrap();
    assert_fails(round_trip(Pouch { gems: Vec::new() }), &["`Holder<Pouch>`", "would not load", "`gems`"]);
    assert_fails(round_trip(Cache(1, 2)), &["`Holder<Cache>`", "would not load"]);
    assert_fails(round_trip(vec![Percent(1), Percent(101)]), &["would not load", "over 100"]);
    assert_fails(round_trip(Tagged::Full { shape: Shape::Wide(1, 1) }), &["`Holder<Tagged>`", "would not load"]);
    assert_fails(round_trip(Untagged::Large(5)), &["`Holder<Untagged>`", "another value", "`untagged`"]);
    let mut world = World::new();
    world.spawn_batch([Either::First(1), Either::Second(1)]);
    assert_fails(world.save(Vec::new()), &["`Either`", "another value"]);
}

#[test]
fn a_map_that_is_written_as_pairs_may_come_back_in_another_order() {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(from = "Vec<(u32, u32)>", into = "Vec<(u32, u32)>")]
    struct Pairs(HashMap<u32, u32>);
    impl From<Vec<(u32, u32)>> for Pairs {
        fn from(pairs: Vec<(u32, u32)>) -> Self {
            Self(pairs.into_iter().collect())
        }
    }
    impl From<Pairs> for Vec<(u32, u32)> {
        fn from(pairs: Pairs) -> Self {
            pairs.0.into_iter().collect()
        }
    }
    let (holder, mut loaded) = (Holder { held: Pairs((0..64).zip(1..).collect()) }, World::new());
    loaded.register::<Holder<Pairs>>();
    loaded.load(&save_of(holder.clone())[..]).unwrap();
    assert!(loaded.query::<&Holder<Pairs>>().eq([&holder]));
}

#[test]
fn values_that_describe_themselves_come_back() {
    round_trip(serde_json::json!({ "a": [1, -2, 0.5, null, "x", { "b": true }] })).unwrap();
    for len in [1, 3, 8, 300] {
        let held = rmpv::Value::Ext(82, vec![7; len]);
        let packed = rmp_serde::to_vec_named(&held).unwrap();
        assert!(round_trip(held).unwrap().windows(packed.len()).any(|bytes| bytes == packed));
    }
}

#[test]
fn enums_and_bare_options_count_towards_the_limit_on_nesting() {
    #[derive(Component, Clone, Serialize, Deserialize)]
    #[component(serializable)]
    enum Plan {
        Idle,
        Not(Box<Plan>),
    }
    #[derive(Component, Clone, Serialize, Deserialize)]
    #[component(serializable)]
    struct Endless(Option<Box<Endless>>);

    let nested = |levels: usize| {
        let mut save = save_of(Plan::Idle);
        let at = save.windows(5).position(|bytes| bytes == b"\xa4Idle").unwrap();
        save[at - 8..at].copy_from_slice(&(5 + 5 * levels as u64).to_le_bytes());
        save.splice(at..at, b"\x81\xa3Not".repeat(levels));
        World::new().load(&resealed(save)[..])
    };
    nested(500).unwrap();
    assert_fails(nested(501), &["500 levels"]);
    assert_fails(nested(100_000), &["500 levels"]);
    let never_ends = edited(&save_of(Endless(None)), b"\x01\0\0\0\0\0\0\0\xc0", b"\x01\0\0\0\0\0\0\0\x07");
    assert_fails(World::new().load(&never_ends[..]), &["levels"]);
}

#[test]
fn a_watched_type_that_is_far_larger_than_its_saved_form_loads() {
    #[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
    #[component(serializable)]
    struct Terrain(u32, #[serde(skip)] [[[u8; 32]; 32]; 32]);
    system! { Remesh(changed Terrain) { run {} } }
    game_loop! { Game { main(Remesh) } }

    let (mut world, mut loaded, mut save) = (World::new(), World::new(), Vec::new());
    world.spawn_batch((0..2600).map(|seed| Terrain(seed, Default::default())));
    Game::tick(&mut world).unwrap();
    world.save(&mut save).unwrap();
    loaded.load(&save[..]).unwrap();
    assert_eq!(loaded.checksum().unwrap(), world.checksum().unwrap());
}

#[test]
fn a_bad_value_is_found_behind_any_number_of_good_ones() {
    fn at_most_100<E: serde::de::Error>(number: u8) -> Result<u8, E> {
        if number <= 100 { Ok(number) } else { Err(E::custom("over 100")) }
    }
    fn checked<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<u8, D::Error> {
        u8::deserialize(deserializer).and_then(at_most_100)
    }
    macro_rules! types {
        ($($item:item)*) => { $(#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)] $item)* };
    }
    types! {
        struct ByFunction(#[serde(deserialize_with = "checked")] u8);
        #[serde(transparent)] struct Transparent { #[serde(deserialize_with = "checked")] number: u8 }
        struct Outer(Transparent);
        #[serde(remote = "Self")] struct ByHand(u8);
        struct Pouch { #[serde(skip_serializing_if = "Vec::is_empty")] gems: Vec<u8> }
        struct Lost { #[serde(skip_deserializing)] number: u8 }
        enum Choice { Plain(u8), Checked(ByFunction) }
    }
    impl Serialize for ByHand {
        fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            Self::serialize(self, serializer)
        }
    }
    impl<'de> Deserialize<'de> for ByHand {
        fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            Self::deserialize(deserializer).and_then(|read| at_most_100(read.0).map(Self))
        }
    }
    #[track_caller]
    fn assert_found<T: Held>(good: T, bad: T) {
        let mut world = World::new();
        world.spawn_batch(vec![Holder { held: good }; 3]);
        world.save(Vec::new()).unwrap();
        world.spawn(Holder { held: bad });
        assert_fails(world.save(Vec::new()), &["it would"]);
    }

    assert_found(ByFunction(1), ByFunction(101));
    assert_found(ByHand(1), ByHand(101));
    let outer = |number| Outer(Transparent { number });
    assert_found(outer(1), outer(101));
    assert_found(Some(outer(1).0), Some(outer(101).0));
    assert_found(None, Some(ByFunction(101)));
    assert_found(vec![], vec![ByFunction(101)]);
    assert_found(Choice::Plain(101), Choice::Checked(ByFunction(101)));
    assert_found(Pouch { gems: vec![1] }, Pouch { gems: vec![] });
    assert_found(Lost { number: 0 }, Lost { number: 1 });
    assert_found(Untagged::Large(256), Untagged::Large(5));
    let flat = |rest| Flat { own: None, rest };
    assert_found(flat(BTreeMap::new()), flat(BTreeMap::from([("wide".to_owned(), Shape::Wide(1, 1))])));
}
