//! Pausing, stepping and rewinding.

use std::time::Duration;

use egui::{Button, Slider, Ui, vec2};
use rift::{GameLoop, World};

use crate::history::History;
use crate::widgets::error_label;

#[derive(Default)]
pub struct Transport {
    pub is_paused: bool,
    pub history: History,
    step_is_due: bool,
    /// The error that paused the game.
    failure: Option<String>,
}

impl Transport {
    pub fn frame<L: GameLoop>(&mut self, world: &mut World, elapsed: Duration) -> rift::Result<()> {
        let result = self.advance::<L>(world, elapsed);
        if let Err(error) = &result {
            (self.is_paused, self.failure) = (true, Some(error.to_string()));
        }
        result
    }

    fn advance<L: GameLoop>(&mut self, world: &mut World, elapsed: Duration) -> rift::Result<()> {
        let steps = std::mem::take(&mut self.step_is_due);
        if self.is_paused && !steps {
            return L::render(world);
        }
        self.failure = None;
        L::start(world)?;
        // Before the ticks and not after, so that a moment holds the edits and the input that its tick saw.
        self.history.record(world);
        if self.is_paused { L::tick(world).and_then(|()| L::render(world)) } else { L::frame(world, elapsed) }
    }

    pub fn show(&mut self, ui: &mut Ui, world: &mut World) {
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            let button = |text| Button::new(text).min_size(vec2(52.0, 0.0));
            self.is_paused ^= ui.add(button(if self.is_paused { "Play" } else { "Pause" })).clicked();
            if ui.add(button("Step")).on_hover_text("Run one tick").clicked() {
                (self.is_paused, self.step_is_due) = (true, true);
                ui.ctx().request_repaint();
            }
            ui.monospace(format!("tick {}", world.time().tick));
            ui.weak(format!("{} entities", world.len()));
        });
        self.show_slider(ui, world);
        self.history
            .obstacle()
            .iter()
            .for_each(|obstacle| _ = ui.colored_label(ui.visuals().warn_fg_color, obstacle.to_string()));
        self.failure.iter().for_each(|failure| error_label(ui, failure));
    }

    fn show_slider(&mut self, ui: &mut Ui, world: &mut World) {
        let (mut place, last) = self.history.places(world);
        let response = ui.scope(|ui| {
            ui.spacing_mut().slider_width = ui.available_width();
            let slider = Slider::new(&mut place, 0..=last).show_value(false).smart_aim(false).trailing_fill(true);
            // While paused no frame tries again, and the user may have removed the obstacle.
            ui.add_enabled(last > 0 && (self.is_paused || self.history.obstacle().is_none()), slider)
        });
        let response = response.inner.accessible_name("Rewind").on_hover_text("Drag to rewind");
        self.is_paused |= response.is_pointer_button_down_on() || response.changed();
        if response.changed() {
            self.failure = None;
            self.history.rewind(world, last - place);
        }
    }
}
