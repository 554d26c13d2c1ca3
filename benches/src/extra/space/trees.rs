//! rstar's R-tree and kiddo's k-d tree.

use std::num::NonZero;

use kiddo::{ImmutableKdTree, SquaredEuclidean};
use rstar::RTree;
use rstar::primitives::GeomWithData;

use super::{Crowd, Finder, RADIUS, finder_case};
use crate::shared::{Case, Point};

type Leaf = GeomWithData<Point, u32>;

struct Rstar<const REBUILDS: bool>(RTree<Leaf>);

impl<const REBUILDS: bool> Rstar<REBUILDS> {
    fn new(places: &[Point]) -> Self {
        Self(RTree::bulk_load(places.iter().zip(0..).map(|(&place, number)| Leaf::new(place, number)).collect()))
    }
}

impl<const REBUILDS: bool> Finder for Rstar<REBUILDS> {
    fn update(&mut self, before: &[Point], now: &[Point], movers: &[u32]) {
        if REBUILDS {
            return *self = Self::new(now);
        }
        for &number in movers {
            self.0.remove(&Leaf::new(before[number as usize], number)).unwrap();
            self.0.insert(Leaf::new(now[number as usize], number));
        }
    }

    fn within(&self, centre: Point, mut visit: impl FnMut(u32)) {
        self.0.locate_within_distance(centre, RADIUS * RADIUS).for_each(|leaf| visit(leaf.data));
    }

    fn nearest_other(&self, centre: Point, own: u32) -> Option<u32> {
        let (leaf, square) = self.0.nearest_neighbor_iter_with_distance_2(centre).find(|(leaf, _)| leaf.data != own)?;
        (square <= RADIUS * RADIUS).then_some(leaf.data)
    }
}

pub fn rstar_cases(crowd: Crowd) -> Vec<Case> {
    let mut cases = vec![finder_case("bulk_load", crowd, Rstar::<true>::new)];
    // On one tile, each removal would search the whole tree.
    cases.extend((crowd != Crowd::OneTile).then(|| finder_case("remove, insert", crowd, Rstar::<false>::new)));
    cases
}

/// Its mutable tree takes only a few points at one position, so this is the one that is built anew on each tick.
struct Kiddo(ImmutableKdTree<f32, 2>);

fn real(place: Point) -> [f32; 2] {
    place.map(|unit| unit as f32)
}

impl Kiddo {
    fn new(places: &[Point]) -> Self {
        Self(ImmutableKdTree::new_from_slice(&places.iter().copied().map(real).collect::<Vec<_>>()).unwrap())
    }
}

impl Finder for Kiddo {
    fn update(&mut self, _: &[Point], now: &[Point], _: &[u32]) {
        *self = Self::new(now);
    }

    fn within(&self, centre: Point, mut visit: impl FnMut(u32)) {
        let centre = real(centre);
        let query = self.0.query(&centre).within::<SquaredEuclidean<f32>>((RADIUS * RADIUS) as f32);
        query.unsorted().visit(|found| visit(found.item));
    }

    fn nearest_other(&self, centre: Point, own: u32) -> Option<u32> {
        let centre = real(centre);
        let query = self.0.query(&centre).nearest_n::<SquaredEuclidean<f32>>(NonZero::new(2).unwrap());
        query.within((RADIUS * RADIUS) as f32).execute().iter().map(|found| found.item).find(|&other| other != own)
    }
}

pub fn kiddo_cases(crowd: Crowd) -> Vec<Case> {
    vec![finder_case("immutable", crowd, Kiddo::new)]
}
