//! Ordering points so that each run of 8, 64, 512 and so on lies close together.
//!
//! It splits at medians, so it costs `n log n` however the points are spread.

use glam::Vec3;
use rift_loop::__private::map_jobs;

use super::octet::WIDTH;

/// Fewer points than this are arranged sooner than another thread could take them.
const POINTS_PER_JOB: usize = 2048;

/// The most points that are asked for the axis of a split.
const SAMPLES: usize = 32;

#[derive(Clone, Copy)]
struct Point {
    /// Its coordinates, as integers in the same order, which are quicker to compare.
    keys: [i32; 3],
    index: u32,
}

/// The indexes of the points, in their new order.
pub(super) fn arranged(points: impl Iterator<Item = Vec3>) -> impl Iterator<Item = usize> {
    let keys = points.map(|point| point.to_array().map(|number| flip(number.to_bits().cast_signed())));
    let mut points: Vec<_> = keys.zip(0..).map(|(keys, index)| Point { keys, index }).collect();
    arrange(&mut points);
    points.into_iter().map(|point| point.index as usize)
}

/// Turns the bits of a float into its key, or back: among negative floats, higher bits mean a lower number.
fn flip(bits: i32) -> i32 {
    if bits < 0 { bits ^ i32::MAX } else { bits }
}

fn arrange(points: &mut [Point]) {
    let len = points.len();
    if len <= WIDTH {
        return;
    }
    // A split inside a run would put strangers in it.
    let run = WIDTH.pow((len - 1).ilog2() / WIDTH.ilog2());
    let middle = len.div_ceil(run) / 2 * run;
    let axis = longest_axis(points);
    points.select_nth_unstable_by_key(middle, |point| point.keys[axis]);
    let halves = <[_; 2]>::from(points.split_at_mut(middle));
    if len > POINTS_PER_JOB {
        map_jobs(halves.into(), arrange);
    } else {
        halves.into_iter().for_each(arrange);
    }
}

fn longest_axis(points: &[Point]) -> usize {
    let (mut low, mut high) = ([i32::MAX; 3], [i32::MIN; 3]);
    for Point { keys, .. } in points.iter().step_by(points.len().div_ceil(SAMPLES)) {
        for axis in 0..3 {
            (low[axis], high[axis]) = (low[axis].min(keys[axis]), high[axis].max(keys[axis]));
        }
    }
    let [low, high] = [low, high].map(|keys| Vec3::from(keys.map(|key| f32::from_bits(flip(key).cast_unsigned()))));
    (high - low).max_position()
}
