use rift::prelude::*;

use crate::support::*;

fn note(commands: &Commands, text: String) {
    commands.defer(|world| world.resource_mut::<Log>().unwrap().note(text));
}

#[derive(Component, Clone, serde::Serialize, serde::Deserialize)]
#[component(serializable, on_attach = Self::attach, on_detach = Self::detach)]
struct Lamp(u8);

impl Lamp {
    fn attach(_: Entity, lamp: &Self, commands: &Commands) {
        note(commands, format!("+{}", lamp.0));
    }

    fn detach(_: Entity, lamp: &Self, commands: &Commands) {
        note(commands, format!("-{}", lamp.0));
    }
}

#[test]
fn hooks_fire_on_every_operation_but_restore_and_load() {
    let mut world = logged_world();
    let entity = world.spawn(Lamp(1));
    let (snapshot, mut save) = (world.snapshot().unwrap(), Vec::new());
    world.save(&mut save).unwrap();
    world.add(entity, Lamp(2)).unwrap();
    world.remove::<Lamp>(entity);
    world.add(entity, Lamp(3)).unwrap();
    world.despawn(entity).unwrap();
    world.spawn_batch([Lamp(4), Lamp(5)]);
    assert_eq!(notes(&mut world), "+1 -1 +2 -2 +3 -3 +4 +5");
    world.restore(&snapshot).unwrap();
    world.load(&save[..]).unwrap();
    world.clear();
    assert_eq!(notes(&mut world), "-1");
}

#[test]
fn a_hooks_commands_run_after_their_operation_and_before_the_next_command() {
    #[derive(Component)]
    #[component(on_attach = check)]
    struct First;
    fn check(entity: Entity, _: &First, commands: &Commands) {
        commands.entity(entity).update(|a: &mut A| a.0 += 1);
    }
    system! {
        Light {
            run {
                commands.spawn((First, A(0), Lamp(1)));
                note(commands, "next".into());
            }
        }
    }
    let mut world = logged_world();
    Light::run_once(&mut world).unwrap();
    assert_eq!((notes(&mut world).as_str(), values_of_a(&world)), ("+1 next", vec![1]));
}

#[test]
fn a_hook_that_despawns_its_own_entity_gives_the_caller_a_dead_handle() {
    #[derive(Component)]
    #[component(on_attach = vanish)]
    struct Mayfly;
    fn vanish(entity: Entity, _: &Mayfly, commands: &Commands) {
        commands.entity(entity).despawn();
    }
    let mut world = World::new();
    let entity = world.spawn((Mayfly, A(1)));
    assert!(!world.contains(entity) && world.is_empty() && values_of_a(&world).is_empty());
}

#[test]
fn a_hook_may_spawn_during_a_batch_or_a_despawn() {
    #[derive(Component)]
    #[component(on_attach = sprout, on_detach = sprout)]
    struct Seed(i32);
    fn sprout(_: Entity, seed: &Seed, commands: &Commands) {
        commands.spawn(A(seed.0));
    }
    let mut world = World::new();
    let seeds = world.spawn_batch((0..50).map(Seed));
    assert!(seeds.iter().zip(0..).all(|(&seed, n)| world.get::<Seed>(seed).unwrap().0 == n));
    world.despawn(seeds[7]).unwrap();
    assert!(values_of_a(&world).into_iter().eq([7].into_iter().chain(0..50)));
}

#[test]
fn detach_hooks_fire_in_an_order_that_does_not_depend_on_history() {
    #[derive(Component)]
    #[component(on_detach = ring)]
    struct Bell;
    fn ring(_: Entity, _: &Bell, commands: &Commands) {
        note(commands, "bell".into());
    }
    let (mut first, mut second) = (logged_world(), logged_world());
    first.spawn((Bell, Lamp(1)));
    second.spawn((Lamp(1), Bell));
    first.clear();
    second.clear();
    assert_eq!(notes(&mut first), notes(&mut second));
}

#[test]
fn a_long_chain_of_hooks_is_no_runaway() {
    #[derive(Component)]
    #[component(on_detach = topple)]
    struct Domino(Entity);
    fn topple(_: Entity, domino: &Domino, commands: &Commands) {
        commands.entity(domino.0).despawn();
    }
    let mut world = World::new();
    let last = (0..100_000).fold(world.spawn(()), |next, _| world.spawn(Domino(next)));
    world.despawn(last).unwrap();
    assert!(world.is_empty());
}

#[test]
fn hooks_that_trigger_each_other_without_end_are_an_error_that_names_them() {
    #[derive(Component)]
    #[component(on_attach = serve)]
    struct Serve;
    #[derive(Component)]
    #[component(on_attach = answer)]
    struct Answer;
    #[derive(Component)]
    #[component(on_attach = split)]
    struct Hydra;
    fn serve(entity: Entity, _: &Serve, commands: &Commands) {
        commands.entity(entity).add(Answer);
    }
    fn answer(entity: Entity, _: &Answer, commands: &Commands) {
        commands.entity(entity).add(Serve);
    }
    fn split(_: Entity, _: &Hydra, commands: &Commands) {
        (0..2).for_each(|_| _ = commands.spawn(Hydra));
    }
    game_loop! { Game {} }
    let mut world = logged_world();
    let entity = world.spawn(());
    assert_fails(world.add(entity, (Lamp(1), Serve)), &["the hooks of `Answer`, `Serve` trigger"]);
    // `spawn` returns no `Result`, so the next tick does.
    world.spawn(Hydra);
    assert_fails(Game::tick(&mut world), &["`Hydra`"]);
    Game::tick(&mut world).unwrap();
}

#[test]
fn a_hook_can_fail_the_tick_and_stop_the_game() {
    #[derive(Component)]
    #[component(on_attach = refuse)]
    struct Cursed;
    fn refuse(_: Entity, _: &Cursed, commands: &Commands) {
        commands.fail("cursed");
        commands.stop();
    }
    system! { Curse { run { commands.spawn(Cursed); } } }
    let mut world = World::new();
    assert_fails(Curse::run_once(&mut world), &["a hook failed: cursed"]);
    assert!(world.stopped());
}

#[test]
fn a_wide_fan_of_hooks_is_no_runaway() {
    #[derive(Component)]
    #[component(on_attach = fill_level)]
    struct Level;
    #[derive(Component)]
    #[component(on_attach = fill_chunk)]
    struct Chunk;
    fn fill_level(_: Entity, _: &Level, commands: &Commands) {
        (0..128).for_each(|_| _ = commands.spawn(Chunk));
    }
    fn fill_chunk(_: Entity, _: &Chunk, commands: &Commands) {
        (0..1_024).for_each(|_| _ = commands.spawn(Mark));
    }
    let mut world = World::new();
    world.spawn(Level);
    assert_eq!(world.query::<&Mark>().count(), 128 * 1_024);
}
