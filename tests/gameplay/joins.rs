use rift::prelude::*;

use crate::support::*;
use crate::types::*;

fn run<S: System>(world: &mut World) -> String {
    S::run_once(world).unwrap();
    notes(world)
}

#[test]
fn a_one_join_matches_where_the_target_does() {
    system! {
        Attack(A, Targets -> (Entity, mut B)) {
            uses { log: mut Log }
            run { (a, (victim, b)) ->
                b.0 = b.0 * 10 + a.0;
                log.note(victim);
            }
        }
        Maybe(A, Targets -> (B)?) {
            uses { log: mut Log }
            run { (_, b) -> log.note(b.map_or(-1, |b| b.0)); }
        }
        Idle(A, !Targets) {
            uses { log: mut Log }
            run { (a) -> log.note(a.0); }
        }
    }
    let (mut world, [victim, first, second, misled]) = world_of();
    world.add(victim, B(0)).unwrap();
    for (source, target) in [(second, victim), (first, victim), (misled, first)] {
        world.relate(source, Targets, target).unwrap();
    }
    assert_eq!(run::<Attack>(&mut world), "0v1 0v1");
    assert_eq!(run::<Maybe>(&mut world), "-1 12 12 -1");
    assert_eq!(run::<Idle>(&mut world), "0");
    assert_eq!(world.query::<Entity>().without::<Targets>().collect::<Vec<_>>(), [victim]);
    world.add(victim, Inactive).unwrap();
    assert_eq!(run::<Attack>(&mut world), "");
}

#[test]
fn a_join_that_shares_a_written_component_leaves_out_the_current_entity() {
    system! {
        Absorb(mut A, Likes -> [A]) {
            run { (own, liked) -> own.0 += liked.map(|a| a.0).sum::<i32>(); }
        }
        Copy(mut A, Targets -> (A)) {
            run { (own, theirs) -> own.0 = theirs.0; }
        }
        Average(mut A, Likes -> [old A]) {
            parallel = true
            run { (own, liked) -> own.0 = liked.map(|a| a.0).sum(); }
        }
        Watchers(mut A) {
            uses { aiming: view(Entity, Targets -> (A)), log: mut Log }
            run { log.note(format!("{}/{}", aiming.len(), aiming.par_fold(0, |count, _| count + 1, |a, b| a + b))); }
        }
    }
    let (mut world, [a, b, c]) = world_of();
    for (source, target) in [(a, b), (a, c), (b, b), (b, a), (c, c)] {
        world.relate(source, Likes(0), target).unwrap();
        world.relate(source, Targets, target).unwrap();
    }
    run::<Absorb>(&mut world);
    assert_eq!(values_of_a(&world), [3, 4, 2]);
    on_threads(3, || run::<Average>(&mut world));
    assert_eq!(values_of_a(&world), [6, 7, 2]);
    run::<Copy>(&mut world);
    assert_eq!(values_of_a(&world), [2, 2, 2]);
    assert_eq!(run::<Watchers>(&mut world), "2/2 3/3 1/1");
}

#[test]
fn the_relations_own_name_binds_the_pair_from_either_end() {
    system! {
        Fade(Likes -> [mut Likes]) {
            run { (pairs) -> pairs.for_each(|likes| likes.0 -= 1); }
        }
        Fans(Likes <- [A, Likes]) {
            uses { log: mut Log }
            run { (fans) -> fans.rev().for_each(|(a, likes)| log.note(format!("{}:{}", a.0, likes.0))); }
        }
        Trust(AlliedWith -> [mut AlliedWith]) {
            run { (pairs) -> pairs.for_each(|allied| allied.0 += 1); }
        }
    }
    let (mut world, [a, b, c]) = world_of();
    world.relate(c, Likes(30), a).unwrap();
    world.relate(b, Likes(20), a).unwrap();
    world.relate(c, AlliedWith(0), a).unwrap();
    world.checksum().unwrap();
    run::<Fade>(&mut world);
    run::<Trust>(&mut world);
    assert_eq!(run::<Fans>(&mut world), "1:19 2:29");
    assert_eq!(world.relation::<AlliedWith>(a, c), Some(&AlliedWith(2)));
    reloaded(&world);
}

#[test]
fn the_hierarchy_is_a_relation_and_joins_nest() {
    system! {
        Grandparent(A, Parent -> (Parent -> (A))) {
            order_by { (a) -> -a.0 }
            uses { log: mut Log }
            run { (a, above) -> log.note(format!("{}^{}", a.0, above.0)); }
        }
        Weigh(Parent <- [A, !Mark]) {
            uses { log: mut Log }
            run { (children) -> log.note(children.map(|a| a.0).sum::<i32>()); }
        }
    }
    let (mut world, [root, middle, left, right]) = world_of();
    for (child, parent) in [(middle, root), (left, middle), (right, middle)] {
        world.set_parent(child, parent).unwrap();
    }
    world.add(left, Mark).unwrap();
    assert_eq!(run::<Grandparent>(&mut world), "3^0 2^0");
    assert_eq!(run::<Weigh>(&mut world), "1 3 0 0");
}

#[test]
fn what_a_join_writes_is_changed_and_a_join_can_ask_for_that() {
    system! {
        Hit(Targets -> (mut B)) {
            run { (b) -> b.0 += 1; }
        }
        Notice(A, Likes -> [changed B]) {
            uses { log: mut Log }
            run { (a, hurt) -> hurt.for_each(|b| log.note(format!("{}:{}", a.0, b.0))); }
        }
    }
    let (mut world, [a, b, c]) = world_of();
    for target in [b, c] {
        world.add(target, B(0)).unwrap();
        world.relate(a, Likes(0), target).unwrap();
    }
    world.relate(a, Targets, c).unwrap();
    assert_eq!(run::<Notice>(&mut world), "0:0 0:0");
    run::<Hit>(&mut world);
    assert_eq!([run::<Notice>(&mut world), run::<Notice>(&mut world)], ["0:1", ""]);
}

#[test]
fn a_generic_system_is_checked_when_it_is_bound() {
    system! {
        Twice<T: Component>(Targets -> (mut T), Likes -> [A]) { run {} }
    }
    Twice::<B>::run_once(&mut World::new()).unwrap();
    assert_fails(Twice::<A>::run_once(&mut World::new()), &["Twice<A>", "`A`"]);
}

#[test]
fn describe_shows_joins_any_and_watches() {
    #[rift::resource]
    struct Season;
    system! {
        Busy(any(changed A, Mark), Targets -> (mut B)?, Likes <- [Likes], !InBagOf) {
            uses { mode: watch(Season) }
            run {}
        }
    }
    game_loop! { Game { main(Busy) } }
    let schedule = Game::describe();
    let busy = &schedule.systems()[0];
    assert_eq!(
        busy.signature.as_deref(),
        Some("(any(changed A, Mark), Targets -> (mut B)?, Likes <- [Likes], !InBagOf)")
    );
    assert_eq!((&*busy.how, &busy.writes[..]), ("serial, in entity order", &["B".to_owned()][..]));
    assert!(["Targets", "Likes", "watch(Season)"].iter().all(|name| busy.reads.contains(&name.to_string())));
}
