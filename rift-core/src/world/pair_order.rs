//! Finding an order in which to relate some pairs anew, so that every list comes out as it is.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{RelationInfo, World};
use crate::base::{Entity, ListMap, ToList};
use crate::types::Slice;

impl RelationInfo {
    /// The pairs whose source is among `entities`, with their data; a symmetric pair comes once. Relating them in this order
    /// gives those entities their present order of targets and of sources. Where that leaves a choice, they go by source.
    #[cfg_attr(debug_assertions, inline)]
    pub fn pairs_in_order<'w>(&self, world: &'w World, entities: &[Entity]) -> Vec<([Entity; 2], Slice<'w>)> {
        let key = |[a, b]: [Entity; 2]| if self.rules.is_symmetric && b < a { [b, a] } else { [a, b] };
        let (mut pairs, mut places, mut lists) = (Vec::new(), ListMap::with_capacity(entities.len()), Vec::new());
        for &source in entities {
            let list = lists.push_mut(Vec::new());
            for (target, data) in (self.pairs)(world, source) {
                let place = *places.get_or_insert(key([source, target]), pairs.len());
                if place == pairs.len() {
                    pairs.push(([source, target], data));
                }
                list.push(place);
            }
        }
        for &target in if self.rules.is_symmetric { &[] } else { entities } {
            let sources = (self.sources_of)(world, target);
            lists.push(sources.iter().filter_map(|&source| places.get(&[source, target]).copied()).to_list());
        }
        merge(pairs.len(), &lists).iter().map(|&place| pairs[place]).to_list()
    }
}

/// The numbers below `count`, in an order that agrees with each list, and otherwise lowest first.
#[cfg_attr(debug_assertions, inline)]
fn merge(count: usize, lists: &[Vec<usize>]) -> Vec<usize> {
    // A pair is in two lists at most.
    let mut followers = vec![smallvec::SmallVec::<[usize; 2]>::new(); count];
    let mut leaders = vec![0u8; count];
    for neighbours in lists.iter().flat_map(|list| list.windows(2)) {
        followers[neighbours[0]].push(neighbours[1]);
        leaders[neighbours[1]] += 1;
    }
    let mut ready: BinaryHeap<_> = (0..count).filter(|&number| leaders[number] == 0).map(Reverse).collect();
    let mut order = Vec::with_capacity(count);
    while let Some(Reverse(next)) = ready.pop() {
        order.push(next);
        for &follower in &followers[next] {
            leaders[follower] -= 1;
            ready.extend((leaders[follower] == 0).then_some(Reverse(follower)));
        }
    }
    // Lists contradict each other only in a world from a save that was made up.
    order.extend((0..count).filter(|&number| leaders[number] > 0));
    order
}
