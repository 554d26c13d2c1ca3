//! The widgets that edit a value. Each returns a new value only if the user has made one.

mod color;
mod leaf;
mod number;
mod sheet;
mod text;

use std::fmt::Display;

use egui::{Align, AsIdSalt, Label, Layout, RichText, Ui, UiBuilder, vec2};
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

/// A scope whose widgets keep their ids when others come and go before it, so that a click or a drag survives that.
pub fn anchored<R>(ui: &mut Ui, salt: impl AsIdSalt, add: impl FnOnce(&mut Ui) -> R) -> R {
    ui.scope_builder(UiBuilder::new().scope_id(ui.make_persistent_id(salt)), add).inner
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
