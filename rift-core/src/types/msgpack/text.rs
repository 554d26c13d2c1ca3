//! MessagePack as text for people: `{"hp": 3, "path": [1, 2]}`.

use std::fmt::{self, Write};

use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

use super::Reader;

/// The first value of the bytes.
#[cfg_attr(debug_assertions, inline)]
pub fn text_of(bytes: &[u8]) -> String {
    Reader::new(bytes).value().map_or_else(|refusal| format!("(unreadable: {refusal})"), |Text(text)| text)
}

struct Text(String);

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(TextVisitor)
    }
}

struct TextVisitor;

macro_rules! formatted {
    ($($method:ident($type:ty) $format:literal)*) => {$(
        fn $method<E: de::Error>(self, value: $type) -> Result<Text, E> {
            Ok(Text(format!($format, value)))
        }
    )*};
}

impl<'de> Visitor<'de> for TextVisitor {
    type Value = Text;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    formatted! {
        visit_bool(bool) "{}" visit_i64(i64) "{}" visit_u64(u64) "{}" visit_f32(f32) "{}" visit_f64(f64) "{}"
        visit_str(&str) "{:?}" visit_bytes(&[u8]) "{:?}"
    }

    fn visit_unit<E: de::Error>(self) -> Result<Text, E> {
        Ok(Text("nil".to_owned()))
    }

    /// The bytes show a `Some` only around a nil or another such `Some`. The whole is quoted, as it is in `to_json`.
    fn visit_some<D: Deserializer<'de>>(self, inner: D) -> Result<Text, D::Error> {
        Ok(Text(format!("\"Some({})\"", Text::deserialize(inner)?.0.trim_matches('"'))))
    }

    /// An extension, which comes as its type number and its bytes.
    fn visit_newtype_struct<D: Deserializer<'de>>(self, extension: D) -> Result<Text, D::Error> {
        Text::deserialize(extension)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Text, A::Error> {
        let mut text = String::new();
        while let Some(Text(item)) = items.next_element()? {
            _ = write!(text, "{}{item}", separator_after(&text));
        }
        Ok(Text(format!("[{text}]")))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Text, A::Error> {
        let mut text = String::new();
        while let Some((Text(key), Text(value))) = entries.next_entry()? {
            _ = write!(text, "{}{key}: {value}", separator_after(&text));
        }
        Ok(Text(format!("{{{text}}}")))
    }
}

fn separator_after(text: &str) -> &'static str {
    if text.is_empty() { "" } else { ", " }
}

#[cfg(test)]
mod tests {
    use rmpv::Value;

    use super::*;

    #[test]
    fn each_kind_of_value_reads_as_another_library_shows_it() {
        let scalars = [Value::Nil, true.into(), (-3).into(), u64::MAX.into(), 0.1_f32.into(), f64::NAN.into()];
        let sized =
            ["a \"b\"\n".into(), Value::Binary(vec![1, 2]), Value::Ext(-4, vec![5; 3]), Value::Array(Vec::new())];
        let value = Value::Map(vec![("few".into(), scalars.to_vec().into()), (7.into(), sized.to_vec().into())]);
        let mut bytes = Vec::new();
        rmpv::encode::write_value(&mut bytes, &value).unwrap();
        assert_eq!(text_of(&bytes), value.to_string());
        assert_eq!(text_of(&bytes[..9]), "(unreadable: a value is cut short)");
    }

    #[test]
    fn each_some_around_a_none_is_spelt_out() {
        let nested = crate::types::Packed::of(&[Some(Some(None)), Some(Some(Some(1))), None]);
        assert_eq!(text_of(&nested.0), r#"["Some(Some(nil))", 1, nil]"#);
    }
}
