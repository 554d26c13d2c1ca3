//! Putting values together that are MessagePack already, and taking them apart.

use serde::{Serialize, Serializer};

use super::write::Writer;
use super::{Reader, Refusal};

/// One value as MessagePack.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Packed(pub Vec<u8>);

impl Packed {
    /// For the engine's own numbers, flags and texts, and options of them, which no writer refuses.
    pub fn of(value: &(impl Serialize + ?Sized)) -> Self {
        let mut writer = Writer::new(Vec::new());
        value.serialize(&mut writer).unwrap_or_else(|refusal| unreachable!("{refusal}"));
        Self(writer.out)
    }

    #[cfg_attr(debug_assertions, inline)]
    pub fn array(items: &[Self]) -> Self {
        let mut writer = Writer::new(Vec::new());
        _ = writer.serialize_seq(Some(items.len()));
        for item in items {
            writer.out.extend_from_slice(&item.0);
        }
        Self(writer.out)
    }

    pub fn map(entries: &[(impl AsRef<str>, Self)]) -> Self {
        let mut writer = Writer::new(Vec::new());
        _ = writer.serialize_map(Some(entries.len()));
        for (name, value) in entries {
            _ = writer.serialize_str(name.as_ref());
            writer.out.extend_from_slice(&value.0);
        }
        Self(writer.out)
    }
}

/// The bytes of each item of an array.
#[cfg_attr(debug_assertions, inline)]
pub fn items_of(array: &[u8]) -> Result<Vec<&[u8]>, Refusal> {
    Reader::new(array).raw_items()
}
