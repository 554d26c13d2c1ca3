//! Values of every shape that serde has, made at random.

use std::collections::{BTreeMap, HashMap};
use std::net::SocketAddr;

use rift::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unit;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Newtype(pub Option<Option<()>>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shape {
    Bare,
    Unit(()),
    UnitStruct(Unit),
    Flag(bool),
    Signed(i64),
    Unsigned(u64),
    Wide(u128, i128),
    Floats(f32, f64),
    Text(String, char),
    Handle { entity: Entity, id: EntityId, keyed: BTreeMap<Entity, Option<EntityId>> },
    Address(SocketAddr),
    Nothings(Option<Newtype>),
    Maybe(Option<Box<Shape>>),
    List(Vec<Shape>),
    ByName(HashMap<String, Shape>),
    ByPair(BTreeMap<(i8, Option<Option<u8>>), Shape>),
    Tagged(Box<Tagged>),
    Adjacent(Box<Adjacent>),
    Untagged(Box<Untagged>),
    Flat(Box<Flat>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind")]
pub enum Tagged {
    Empty,
    Full { shape: Shape },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", content = "data")]
pub enum Adjacent {
    Full(Shape),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Untagged {
    Small(u8),
    Large(u64),
    Name(String),
    Other(Shape),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Flat {
    pub own: Option<Option<u8>>,
    #[serde(flatten)]
    pub rest: BTreeMap<String, Shape>,
}

/// Without `risky`, a shape that plain MessagePack holds.
pub fn any_shape(rng: &mut Rng, depth: u32, risky: bool, (entity, id): (Entity, EntityId)) -> Shape {
    let bits = u64::from(rng.range(0..=u32::MAX)) << 32 | u64::from(rng.range(0..=u32::MAX));
    let number = bits >> rng.range(0..64);
    let len = [0, 1, 2, 16][rng.range(0..if depth > 1 { 3 } else { 4 })];
    let (kind, somes) = (
        rng.range(
            0..if depth == 0 {
                12
            } else if risky {
                20
            } else {
                16
            },
        ),
        rng.range(0..4),
    );
    let mut inner = || any_shape(rng, depth - 1, risky, (entity, id));
    let nested = [None, Some(Some(1)), Some(None)][somes % if risky { 3 } else { 2 }];
    match kind {
        0 => Shape::Bare,
        1 => Shape::Unit(()),
        2 => Shape::UnitStruct(Unit),
        3 => Shape::Flag(bits % 2 == 0),
        4 => Shape::Signed(bits.cast_signed() >> (number % 64)),
        5 => Shape::Unsigned(number),
        6 => Shape::Wide(u128::from(bits) << 40, -i128::from(number)),
        7 => Shape::Floats(number as f32 / 3.0, -(number as f64).sqrt()),
        8 => Shape::Text("é".repeat([0, 15, 16, 128, 200][bits as usize % 5]), '∞'),
        9 => Shape::Handle { entity, id, keyed: (0..len).map(|_| (entity, (somes > 0).then_some(id))).collect() },
        10 => Shape::Address(([10, 0, 0, bits as u8], number as u16).into()),
        11 if risky => Shape::Nothings([None, Some(None), Some(Some(None)), Some(Some(Some(())))][somes].map(Newtype)),
        11 => Shape::Nothings(None),
        12 => Shape::Maybe((len > 0).then(|| inner().into())),
        13 => Shape::List((0..len).map(|_| inner()).collect()),
        14 => Shape::ByName((0..len).map(|key| (format!("k{key}"), inner())).collect()),
        15 => Shape::ByPair((0..len).map(|key| ((key - 8, nested), inner())).collect()),
        16 => Shape::Tagged(if len == 0 { Tagged::Empty } else { Tagged::Full { shape: inner() } }.into()),
        17 => Shape::Adjacent(Adjacent::Full(inner()).into()),
        18 => Shape::Untagged(Box::new(match somes {
            0 => Untagged::Small(number as u8),
            1 => Untagged::Large(number),
            2 => Untagged::Name(number.to_string()),
            _ => Untagged::Other(inner()),
        })),
        _ => Shape::Flat(Flat { own: nested, rest: (0..len).map(|key| (format!("k{key}"), inner())).collect() }.into()),
    }
}
