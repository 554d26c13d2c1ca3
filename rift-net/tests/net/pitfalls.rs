//! Situations that replication often gets wrong.

use rift::net::Owner;
use rift::prelude::*;

use crate::realm::*;

const FAR: i32 = 100;

#[test]
fn a_hidden_entity_that_dies_or_loses_a_component_costs_no_byte() {
    let mut host = Host::new();
    let (mut player, _) = host.hero_at(0);
    let far = host.world.spawn((at(FAR), Health(1)));
    let inactive = host.world.spawn((at(1), Health(1), Inactive));
    assert_eq!(host.sync(&mut player), NOTHING);
    for hidden in [far, inactive] {
        host.world.remove::<Health>(hidden).unwrap();
        assert_eq!(host.sync(&mut player), NOTHING);
        host.world.despawn(hidden).unwrap();
        assert_eq!(host.sync(&mut player), NOTHING);
    }
}

#[test]
fn an_entity_that_is_born_and_dies_between_two_messages_costs_no_byte() {
    for updates_between in 0..3 {
        let mut host = Host::new();
        let (mut player, _) = host.hero_at(0);
        let mayfly = host.world.spawn(at(1));
        (0..updates_between).for_each(|_| host.update());
        host.world.despawn(mayfly).unwrap();
        assert_eq!(host.sync(&mut player), NOTHING);
    }
}

#[test]
fn an_entity_without_a_replicated_part_arrives_and_then_its_part() {
    let mut host = Host::new();
    let mut player = host.join();
    let bare = host.world.spawn(Owner(player.id));
    host.sync(&mut player);
    let local = player.local(bare);
    assert!(player.mirror.contains(local) && !player.mirror.has::<Health>(local));

    host.set(bare, Health(3));
    host.sync(&mut player);
    assert_eq!(player.mirror.get(local), Some(&Health(3)));
}

#[test]
fn a_component_that_is_removed_and_added_between_two_messages_has_its_new_value() {
    for updates_between in 0..3 {
        let mut host = Host::new();
        let (mut player, hero) = host.hero_at(0);
        host.set(hero, Health(1));
        host.sync(&mut player);
        host.world.remove::<Health>(hero).unwrap();
        (0..updates_between).for_each(|_| host.update());
        host.set(hero, Health(2));
        host.sync(&mut player);
        assert_eq!(player.get(hero), Some(&Health(2)));
    }
}

#[test]
fn an_entity_that_leaves_sight_and_then_dies_is_despawned_once() {
    let mut host = Host::new();
    let rat = host.world.spawn(at(1));
    let (mut player, _) = host.hero_at(0);
    let local = player.local(rat);
    host.set(rat, at(FAR));
    host.sync(&mut player);
    assert!(!player.mirror.contains(local));

    host.world.despawn(rat).unwrap();
    assert_eq!(host.sync(&mut player), NOTHING);
    assert_eq!(player.mirror.len(), 1);
}

#[test]
fn what_one_owned_entity_sees_stays_when_another_walks_away() {
    let mut host = Host::new();
    let (mut player, hero) = host.hero_at(0);
    let (pet, tree) = (host.world.spawn((at(1), Owner(player.id))), host.world.spawn(at(2)));
    host.sync(&mut player);
    let local = player.local(tree);

    host.set(hero, at(FAR));
    host.sync(&mut player);
    assert_eq!(player.client.local(tree), Some(local));
    host.set(pet, at(FAR));
    host.sync(&mut player);
    assert!(!player.sees(tree));
}

#[test]
fn an_entity_that_is_hidden_and_shown_again_arrives_whole() {
    let mut host = Host::new();
    let (mut player, hero) = host.hero_at(0);
    let wolf = host.world.spawn((at(1), Health(7)));
    host.world.relate(wolf, Targets, hero).unwrap();
    host.world.relate(hero, Targets, wolf).unwrap();
    host.sync(&mut player);
    host.set(wolf, Inactive);
    host.sync(&mut player);
    assert!(!player.sees(wolf));

    host.world.remove::<Inactive>(wolf).unwrap();
    host.sync(&mut player);
    assert_eq!((player.get(wolf), player.get(wolf)), (Some(&at(1)), Some(&Health(7))));
    let [hero, wolf] = [hero, wolf].map(|entity| player.local(entity));
    assert_eq!([hero, wolf].map(|source| player.mirror.target::<Targets>(source)), [Some(wolf), Some(hero)]);
}

#[test]
fn every_mirror_follows_a_restore_and_a_load() {
    for loads in [false, true] {
        let mut host = Host::new();
        let (mut first, hero) = host.hero_at(0);
        let (mut second, _) = host.hero_at(1);
        let rat = host.world.spawn((at(2), Health(5)));
        let (snapshot, mut save) = (host.world.snapshot().unwrap(), Vec::new());
        host.world.save(&mut save).unwrap();

        host.world.despawn(rat).unwrap();
        let bat = host.world.spawn(at(3));
        host.set(hero, Health(1));
        host.sync(&mut first);
        host.deliver(&mut second);
        if loads { host.world.load(&save[..]) } else { host.world.restore(&snapshot) }.unwrap();
        for player in [&mut first, &mut second] {
            assert!(player.sees(bat) && !player.sees(rat));
            host.sync(player);
            assert_eq!((player.get(rat), player.get::<Health>(hero)), (Some(&Health(5)), None));
            assert_eq!((player.sees(bat), player.mirror.len()), (false, 3));
        }
    }
}

#[test]
fn every_mirror_follows_three_failed_ticks() {
    system! {
        Trip(mut Tile) {
            run { (tile) ->
                tile.x += 1;
                commands.fail("it tripped");
            }
        }
    }
    game_loop! { Clumsy { main(Trip) } }

    let mut host = Host::new();
    let (mut prompt, hero) = host.hero_at(0);
    let (mut slow, _) = host.hero_at(0);
    for x in 1..=3 {
        Clumsy::tick(&mut host.world).unwrap_err();
        host.sync(&mut prompt);
        assert_eq!(prompt.get(hero), Some(&at(x)));
    }
    host.deliver(&mut slow);
    assert_eq!(slow.get(hero), Some(&at(3)));
}

#[test]
fn after_an_hour_of_walking_the_mirror_holds_only_what_is_in_sight() {
    // At 600 ms a tick.
    const TICKS: i32 = 6000;
    let mut host = Host::new();
    let trees = host.world.spawn_batch((-RADIUS..=TICKS + RADIUS).map(at));
    for (&tree, &other) in trees.iter().zip(trees.iter().rev()) {
        let id = host.world.id_of(other).unwrap();
        host.set(tree, Remembers { handles: vec![other], id });
    }
    let (mut player, hero) = host.hero_at(0);
    for x in 1..=TICKS {
        host.set(hero, at(x));
        host.sync(&mut player);
        assert_eq!(player.mirror.len(), 2 * RADIUS as usize + 2);
    }
    assert_eq!(trees.iter().filter(|&&tree| player.sees(tree)).count(), 2 * RADIUS as usize + 1);
}

#[test]
fn a_dropped_item_loses_its_pair_and_its_owner_parts() {
    let mut host = Host::new();
    let (mut player, hero) = host.hero_at(0);
    let purse = host.world.spawn((Item, Gold(9)));
    host.world.relate(purse, InBagOf, hero).unwrap();
    host.sync(&mut player);
    let local = player.local(purse);
    assert_eq!(player.mirror.target::<InBagOf>(local), Some(player.local(hero)));
    assert_eq!(player.get(purse), Some(&Gold(9)));

    host.world.unrelate::<InBagOf>(purse, hero).unwrap();
    host.set(purse, at(0));
    host.sync(&mut player);
    assert_eq!((player.mirror.get(local), player.mirror.target::<InBagOf>(local)), (Some(&at(0)), None));
    assert!(!player.mirror.has::<Gold>(local) && !player.mirror.has::<Item>(local));
}
