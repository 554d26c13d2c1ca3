//! The orders that a written scene must spell out, because a load would not come to them by itself.

use hashbrown::HashMap;
use rift_core::__private::ReflectedRelation;
use rift_core::{Entity, World};

/// Of those children whose ids do not give their order.
pub fn places_among_siblings(world: &World, entities: &[Entity]) -> HashMap<Entity, i64> {
    let families = entities.iter().map(|&parent| world.children(parent));
    let shuffled = families.filter(|children| !children.is_sorted_by_key(|&child| world.id_of(child)));
    shuffled.flat_map(|children| children.iter().copied().zip(1..)).collect()
}

/// By source and target. It is empty if relating the targets of each entity in turn gives every list its order.
pub fn places_of_pairs(world: &World, entities: &[Entity], relation: ReflectedRelation) -> HashMap<[Entity; 2], i64> {
    let mut places = HashMap::new();
    for ([source, target], place) in relation.ends_in_order(world, entities).into_iter().zip(1..) {
        places.insert([source, target], place);
        places.extend(relation.rules().is_symmetric.then_some(([target, source], place)));
    }
    let stated =
        entities.iter().flat_map(|&source| relation.targets(world, source).into_iter().map(move |it| [source, it]));
    let mut stated = stated.map(|ends| places[&ends]);
    // The second statement of a symmetric pair has a place that was reached before.
    let is_in_order =
        stated.try_fold(0, |reached, place| (place <= reached + 1).then_some(place.max(reached))).is_some();
    if is_in_order { HashMap::new() } else { places }
}

/// By the numbers of timers, which are given as a file lists them. It is empty if they ascend.
pub fn places_of_timers(mut numbers: Vec<u64>) -> HashMap<u64, i64> {
    if numbers.is_sorted() {
        return HashMap::new();
    }
    numbers.sort_unstable();
    numbers.into_iter().zip(1..).collect()
}
