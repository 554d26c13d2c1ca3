//! The trees of the bodies at rest.
//!
//! Each round adds a tree of what it placed. No tree is ever edited: the leaf of a body that changes is passed over
//! from then on. Young trees are merged into older ones as they pile up, so there are about `log n` of them.

use super::roster::{Roster, Round};
use super::tree::{Cluster, Tree};

/// A tree is left alone while it has more than this many times the bodies of all younger ones.
const GROWTH: usize = 4;

/// The bodies that last changed in `round` or before, but after the round of the next older generation.
struct Generation {
    tree: Tree,
    round: Round,
    /// How many of its leaves are not outdated.
    current: usize,
}

/// Oldest first.
#[derive(Default)]
pub(super) struct Forest(Vec<Generation>);

impl Forest {
    pub fn add(&mut self, tree: Tree, round: Round) {
        self.0.push(Generation { current: tree.leaf_count(), tree, round });
    }

    /// Counts out one leaf for each of the rounds in `outdated`, and builds anew what has become slow to search.
    pub fn prune(&mut self, outdated: &[Round], roster: &Roster) {
        for &placed_in in outdated {
            let place = self.0.partition_point(|generation| generation.round < placed_in);
            self.0[place].current -= 1;
        }
        self.0.retain(|generation| generation.current > 0);

        let mut younger: usize = self.0.iter().map(|generation| generation.current).sum();
        let first_to_merge = self.0.iter().position(|Generation { tree, current, .. }| {
            younger -= current;
            *current <= younger * GROWTH || current * 2 < tree.leaf_count()
        });
        if let Some(first) = first_to_merge {
            let (mut leaves, mut youngest) = (Vec::new(), 0);
            for Generation { tree, round, .. } in self.0.drain(first..) {
                leaves.extend(tree.leaves().filter(|leaf| roster.changed_in(leaf.seat) <= round));
                youngest = round;
            }
            self.add(Tree::new(&leaves), youngest);
        }
    }

    /// Visits the seats of each pair whose bounds meet: a leaf of `cluster`, and a body at rest.
    pub fn search(&self, cluster: &Cluster<'_>, roster: &Roster, mut visit: impl FnMut([u32; 2])) {
        for Generation { tree, round, .. } in &self.0 {
            tree.search(cluster, |seats| {
                if roster.changed_in(seats[1]) <= *round {
                    visit(seats);
                }
            });
        }
    }
}
