use rift::prelude::*;

use crate::support::*;
use crate::types::*;

#[rift::component(requires(Mass = Mass(1), Body))]
struct Ship;

#[rift::component(requires(Mass = Mass(2), Speed, Ship = Ship))]
#[derive(Default)]
struct Body;

#[rift::component]
struct Mass(i32);

#[rift::component]
#[derive(Default)]
struct Speed(i32);

#[test]
fn the_bundle_wins_and_then_the_nearest_requirement() {
    let mut world = World::new();
    let [ship, body, given, later] =
        [world.spawn(Ship), world.spawn(Body), world.spawn((Ship, Mass(9))), world.spawn(Speed(5))];
    world.add(later, Ship).unwrap();
    let parts = [ship, body, given, later]
        .map(|entity| (world.get::<Mass>(entity).unwrap().0, world.get::<Speed>(entity).unwrap().0));
    assert_eq!(parts, [(1, 0), (2, 0), (9, 0), (1, 5)]);
    assert!(world.has::<Ship>(body));
}

#[test]
fn batches_commands_and_timers_add_requirements_but_a_load_does_not() {
    game_loop! { Game { main() } }
    let mut world = World::new();
    let first = world.spawn_batch((0..200).map(|_| Ship)).into_iter().next().unwrap();
    command(&mut world, |commands| _ = commands.spawn(Ship));
    world.after(1).spawn((Ship, Mass(1)));
    Game::tick(&mut world).unwrap();
    assert_eq!(world.query::<(&Mass, &Speed, &Body)>().filter(|(mass, ..)| mass.0 == 1).count(), 202);
    world.remove::<Speed>(first);
    assert!(!reloaded(&world).has::<Speed>(first));
}

#[test]
fn a_hook_sees_the_bundles_value_and_the_required_ones() {
    #[rift::component(requires(Mass = Mass(1), Speed), on_attach = double)]
    struct Heavy;
    fn double(entity: Entity, _: &Heavy, commands: &Commands<'_>) {
        commands.entity(entity).update(|mass: &mut Mass| mass.0 *= 2);
        commands.entity(entity).update(|speed: &mut Speed| speed.0 += 1);
    }
    let mut world = World::new();
    let entity = world.spawn((Heavy, Mass(21)));
    assert_eq!((world.get(entity), world.get(entity)), (Some(&Mass(42)), Some(&Speed(1))));
}

#[test]
fn a_default_resource_is_made_whenever_a_system_finds_it_missing() {
    #[rift::resource(default)]
    #[derive(Default)]
    struct Tally(u32);
    system! {
        Count {
            uses { tally: mut Tally }
            run { tally.0 += 1; }
        }
        Peek {
            uses { tally: Tally?, log: mut Log }
            run { log.note(format!("{tally:?}")); }
        }
        Library { run(Peek, Count) }
    }
    let mut world = logged_world();
    let older = saved(&world);
    (0..2).for_each(|_| Library::run_once(&mut world).unwrap());
    world.load(&*older).unwrap();
    Library::run_once(&mut world).unwrap();
    assert_eq!((notes(&mut world), world.resource()), ("None Some(Tally(1)) None".to_owned(), Some(&Tally(1))));
}

#[test]
fn a_generic_relation_loads_once_it_is_registered() {
    #[rift::relation]
    struct Owes<T>(T);

    let (mut world, [a, b]) = world_of();
    world.relate(a, Owes(5u8), b).unwrap();
    let mut copy = World::new();
    assert_fails(copy.load(&*saved(&world)), &["owes<u8>"]);
    copy.register::<Owes<u8>>();
    copy.load(&*saved(&world)).unwrap();
    assert_eq!(copy.relation(a, b), Some(&Owes(5u8)));
}
