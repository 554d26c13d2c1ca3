//! Sand, rocks and coral. They never change, so they are no entities.

use std::f32::consts::{FRAC_PI_2, PI};

use eframe::egui::Color32;
use rift::kit::Vec2;

use super::Lighting;
use super::canvas::{Canvas, faded, hex, mix, scatter};
use crate::game::{FLOOR, TANK};

/// Each with the middle of its base, and its half width and height.
const ROCKS: [[f32; 4]; 7] = [
    [135.0, 684.0, 92.0, 96.0],
    [232.0, 694.0, 54.0, 46.0],
    [300.0, 708.0, 26.0, 20.0],
    [560.0, 676.0, 64.0, 44.0],
    [892.0, 682.0, 104.0, 122.0],
    [806.0, 696.0, 50.0, 48.0],
    [768.0, 708.0, 24.0, 19.0],
];

pub fn paint(canvas: &mut Canvas, lighting: &Lighting, seconds: f32) {
    sand(canvas, lighting, seconds);
    for (seed, x, y, length, colour) in
        [(3, 545.0, 650.0, 44.0, 0xff8a70), (8, 360.0, 676.0, 30.0, 0xc78bf0), (5, 738.0, 676.0, 33.0, 0xffc15e)]
    {
        coral(canvas, Vec2::new(x, y), -FRAC_PI_2, length, hex(colour), seed);
    }
    for [x, y, width, height] in ROCKS {
        rock(canvas, lighting, Vec2::new(x, y), Vec2::new(width, height));
    }
    for seed in 0..70 {
        let base = Vec2::new(scatter(seed + 300) * TANK.x, FLOOR - 4.0 + 38.0 * scatter(seed + 400));
        let size = 2.0 + 6.0 * scatter(seed + 500).powi(3);
        let colour = mix(hex(0xd8c8a8), hex(0x6f7f8c), scatter(seed + 600));
        canvas.ellipse(base, Vec2::new(1.4 * size, size), |point| mix(colour, hex(0x2c3a44), 0.25 + 0.4 * point.y));
    }
}

fn sand(canvas: &mut Canvas, lighting: &Lighting, seconds: f32) {
    canvas.grid(220, 40, |u, v| {
        let crest = FLOOR - 42.0 + 9.0 * (u * 8.0 + 1.0).sin() + 4.0 * (u * 19.0).sin();
        let point = Vec2::new(u * TANK.x, crest + v * (TANK.y - crest));
        // Sunlight gathers where these waves cancel. They widen towards the glass, for perspective.
        let (x, y) = ((u - 0.5) * 64.0 / (1.0 + 0.6 * v), v.sqrt() * 19.0);
        let waves = (x + 1.3 * (y + seconds).sin()).sin() + (y + 1.3 * (0.8 * x - 0.7 * seconds).sin()).sin();
        let lit = mix(hex(0xe6cc94), hex(0xfffbe2), 0.7 * lighting.sunshine * (-5.0 * waves * waves).exp());
        (point, mix(lit, lighting.water_at(point), 0.66 - 0.62 * v.sqrt()))
    });
}

fn rock(canvas: &mut Canvas, lighting: &Lighting, base: Vec2, size: Vec2) {
    canvas.ellipse(base, size * Vec2::new(1.4, 0.26), |point| faded(hex(0x06202e), 1.0 - point.length()));
    canvas.grid(40, 10, |u, v| {
        let lumps = 1.0 + 0.07 * (u * 11.0 + base.x).sin() + 0.03 * (u * 27.0 + base.y).sin();
        let rim = Vec2::from_angle(PI + u * PI) * lumps;
        let offset = Vec2::new(rim.x, rim.y * (1.1 * v - 0.1));
        let grain = 0.07 * (9.0 * offset.x + 4.0 * (7.0 * offset.y + base.x).sin()).sin();
        let stone = mix(hex(0x16283a), hex(0x7c96a0), 0.15 - 0.7 * offset.y - 0.2 * offset.x + grain);
        let mossy = mix(stone, hex(0x5fa874), -1.8 * offset.y - 1.25 + 3.0 * grain);
        (base + offset * size, mix(mossy, lighting.water_at(base), 0.2))
    });
}

fn coral(canvas: &mut Canvas, base: Vec2, angle: f32, length: f32, colour: Color32, seed: u32) {
    let (along, width) = (Vec2::from_angle(angle), 0.14 * length);
    let shade = |length: f32| mix(colour, hex(0x1c2450), length / 55.0 - 0.12);
    let (tip, next) = (base + along * length, 0.74 * length);
    canvas.grid(1, 1, |u, v| {
        (
            base.lerp(tip, u) + along.perp() * (2.0 * v - 1.0) * width * (1.0 - 0.26 * u),
            shade(length + u * (next - length)),
        )
    });
    canvas.ellipse(tip, Vec2::splat(0.74 * width), |_| shade(next));
    if length > 11.0 {
        for (branch, side) in [(2 * seed, -1.0), (2 * seed + 1, 1.0)] {
            coral(canvas, tip, angle + side * (0.22 + 0.42 * scatter(branch)), next, colour, branch);
        }
    }
}
