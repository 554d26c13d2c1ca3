//! The entity tree, or what a search has found in its place.

use std::collections::HashSet;

use egui::collapsing_header::paint_default_icon;
use egui::{Button, Label, RichText, Role, ScrollArea, Sense, Ui, Vec2, WidgetInfo};
use rift::{Entity, Inactive, Name, World};

use crate::details::parts_of;
use crate::rows::{REFRESH_SECONDS, Row, flatten};
use crate::search::Search;
use crate::widgets::{anchored, entity_title};

const INDENT: f32 = 12.0;
/// Deeper rows are indented no further, or they would leave the panel.
const MAX_INDENTS: u32 = 12;

#[derive(Default)]
pub struct Tree {
    search: Search,
    selected: Option<Entity>,
    unfolded: HashSet<Entity>,
    rows: Vec<Row>,
    /// When `rows` go stale, on egui's clock. `None` if they are already.
    fresh_until: Option<f64>,
    reveal_is_due: bool,
}

impl Tree {
    pub fn selected(&self) -> Option<Entity> {
        self.selected
    }

    pub fn reveal(&mut self, entity: Option<Entity>) {
        (self.selected, self.reveal_is_due) = (entity, true);
    }

    pub fn show(&mut self, ui: &mut Ui, world: &World) {
        anchored(ui, "search", |ui| self.search.show(ui, world));
        // A host that paints only on input would otherwise leave a stale list standing.
        ui.ctx().request_repaint_after_secs(REFRESH_SECONDS as f32);
        let to_reveal = self.selected.filter(|_| std::mem::take(&mut self.reveal_is_due));
        if let Some(entity) = to_reveal {
            self.unfolded.extend(std::iter::successors(world.parent(entity), |&above| world.parent(above)));
            self.fresh_until = None;
        }
        let (found, now) = (self.search.found(), ui.input(|input| input.time));
        if found.is_none() && self.fresh_until.is_none_or(|time| time <= now) {
            flatten(world, &self.unfolded, &mut self.rows);
            self.fresh_until = Some(now + REFRESH_SECONDS);
        }
        let count = found.map_or(self.rows.len(), <[_]>::len);
        let row_at = |place: usize| found.map_or_else(|| self.rows[place], |all| Row { entity: all[place], depth: 0 });

        let height = ui.spacing().interact_size.y;
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut area = ScrollArea::vertical().auto_shrink(false).id_salt(found.is_some());
        if let Some(place) = to_reveal.and_then(|entity| (0..count).find(|&place| row_at(place).entity == entity)) {
            area = area.vertical_scroll_offset((place as f32 * height - 0.4 * ui.available_height()).max(0.0));
        }
        area.show_rows(ui, height, count, |ui, visible| {
            for Row { entity, depth } in visible.map(row_at) {
                anchored(ui, entity, |ui| {
                    ui.horizontal(|ui| {
                        ui.add_space(INDENT * depth.min(MAX_INDENTS) as f32);
                        let can_fold = found.is_none() && !world.children(entity).is_empty();
                        if fold_arrow(ui, world, entity, can_fold.then(|| self.unfolded.contains(&entity))) {
                            _ = self.unfolded.remove(&entity) || self.unfolded.insert(entity);
                            self.fresh_until = None;
                        }
                        if title(ui, world, entity, self.selected == Some(entity)) {
                            self.selected = Some(entity);
                        }
                    })
                });
            }
        });
    }
}

/// Returns whether it was clicked. With `None` it only takes the room.
fn fold_arrow(ui: &mut Ui, world: &World, entity: Entity, is_unfolded: Option<bool>) -> bool {
    let sense = if is_unfolded.is_some() { Sense::click() } else { Sense::hover() };
    let response = ui.allocate_response(Vec2::splat(INDENT), sense);
    if let Some(is_unfolded) = is_unfolded {
        let name = || format!("{} {}", if is_unfolded { "Fold" } else { "Unfold" }, entity_title(world, entity));
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name()));
        paint_default_icon(ui, is_unfolded.into(), &response);
    }
    response.clicked()
}

/// Returns whether it was clicked.
fn title(ui: &mut Ui, world: &World, entity: Entity, is_selected: bool) -> bool {
    let text = RichText::new(entity_title(world, entity));
    let text = if world.has::<Inactive>(entity) || !world.contains(entity) { text.weak().italics() } else { text };
    let clicked = ui.add(Button::selectable(is_selected, text).truncate()).clicked();
    let note = match world.children(entity).len() {
        0 if world.has::<Name>(entity) => return clicked,
        0 => parts_of(world, entity).into_iter().map(|part| part.title).collect::<Vec<_>>().join(", "),
        children => children.to_string(),
    };
    ui.add(Label::new(RichText::new(note).weak()).truncate().selectable(false));
    clicked
}
