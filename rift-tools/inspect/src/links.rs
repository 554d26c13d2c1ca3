//! The relations and the timers of an entity.

use egui::{CollapsingHeader, RichText, Ui};
use rift::__private::{ReflectedRelation, timers_of};
use rift::scene::__private::timer_in_words;
use rift::scene::Value;
use rift::{Entity, World};

use crate::widgets::{anchored, entity_title, error_label};

/// A list shows no more rows than this.
const ROWS: usize = 50;

/// Returns the entity that the user has clicked.
pub fn show_relations(ui: &mut Ui, world: &World, entity: Entity) -> Option<Entity> {
    let mut clicked = None;
    for relation in ReflectedRelation::all_in(world) {
        let (ty, is_symmetric) = (relation.data().0, relation.rules().is_symmetric);
        anchored(ui, std::ptr::from_ref(ty), |ui| {
            if relation.has_targets(world, entity) {
                let title = if is_symmetric { ty.name() } else { format!("{}: targets", ty.name()) };
                section(ui, &title, |ui| show_targets(ui, world, entity, relation, &mut clicked));
            }
            if !is_symmetric && relation.has_sources(world, entity) {
                section(ui, &format!("{}: sources", ty.name()), |ui| {
                    let sources = relation.sources(world, entity).into_iter();
                    rows(ui, sources, |ui, source| link(ui, world, source, &mut clicked));
                });
            }
        });
    }
    clicked
}

fn show_targets(ui: &mut Ui, world: &World, entity: Entity, relation: ReflectedRelation, clicked: &mut Option<Entity>) {
    rows(ui, relation.pairs(world, entity), |ui, (target, data)| {
        link(ui, world, target, clicked);
        match data {
            Ok(Value::Table(fields)) if fields.is_empty() => {}
            Ok(data) => _ = ui.label(in_words(world, &data)),
            Err(_) if relation.data().saved_name().is_none() => {}
            Err(error) => error_label(ui, error),
        }
    });
}

pub fn show_timers(ui: &mut Ui, world: &World, entity: Entity) {
    let timers = timers_of(world, entity);
    if timers.is_empty() {
        return;
    }
    section(ui, "Timers", |ui| {
        rows(ui, timers.into_iter(), |ui, (wait, effect)| _ = ui.label(timer_in_words(wait, &effect)));
    });
}

fn section(ui: &mut Ui, title: &str, add: impl FnOnce(&mut Ui)) {
    CollapsingHeader::new(RichText::new(title).strong()).default_open(true).show(ui, add);
}

fn rows<T>(ui: &mut Ui, mut items: impl Iterator<Item = T>, mut row: impl FnMut(&mut Ui, T)) {
    items.by_ref().take(ROWS).for_each(|item| _ = ui.horizontal_wrapped(|ui| row(ui, item)));
    if items.next().is_some() {
        ui.weak(format!("Only the first {ROWS} are shown."));
    }
}

fn link(ui: &mut Ui, world: &World, entity: Entity, clicked: &mut Option<Entity>) {
    if ui.link(entity_title(world, entity)).clicked() {
        *clicked = Some(entity);
    }
}

fn listed(mut items: impl Iterator<Item = String>) -> String {
    let shown: Vec<String> = items.by_ref().take(ROWS).collect();
    shown.join(", ") + if items.next().is_some() { ", …" } else { "" }
}

fn in_words(world: &World, value: &Value) -> String {
    match value {
        Value::Bool(flag) => flag.to_string(),
        Value::Integer(number) => number.to_string(),
        Value::Float(number) => number.to_string(),
        Value::String(text) => format!("{text:?}"),
        Value::Entity(entity) => entity_title(world, *entity),
        Value::Array(items) => format!("[{}]", listed(items.iter().map(|item| in_words(world, item)))),
        Value::Table(fields) => {
            format!("{{ {} }}", listed(fields.iter().map(|(key, field)| format!("{key}: {}", in_words(world, field)))))
        }
        _ => "none".to_owned(),
    }
}
