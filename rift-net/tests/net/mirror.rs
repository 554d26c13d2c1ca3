//! The mirror is an ordinary world.

use rift::net::{Limits, NetError, Owner, replicate};
use rift::prelude::*;

use crate::realm::*;

#[test]
fn changed_and_groups_work_and_the_clients_own_components_stay() {
    #[derive(Resource)]
    struct Redrawn(Vec<Entity>);

    system! {
        Redraw(Entity, changed Tile) { uses { redrawn: mut Redrawn } run { (moved, _) -> redrawn.0.push(moved); } }
    }
    let redrawn = |mirror: &mut World| {
        mirror.insert_resource(Redrawn(Vec::new()));
        Redraw::run_once(mirror).unwrap();
        mirror.remove_resource::<Redrawn>().unwrap().0
    };

    let mut host = Host::new();
    let rat = host.world.spawn(at(1));
    let (mut player, _) = host.hero_at(0);
    let local = player.local(rat);
    player.mirror.add(local, Secret(4)).unwrap();
    assert_eq!(redrawn(&mut player.mirror).len(), 2);

    host.set(rat, at(4));
    host.sync(&mut player);
    assert_eq!(redrawn(&mut player.mirror), [local]);
    assert!(player.mirror.group::<Around>().within([4, 0], 0).eq([local]));
    assert_eq!(player.get(rat), Some(&Secret(4)));
}

#[test]
fn hooks_fire_as_a_component_comes_and_goes_and_requires_adds_nothing() {
    #[rift::component(on_attach = lit, on_detach = put_out, requires(Gold = Gold(1)))]
    struct Torch(u8);

    fn lit(_: Entity, _: &Torch, commands: &Commands<'_>) {
        commands.emit(Chat("lit".into()));
    }
    fn put_out(_: Entity, _: &Torch, commands: &Commands<'_>) {
        commands.emit(Chat("out".into()));
    }
    replicate! { Cave { public(Torch) owner(Gold) } }

    let mut host = Host::<Cave>::with_limits(Limits::default());
    let mut player = host.join();
    let torch = host.world.spawn(Torch(9));
    host.sync(&mut player);
    host.set(torch, Torch(8));
    host.sync(&mut player);
    assert_eq!((player.get(torch), player.get::<Gold>(torch)), (Some(&Torch(8)), None));
    host.world.despawn(torch).unwrap();
    host.sync(&mut player);
    assert_eq!(player.events::<Chat>(), [Chat("lit".into()), Chat("out".into())]);
}

#[test]
fn a_child_in_sight_stays_when_its_parent_leaves() {
    let mut host = Host::new();
    let [cart, wheel] = [1, 2].map(|x| host.world.spawn(at(x)));
    host.world.set_parent(wheel, cart).unwrap();
    let (mut player, _) = host.hero_at(0);
    let local = player.local(wheel);
    for x in [50, 1] {
        host.set(cart, at(x));
        host.sync(&mut player);
        assert_eq!((player.mirror.contains(local), player.mirror.parent(local)), (true, player.client.local(cart)));
    }
}

#[test]
fn an_entity_that_the_client_has_despawned_stays_away_until_it_comes_into_sight_again() {
    let mut host = Host::new();
    let rat = host.world.spawn(at(1));
    let (mut player, hero) = host.hero_at(0);
    let local = player.local(rat);
    player.mirror.despawn(local).unwrap();
    host.world.relate(hero, Targets, rat).unwrap();
    host.world.set_name(rat, "rat").unwrap();
    for (x, entities) in [(2, 1), (50, 1), (3, 2)] {
        host.set(rat, at(x));
        host.sync(&mut player);
        assert_eq!(player.mirror.len(), entities);
    }
    assert_eq!(player.mirror.target::<Targets>(player.local(hero)), player.mirror.by_name("rat"));
}

#[test]
fn a_client_keeps_to_its_mirror() {
    let mut host = Host::new();
    let (mut player, _) = host.hero_at(0);
    host.world.spawn(Owner(player.id));
    host.update();
    let (message, mut other) = (host.server.take(player.id).unwrap(), World::new());
    assert_eq!(player.client.receive(&mut other, &message), Err(NetError::OtherMirror));
    assert!(other.is_empty());
}
