//! Sorting without a copy of the sort for each list.
//!
//! The standard library's sort is compiled anew for each type and comparison, and thirty of those would be a sixth of
//! the core's debug build. These sort a list's indexes instead, with code that all lists share. Lists that are both long and
//! sorted in every tick get the standard library's in an optimised build, since it needs no second list.

use std::cmp::Ordering;

use super::ToList;

/// Up to this length, an insertion sort is the quickest, and it allocates nothing.
const MOST_TO_INSERT: usize = 16;

/// A stable sort.
#[inline]
pub fn sort_by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    sort(items.len(), &mut Compared(items, compare));
}

/// A stable sort that asks each item for its number only once.
pub fn sort_by_number<T>(items: &mut [T], number: impl Fn(&T) -> u64) {
    if items.len() > 1 {
        sort_indexes(items.len(), &mut Numbered(items, number));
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

/// A list that is known by the indexes of its items. They are ordered by their numbers, and then by `compare`.
trait List {
    fn number(&self, index: usize) -> u64;
    fn compare(&self, a: usize, b: usize) -> Ordering;
    fn swap(&mut self, a: usize, b: usize);
}

struct Compared<'l, T, F>(&'l mut [T], F);

impl<T, F: Fn(&T, &T) -> Ordering> List for Compared<'_, T, F> {
    fn number(&self, _: usize) -> u64 {
        0
    }

    fn compare(&self, a: usize, b: usize) -> Ordering {
        self.1(&self.0[a], &self.0[b])
    }

    fn swap(&mut self, a: usize, b: usize) {
        self.0.swap(a, b);
    }
}

struct Numbered<'l, T, F>(&'l mut [T], F);

impl<T, F: Fn(&T) -> u64> List for Numbered<'_, T, F> {
    fn number(&self, index: usize) -> u64 {
        self.1(&self.0[index])
    }

    fn compare(&self, _: usize, _: usize) -> Ordering {
        Ordering::Equal
    }

    fn swap(&mut self, a: usize, b: usize) {
        self.0.swap(a, b);
    }
}

/// For a list whose items all have one number.
fn sort(len: usize, list: &mut dyn List) {
    if len > MOST_TO_INSERT {
        return sort_indexes(len, list);
    }
    for next in 1..len {
        let mut index = next;
        while index > 0 && list.compare(index - 1, index).is_gt() {
            list.swap(index - 1, index);
            index -= 1;
        }
    }
}

fn sort_indexes(len: usize, list: &mut dyn List) {
    let mut order = (0..len).map(|index| (list.number(index), index)).to_list();
    order.sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| list.compare(a.1, b.1).then(a.1.cmp(&b.1))));
    // Brings each item to its place, one cycle after another.
    for start in 0..len {
        let mut index = start;
        loop {
            let from = std::mem::replace(&mut order[index].1, index);
            if from == start || from == index {
                break;
            }
            list.swap(index, from);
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
