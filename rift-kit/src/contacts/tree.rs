//! A bounding-volume tree that is built once, with eight boxes to a node.
//!
//! It is balanced and needs no links: the children of box `n` are node `n` of the level below.

use parry3d::bounding_volume::Aabb;

use super::arrange::arranged;
use super::octet::{Octet, WIDTH};

#[derive(Clone, Copy)]
pub(super) struct Leaf {
    pub bounds: Aabb,
    pub seat: u32,
}

/// The leaves of one of the lowest nodes. They lie close together, so they share one walk through a tree.
pub(super) struct Cluster<'a> {
    number: usize,
    seats: &'a [u32],
    boxes: &'a Octet,
    bounds: Aabb,
}

pub(super) struct Tree {
    /// The seat of each leaf.
    seats: Vec<u32>,
    /// From the nodes that hold the leaves up to the root.
    levels: Vec<Vec<Octet>>,
}

impl Tree {
    pub fn new(leaves: &[Leaf]) -> Self {
        let order: Vec<_> =
            arranged(leaves.iter().map(|leaf| leaf.bounds.mins / 2.0 + leaf.bounds.maxs / 2.0)).collect();
        let lowest = order.chunks(WIDTH).map(|cluster| Octet::of(cluster.iter().map(|&leaf| leaves[leaf].bounds)));
        let levels = std::iter::successors(Some(lowest.collect()), |below: &Vec<Octet>| {
            let above = below.chunks(WIDTH).map(|nodes| Octet::of(nodes.iter().map(Octet::bounds)));
            (below.len() > 1).then(|| above.collect())
        });
        Self { levels: levels.collect(), seats: order.iter().map(|&leaf| leaves[leaf].seat).collect() }
    }

    pub fn leaf_count(&self) -> usize {
        self.seats.len()
    }

    pub fn leaves(&self) -> impl Iterator<Item = Leaf> {
        let bounds = |place: usize| self.levels[0][place / WIDTH].get(place % WIDTH);
        self.seats.iter().enumerate().map(move |(place, &seat)| Leaf { bounds: bounds(place), seat })
    }

    pub fn clusters(&self) -> usize {
        self.levels[0].len()
    }

    pub fn cluster(&self, number: usize) -> Cluster<'_> {
        let boxes = &self.levels[0][number];
        Cluster { number, seats: &self.seats[number * WIDTH..], boxes, bounds: boxes.bounds() }
    }

    /// Visits the seats of each pair that meets: a leaf of another tree's `cluster`, and then one of this tree.
    pub fn search(&self, cluster: &Cluster<'_>, mut visit: impl FnMut([u32; 2])) {
        self.search_before(self.clusters(), cluster, &mut visit);
    }

    /// Like [`search`](Self::search), for a cluster of this tree. Over all its clusters, each pair is visited once.
    pub fn search_own(&self, cluster: &Cluster<'_>, mut visit: impl FnMut([u32; 2])) {
        for (lane, &seat) in cluster.seats.iter().enumerate().take(WIDTH).skip(1) {
            let earlier = cluster.boxes.meeting(&cluster.boxes.get(lane)).below(lane);
            earlier.for_each(|other| visit([seat, cluster.seats[other]]));
        }
        self.search_before(cluster.number, cluster, &mut visit);
    }

    /// Searches this tree's first `count` clusters.
    fn search_before(&self, count: usize, cluster: &Cluster<'_>, visit: &mut impl FnMut([u32; 2])) {
        if let Some(last) = (count * WIDTH).checked_sub(1) {
            self.descend(self.levels.len() - 1, 0, last, cluster, visit);
        }
    }

    /// Searches the leaves below a node, up to the leaf at `last`.
    fn descend(&self, level: usize, node: usize, last: usize, cluster: &Cluster<'_>, visit: &mut impl FnMut([u32; 2])) {
        let (boxes, first_child) = (&self.levels[level][node], node * WIDTH);
        let last_child = last >> (level as u32 * WIDTH.ilog2());
        for lane in boxes.meeting(&cluster.bounds).below(last_child + 1 - first_child) {
            let members = cluster.boxes.meeting(&boxes.get(lane));
            if level == 0 {
                members.for_each(|member| visit([cluster.seats[member], self.seats[first_child + lane]]));
            } else if !members.is_empty() {
                self.descend(level - 1, first_child + lane, last, cluster, visit);
            }
        }
    }
}
