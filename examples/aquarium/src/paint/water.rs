//! The water and the light in it.

use std::f32::consts::PI;

use eframe::egui::Color32;
use rift::kit::Vec2;

use super::canvas::{Canvas, faded, glow, hex, mix, scatter};
use crate::game::{SURFACE, TANK};

#[rift::resource(category = "Look")]
pub struct Lighting {
    #[property(hint = "color")]
    shallows: [u8; 3],
    #[property(hint = "color")]
    depths: [u8; 3],
    #[property(range = 0.0..=3.0)]
    pub sunshine: f32,
}

impl Default for Lighting {
    fn default() -> Self {
        Self { shallows: [34, 168, 200], depths: [6, 44, 92], sunshine: 1.0 }
    }
}

impl Lighting {
    pub fn water_at(&self, point: Vec2) -> Color32 {
        let [shallows, depths] = [self.shallows, self.depths].map(|[r, g, b]| Color32::from_rgb(r, g, b));
        let from_the_sun = (point - Vec2::new(380.0, -60.0)) / Vec2::new(1250.0, 720.0);
        mix(shallows, depths, from_the_sun.length().powf(0.85))
    }
}

pub fn backdrop(canvas: &mut Canvas, lighting: &Lighting, seconds: f32) {
    canvas.grid(24, 24, |u, v| (Vec2::new(u, v) * TANK, lighting.water_at(Vec2::new(u, v) * TANK)));

    // Far ridges, each a little less hazy than the one behind.
    for ridge in [1.0, 2.0, 3.0] {
        canvas.grid(120, 4, |u, v| {
            let bumps = 42.0 * (u * 7.0 + 2.3 * ridge).sin()
                + 14.0 * (u * 19.0 + ridge).sin()
                + 4.0 * (u * 61.0 * ridge.sqrt()).sin();
            let crest = 440.0 + 58.0 * ridge + bumps - 330.0 * (u - 0.5).powi(2);
            let point = Vec2::new(u * TANK.x, crest + v * (TANK.y - crest));
            (point, mix(lighting.water_at(point), hex(0x03203c), 0.15 * ridge * (1.0 - 0.8 * v)))
        });
    }
    for mote in 0..90 {
        let start = Vec2::new(scatter(mote), scatter(mote + 100)) * TANK;
        let drift = Vec2::new(5.0 * seconds, 9.0 * (0.4 * seconds + mote as f32).sin()) * (0.4 + scatter(mote + 200));
        let radii = Vec2::splat(1.2 + 1.6 * scatter(mote + 200));
        canvas.ellipse((start + drift).rem_euclid(TANK), radii, |point| glow(0.45 * (1.0 - point.length())));
    }
}

/// What lies over everything else: rays, the surface and dark corners.
pub fn light(canvas: &mut Canvas, lighting: &Lighting, seconds: f32) {
    for ray in 0..11 {
        let phase = seconds * (0.2 + 0.25 * scatter(ray + 1)) + ray as f32 * 2.4;
        let top = 40.0 + 76.0 * ray as f32 + 18.0 * phase.sin();
        let (width, strength) =
            (30.0 + 70.0 * scatter(ray + 20), lighting.sunshine * (0.13 + 0.07 * (1.7 * phase).sin()));
        canvas.grid(8, 8, |u, v| {
            let x = top + (u - 0.5) * width * (1.0 + 1.3 * v) + v * (top - 160.0) * 0.5;
            (Vec2::new(x, SURFACE + v * 660.0), glow(strength * (u * PI).sin().powi(2) * (1.0 - v).powf(1.4)))
        });
    }

    let wave = |u: f32| SURFACE + 3.5 * (u * 21.0 + 1.3 * seconds).sin() + 2.0 * (u * 47.0 - 1.9 * seconds).sin();
    canvas.grid(140, 1, |u, v| (Vec2::new(u * TANK.x, v * wave(u)), mix(hex(0x4cb8dc), hex(0xc8f4ff), v)));
    canvas.grid(140, 5, |u, v| (Vec2::new(u * TANK.x, wave(u) + 34.0 * v), glow(0.4 * (1.0 - v).powi(3))));

    canvas.grid(16, 16, |u, v| {
        let from_the_middle = Vec2::new(u - 0.5, v - 0.4).length_squared();
        (Vec2::new(u, v) * TANK, faded(hex(0x01101f), 0.9 * from_the_middle - 0.14))
    });
}
