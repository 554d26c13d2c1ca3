//! A bounding-volume tree that is built once, with eight boxes to a node.
//!
//! It is split at medians, so it stays balanced however the bodies are spread, and needs no links: the children of box
//! `n` are node `n` of the level below.

use glam::Vec3;
use parry3d::bounding_volume::Aabb;
use rift_loop::__private::map_jobs;
use wide::f32x8;

const WIDTH: usize = 8;

/// Fewer leaves than this are arranged sooner than another thread could take them.
const LEAVES_PER_JOB: usize = 2048;

/// About how many leaves decide the axis of a split.
const SAMPLES: usize = 32;

#[derive(Clone, Copy)]
pub(super) struct Leaf {
    pub bounds: Aabb,
    pub seat: u32,
}

/// Eight boxes, by axis. Those that are not in use are inside out, and meet nothing.
struct Node {
    mins: [f32x8; 3],
    maxs: [f32x8; 3],
}

impl Node {
    fn of(boxes: impl Iterator<Item = Aabb>) -> Self {
        let (mut mins, mut maxs) = ([[f32::INFINITY; WIDTH]; 3], [[f32::NEG_INFINITY; WIDTH]; 3]);
        for (lane, bounds) in boxes.enumerate() {
            for axis in 0..3 {
                (mins[axis][lane], maxs[axis][lane]) = (bounds.mins[axis], bounds.maxs[axis]);
            }
        }
        Self { mins: mins.map(f32x8::from_array), maxs: maxs.map(f32x8::from_array) }
    }

    fn bounds(&self) -> Aabb {
        let mins = self.mins.map(|lanes| lanes.to_array().into_iter().fold(f32::INFINITY, f32::min));
        let maxs = self.maxs.map(|lanes| lanes.to_array().into_iter().fold(f32::NEG_INFINITY, f32::max));
        Aabb::new(mins.into(), maxs.into())
    }

    /// A bit for each box that meets the one in the same lane of `other`.
    #[inline]
    fn meeting(&self, other: &Self) -> u32 {
        let along = |axis: usize| self.mins[axis].simd_le(other.maxs[axis]) & other.mins[axis].simd_le(self.maxs[axis]);
        (along(0) & along(1) & along(2)).to_bitmask()
    }
}

pub(super) struct Tree {
    leaves: Vec<Leaf>,
    /// From the nodes that hold the leaves up to the root.
    levels: Vec<Vec<Node>>,
}

impl Tree {
    pub fn new(mut leaves: Vec<Leaf>) -> Self {
        arrange(&mut leaves);
        let lowest = leaves.chunks(WIDTH).map(|leaves| Node::of(leaves.iter().map(|leaf| leaf.bounds))).collect();
        let levels = std::iter::successors(Some(lowest), |below: &Vec<Node>| {
            let above = below.chunks(WIDTH).map(|nodes| Node::of(nodes.iter().map(Node::bounds)));
            (below.len() > 1).then(|| above.collect())
        });
        Self { levels: levels.collect(), leaves }
    }

    /// Neighbours in space tend to be neighbours here.
    pub fn leaves(&self) -> &[Leaf] {
        &self.leaves
    }

    /// Visits the seat of each leaf that meets `bounds`, but for the first `skipped` leaves.
    #[inline]
    pub fn search(&self, bounds: &Aabb, skipped: usize, mut visit: impl FnMut(u32)) {
        if skipped < self.leaves.len() {
            let [mins, maxs] = [bounds.mins, bounds.maxs].map(|corner| corner.to_array().map(f32x8::splat));
            self.search_node(self.levels.len() - 1, 0, &Node { mins, maxs }, skipped, &mut visit);
        }
    }

    fn search_node(&self, level: usize, node: usize, probe: &Node, skipped: usize, visit: &mut impl FnMut(u32)) {
        let skipped_lanes = (skipped >> (level as u32 * WIDTH.ilog2())).saturating_sub(node * WIDTH);
        let mut lanes = self.levels[level][node].meeting(probe) & (u32::MAX << skipped_lanes);
        while lanes != 0 {
            let child = node * WIDTH + lanes.trailing_zeros() as usize;
            lanes &= lanes - 1;
            match level {
                0 => visit(self.leaves[child].seat),
                _ => self.search_node(level - 1, child, probe, skipped, visit),
            }
        }
    }
}

/// Orders the leaves so that those below any one box lie close together.
fn arrange(leaves: &mut [Leaf]) {
    let len = leaves.len();
    if len <= WIDTH {
        return;
    }
    // A split inside a box would put strangers in it.
    let per_box = WIDTH.pow((len - 1).ilog2() / WIDTH.ilog2());
    let middle = len.div_ceil(per_box) / 2 * per_box;
    match longest_axis(leaves) {
        0 => split(leaves, middle, |corner| corner.x),
        1 => split(leaves, middle, |corner| corner.y),
        _ => split(leaves, middle, |corner| corner.z),
    }
    let halves = <[_; 2]>::from(leaves.split_at_mut(middle));
    if len > LEAVES_PER_JOB {
        map_jobs(halves.into(), arrange);
    } else {
        halves.into_iter().for_each(arrange);
    }
}

fn longest_axis(leaves: &[Leaf]) -> usize {
    let corners = leaves.iter().step_by(leaves.len().div_ceil(SAMPLES)).map(|leaf| leaf.bounds.mins);
    let (low, high) = corners.fold((Vec3::MAX, Vec3::MIN), |(low, high), corner| (low.min(corner), high.max(corner)));
    (high - low).max_position()
}

fn split(leaves: &mut [Leaf], middle: usize, along: impl Fn(Vec3) -> f32) {
    leaves.select_nth_unstable_by(middle, |a, b| along(a.bounds.mins).total_cmp(&along(b.bounds.mins)));
}
