//! Whatever serde can describe travels, in both directions.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroU8;
use std::panic::{AssertUnwindSafe, catch_unwind};

use rift::net::{Input, Limits, NetError, Owner, ToAll, replicate};
use rift::prelude::*;
use serde::{Deserialize, Serialize, Serializer};

use crate::realm::*;

/// Sends each value to a client and back. Each gets an entity in sight to name, and must name the mirror's on the way.
macro_rules! assert_travels {
    ($type:ty, $($make:expr),+) => {{
        replicate! { Echo { inputs($type) events($type) } }
        let mut host = Host::<Echo>::with_limits(Limits::default());
        let mut player = host.join();
        player.mirror.spawn(());
        let hero = host.world.spawn(Owner(player.id));
        let makers: &[fn(Entity) -> $type] = &[$($make),+];
        for make in makers {
            host.world.emit(ToAll(make(hero)));
            host.sync(&mut player);
            assert_eq!(player.events::<$type>(), [make(player.local(hero))]);
            player.client.send(make(player.local(hero)));
            host.listen(&mut player);
            assert_eq!(heard::<Input<$type>>(&mut host.world), [Input { client: player.id, value: make(hero) }]);
        }
    }};
}

#[test]
fn numbers_texts_and_collections_travel() {
    #[rift::event]
    enum Plain {
        Nothing,
        Unsigned(u8, u16, u32, u64, u128),
        Signed(i8, i16, i32, i64, i128),
        Others { real: (f32, f64), flag: bool, letter: char, text: String, some: NonZeroU8 },
        Maybe(Option<Option<Entity>>),
        Map(BTreeMap<Entity, BTreeSet<Entity>>),
        Units(Vec<()>),
    }
    assert_travels!(
        Plain,
        |_| Plain::Nothing,
        |_| Plain::Unsigned(u8::MAX, u16::MAX, u32::MAX, u64::MAX, u128::MAX),
        |_| Plain::Signed(i8::MIN, i16::MIN, i32::MIN, i64::MIN, i128::MIN),
        |_| Plain::Others { real: (0.1, -1e300), flag: true, letter: '語', text: "é".into(), some: NonZeroU8::MAX },
        |_| Plain::Maybe(Some(None)),
        |entity| Plain::Maybe(Some(Some(entity))),
        |entity| Plain::Map([(entity, [entity].into())].into()),
        |_| Plain::Units(vec![(); 3])
    );
}

#[test]
fn a_type_without_fields_and_a_value_that_begins_with_the_escape_travel() {
    #[rift::event]
    struct Ping;
    #[rift::event]
    struct Byte(u8);
    assert_travels!(Ping, |_| Ping);
    assert_travels!(Byte, |_| Byte(0xc1), |_| Byte(0xc0));
}

#[test]
fn fields_and_variants_that_are_left_out_travel() {
    #[rift::event]
    struct Sparse {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        target: Option<Entity>,
        #[serde(skip)]
        cache: u8,
        #[serde(alias = "old")]
        last: u8,
    }
    #[rift::event]
    enum Gappy {
        First,
        #[serde(skip)]
        #[expect(dead_code, reason = "it only shifts the number of the next variant")]
        Unsent,
        Second(u8),
        Third(u8),
    }
    assert_travels!(Sparse, |_| Sparse { target: None, cache: 0, last: 1 }, |entity| Sparse {
        target: Some(entity),
        cache: 0,
        last: 2
    });
    assert_travels!(Gappy, |_| Gappy::First, |_| Gappy::Second(1), |_| Gappy::Third(2));
}

#[test]
fn tagged_untagged_flattened_and_recursive_types_travel() {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(untagged)]
    enum Aim {
        At(Entity),
        Word(String),
    }
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    struct Extra {
        aim: Aim,
    }
    #[rift::event]
    #[serde(tag = "kind")]
    enum Order {
        Cast {
            #[serde(flatten)]
            extra: Extra,
        },
    }
    #[rift::event]
    struct Tree(Entity, Vec<Tree>);

    assert_travels!(Order, |entity| Order::Cast { extra: Extra { aim: Aim::At(entity) } }, |_| Order::Cast {
        extra: Extra { aim: Aim::Word("up".into()) }
    });
    assert_travels!(Tree, |entity| (0..80).fold(Tree(entity, vec![]), |tree, _| Tree(entity, vec![tree])));
}

#[test]
fn a_step_takes_the_bytes_that_the_manual_shows() {
    let mut host = Host::new();
    let (mut player, hero) = host.hero_at(0);
    player.client.send(Walk { x: 3, y: -4 });
    assert_eq!(player.client.take().unwrap(), [1, 0, 6, 7]);
    Idle::tick(&mut host.world).unwrap();
    host.set(hero, Tile { x: 3, y: -4 });
    assert_eq!(host.sync(&mut player), [3, 1, 6, 1, 0, 6, 7]);
}

/// Its `Serialize` fails at 13, and panics at 99.
#[derive(Component, Debug, PartialEq, Deserialize)]
struct Moody(u8);

impl Serialize for Moody {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        assert_ne!(self.0, 99);
        if self.0 == 13 {
            return Err(serde::ser::Error::custom("bad luck"));
        }
        serializer.serialize_newtype_struct("Moody", &self.0)
    }
}

replicate! { Moods { public(Health, Moody) } }

#[test]
fn a_value_that_fails_to_serialize_is_named_and_all_else_is_sent() {
    let mut host = Host::<Moods>::with_limits(Limits::default());
    let mut player = host.join();
    let entity = host.world.spawn((Health(1), Moody(13)));
    let error = host.server.update(&mut host.world).unwrap_err();
    assert!(
        matches!(&error, NetError::Unencodable { type_name, reason, .. } if type_name == "Moody" && reason.contains("bad luck"))
    );
    host.deliver(&mut player);
    assert_eq!((player.get(entity), player.get::<Moody>(entity)), (Some(&Health(1)), None));

    host.set(entity, Moody(2));
    host.sync(&mut player);
    assert_eq!(player.get(entity), Some(&Moody(2)));
}

#[test]
fn the_update_after_one_that_panicked_makes_up_for_it() {
    let mut host = Host::<Moods>::with_limits(Limits::default());
    let mut player = host.join();
    let [gone, hurt, moody] = [(); 3].map(|()| host.world.spawn(Health(1)));
    host.update();
    host.world.despawn(gone).unwrap();
    host.set(hurt, Health(0));
    host.set(moody, Moody(99));
    catch_unwind(AssertUnwindSafe(|| host.update())).unwrap_err();
    host.deliver(&mut player);

    host.set(moody, Moody(2));
    host.sync(&mut player);
    assert_eq!((player.get(hurt), player.get(moody), player.mirror.len()), (Some(&Health(0)), Some(&Moody(2)), 2));
}
