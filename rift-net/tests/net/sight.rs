//! Who sees what, and what it costs to send.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rift::net::{Everywhere, Limits, Owner, replicate};
use rift::prelude::*;
use serde::{Deserialize, Serialize, Serializer};

use crate::realm::*;

#[test]
fn the_radius_is_a_straight_distance_and_includes_its_edge() {
    let mut host = Host::new();
    let [edge, corner] = [(3, 4), (4, 4)].map(|(x, y)| host.world.spawn(Tile { x, y }));
    let beacon = host.world.spawn((at(1000), Gold(1), Everywhere));
    let (player, _) = host.hero_at(0);
    assert_eq!([edge, corner, beacon].map(|entity| player.sees(entity)), [true, false, true]);
    assert_eq!(player.get::<Gold>(beacon), None);
}

#[test]
fn what_a_client_may_not_see_leaves_no_trace_in_its_bytes() {
    let transcript = |secret: u32| {
        let mut host = Host::new();
        let (mut player, hero) = host.hero_at(0);
        let (_, rival) = host.hero_at(1);
        let [far, coin] = [host.world.spawn(at(50)), host.world.spawn(Item)];
        let mut bytes = Vec::new();
        for round in 0..4 {
            host.set(rival, (Health(round as i32), Gold(secret * round)));
            host.set(hero, Secret(secret + round));
            host.set(far, (at(50 + (secret * round) as i32), Health(secret as i32)));
            if secret > round {
                host.world.relate(coin, InBagOf, rival).unwrap();
                host.world.relate(rival, Targets, far).unwrap();
                host.world.relate(rival, TradesWith, far).unwrap();
            }
            bytes.push(host.sync(&mut player));
        }
        assert_eq!(player.get(rival), Some(&Health(3)));
        bytes
    };
    assert_eq!(transcript(0), transcript(2));
}

#[test]
fn a_value_is_encoded_once_for_all_and_an_equal_one_is_not_sent() {
    static ENCODED: AtomicUsize = AtomicUsize::new(0);

    #[derive(Component, Deserialize)]
    struct Counted(u8);

    impl Serialize for Counted {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            ENCODED.fetch_add(1, Relaxed);
            serializer.serialize_newtype_struct("Counted", &self.0)
        }
    }
    replicate! { Counting { public(Counted) } }

    let mut host = Host::<Counting>::with_limits(Limits::default());
    let mut players: Vec<_> = (0..40).map(|_| host.join()).collect();
    let entities = host.world.spawn_batch((0..100).map(Counted));
    host.update();
    players.iter_mut().for_each(|player| _ = host.deliver(player));

    for is_news in [true, false] {
        ENCODED.store(0, Relaxed);
        host.set(entities[7], Counted(200));
        host.update();
        for player in &mut players {
            assert_eq!(host.deliver(player).is_empty(), !is_news);
            assert_eq!(player.get::<Counted>(entities[7]).unwrap().0, 200);
        }
        assert_eq!(ENCODED.load(Relaxed), 1);
    }
}

#[test]
fn the_changes_of_a_slow_client_merge_into_one_message() {
    let message_after = |updates| {
        let mut host = Host::new();
        let (mut player, hero) = host.hero_at(0);
        for health in (0..updates).rev() {
            let mayfly = host.world.spawn(at(1));
            host.update();
            host.world.despawn(mayfly).unwrap();
            host.set(hero, Health(health));
        }
        let bytes = host.sync(&mut player);
        assert_eq!(player.get(hero), Some(&Health(0)));
        bytes
    };
    assert_eq!(message_after(1), message_after(500));
}

#[test]
fn a_late_message_shows_the_last_update_and_not_what_came_after_it() {
    let mut host = Host::new();
    let (mut player, hero) = host.hero_at(0);
    for health in 0..3 {
        host.update();
        host.set(hero, Health(health));
    }
    host.deliver(&mut player);
    assert_eq!(player.get(hero), Some(&Health(1)));
}

#[test]
fn the_messages_are_the_same_on_any_number_of_threads() {
    let transcript = || {
        let (mut host, mut rng) = (Host::new(), Rng::new(1));
        let mut tile = || Tile { x: rng.range(0..200), y: rng.range(0..200) };
        let all = host.world.spawn_batch((0..10_000).map(|_| tile()));
        let mut players: Vec<_> = (0..100).map(|_| host.join()).collect();
        players.iter().zip(all.iter().step_by(100)).for_each(|(player, &hero)| host.set(hero, Owner(player.id)));
        let mut bytes = Vec::new();
        for step in [1, 2, 70] {
            all.iter().step_by(step).for_each(|&entity| host.set(entity, tile()));
            host.update();
            bytes.extend(players.iter_mut().map(|player| host.deliver(player)));
        }
        for (player, &hero) in players.iter().zip(all.iter().step_by(100)) {
            let Tile { x, y } = *host.world.get(hero).unwrap();
            let near: Vec<_> = host.world.group::<Around>().within([x, y], RADIUS).collect();
            assert!(near.iter().all(|&entity| player.get::<Tile>(entity) == host.world.get(entity)));
            assert_eq!(player.mirror.len(), near.len());
        }
        bytes
    };
    let on = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(transcript);
    assert!(on(1) == on(4));
}

#[test]
fn an_interest_takes_a_group_of_floats_with_a_predicate() {
    #[rift::component]
    struct Place([f32; 3]);

    group! {
        Living(Place, Health) {
            where { (_, health) -> health.0 > 0 }
            position: [f32; 3] { (place, _) -> place.0 }
        }
    }
    replicate! { Sky { public(Place) interest(Living, 1.5) } }

    let mut host = Host::<Sky>::with_limits(Limits::default());
    let mut player = host.join();
    host.world.spawn((Place([0.0; 3]), Health(1), Owner(player.id)));
    let birds = host.world.spawn_batch((0..20).map(|_| (Place([0.0, 1.0, 1.0]), Health(1))));
    for (health, entities) in [(1, 21), (0, 20), (1, 21)] {
        host.set(birds[0], Health(health));
        host.sync(&mut player);
        assert_eq!((player.sees(birds[0]), player.mirror.len()), (health > 0, entities));
    }
}

#[test]
fn an_owner_sees_both_ends_of_a_symmetric_relation_that_despawns() {
    #[rift::relation(symmetric, on_target_despawn = despawn)]
    struct Bound;

    let mut host = Host::new();
    let soul = host.world.spawn(Gold(1));
    let (mut player, hero) = host.hero_at(0);
    host.world.relate(hero, Bound, soul).unwrap();
    host.sync(&mut player);
    assert_eq!(player.get(soul), Some(&Gold(1)));
    host.world.unrelate::<Bound>(soul, hero).unwrap();
    host.sync(&mut player);
    assert!(!player.sees(soul));
}
