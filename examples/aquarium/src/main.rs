//! A fish tank in a window, with the inspector docked. Start reading at `game.rs`.

mod fish;
mod food;
mod game;
mod paint;
mod scenery;
mod stage;
mod stock;
#[cfg(test)]
mod tests;

use std::time::Instant;

use eframe::egui::{CentralPanel, Frame, Panel, Sense, Theme, Ui, ViewportBuilder};
use rift::prelude::*;
use rift_inspect::Inspector;

use crate::food::Sprinkle;
use crate::game::Aquarium;
use crate::paint::Canvas;
use crate::stage::Stage;

fn main() -> eframe::Result {
    let (mut world, mut inspector) = (World::with_seed(7), Inspector::new());
    let mut last_frame = Instant::now();

    let viewport = ViewportBuilder::default().with_inner_size([1380.0, 760.0]);
    let options = eframe::NativeOptions { viewport, multisampling: 4, ..Default::default() };
    eframe::run_ui_native("Rift aquarium", options, move |ui, _| {
        let elapsed = std::mem::replace(&mut last_frame, Instant::now()).elapsed();
        // After an error the inspector pauses and shows it.
        let _ = inspector.frame::<Aquarium>(&mut world, elapsed);

        ui.ctx().set_theme(Theme::Dark);
        Panel::right("inspector").default_size(380.0).show(ui, |ui| inspector.show(ui, &mut world));
        CentralPanel::default().frame(Frame::NONE).show(ui, |ui| show_tank(ui, &mut world, &mut inspector));
        ui.ctx().request_repaint();
    })
}

fn show_tank(ui: &mut Ui, world: &mut World, inspector: &mut Inspector) {
    let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::click());
    let canvas = Canvas::fitted_to(response.rect);
    if let Some(pointer) = response.interact_pointer_pos().map(|pointer| canvas.to_tank(pointer)) {
        if response.clicked() {
            world.emit(Sprinkle(pointer));
        } else if response.secondary_clicked() {
            inspector.select(world.resource::<Stage>().and_then(|stage| stage.nearest(pointer)));
        }
    }
    paint::tank(canvas, &painter, world, inspector.selected());
}
