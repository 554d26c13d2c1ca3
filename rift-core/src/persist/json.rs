use rmpv::Value as Packed;
use serde_json::{Map, Value, json};

use super::facts::{Part, Shown, Subject};
use crate::base::Result;
use crate::types::somes_at;
use crate::world::World;

impl World {
    /// Everything that a save would hold, as indented JSON for reading. It cannot be loaded, and its shape may change.
    ///
    /// # Errors
    ///
    /// As for [`checksum`](Self::checksum).
    pub fn to_json(&self) -> Result<String> {
        let mut entities: Vec<Value> = Vec::new();
        let mut root = json!({ "resources": {}, "clocks": {}, "events": {}, "seen": {} });
        for (subject, bytes) in self.with_sorted_contents(|contents| contents.facts(Shown::AsSaved))? {
            let value = to_json(parse(&bytes.0));
            match subject {
                Subject::Entity(entity, Part::Id) => {
                    entities.push(json!({ "entity": entity.to_string(), "id": value, "components": {} }));
                }
                Subject::Entity(_, Part::Component(name)) => last_of(&mut entities)["components"][name] = value,
                Subject::Entity(_, Part::Targets(name)) => last_of(&mut entities)["targets"][name] = value,
                Subject::Entity(_, Part::Sources(name)) => last_of(&mut entities)["sources"][name] = value,
                Subject::Timer(number) => root["timers"][number.to_string()] = value,
                Subject::Resource(name) => root["resources"][name] = value,
                Subject::Clock(name) => root["clocks"][name] = value,
                Subject::Events(name) => root["events"][name] = value,
                Subject::Seen(what) => root["seen"][what] = value,
                Subject::World(what) => root[what] = value,
            }
        }
        root["entities"] = entities.into();
        Ok(format!("{root:#}"))
    }
}

fn last_of(entities: &mut [Value]) -> &mut Value {
    entities.last_mut().expect("an entity's id comes first")
}

fn parse(mut bytes: &[u8]) -> Packed {
    let mut value =
        rmpv::decode::read_value(&mut bytes).unwrap_or_else(|error| format!("(unreadable: {error})").into());
    spell_out_somes(&mut value);
    value
}

fn spell_out_somes(value: &mut Packed) {
    match value {
        Packed::Array(items) => items.iter_mut().for_each(spell_out_somes),
        Packed::Map(entries) => entries.iter_mut().flat_map(|(key, value)| [key, value]).for_each(spell_out_somes),
        Packed::Ext(..) => {
            let mut bytes = Vec::new();
            rmpv::encode::write_value(&mut bytes, value).expect("a `Vec` takes every write");
            if let Some(somes) = somes_at(&bytes).map(usize::from) {
                *value = format!("{}nil{}", "Some(".repeat(somes), ")".repeat(somes)).into();
            }
        }
        _ => {}
    }
}

/// What JSON cannot hold, such as NaN or a key that is no string, becomes text.
fn to_json(value: Packed) -> Value {
    let number = |text: String| text.parse().map_or(Value::String(text), Value::Number);
    match value {
        Packed::Nil => Value::Null,
        Packed::Boolean(flag) => flag.into(),
        Packed::Integer(integer) => number(integer.to_string()),
        Packed::F32(float) => number(format!("{float:?}")),
        Packed::F64(float) => {
            serde_json::Number::from_f64(float).map_or_else(|| float.to_string().into(), Value::Number)
        }
        Packed::String(text) => String::from_utf8_lossy(text.as_bytes()).into(),
        Packed::Binary(bytes) | Packed::Ext(_, bytes) => bytes.into(),
        Packed::Array(items) => items.into_iter().map(to_json).collect(),
        Packed::Map(entries) => {
            let key_of = |key: Packed| key.as_str().map_or_else(|| key.to_string(), str::to_owned);
            entries.into_iter().map(|(key, value)| (key_of(key), to_json(value))).collect::<Map<_, _>>().into()
        }
    }
}
