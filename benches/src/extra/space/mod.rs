//! Searches by position. In a step half of a crowd moves, some list all who are near, and the movers find their nearest.

mod grids;
mod rift;
mod trees;

use crate::shared::{Case, Point, case, hash};

const N: u32 = 100_000;
const RADIUS: i32 = 15;

#[derive(Clone, Copy, PartialEq)]
pub enum Crowd {
    /// One in twelve tiles is taken.
    Even,
    /// 50 towns, each densest in its middle, on an empty map.
    Towns,
    /// Those who move step off the tile, and back on.
    OneTile,
}

impl Crowd {
    /// No coordinate is negative, or this high.
    fn side(self) -> i32 {
        match self {
            Self::Even => 1095,
            Self::Towns => 16_384,
            Self::OneTile => 64,
        }
    }

    fn home(self, number: u32) -> Point {
        let roll = |of: u32, salt, sides: i32| (hash(hash(of, salt), 9) % sides as u32) as i32;
        [0, 1].map(|axis| match self {
            Self::Even => roll(number, axis, self.side()),
            Self::Towns => {
                let town = roll(number, 2, 50) as u32;
                roll(town, 3 + axis, self.side() - 140) + roll(number, 5 + axis, 70) + roll(number, 7 + axis, 70)
            }
            Self::OneTile => 32,
        })
    }

    #[inline]
    fn walk(self, at: &mut Point, number: u32, tick: u32) {
        let roll = hash(number, tick);
        let step = match self {
            Self::OneTile => [1 - 2 * (tick % 2) as i32, 0],
            _ => [1 - (roll & 2) as i32, ((roll >> 8) % 3) as i32 - 1],
        };
        *at = [0, 1].map(|axis| (at[axis] + step[axis]).clamp(0, self.side() - 1));
    }

    /// One tile has a hundredth of the searches, since each of them finds everyone.
    fn searching(self, count: u32) -> u32 {
        if self == Self::OneTile { count / 100 } else { count }
    }

    fn lists(self, number: u32) -> bool {
        number < self.searching(2_000)
    }

    fn seeks(self, number: u32) -> bool {
        moves(number) && number < self.searching(N)
    }
}

/// One of each two in a row, by the toss of a coin.
fn moves(number: u32) -> bool {
    (hash(number / 2, 11) >> 8) % 2 == number % 2
}

#[inline]
fn worth(number: u32) -> u32 {
    hash(number, 12) % 1000
}

#[inline]
fn square(a: Point, b: Point) -> i32 {
    (a[0] - b[0]).pow(2) + (a[1] - b[1]).pow(2)
}

/// A search structure outside any ECS. It may list in any order and break ties as it likes, which Rift may not.
trait Finder {
    /// `movers` have gone from `before` to `now`.
    fn update(&mut self, before: &[Point], now: &[Point], movers: &[u32]);
    fn within(&self, centre: Point, visit: impl FnMut(u32));
    fn nearest_other(&self, centre: Point, own: u32) -> Option<u32>;
}

fn finder_case<F: Finder + 'static>(variant: &'static str, crowd: Crowd, new: impl FnOnce(&[Point]) -> F) -> Case {
    let mut places: Vec<Point> = (0..N).map(|number| crowd.home(number)).collect();
    let (mut finder, mut before) = (new(&places), places.clone());
    let worths: Vec<u32> = (0..N).map(worth).collect();
    let those = |wanted: &dyn Fn(u32) -> bool| (0..N).filter(|&number| wanted(number)).collect::<Vec<u32>>();
    let (movers, listers, seekers) = (those(&moves), those(&|it| crowd.lists(it)), those(&|it| crowd.seeks(it)));
    let step = move |total: &mut u64, tick| {
        for &number in &movers {
            before[number as usize] = places[number as usize];
            crowd.walk(&mut places[number as usize], number, tick);
        }
        finder.update(&before, &places, &movers);
        let mut sum = 0;
        for &number in &listers {
            finder.within(places[number as usize], |other| sum += u64::from(worths[other as usize]));
        }
        for &number in &seekers {
            let own = places[number as usize];
            sum += finder.nearest_other(own, number).map_or(0, |other| square(own, places[other as usize]) as u64 + 1);
        }
        *total += sum;
    };
    case(variant, 0, step, |total| *total)
}

fn cases(crowd: Crowd, column: &str) -> Vec<Case> {
    match column {
        "rift" => vec![rift::searches(crowd)],
        "by hand" => grids::cases(crowd),
        "rstar" => trees::rstar_cases(crowd),
        "kiddo" => trees::kiddo_cases(crowd),
        _ => vec![],
    }
}

pub fn even(column: &str) -> Vec<Case> {
    cases(Crowd::Even, column)
}

pub fn towns(column: &str) -> Vec<Case> {
    cases(Crowd::Towns, column)
}

pub fn one_tile(column: &str) -> Vec<Case> {
    cases(Crowd::OneTile, column)
}
