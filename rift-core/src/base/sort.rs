//! Sorting without a copy of the sort for each list.
//!
//! The standard library's sort is compiled anew for each type and comparison, and thirty of those were a sixth of the
//! core's debug build. These sort a list's indexes instead, with code that all lists share. Lists that are both long and
//! sorted in every tick get the standard library's in an optimised build, since it needs no second list.

use std::cmp::Ordering;

use super::ToList;

/// Up to this length, an insertion sort is the quickest, and it allocates nothing.
const MOST_TO_INSERT: usize = 16;

/// A stable sort.
#[inline]
pub fn sort_by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    if items.len() <= MOST_TO_INSERT {
        insert_each(items.len(), &mut |later| {
            let is_misplaced = matches!(compare(&items[later - 1], &items[later]), Ordering::Greater);
            if is_misplaced {
                items.swap(later - 1, later);
            }
            is_misplaced
        });
    } else {
        let order = order_by(items.len(), &|a, b| compare(&items[a], &items[b]));
        rearrange(items, order);
    }
}

/// A stable sort that asks each item for its number only once.
pub fn sort_by_number<T>(items: &mut [T], number: impl Fn(&T) -> u64) {
    if items.len() > 1 {
        let order = order_by_number(items.len(), &|index| number(&items[index]));
        rearrange(items, order);
    }
}

/// For a list that may be both long and sorted in every tick. No two items have one number.
#[inline]
pub fn sort_often<T>(items: &mut [T], number: impl Fn(&T) -> u64) {
    #[cfg(debug_assertions)]
    sort_by_number(items, number);
    #[cfg(not(debug_assertions))]
    items.sort_unstable_by_key(number);
}

/// `move_forward` swaps an item with the one before it if they are out of order, and returns whether they were.
fn insert_each(len: usize, move_forward: &mut dyn FnMut(usize) -> bool) {
    let mut next = 1;
    while next < len {
        let mut index = next;
        while index > 0 && move_forward(index) {
            index -= 1;
        }
        next += 1;
    }
}

fn order_by(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    order_of(len, &|_| 0, compare)
}

fn order_by_number(len: usize, number: &dyn Fn(usize) -> u64) -> Vec<usize> {
    order_of(len, number, &|_, _| Ordering::Equal)
}

/// The indexes by their numbers, then by `compare`, and then as they are.
fn order_of(len: usize, number: &dyn Fn(usize) -> u64, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut numbered = (0..len).map(|index| (number(index), index)).to_list();
    numbered.sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| compare(a.1, b.1).then(a.1.cmp(&b.1))));
    numbered.iter().map(|&(_, index)| index).to_list()
}

/// Brings the item at `order[index]` to each `index`, one cycle after another.
fn rearrange<T>(items: &mut [T], order: Vec<usize>) {
    swap_into(order, &mut |a, b| items.swap(a, b));
}

fn swap_into(mut order: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..order.len() {
        let mut index = start;
        loop {
            let from = std::mem::replace(&mut order[index], index);
            if from == start || from == index {
                break;
            }
            swap(index, from);
            index = from;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_of_each_length_are_sorted_as_the_standard_library_does() {
        let mut rng = crate::base::StreamKey::of_moment(1, 0).stream();
        for len in (0..3 * MOST_TO_INSERT).cycle().take(1000) {
            let list: Vec<(u64, _)> = (0..len).map(|index| (rng.range(0..10), index)).collect();
            let [mut expected, mut compared, mut numbered, mut often] = [(); 4].map(|()| list.clone());
            expected.sort_by_key(|item| item.0);
            sort_by(&mut compared, |a, b| a.0.cmp(&b.0));
            sort_by_number(&mut numbered, |item| item.0);
            sort_often(&mut often, |item| item.0 << 32 | item.1 as u64);
            assert_eq!([&compared, &numbered, &often], [&expected; 3]);
        }
    }
}
