//! The values that fit on one line.

use egui::{ComboBox, Ui};
use rift::scene::Value;
use rift::{Entity, EntityId, Name};

use super::color::Channels;
use super::number::number;
use super::sheet::with_item;
use super::{Sheet, text_box};
use crate::form::{Hint, Kind, Style};

fn as_vector<'v>(kind: &Kind, value: &'v Value) -> Option<&'v [Value]> {
    let is_vector =
        |items: &&[Value]| (2..=4).contains(&items.len()) && items.iter().all(|item| item.as_f64().is_some());
    value.as_array().filter(is_vector).filter(|_| !matches!(kind, Kind::List(_)))
}

pub fn is_leaf(kind: &Kind, style: &Style, value: &Value) -> bool {
    !matches!(value, Value::Array(_) | Value::Table(_))
        || as_vector(kind, value).is_some()
        || style.hint == Hint::Color && Channels::of(kind, value).is_some()
}

impl Sheet<'_> {
    pub(super) fn leaf(&mut self, ui: &mut Ui, name: &str, kind: &Kind, style: &Style, value: &Value) -> Option<Value> {
        if let Some(channels) = Channels::of(kind, value).filter(|_| style.hint == Hint::Color) {
            return channels.edit(ui, name);
        }
        match (kind, value) {
            (_, &Value::Bool(mut flag)) => {
                ui.checkbox(&mut flag, "").accessible_name(name).changed().then_some(flag.into())
            }
            (_, Value::Integer(_) | Value::Float(_)) => number(ui, name, kind, style, value, true),
            (_, Value::Entity(_)) | (Kind::Entity, _) => self.entity(ui, name, value.as_entity()),
            (Kind::Choice(names), Value::String(current)) => choice(ui, name, names, current),
            (_, Value::String(text)) => {
                let text = text_box(ui, name, text, style.hint == Hint::Multiline)?;
                // An integer past 64 bits is held as its digits.
                let small = text.parse().ok().filter(|_| matches!(kind, Kind::Integer(..)));
                Some(small.map_or(text.into(), Value::Integer))
            }
            (_, Value::Array(members)) => {
                let mut edited = None;
                for (place, (member, axis)) in members.iter().zip(["x", "y", "z", "w"]).enumerate() {
                    let new = number(ui, &format!("{name}.{axis}"), kind.of_item(place), style, member, false);
                    edited = edited.or(new.map(|new| with_item(members, place, new)));
                }
                edited
            }
            _ => {
                ui.weak("none");
                None
            }
        }
    }

    /// An entity is typed as its name, or as `#` and its id.
    fn entity(&mut self, ui: &mut Ui, name: &str, entity: Option<Entity>) -> Option<Value> {
        let text =
            entity.map_or(String::new(), |entity| match (self.world.get::<Name>(entity), self.world.id_of(entity)) {
                (Some(name), _) => name.as_str().to_owned(),
                (_, Some(id)) => format!("#{id}"),
                (_, None) => "despawned".to_owned(),
            });
        let typed = text_box(ui, name, &text, false);
        if entity.is_some_and(|entity| self.world.contains(entity)) && ui.link("Go to").clicked() {
            *self.followed_link = entity;
        }
        let typed = typed?;
        let id = typed.strip_prefix('#').and_then(|digits| digits.parse::<u64>().ok()).map(EntityId::from);
        Some(id.and_then(|id| self.world.by_id(id)).map_or(typed.into(), Value::Entity))
    }
}

fn choice(ui: &mut Ui, name: &str, names: &[String], current: &str) -> Option<Value> {
    let mut chosen = current;
    let menu = ComboBox::from_id_salt("choice").selected_text(current).show_ui(ui, |ui| {
        names.iter().for_each(|option| _ = ui.selectable_value(&mut chosen, option.as_str(), option));
    });
    menu.response.accessible_name(name);
    (chosen != current).then(|| chosen.into())
}
