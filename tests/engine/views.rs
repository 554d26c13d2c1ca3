use rift::prelude::*;

use crate::support::*;

#[derive(Component)]
struct Target(Entity);

#[test]
fn a_view_looks_up_counts_and_can_be_passed_on() {
    fn total(view: &View<(Entity, &A)>) -> i32 {
        view.iter().map(|(_, a)| a.0).sum()
    }
    system! {
        Look(Target) {
            uses { all: view(Entity, A, !Mark), marked: view(Mark), bare: view(A), log: mut Log }
            run { (target) ->
                log.note(format!("{:?}", all.get(target.0).map(|(_, a)| a.0)));
                assert_eq!(all.contains(target.0), all.get(target.0).is_some());
                assert_eq!((total(&all), all.len(), all.is_empty()), (5, 2, false));
                assert_eq!((marked.single(), bare.single()), (Some(&Mark), None));
            }
        }
    }
    let mut world = logged_world();
    let dead = world.spawn(A(9));
    world.despawn(dead).unwrap();
    let targets = [dead, world.spawn(A(1)), world.spawn((A(2), Mark)), world.spawn(A(4)), world.spawn(B(0))];
    world.spawn_batch(targets.map(Target));
    Look::run_once(&mut world).unwrap();
    assert_eq!(notes(&mut world), "None Some(1) None Some(4) None");
}

#[test]
fn a_view_of_what_the_signature_writes_is_live_and_skips_the_current_entity() {
    system! {
        Drain(mut A, Target) {
            uses { victims: view(mut A) }
            run { (own, target) ->
                assert_eq!(
                    (victims.len(), victims.iter().count(), victims.par_fold(0, |n, _| n + 1, |a, b| a + b)),
                    (2, 2, 2)
                );
                assert!(victims.get_mut(entity.id()).is_none() && !victims.contains(entity.id()));
                if let Some(victim) = victims.get_mut(target.0) {
                    own.0 += std::mem::take(&mut victim.0);
                }
            }
        }
    }
    let mut world = World::new();
    let all = world.spawn_batch([A(1), A(10), A(100)]);
    [(0, 1), (1, 1), (2, 0)].into_iter().for_each(|(from, to)| world.add(all[from], Target(all[to])).unwrap());
    Drain::run_once(&mut world).unwrap();
    assert_eq!(values_of_a(&world), [0, 0, 111]);
}

#[test]
fn a_mutable_view_gives_pairs_of_different_entities() {
    system! {
        Swap {
            uses { all: view(Entity, mut A) }
            run {
                let handles: Vec<Entity> = all.iter().map(|(handle, _)| handle).collect();
                assert!(all.get_pair_mut(handles[0], handles[0]).is_none());
                let ((_, first), (_, last)) = all.get_pair_mut(handles[0], handles[2]).unwrap();
                std::mem::swap(first, last);
                all.iter_mut().for_each(|(_, a)| a.0 *= 10);
            }
        }
    }
    let mut world = World::new();
    world.spawn_batch([A(1), A(2), A(3)]);
    Swap::run_once(&mut world).unwrap();
    assert_eq!(values_of_a(&world), [30, 20, 10]);
}

#[test]
fn old_shows_values_from_before_the_system_began() {
    system! {
        Shift(mut A, Target) {
            parallel = true
            uses { before: view(old A) }
            run { (a, target) -> a.0 = before.get(target.0).unwrap().0; }
            cleanup { (a) -> a.0 += 1000 * before.get(entity.id()).unwrap().0; }
        }
    }
    let mut world = World::new();
    let all = world.spawn_batch((0..300).map(A));
    (0..300).for_each(|n| world.add(all[n], Target(all[(n + 299) % 300])).unwrap());
    on_threads(3, || Shift::run_once(&mut world)).unwrap();
    assert!(values_of_a(&world).into_iter().eq((0..300).map(|n| (n + 299) % 300 + 1000 * n)));
}

#[test]
fn par_fold_gives_the_same_bits_on_any_number_of_threads() {
    system! {
        Sum {
            uses { all: view(A), log: mut Log }
            run {
                log.note(all.par_fold(0.0f32, |sum, a| sum + 1.0 / a.0 as f32, |a, b| a + b).to_bits());
                let listed = all.par_fold(
                    Vec::new(),
                    |mut list, a| {
                        list.push(a.0);
                        list
                    },
                    |a, b| [a, b].concat(),
                );
                assert!(listed.into_iter().eq(all.iter().map(|a| a.0)));
            }
        }
    }
    let mut world = logged_world();
    Sum::run_once(&mut world).unwrap();
    assert_eq!(notes(&mut world), "0");
    let all = world.spawn_batch((1..9_000).map(A));
    all.iter().step_by(7).take(700).for_each(|&entity| world.despawn(entity).unwrap());
    let sums =
        [1, 2, 5].map(|threads| on_threads(threads, || Sum::run_once(&mut world).map(|()| notes(&mut world)).unwrap()));
    assert!(sums[0] == sums[1] && sums[1] == sums[2] && sums[0] != "0");
}
