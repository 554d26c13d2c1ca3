//! One mesh in the tank's coordinates. Every shape is a grid that a closure bends and colours.

use std::f32::consts::TAU;

use eframe::egui::{Color32, Mesh, Painter, Pos2, Rect, vec2};
use rift::Rng;
use rift::kit::Vec2;

use crate::game::TANK;

pub struct Canvas {
    mesh: Mesh,
    origin: Pos2,
    scale: f32,
}

impl Canvas {
    pub fn fitted_to(screen: Rect) -> Self {
        let scale = (screen.width() / TANK.x).min(screen.height() / TANK.y).max(0.01);
        Self { mesh: Mesh::default(), origin: screen.center() - vec2(TANK.x, TANK.y) * scale / 2.0, scale }
    }

    pub fn to_screen(&self, point: Vec2) -> Pos2 {
        self.origin + vec2(point.x, point.y) * self.scale
    }

    pub fn to_tank(&self, point: Pos2) -> Vec2 {
        Vec2::new(point.x - self.origin.x, point.y - self.origin.y) / self.scale
    }

    /// `corner` gives the place and colour at `u` and `v`, which each run from 0 to 1.
    pub fn grid(&mut self, columns: u32, rows: u32, corner: impl Fn(f32, f32) -> (Vec2, Color32)) {
        for column in 0..=columns {
            for row in 0..=rows {
                let (point, colour) = corner(column as f32 / columns as f32, row as f32 / rows as f32);
                let index = self.mesh.vertices.len() as u32;
                self.mesh.colored_vertex(self.to_screen(point), colour);
                if column > 0 && row > 0 {
                    self.mesh.add_triangle(index, index - 1, index - rows - 1);
                    self.mesh.add_triangle(index - 1, index - rows - 1, index - rows - 2);
                }
            }
        }
    }

    /// `colour` is given a point of the unit disc.
    pub fn ellipse(&mut self, centre: Vec2, radii: Vec2, colour: impl Fn(Vec2) -> Color32) {
        let detail = (radii.max_element() as u32).clamp(5, 20);
        self.grid(3 * detail, detail / 2, |around, out| {
            let point = Vec2::from_angle(around * TAU) * out.sqrt();
            (centre + point * radii, colour(point))
        });
    }

    pub fn show(self, painter: &Painter) {
        painter.with_clip_rect(Rect::from_two_pos(self.origin, self.to_screen(TANK))).add(self.mesh);
    }
}

pub const fn hex(colour: u32) -> Color32 {
    let [_, red, green, blue] = colour.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

pub fn mix(from: Color32, to: Color32, share: f32) -> Color32 {
    from.lerp_to_gamma(to, share.clamp(0.0, 1.0))
}

pub fn faded(colour: Color32, opacity: f32) -> Color32 {
    mix(Color32::TRANSPARENT, colour, opacity)
}

/// Adds light to what lies behind.
pub fn glow(strength: f32) -> Color32 {
    faded(hex(0xc8f4ff), strength).additive()
}

/// A fixed number from 0 to 1 for each seed, to scatter what is no entity.
pub fn scatter(seed: u32) -> f32 {
    Rng::new(seed.into()).range(0.0..1.0)
}
