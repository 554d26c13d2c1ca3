//! The small entities.

use std::f32::consts::{PI, TAU};

use eframe::egui::Color32;
use rift::kit::Vec2;

use super::canvas::{Canvas, faded, glow, hex, mix};
use crate::scenery::Weed;

pub fn weed(canvas: &mut Canvas, weed: &Weed, tip: Vec2, seconds: f32) {
    let ([red, green, blue], reach) = (weed.colour, tip - weed.root);
    canvas.grid(28, 2, |up, across| {
        let phase = up * reach.y / 38.0 + 1.1 * seconds + weed.root.x;
        let spine = weed.root + reach * Vec2::new(up * up, up) + Vec2::X * 9.0 * up * phase.sin();
        let width = weed.width * (PI * (0.1 + 0.9 * up)).sin().abs().powf(0.6) * (0.8 + 0.2 * (1.3 * phase).cos());
        let shade = 0.75 - 0.75 * up + 0.25 * across + if weed.in_front { -0.15 } else { 0.05 };
        (spine + Vec2::X * width * (2.0 * across - 1.0), mix(Color32::from_rgb(red, green, blue), hex(0x052e38), shade))
    });
}

pub fn bubble(canvas: &mut Canvas, centre: Vec2, radius: f32) {
    canvas.ellipse(centre, Vec2::splat(radius), |point| glow(0.04 + 0.5 * point.length().powi(6)));
    canvas.ellipse(centre - 0.36 * radius, Vec2::splat(0.24 * radius), |_| glow(0.85));
}

pub fn flake(canvas: &mut Canvas, centre: Vec2) {
    canvas.ellipse(centre, Vec2::splat(10.0), |point| faded(hex(0xffb040), 0.5 * (1.0 - point.length())).additive());
    let tumble = Vec2::from_angle(0.07 * (centre.x + centre.y));
    canvas.grid(1, 1, |u, v| {
        (centre + tumble.rotate(Vec2::new(7.0 * u - 3.5, 5.0 * v - 2.5)), mix(hex(0xffe08a), hex(0xf0782c), u))
    });
}

pub fn ring(canvas: &mut Canvas, centre: Vec2, radius: f32, strength: f32) {
    canvas.grid(48, 2, |around, out| {
        (centre + Vec2::from_angle(around * TAU) * (radius + 4.0 * out), glow(strength * (out * PI).sin()))
    });
}
