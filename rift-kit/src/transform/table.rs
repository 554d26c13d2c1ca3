//! Reading a transform in every form that a scene or a save writes it.

use std::fmt;

use glam::{Quat, Vec3};
use serde::de::{Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::Transform;

#[derive(Deserialize)]
#[serde(expecting = "a table with any of `position`, `rotation`, `rotation_quat` and `scale`")]
pub(super) struct TransformTable {
    #[serde(default)]
    position: Members<3>,
    #[serde(default)]
    rotation: Members<3>,
    rotation_quat: Option<Members<4>>,
    #[serde(default)]
    scale: Members<3>,
}

impl From<TransformTable> for Transform {
    fn from(table: TransformTable) -> Self {
        let vector = |members: Members<3>, default| Vec3::from_array(members.or([default; 3]));
        let unturned = Self::at(vector(table.position, 0.0)).with_scale(vector(table.scale, 1.0));
        match table.rotation_quat {
            // Not normalised, so that a save comes back bit for bit.
            Some(members) => Self { rotation: Quat::from_array(members.or(Quat::IDENTITY.to_array())), ..unturned },
            None => unturned.with_degrees(vector(table.rotation, 0.0)),
        }
    }
}

/// An array of `N` numbers, or a table that names some of them.
struct Members<const N: usize>([Option<f32>; N]);

const NAMES: [&str; 4] = ["x", "y", "z", "w"];

impl<const N: usize> Members<N> {
    fn or(self, defaults: [f32; N]) -> [f32; N] {
        std::array::from_fn(|place| self.0[place].unwrap_or(defaults[place]))
    }
}

impl<const N: usize> Default for Members<N> {
    fn default() -> Self {
        Self([None; N])
    }
}

impl<'de, const N: usize> Deserialize<'de> for Members<N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

impl<'de, const N: usize> Visitor<'de> for Members<N> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "an array of {N} numbers, or a table of {}", NAMES[..N].join(", "))
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut array: A) -> Result<Self, A::Error> {
        let mut len = 0;
        while let Some(number) = array.next_element()? {
            if let Some(member) = self.0.get_mut(len) {
                *member = Some(number);
            }
            len += 1;
        }
        if len == N { Ok(self) } else { Err(A::Error::invalid_length(len, &self)) }
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut table: A) -> Result<Self, A::Error> {
        while let Some(key) = table.next_key::<String>()? {
            match NAMES[..N].iter().position(|&name| name == key) {
                Some(place) => self.0[place] = Some(table.next_value()?),
                None => _ = table.next_value::<IgnoredAny>()?,
            }
        }
        Ok(self)
    }
}
