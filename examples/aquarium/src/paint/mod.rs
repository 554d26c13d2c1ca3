//! Drawing the world. Nothing in here changes it.

mod canvas;
mod fish;
mod reef;
mod things;
mod water;

pub use canvas::Canvas;
use eframe::egui::{Align2, Color32, FontId, Painter};
use rift::kit::*;
use rift::prelude::*;
pub use water::Lighting;

use crate::fish::{Fish, Hungry};
use crate::food::Flake;
use crate::game::TANK;
use crate::scenery::{Bubble, Ripple, Weed};
use crate::stage::Stage;

pub fn tank(mut canvas: Canvas, painter: &Painter, world: &World, selected: Option<Entity>) {
    let (Some(stage), Some(lighting)) = (world.resource::<Stage>(), world.resource::<Lighting>()) else { return };
    let weeds = |canvas: &mut Canvas, in_front| {
        for &(entity, tip) in &stage.places {
            if let Some(weed) = world.get::<Weed>(entity).filter(|weed| weed.in_front == in_front) {
                things::weed(canvas, weed, tip, stage.seconds);
            }
        }
    };

    water::backdrop(&mut canvas, lighting, stage.seconds);
    reef::paint(&mut canvas, lighting, stage.seconds);
    weeds(&mut canvas, false);
    for &(entity, place) in &stage.places {
        if let (Some(fish), Some(motion)) = (world.get::<Fish>(entity), world.get::<Motion>(entity)) {
            fish::paint(&mut canvas, fish, place, motion.velocity);
        } else if let Some(bubble) = world.get::<Bubble>(entity) {
            things::bubble(&mut canvas, place, bubble.radius);
        } else if world.has::<Flake>(entity) {
            things::flake(&mut canvas, place);
        } else if let (Some(ripple), Some(tween), Some(state)) =
            (world.get::<Ripple>(entity), world.get::<Tween>(entity), world.get(entity))
        {
            things::ring(&mut canvas, place, ripple.radius * tween.value(state), 1.0 - tween.value(state));
        }
        if selected == Some(entity) {
            things::ring(&mut canvas, place, world.get::<Fish>(entity).map_or(18.0, |fish| 0.8 * fish.length), 0.7);
        }
    }
    weeds(&mut canvas, true);
    water::light(&mut canvas, lighting, stage.seconds);

    let caption = format!("Click to feed  ·  right-click to inspect  ·  {} hungry", world.group::<Hungry>().len());
    let bottom = canvas.to_screen(Vec2::new(TANK.x / 2.0, TANK.y - 12.0));
    canvas.show(painter);
    painter.text(bottom, Align2::CENTER_BOTTOM, caption, FontId::proportional(15.0), Color32::from_rgb(16, 38, 54));
}
