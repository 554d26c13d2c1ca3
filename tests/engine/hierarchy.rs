//! Names, parents and children.

use rift::prelude::*;

use crate::support::*;

#[test]
fn a_name_is_unique_until_it_is_given_up() {
    let mut world = World::new();
    let [ada, bob] = [world.spawn(()), world.spawn(())];
    world.set_name(ada, "ada").unwrap();
    world.set_name(ada, "ada").unwrap();
    world.set_name(bob, "bob").unwrap();
    assert_fails(world.set_name(bob, "ada"), &["\"ada\"", "0v1"]);
    assert_eq!((world.by_name("ada"), world.get::<Name>(bob).unwrap().as_str()), (Some(ada), "bob"));
    world.despawn(ada).unwrap();
    world.set_name(bob, "ada").unwrap();
    assert_eq!((world.by_name("ada"), world.by_name("bob")), (Some(bob), None));
}

#[test]
fn children_keep_their_order_through_random_moves() {
    let (mut world, mut rng) = (World::new(), Rng::new(5));
    let (parents, children) = (world.spawn_batch([(); 2]), world.spawn_batch([(); 20]));
    let mut lists = [Vec::new(), Vec::new(), Vec::new()];
    for _ in 0..2_000 {
        let (child, list) = (*rng.pick(&children).unwrap(), rng.range(0..3));
        world.unparent(child).unwrap();
        lists.iter_mut().for_each(|list| list.retain(|&other| other != child));
        parents.get(list).into_iter().for_each(|&parent| world.set_parent(child, parent).unwrap());
        lists[list].push(child);
        assert_eq!(world.parent(child), parents.get(list).copied());
        for (&parent, list) in parents.iter().zip(&lists) {
            assert_eq!((world.children(parent), world.has::<Children>(parent)), (&list[..], !list.is_empty()));
        }
    }
}

#[test]
fn a_despawn_takes_the_descendants_and_leaves_the_rest() {
    let mut world = World::new();
    let e = world.spawn_batch((0..6).map(A));
    [(3, 0), (1, 0), (4, 3), (2, 4), (5, 3)]
        .into_iter()
        .for_each(|(child, parent)| world.set_parent(e[child], e[parent]).unwrap());
    world.set_parent(e[3], e[0]).unwrap();
    assert!(world.descendants(e[0]).eq([3, 4, 2, 5, 1].map(|place| e[place])));
    world.despawn(e[3]).unwrap();
    assert_eq!((values_of_a(&world), world.children(e[0])), (vec![0, 1], &[e[1]][..]));
}

#[test]
fn no_entity_can_become_its_own_ancestor() {
    system! { Loop(Children, !Parent) { run { (children) -> entity.child_of(children[0]); } } }
    let mut world = World::new();
    let e = world.spawn_batch([(); 3]);
    world.set_parent(e[1], e[0]).unwrap();
    world.set_parent(e[2], e[1]).unwrap();
    let before = world.checksum().unwrap();
    assert_fails(world.set_parent(e[0], e[2]), &["0v1", "2v1", "cycle"]);
    assert_fails(world.set_parent(e[1], e[1]), &["cycle"]);
    assert_fails(Loop::run_once(&mut world), &["cycle"]);
    assert_eq!(world.checksum().unwrap(), before);
}

#[test]
fn commands_build_a_hierarchy() {
    system! {
        Equip(Mark) {
            run {
                let [first, second] = [commands.spawn(A(1)), commands.spawn(A(2))];
                second.child_of(entity.id());
                first.child_of(entity.id());
                commands.spawn(A(3));
            }
        }
    }
    let mut world = World::new();
    let hero = world.spawn(Mark);
    Equip::run_once(&mut world).unwrap();
    assert!(world.children(hero).iter().map(|&item| world.get::<A>(item).unwrap().0).eq([1, 2]));
}

#[test]
fn a_chain_100_000_deep_is_built_walked_saved_and_despawned() {
    let mut world = World::new();
    let chain = world.spawn_batch((0..100_000).map(|_| ()));
    let (upper, lower) = (chain[..50_001].windows(2), chain[50_000..].windows(2).rev());
    lower.chain(upper).for_each(|pair| world.set_parent(pair[1], pair[0]).unwrap());
    assert_eq!(world.descendants(chain[0]).count(), 99_999);
    assert_fails(world.set_parent(chain[0], chain[99_999]), &["cycle"]);
    let mut save = Vec::new();
    world.save(&mut save).unwrap();
    world.load(&save[..]).unwrap();
    world.despawn(chain[0]).unwrap();
    assert!(world.is_empty());
}
