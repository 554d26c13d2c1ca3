use rift::prelude::*;
use rift::{ReadableRelation, Related, Unrelated};

use crate::support::*;
use crate::types::*;

fn ends<R: ReadableRelation>(world: &World, entity: Entity) -> [Vec<Entity>; 2] {
    [world.targets::<R>(entity).collect(), world.sources::<R>(entity).collect()]
}

system! {
    NotePairs<R: ReadableRelation> {
        uses { began: events(Related<R>), ended: events(Unrelated<R>), log: mut Log }
        run {
            ended.iter().for_each(|pair| log.note(format!("-{}>{}", pair.entity, pair.target)));
            began.iter().for_each(|pair| log.note(format!("+{}>{}", pair.entity, pair.target)));
        }
    }
}

fn pair_events<R: ReadableRelation>(world: &mut World) -> String {
    NotePairs::<R>::run_once(world).unwrap();
    notes(world).replace("v1", "")
}

#[test]
fn relating_again_replaces_the_data_and_keeps_the_place() {
    let (mut world, [a, b, c]) = world_of();
    for (data, target) in [(1, c), (2, b), (3, a), (4, c)] {
        world.relate(a, Likes(data), target).unwrap();
    }
    assert_eq!(ends::<Likes>(&world, a), [vec![c, b, a], vec![a]]);
    world.relation_mut::<Likes>(a, b).unwrap().0 += 10;
    assert_eq!([c, b].map(|target| world.unrelate::<Likes>(a, target)), [Some(Likes(4)), Some(Likes(12))]);
    assert_eq!((world.unrelate::<Likes>(a, b), world.relation::<Likes>(a, a)), (None, Some(&Likes(3))));
}

#[test]
fn a_dead_end_is_an_error_for_the_world_and_nothing_for_a_command() {
    let (mut world, [a, b, dead]) = world_of();
    world.relate(a, Targets, b).unwrap();
    world.despawn(dead).unwrap();
    assert_fails(world.relate(a, Targets, dead), &["2v1"]);
    assert_fails(world.relate(dead, Targets, a), &["2v1"]);
    command(&mut world, move |commands| commands.entity(a).relate(Targets, dead));
    assert_eq!(world.target::<Targets>(a), Some(b));
    command(&mut world, move |commands| commands.entity(a).unrelate_all::<Targets>());
    assert_eq!(ends::<Targets>(&world, b), [[], []]);
}

#[test]
fn when_one_of_two_related_entities_dies_the_other_lists_nothing() {
    let (mut world, [a, b]) = world_of();
    pair_events::<Likes>(&mut world);
    world.relate(a, Likes(1), b).unwrap();
    world.relate(b, Likes(2), a).unwrap();
    world.despawn(a).unwrap();
    assert_eq!(ends::<Likes>(&world, b), [[], []]);
    assert_eq!(pair_events::<Likes>(&mut world), "-1>0 -0>1 +0>1 +1>0");
}

#[test]
fn families_that_also_relate_can_be_despawned_and_rebuilt_in_bulk() {
    let (mut world, [onlooker]) = world_of();
    for _ in 0..20 {
        let parents = [(); 30].map(|()| world.spawn(Mark));
        for parent in parents {
            let child = world.spawn(Mark);
            world.set_parent(child, parent).unwrap();
            world.relate(parent, InBagOf, child).unwrap();
            world.relate(child, Likes(0), parent).unwrap();
            world.relate(onlooker, Likes(0), child).unwrap();
            world.relate(child, AlliedWith(0), onlooker).unwrap();
        }
        command(&mut world, move |commands| parents.iter().for_each(|&parent| commands.entity(parent).despawn()));
        assert_eq!(world.len(), 1);
        assert_eq!([ends::<Likes>(&world, onlooker), ends::<AlliedWith>(&world, onlooker)], [[[], []], [[], []]]);
    }
    reloaded(&world);
}

#[test]
fn taking_a_partner_leaves_the_old_one_with_none() {
    let (mut world, [a, b, c]) = world_of();
    world.relate(a, WedTo, b).unwrap();
    pair_events::<WedTo>(&mut world);
    world.relate(c, WedTo, a).unwrap();
    assert_eq!([a, b, c].map(|entity| world.target::<WedTo>(entity)), [Some(c), None, Some(a)]);
    assert_eq!(pair_events::<WedTo>(&mut world), "-0>1 -1>0 +2>0 +0>2");
}

#[test]
fn a_new_target_of_a_one_relation_unrelates_the_old() {
    let (mut world, [a, b, c]) = world_of();
    pair_events::<Targets>(&mut world);
    [b, b, c].into_iter().for_each(|target| world.relate(a, Targets, target).unwrap());
    assert_eq!(pair_events::<Targets>(&mut reloaded(&world)), "-0>1 +0>1 +0>2");
}

#[test]
fn loading_again_forgets_the_children_and_pairs_added_since() {
    let (mut world, [a, b, c]) = world_of();
    world.set_parent(b, a).unwrap();
    world.relate(b, Likes(1), a).unwrap();
    let save = saved(&world);
    world.load(&*save).unwrap();
    world.set_parent(c, a).unwrap();
    world.relate(c, Likes(2), a).unwrap();
    world.load(&*save).unwrap();
    assert_eq!([ends::<Likes>(&world, a), ends::<Parent>(&world, a)], [[vec![], vec![b]], [vec![], vec![b]]]);
    assert_eq!((world.target::<Likes>(c), world.target::<Parent>(c)), (None, None));
    world.unparent(b).unwrap();
    assert_eq!((world.unrelate::<Likes>(b, a), world.get::<Children>(a)), (Some(Likes(1)), None));
}

#[test]
fn a_long_ring_of_bags_goes_without_overflowing_the_stack() {
    let mut world = World::new();
    let ring: Vec<Entity> = (0..100_000).map(|_| world.spawn(())).collect();
    for (place, &item) in ring.iter().enumerate() {
        world.relate(item, InBagOf, ring[(place + 1) % ring.len()]).unwrap();
    }
    world.despawn(ring[7]).unwrap();
    assert!(world.is_empty());
}

#[test]
fn children_keep_their_order_however_they_leave() {
    let (mut world, [parent]) = world_of();
    let (mut children, mut rng) = (Vec::new(), Rng::new(5));
    for step in 0..3000 {
        if children.is_empty() || rng.chance(if step < 1500 { 0.6 } else { 0.35 }) {
            children.push(world.spawn(()));
            world.set_parent(children[children.len() - 1], parent).unwrap();
        } else {
            world.despawn(children.remove(rng.range(0..children.len()))).unwrap();
        }
        assert_eq!(world.get::<Children>(parent).map_or(&[][..], |children| children), children);
    }
}

#[test]
fn transient_pairs_never_dangle_after_a_restore_or_a_load() {
    #[rift::relation(transient)]
    struct Highlights;

    let (mut world, [a, b]) = world_of();
    let (snapshot, checksum) = (world.snapshot().unwrap(), world.checksum().unwrap());
    world.relate(a, Highlights, b).unwrap();
    assert_eq!(world.checksum().unwrap(), checksum);
    let late = world.spawn(());
    world.relate(a, Highlights, late).unwrap();
    world.relate(late, Highlights, b).unwrap();
    world.restore(&snapshot).unwrap();
    assert_eq!([ends::<Highlights>(&world, a), ends::<Highlights>(&world, b)], [[vec![b], vec![]], [vec![], vec![a]]]);
    world.despawn(b).unwrap();
    world.restore(&snapshot).unwrap();
    assert_eq!([ends::<Highlights>(&world, a), ends::<Highlights>(&world, b)], [[[], []], [[], []]]);
    world.relate(a, Highlights, b).unwrap();
    world.load(&*saved(&world)).unwrap();
    assert_eq!([ends::<Highlights>(&world, a), ends::<Highlights>(&world, b)], [[[], []], [[], []]]);
}

#[test]
fn a_relation_that_cannot_be_saved_is_named_in_the_error() {
    #[derive(rift::Relation, Clone)]
    struct Follows;

    let (mut world, [a, b]) = world_of();
    world.relate(a, Follows, b).unwrap();
    assert_fails(world.checksum(), &["`Follows`"]);
    let snapshot = world.snapshot().unwrap();
    world.despawn(b).unwrap();
    world.restore(&snapshot).unwrap();
    assert_eq!(world.target::<Follows>(a), Some(b));
}
