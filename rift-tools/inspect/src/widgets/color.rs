use egui::Ui;
use rift::scene::Value;

use crate::form::Kind;

const KEYS: [&str; 4] = ["r", "g", "b", "a"];

/// Three or four sRGB channels, in an array or an `r`/`g`/`b`/`a` table.
pub struct Channels {
    numbers: Vec<f64>,
    /// Integer channels go up to 255, and the others to 1.
    are_bytes: bool,
    is_table: bool,
}

impl Channels {
    pub fn of(kind: &Kind, value: &Value) -> Option<Self> {
        let numbers: Vec<f64> = match value {
            Value::Table(table) => {
                KEYS.get(..table.len())?.iter().map(|key| table.get(key)?.as_f64()).collect::<Option<_>>()?
            }
            _ => value.as_array()?.iter().map(Value::as_f64).collect::<Option<_>>()?,
        };
        let first = match kind {
            Kind::Tuple(parts) => parts.first(),
            Kind::Struct(fields) => fields.first().map(|field| &field.kind),
            _ => None,
        };
        let (are_bytes, is_table) = (matches!(first, Some(Kind::Integer(..))), value.as_table().is_some());
        matches!(numbers.len(), 3 | 4).then_some(Self { numbers, are_bytes, is_table })
    }

    pub fn edit(&self, ui: &mut Ui, name: &str) -> Option<Value> {
        let scale = if self.are_bytes { 1.0 } else { 255.0 };
        let mut bytes = [u8::MAX; 4];
        bytes.iter_mut().zip(&self.numbers).for_each(|(byte, number)| *byte = (number * scale).round() as u8);
        let response = match bytes.first_chunk_mut::<3>() {
            Some(opaque) if self.numbers.len() == 3 => ui.color_edit_button_srgb(opaque),
            _ => ui.color_edit_button_srgba_unmultiplied(&mut bytes),
        };
        let channel =
            |&byte: &u8| if self.are_bytes { i32::from(byte).into() } else { Value::Float(f64::from(byte) / scale) };
        let channels = bytes[..self.numbers.len()].iter().map(channel);
        response.accessible_name(name).changed().then(|| match self.is_table {
            true => Value::Table(KEYS.into_iter().zip(channels).collect()),
            false => Value::Array(channels.collect()),
        })
    }
}
