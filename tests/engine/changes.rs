//! `added` and `changed`.

use rift::prelude::*;

use crate::support::*;

system! {
    Added(added A) { uses { log: mut Log } run { (a) -> log.note(format!("+{}", a.0)); } }
    Changed(changed A) { uses { log: mut Log } run { (a) -> log.note(format!("~{}", a.0)); } }
}

game_loop! { Game { main(Added, Changed) } }

fn tick(world: &mut World) -> String {
    Game::tick(world).unwrap();
    notes(world)
}

#[test]
fn only_a_real_difference_is_a_change() {
    let mut world = logged_world();
    let entity = world.spawn(A(1));
    assert_eq!([tick(&mut world), tick(&mut world)], ["+1 ~1", ""]);

    world.get_mut::<A>(entity).unwrap().0 = 2;
    world.get_mut::<A>(entity).unwrap().0 = 1;
    world.add(entity, A(1)).unwrap();
    assert_eq!(tick(&mut world), "");

    world.add(entity, A(3)).unwrap();
    assert_eq!(tick(&mut world), "~3");
    world.query_mut::<&mut A>().for_each(|a| a.0 = 4);
    assert_eq!(tick(&mut world), "~4");
}

#[test]
fn an_arrival_counts_once_even_with_an_old_value_or_slot() {
    let mut world = logged_world();
    tick(&mut world);
    let entity = world.spawn(A(1));
    world.add(entity, A(2)).unwrap();
    assert_eq!(tick(&mut world), "+2 ~2");

    world.remove::<A>(entity);
    world.add(entity, A(2)).unwrap();
    assert_eq!(tick(&mut world), "+2 ~2");

    world.despawn(entity).unwrap();
    let heir = world.spawn(A(2));
    assert_eq!(tick(&mut world), "+2 ~2");

    world.add(heir, A(3)).unwrap();
    world.despawn(heir).unwrap();
    assert_eq!(tick(&mut world), "");
}

#[test]
fn a_system_does_not_see_its_own_writes_but_others_do() {
    system! {
        Bump(changed mut A) { parallel = true run { (a) -> a.0 += 10; } }
        Poke { when { time.tick == 2 } uses { all: view(mut A, B) } run { all.iter_mut().for_each(|(a, _)| a.0 = 0); } }
    }
    game_loop! { Bumping { main(Changed, Poke, Bump) } }
    let mut world = logged_world();
    world.spawn(A(1));
    world.spawn((A(2), B(0)));
    (0..5).for_each(|_| Bumping::tick(&mut world).unwrap());
    assert_eq!(notes(&mut world), "~1 ~2 ~11 ~12 ~10");
}

#[test]
fn optional_and_viewed_changes_wait_while_when_skips() {
    system! {
        Either(Entity, added A?, changed B?) {
            uses { fresh: view(changed A), log: mut Log }
            when { time.tick != 1 && !fresh.is_empty() }
            run { (handle, a, b) ->
                log.note(format!("{handle}:{}{}{}", u8::from(a.is_some()), u8::from(b.is_some()), fresh.len()));
            }
        }
    }
    game_loop! { Waiting { main(Either) } }
    let mut world = logged_world();
    let first = world.spawn((A(0), B(0)));
    Waiting::tick(&mut world).unwrap();
    world.add(first, B(1)).unwrap();
    world.spawn(A(0));
    (0..3).for_each(|_| Waiting::tick(&mut world).unwrap());
    assert_eq!(notes(&mut world), "0v1:111 0v1:011 1v1:101");
}

#[test]
fn the_built_in_components_can_be_watched() {
    system! {
        Family(changed Parent?, changed Children?, changed Name?) {
            uses { log: mut Log }
            run { (parent, children, name) ->
                log.note(format!(
                    "{:?}/{:?}/{:?}",
                    parent.map(Parent::get),
                    children.map(|all| all.len()),
                    name.map(Name::as_str)
                ));
            }
        }
    }
    let mut world = logged_world();
    let [parent, child] = [world.spawn(()), world.spawn(())];
    world.set_name(child, "a").unwrap();
    Family::run_once(&mut world).unwrap();
    notes(&mut world);
    world.set_parent(child, parent).unwrap();
    world.set_name(child, "b").unwrap();
    Family::run_once(&mut world).unwrap();
    assert_eq!(notes(&mut world), r#"None/Some(1)/None Some(Entity(0v1))/None/Some("b")"#);
}

#[test]
fn changes_wait_for_an_inactive_entity_but_not_for_one_that_a_term_leaves_out() {
    system! {
        Strict(changed A, !Inactive) { uses { log: mut Log } run { (a) -> log.note(format!("!{}", a.0)); } }
        Both(added A) {
            uses { all: view(added A, Inactive?), log: mut Log }
            run { (a) -> log.note(format!("{}of{}", a.0, all.len())); }
        }
    }
    game_loop! { Waking { main(Added, Changed, Strict, Both) } }
    let mut world = logged_world();
    let [asleep, awake] = [world.spawn((A(1), Inactive)), world.spawn(A(2))];
    let tick = |world: &mut World| (Waking::tick(world).unwrap(), notes(world)).1;
    assert_eq!(tick(&mut world), "+2 ~2 !2 2of2");

    world.add(awake, (A(3), Inactive)).unwrap();
    assert_eq!(tick(&mut world), "");
    world.load(&crate::rollback::saved(&world)[..]).unwrap();
    [asleep, awake].into_iter().for_each(|entity| _ = world.remove::<Inactive>(entity));
    assert_eq!([tick(&mut world), tick(&mut world)], ["+1 ~1 ~3 1of0", ""]);
}
