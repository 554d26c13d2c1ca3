//! A keyed group whose members get new keys, beside a map that is kept by hand.

use hashbrown::HashMap;
use hashbrown::hash_map::Entry;
use rift::prelude::*;
use smallvec::SmallVec;

use crate::shared::{Case, Point, case, hash};

const N: u32 = 100_000;

/// `side` by `side` keys are shared by the members, of which one in `stride` gets a new key in a step.
#[derive(Resource, Clone, Copy)]
struct Rules {
    side: u32,
    stride: u32,
}

impl Rules {
    fn home(self, number: u32) -> Point {
        [1, 2].map(|salt| (hash(number, salt) % self.side) as i32)
    }

    #[inline]
    fn walk(self, cell: &mut Point, number: u32, tick: u32) {
        if (number + tick) & (self.stride - 1) == 0 {
            let axis = hash(number, tick) as usize >> 31;
            cell[axis] = if cell[axis] + 1 == self.side as i32 { 0 } else { cell[axis] + 1 };
        }
    }

    /// A few keys that each step looks up.
    fn asked(self) -> impl Iterator<Item = Point> {
        (0..100).map(move |number| self.home(number))
    }
}

#[derive(Component, Clone, Copy, PartialEq)]
struct Cell(Point);

#[derive(Component)]
struct Number(u32);

#[derive(Resource)]
struct Total(u64);

group! {
    ByCell(Cell) { key: Point { (cell) -> cell.0 } }
}

system! {
    Walk(mut Cell, Number) {
        uses { rules: Rules }
        run { (cell, number) -> rules.walk(&mut cell.0, number.0, time.tick as u32); }
    }

    Ask {
        uses { rules: Rules, members: view(Number) in ByCell, total: mut Total }
        run {
            total.0 += rules.asked().flat_map(|key| members.at(&key)).map(|number| u64::from(number.0)).sum::<u64>();
        }
    }
}

game_loop! {
    Rekey { main(Walk, Ask) }
}

fn grouped(rules: Rules) -> Case {
    let mut world = World::new();
    world.insert_resource(rules);
    world.insert_resource(Total(0));
    world.spawn_batch((0..N).map(|number| (Cell(rules.home(number)), Number(number))));
    case("key", world, |world, _| Rekey::tick(world).unwrap(), |world| world.resource::<Total>().unwrap().0)
}

/// Its lists are in no order, which Rift's must be.
fn by_hand(rules: Rules) -> Case {
    let mut cells: Vec<Point> = (0..N).map(|number| rules.home(number)).collect();
    let mut map = HashMap::<Point, SmallVec<[u32; 4]>>::new();
    cells.iter().zip(0..).for_each(|(&cell, number)| map.entry(cell).or_default().push(number));
    let step = move |total: &mut u64, tick| {
        for (cell, number) in cells.iter_mut().zip(0..) {
            let old = *cell;
            rules.walk(cell, number, tick);
            if *cell != old
                && let Entry::Occupied(mut list) = map.entry(old)
            {
                let row = list.get().iter().position(|&other| other == number).unwrap();
                list.get_mut().swap_remove(row);
                if list.get().is_empty() {
                    list.remove();
                }
                map.entry(*cell).or_default().push(number);
            }
        }
        *total += rules.asked().filter_map(|key| map.get(&key)).flatten().map(|&number| u64::from(number)).sum::<u64>();
    };
    case("hashbrown and smallvec", 0, step, |total| *total)
}

pub fn cases<const SIDE: u32, const STRIDE: u32>(column: &str) -> Vec<Case> {
    let rules = Rules { side: SIDE, stride: STRIDE };
    match column {
        "rift" => vec![grouped(rules)],
        "by hand" => vec![by_hand(rules)],
        _ => vec![],
    }
}
