//! How a [`Panicked`] is saved: as serde's derive would do it. Without that derive, the core can be compiled beside it and
//! need not wait for it.

use std::fmt;

use serde::de::{Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Panicked;

impl Serialize for Panicked {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Panicked", 3)?;
        fields.serialize_field("system", &self.system)?;
        fields.serialize_field("message", &self.message)?;
        fields.serialize_field("entity", &self.entity)?;
        fields.end()
    }
}

impl<'de> Deserialize<'de> for Panicked {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_struct("Panicked", &["system", "message", "entity"], Fields)
    }
}

struct Fields;

impl<'de> Visitor<'de> for Fields {
    type Value = Panicked;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("struct Panicked")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<Panicked, A::Error> {
        let (Some(system), Some(message), Some(entity)) =
            (fields.next_element()?, fields.next_element()?, fields.next_element()?)
        else {
            return Err(A::Error::custom("a `Panicked` has three fields"));
        };
        Ok(Panicked { system, message, entity })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Panicked, A::Error> {
        let (mut system, mut message, mut entity) = (None, None, None);
        while let Some(name) = fields.next_key::<String>()? {
            match &*name {
                "system" => system = Some(fields.next_value()?),
                "message" => message = Some(fields.next_value()?),
                "entity" => entity = fields.next_value()?,
                _ => _ = fields.next_value::<IgnoredAny>()?,
            }
        }
        match (system, message) {
            (Some(system), Some(message)) => Ok(Panicked { system, message, entity }),
            (None, _) => Err(A::Error::missing_field("system")),
            (_, None) => Err(A::Error::missing_field("message")),
        }
    }
}
