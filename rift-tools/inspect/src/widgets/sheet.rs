//! A value as rows of fields, with a fold for each table or list in it.

use std::ops::Range;

use egui::{Button, Checkbox, CollapsingHeader, DragValue, Ui};
use rift::scene::{Table, Value};
use rift::{Entity, World};

use super::leaf::is_leaf;
use super::{anchored, labelled_row};
use crate::form::{Field, Hint, Kind, Style};

/// A longer list or table is shown this many rows at a time.
const PAGE: usize = 50;

pub enum Change {
    Field(String, Value),
    Whole(Value),
}

impl Change {
    pub fn applied_to(self, old: &Value) -> Value {
        match self {
            Self::Field(key, value) => {
                let mut table = old.as_table().cloned().unwrap_or_default();
                table.insert(&key, value);
                table.into()
            }
            Self::Whole(value) => value,
        }
    }
}

pub fn with_item(items: &[Value], place: usize, new: Value) -> Value {
    let mut items = items.to_vec();
    items[place] = new;
    Value::Array(items.into())
}

pub struct Sheet<'a> {
    pub world: &'a World,
    pub followed_link: &'a mut Option<Entity>,
}

impl Sheet<'_> {
    /// Draws a whole component or resource.
    pub fn whole(&mut self, ui: &mut Ui, form: &Field, value: &Value) -> Option<Change> {
        match (&form.kind, value) {
            (Kind::Struct(_), Value::Array(_)) | (Kind::Struct(_) | Kind::Any, Value::Table(_)) => {
                self.contents(ui, &form.kind, &form.style, value)
            }
            _ => self.field(ui, "value", &form.kind, &form.style, value).map(Change::Whole),
        }
    }

    fn field(&mut self, ui: &mut Ui, name: &str, kind: &Kind, style: &Style, value: &Value) -> Option<Value> {
        if style.hint == Hint::Hidden {
            return None;
        }
        // An empty entity field is written as no name, so it needs no switch.
        let (kind, is_optional) = match kind {
            Kind::Optional(inner) => (&**inner, !matches!(**inner, Kind::Entity)),
            kind => (kind, false),
        };
        anchored(ui, name, |ui| {
            if style.hint == Hint::ReadOnly {
                ui.disable();
            }
            let switch = |ui: &mut Ui| if is_optional { option_switch(ui, name, kind, style, value) } else { None };
            if is_leaf(kind, style, value) {
                let add = |ui: &mut Ui| switch(ui).or(self.leaf(ui, name, kind, style, value));
                return labelled_row(ui, name, style.tooltip.as_deref(), add);
            }
            let title = value.as_array().map_or(name.to_owned(), |items| format!("{name} ({})", items.len()));
            let header = CollapsingHeader::new(title).id_salt("fold").default_open(value.as_table().is_some());
            let fold = header.show(ui, |ui| {
                switch(ui).or(self.contents(ui, kind, style, value).map(|change| change.applied_to(value)))
            });
            style.tooltip.as_ref().map(|tooltip| fold.header_response.on_hover_text(tooltip));
            fold.body_returned.flatten()
        })
    }

    fn contents(&mut self, ui: &mut Ui, kind: &Kind, style: &Style, value: &Value) -> Option<Change> {
        match value {
            Value::Table(table) => self.table(ui, kind, style, table),
            Value::Array(items) => self.items(ui, kind, style, items).map(Change::Whole),
            _ => None,
        }
    }

    /// The declared fields in their order, and then whatever else the table holds.
    fn table(&mut self, ui: &mut Ui, kind: &Kind, style: &Style, table: &Table) -> Option<Change> {
        let declared = if let Kind::Struct(fields) = kind { &fields[..] } else { &[] };
        let mut change = None;
        let mut row = |ui: &mut Ui, name: &str, kind: &Kind, style: &Style, value: &Value| {
            if let Some(new) = self.field(ui, name, kind, style, value) {
                change = Some(Change::Field(name.to_owned(), new));
            }
        };
        for field in declared {
            let empty = matches!(field.kind, Kind::Optional(_)).then_some(&Value::None);
            if let Some(value) = table.get(&field.name).or(field.default.as_ref()).or(empty) {
                row(ui, &field.name, &field.kind, &field.style, value);
            }
        }
        let others = table.iter().filter(|(key, _)| declared.iter().all(|field| field.name != ***key));
        let page = page(ui, others.clone().count());
        for (key, value) in others.skip(page.start).take(page.len()) {
            row(ui, key, kind.of_item(0), style, value);
        }
        change
    }

    fn items(&mut self, ui: &mut Ui, kind: &Kind, style: &Style, items: &[Value]) -> Option<Value> {
        let mut edited = None;
        for place in page(ui, items.len()) {
            // A tuple struct's fields each have a style of their own.
            let own = if let Kind::Struct(fields) = kind { fields.get(place) } else { None };
            let (kind, style) = own.map_or((kind.of_item(place), style), |field| (&field.kind, &field.style));
            let new = self.field(ui, &place.to_string(), kind, style, &items[place]);
            edited = edited.or(new.map(|new| with_item(items, place, new)));
        }
        let Kind::List(item) = kind else { return edited };
        ui.horizontal(|ui| {
            let new = items.last().cloned().or_else(|| item.blank(style));
            if ui.add_enabled(new.is_some(), Button::new("Add")).clicked() {
                edited = Some(Value::Array(items.iter().cloned().chain(new).collect()));
            }
            if ui.add_enabled(!items.is_empty(), Button::new("Remove last")).clicked() {
                edited = items.split_last().map(|(_, rest)| Value::Array(rest.into()));
            }
        });
        edited
    }
}

fn option_switch(ui: &mut Ui, name: &str, kind: &Kind, style: &Style, value: &Value) -> Option<Value> {
    let mut is_set = *value != Value::None;
    let toggled = if is_set { Some(Value::None) } else { kind.blank(style) };
    let response = ui.add_enabled(toggled.is_some(), Checkbox::without_text(&mut is_set));
    toggled.filter(|_| response.accessible_name(format!("{name} is set")).changed())
}

/// The rows to show, with a box to choose them if there are many.
fn page(ui: &mut Ui, count: usize) -> Range<usize> {
    if count <= PAGE {
        return 0..count;
    }
    let id = ui.make_persistent_id("first row");
    let mut first = ui.data(|data| data.get_temp(id)).unwrap_or(0).min(count - PAGE);
    labelled_row(ui, "from row", None, |ui| {
        ui.add(DragValue::new(&mut first).range(0..=count - PAGE)).accessible_name("from row");
    });
    ui.data_mut(|data| data.insert_temp(id, first));
    first..first + PAGE
}
