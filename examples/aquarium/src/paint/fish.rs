//! A fish is laid out one long, with its nose at x = 0 and its tail's root at x = 1, and then bent and turned.

use std::f32::consts::PI;

use eframe::egui::Color32;
use rift::kit::Vec2;

use super::canvas::{Canvas, faded, hex, mix};
use crate::fish::{Fish, Species};
use crate::game::FLOOR;

struct Look {
    half_height: f32,
    fin_height: f32,
    /// At the root and at the edge.
    fins: [u32; 2],
    tail: [u32; 2],
    /// From nose to tail, and from -1 on the back to 1 on the belly.
    skin: fn(f32, f32) -> Color32,
}

/// 1 within `half_width` of `middle`, with a soft edge.
fn band(at: f32, middle: f32, half_width: f32) -> f32 {
    ((half_width - (at - middle).abs()) / half_width * 4.0 + 0.5).clamp(0.0, 1.0)
}

fn look(species: Species) -> Look {
    let look = |half_height, fin_height, fins, tail, skin| Look { half_height, fin_height, fins, tail, skin };
    match species {
        Species::Neon => look(0.16, 0.1, [0x7fb6cc, 0xcdefff], [0xff4258, 0xcdefff], |x, y| {
            let belly = mix(hex(0xe6eef2), hex(0xff2d48), 6.0 * x - 1.8);
            mix(mix(hex(0x1c3a58), belly, 4.0 * y + 0.6), hex(0x4af4ff), band(y, -0.25, 0.26) * band(x, 0.42, 0.45))
        }),
        Species::Lemon => look(0.33, 0.15, [0xffc41c, 0xfff08c], [0xffc41c, 0xfff6b8], |x, y| {
            mix(mix(hex(0xffc81a), hex(0xfff070), y), hex(0xfffbe6), band(x, 0.88, 0.05) * band(y, 0.0, 0.4))
        }),
        Species::Clown => look(0.26, 0.14, [0xff7a1c, 0x2a1410], [0xff8424, 0x2a1410], |x, y| {
            let stripes =
                |width: f32| [0.27, 0.6, 0.95].map(|at| band(x + 0.04 * (2.5 * y).cos(), at, width)).iter().sum();
            mix(mix(hex(0xff7418), hex(0x20120e), stripes(0.078)), hex(0xfffdf6), stripes(0.052))
        }),
        Species::Tang => look(0.29, 0.1, [0x2c62ff, 0x0a1240], [0xffc814, 0xffec70], |x, y| {
            let mark = band(y + 0.5 * (x - 0.5).abs(), -0.3, 0.36) * band(x, 0.6, 0.38)
                - band(y, -0.3, 0.17) * band(x, 0.52, 0.15);
            mix(mix(hex(0x2f6cff), hex(0x0a1038), mark), hex(0xffd020), 12.0 * (x - 0.86 - 0.08 * y.abs()))
        }),
        Species::Angel => look(0.38, 0.56, [0xe8dcc0, 0xffc45a], [0xdcdcd4, 0xffc45a], |x, y| {
            let stripes = [0.17, 0.46, 0.76].map(|at| band(x - 0.04 * y * y, at, 0.05)).iter().sum::<f32>();
            mix(mix(hex(0xf2f2ea), hex(0xffb43c), -1.1 * y - 1.3 * x + 0.25), hex(0x1a1e2a), 0.92 * stripes)
        }),
    }
}

pub fn paint(canvas: &mut Canvas, fish: &Fish, centre: Vec2, velocity: Vec2) {
    let look = look(fish.species);
    let pitch = Vec2::from_angle(0.55 * velocity.y.atan2(velocity.x.abs() + 35.0) * fish.facing);
    // A fish that turns is seen end on, but is never flat.
    let turn = fish.facing.abs().max(0.2).copysign(fish.facing);
    let place = |x: f32, y: f32| {
        let wave = 0.035 * x * x * (fish.stroke - 3.5 * x).sin();
        centre + pitch.rotate(Vec2::new((0.55 - x) * turn, y + wave)) * 0.8 * fish.length
    };
    let outline = |x: f32| look.half_height * (0.86 * (PI * x.powf(0.72)).sin().abs().powf(0.8) + 0.2 * x.powf(0.3));
    let fin = |[root, edge]: [u32; 2], along: f32, out: f32| {
        faded(mix(hex(root), hex(edge), out.powi(3)), 1.0 - out * (0.3 + 0.14 * (along * 7.0 * PI).cos()))
    };

    let shadow = 0.35 * (1.0 - (FLOOR - centre.y) / 320.0);
    canvas.ellipse(Vec2::new(centre.x, FLOOR + 14.0), Vec2::new(0.7, 0.12) * fish.length, |point| {
        faded(hex(0x06202e), shadow * (1.0 - point.length()))
    });
    for (side, from) in [(-1.0, 0.26), (1.0, 0.45)] {
        canvas.grid(14, 4, |along, out| {
            // The taller a fin, the more it comes to a point.
            let edge = (1.0 - (2.0 * along - 1.0).abs()).powf(0.3 + 1.8 * look.fin_height);
            let (x, rise) = (from + (0.9 - from) * along, out * look.fin_height * edge);
            let flutter = 0.12 * (fish.stroke - 5.0 * along).sin();
            (place(x + rise * (1.0 + flutter), side * (0.92 * outline(x) + rise)), fin(look.fins, along, out))
        });
    }
    canvas.grid(14, 4, |along, out| {
        let (spread, beat) = (2.0 * along - 1.0, 0.85 + 0.15 * (fish.stroke - 4.0).cos());
        let fork =
            if fish.species == Species::Clown { 1.0 - 0.35 * spread * spread } else { 0.6 + 0.6 * spread * spread };
        let y = spread * (outline(1.0) + out * (0.07 + 0.3 * look.half_height));
        (place(0.98 + 0.3 * out * fork * beat, y), fin(look.tail, along, out))
    });
    let detail = (fish.length as u32).clamp(20, 72);
    canvas.grid(detail, detail / 3, |along, down| {
        let (x, y) = (along.powf(1.3), 2.0 * down - 1.0);
        let lit = mix((look.skin)(x, y), Color32::WHITE, 0.22 * (1.0 - 2.4 * (y + 0.45).abs()) * (1.0 - x));
        (place(x, y * outline(x)), mix(lit, hex(0x0a3050), 0.42 * y.max(0.0).powi(2) + 0.15 * y.powi(6)))
    });
    canvas.grid(7, 2, |along, out| {
        let tip = Vec2::from_angle(0.1 + 0.8 * along + 0.3 * fish.stroke.sin()) * 0.17 * out;
        (place(0.33 + tip.x, 0.2 * look.half_height + tip.y), faded(fin(look.tail, along, out), 0.8))
    });
    let (eye, radius) =
        (place(0.13, -0.16 * look.half_height), Vec2::new(turn.abs(), 1.0) * (1.1 + 0.024 * fish.length));
    for (offset, size, colour) in [(0.0, 1.0, 0xfff2cc), (0.0, 0.74, 0x0a0e16), (0.3, 0.26, 0xffffff)] {
        canvas.ellipse(eye - radius * offset, radius * size, |_| hex(colour));
    }
}
