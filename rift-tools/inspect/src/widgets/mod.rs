//! The widgets that edit a value. Each returns a new value only if the user has made one.

mod color;
mod leaf;
mod number;
mod sheet;
mod text;

use std::fmt::Display;

use egui::{Align, Label, Layout, RichText, Ui, vec2};
use rift::{Entity, Name, World};
pub use sheet::{Change, Sheet};
pub use text::text_box;

const LABEL_WIDTH: f32 = 92.0;

/// `nemo #12`, or the id alone.
pub fn entity_title(world: &World, entity: Entity) -> String {
    match (world.get::<Name>(entity), world.id_of(entity)) {
        (Some(name), Some(id)) => format!("{} #{id}", name.as_str()),
        (_, Some(id)) => format!("#{id}"),
        (_, None) => "despawned".to_owned(),
    }
}

pub fn error_label(ui: &mut Ui, error: impl Display) {
    ui.add(Label::new(RichText::new(error.to_string()).color(ui.visuals().error_fg_color)).wrap());
}

pub fn labelled_row<R>(ui: &mut Ui, label: &str, tooltip: Option<&str>, add: impl FnOnce(&mut Ui) -> R) -> R {
    let row = ui.horizontal(|ui| {
        let size = vec2(LABEL_WIDTH, ui.spacing().interact_size.y);
        ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_size(size);
            let response = ui.add(Label::new(label).truncate());
            tooltip.map(|tooltip| response.on_hover_text(tooltip));
        });
        add(ui)
    });
    row.inner
}
