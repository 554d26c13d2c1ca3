//! Every tick here also runs in a copy that went through a save, and must give the same checksum there.

use rift::kit::*;
use rift::prelude::*;

use crate::support::ticks_across_saves;

game_loop! {
    Game {
        tick = 600ms
        main(WalkSystem, FlightSystem)
        post(ExpirySystem)
    }
}

fn tick(world: &mut World, count: u32) {
    ticks_across_saves::<Game>(world, count);
}

/// Where the entity is after each of the next `N` ticks.
fn trail<const N: usize>(world: &mut World, entity: Entity) -> [(i32, i32); N] {
    [(); N].map(|()| {
        tick(world, 1);
        world.get::<Tile>(entity).map(|tile| (tile.x, tile.y)).unwrap()
    })
}

fn route(world: &mut World, entity: Entity) -> &mut Route {
    world.get_mut(entity).unwrap()
}

fn landings(world: &World) -> Vec<(Entity, Tile, Option<Entity>)> {
    world.events::<Landed>().iter().map(|landed| (landed.projectile, landed.tile, landed.target)).collect()
}

#[test]
fn an_actor_walks_one_tile_a_tick() {
    let mut world = World::new();
    let ada = world.spawn(Actor::create("ada", Tile::new(2964, 3378)));
    assert_eq!(world.get(ada), Some(&DisplayName("ada".into())));
    route(&mut world, ada).go_to(Tile::new(2967, 3377));
    assert_eq!(trail(&mut world, ada), [(2965, 3377), (2966, 3377), (2967, 3377)]);
    assert!(route(&mut world, ada).is_empty());
    assert_eq!(trail(&mut world, ada), [(2967, 3377)]);
}

#[test]
fn a_running_actor_takes_two_steps_even_round_a_corner() {
    let mut world = World::new();
    let ada = world.spawn((Actor::create("ada", Tile::new(0, 0)), Running));
    *route(&mut world, ada) = [(0, 0), (3, 0), (3, 0), (3, 4)].into_iter().map(|(x, y)| Tile::new(x, y)).collect();
    assert_eq!(trail(&mut world, ada), [(2, 0), (3, 1), (3, 3), (3, 4), (3, 4)]);
    world.remove::<Running>(ada);
    route(&mut world, ada).go_to(Tile::new(9, 4));
    assert_eq!(trail(&mut world, ada), [(4, 4)]);
}

#[test]
fn an_npc_walks_turns_and_stops() {
    let mut world = World::new();
    let (stray, guard) = (world.spawn(Npc::create(1234)), world.spawn(Npc::create(9).at(Tile::new(5, 5))));
    route(&mut world, guard).go_to(Tile::new(0, 5));
    assert_eq!(trail(&mut world, guard), [(4, 5), (3, 5)]);
    route(&mut world, guard).go_to(Tile::new(3, 9));
    assert_eq!(trail(&mut world, guard), [(3, 6)]);
    assert_eq!(route(&mut world, guard).destination(), Some(Tile::new(3, 9)));
    route(&mut world, guard).stop();
    assert_eq!(trail(&mut world, guard), [(3, 6)]);
    assert_eq!((world.get(stray), world.get(stray)), (Some(&NpcId(1234)), Some(&Tile::new(0, 0))));
}

#[test]
fn a_ground_item_expires_unless_its_lifetime_is_removed() {
    let mut world = World::new();
    let coins = GroundItem::create(995, 25, Tile::new(1, 1));
    let [usual, brief, instant, kept] =
        [coins.clone(), coins.clone().lasting(3), coins.clone().lasting(0), coins].map(|item| world.spawn(item));
    world.remove::<Lifetime>(kept);
    for (ticks, gone) in [(1, instant), (2, brief), (297, usual)] {
        tick(&mut world, ticks - 1);
        assert!(world.contains(gone));
        tick(&mut world, 1);
        assert!(!world.contains(gone));
    }
    assert_eq!(world.get(kept), Some(&Quantity(25)));
}

#[test]
fn a_projectile_flies_straight_lands_once_and_is_gone_a_tick_later() {
    let mut world = World::new();
    let arrow = world.spawn(Projectile::create(10, Tile::new(0, 0), Tile::new(8, -2), 4));
    assert_eq!(trail(&mut world, arrow), [(2, -1), (4, -1), (6, -2)]);
    assert_eq!(landings(&world), []);
    assert_eq!(trail(&mut world, arrow), [(8, -2)]);
    assert_eq!(landings(&world), [(arrow, Tile::new(8, -2), None)]);
    tick(&mut world, 1);
    assert_eq!((world.contains(arrow), landings(&world)), (false, vec![]));
}

#[test]
fn a_homing_projectile_lands_on_its_target_or_where_it_died() {
    let mut world = World::new();
    let start = Tile::new(4, 0);
    let [runner, doomed] = [(); 2].map(|()| world.spawn((Npc::create(1).at(start), Running)));
    let [hit, miss] = [runner, doomed].map(|target| {
        route(&mut world, target).go_to(Tile::new(4, 50));
        world.spawn(Projectile::create(10, Tile::new(0, 0), start, 3).homing(target))
    });
    tick(&mut world, 1);
    world.despawn(doomed).unwrap();
    tick(&mut world, 2);
    assert_eq!(landings(&world), [(hit, Tile::new(4, 6), Some(runner)), (miss, Tile::new(4, 2), None)]);
}

#[test]
fn the_ends_of_the_map_and_a_flight_of_no_ticks_are_safe() {
    let mut world = World::new();
    let (low, high) = (Tile::new(i32::MIN, i32::MAX), Tile::new(i32::MAX, i32::MIN));
    assert_eq!((low.distance(high), high.step_towards(high)), (u32::MAX, high));
    let [instant, slow] = [0, 2].map(|ticks| world.spawn(Projectile::create(1, low, high, ticks)));
    assert_eq!(trail(&mut world, slow), [(0, -1)]);
    assert_eq!(landings(&world), [(instant, high, None)]);
}

#[test]
fn a_world_object_stays_unless_it_is_given_a_lifetime() {
    let mut world = World::new();
    let tree = world.spawn(WorldObject::create(1276, Tile::new(3, 4)));
    let fire = world.spawn((WorldObject::create(2732, Tile::new(3, 5)), Lifetime { ticks: 3 }));
    assert_eq!(trail(&mut world, tree), [(3, 4); 3]);
    assert!(!world.contains(fire));
}

#[test]
fn a_world_sound_is_heard_within_its_radius_until_it_ends() {
    let mut world = World::new();
    world.spawn(WorldSound::create(7, Tile::new(0, 0), 3));
    world.spawn(WorldSound::create(8, Tile::new(0, 0), 9).lasting(3));
    let heard = |world: &World, listener| -> Vec<u32> {
        let sounds = world.query::<(&SoundId, &Tile, &Audible)>();
        sounds.filter(|(_, tile, audible)| audible.reaches(**tile, listener)).map(|(id, ..)| id.0).collect()
    };
    assert_eq!(heard(&world, Tile::new(4, 0)), [8]);
    for expected in [&[7, 8][..], &[8], &[]] {
        tick(&mut world, 1);
        assert_eq!(heard(&world, Tile::new(-3, 3)), expected);
    }
}

#[test]
fn the_thread_count_does_not_change_the_outcome() {
    let checksum_on = |threads| {
        let mut world = World::new();
        for number in 0..20_000 {
            let npc = world.spawn((Npc::create(1), Lifetime { ticks: number % 7 }));
            route(&mut world, npc).go_to(Tile::new(number as i32, 3));
        }
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| crate::support::ticks::<Game>(&mut world, 4));
        world.checksum().unwrap()
    };
    assert_eq!(checksum_on(1), checksum_on(3));
}
