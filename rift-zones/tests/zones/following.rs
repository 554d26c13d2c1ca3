//! Clients that follow their entities.

use std::time::Duration;

use rift::net::{Client, ClientId, Follow, Input, Owner, Server, replicate};

use crate::*;

#[rift::event]
struct Rob(Entity);

replicate! { Realm { public(Gold) inputs(Rob) events(Follow) } }

system! {
    Robbery {
        uses { robberies: events(Input<Rob>) }
        run {
            for robbery in robberies {
                commands.entity(robbery.value.0).despawn();
            }
        }
    }
}

game_loop! { Online { tick = 600ms main(Listen, Robbery, Border) } }

struct Host {
    zone: Zone<Online>,
    server: Server<Realm>,
}

struct Player {
    id: ClientId,
    client: Client<Realm>,
    mirror: World,
}

#[rift::resource(default)]
#[derive(Default)]
struct Follows(Vec<Follow>);

system! {
    NoteFollows {
        uses { events: events(Follow), follows: mut Follows }
        run { follows.0.extend_from_slice(events); }
    }
}

impl Host {
    fn open(land: &Land, name: &str) -> Self {
        let mut zone = land.open_with(name, options().ticket_lifetime(Duration::from_secs(6)));
        zone.set_client_url(format!("ws://{name}"));
        Self { zone, server: Server::new() }
    }

    fn connect(&mut self) -> Player {
        Player { id: self.server.connect(self.zone.world_mut()), client: Client::new(), mirror: World::new() }
    }

    fn tick(&mut self, players: &mut [&mut Player]) {
        for player in players.iter_mut() {
            while let Some(bytes) = player.client.take() {
                self.server.receive(self.zone.world_mut(), player.id, &bytes).unwrap();
            }
        }
        self.zone.tick().unwrap();
        self.server.update(self.zone.world_mut()).unwrap();
        for player in players {
            while let Some(bytes) = self.server.take(player.id) {
                player.client.receive(&mut player.mirror, &bytes).unwrap();
            }
            NoteFollows::run_once(&mut player.mirror).unwrap();
        }
    }

    fn owners(&self) -> Vec<ClientId> {
        self.zone.world().query::<&Owner>().map(|owner| owner.0).collect()
    }

    /// Sends on the one entity that has `Gold(1)`.
    fn send_hero_to(&mut self, zone: &str) {
        let hero = self.zone.world().query::<(Entity, &Gold)>().find(|(_, gold)| gold.0 == 1).unwrap().0;
        self.zone.world_mut().add(hero, BoundFor(zone.into())).unwrap();
    }
}

impl Player {
    /// The one ticket that it has been sent, which must be for this zone.
    fn ticket_for(&self, zone: &str) -> Ticket {
        let [follow] = &self.mirror.resource::<Follows>().unwrap().0[..] else { panic!("not one ticket") };
        assert_eq!(follow.url, format!("ws://{zone}"));
        follow.ticket.parse().unwrap()
    }

    fn has_ticket(&self) -> bool {
        !self.mirror.resource::<Follows>().unwrap().0.is_empty()
    }
}

/// A player in west whose hero has gone east, and who has been told so.
fn cross(west: &mut Host, east: &mut Host) -> Player {
    let mut ann = west.connect();
    west.zone.world_mut().spawn((Gold(1), Owner(ann.id), BoundFor("east".into())));
    west.tick(&mut [&mut ann]);
    assert!(!ann.has_ticket(), "a client must not come before its entity");
    east.tick(&mut []);
    west.tick(&mut [&mut ann]);
    ann
}

#[test]
fn a_ticket_works_once_and_through_a_crash() {
    let land = Land::new();
    let (mut west, mut east) = (Host::open(&land, "west"), Host::open(&land, "east"));
    let resident = east.connect();
    let ann = cross(&mut west, &mut east);
    assert_eq!(resident.id, ann.id, "the two ids must be alike for this test");
    assert_eq!(east.owners(), []);
    let ticket = ann.ticket_for("east");
    assert!(!west.zone.redeem(ann.id, ticket));

    drop(east);
    let mut east = Host::open(&land, "east");
    let (ann, eve) = (east.connect(), east.connect());
    assert!(!east.zone.redeem(eve.id, "ticket-0123456789abcdef0123456789abcdef".parse().unwrap()));
    assert!(east.zone.redeem(ann.id, ticket) && !east.zone.redeem(eve.id, ticket));
    east.tick(&mut []);
    assert!(!east.zone.redeem(eve.id, ticket));

    drop(east);
    let mut east = Host::open(&land, "east");
    assert!(!east.zone.redeem(eve.id, ticket));
    assert_eq!((east.owners(), east.zone.world().query::<&AwaitsClient>().count()), (vec![ann.id], 0));
}

#[test]
fn each_client_aboard_gets_a_ticket_for_its_own_entities() {
    let land = Land::new();
    let (mut west, mut east) = (Host::open(&land, "west"), Host::open(&land, "east"));
    let (mut ann, mut bob) = (west.connect(), west.connect());
    let world = west.zone.world_mut();
    let ship = world.spawn(BoundFor("east".into()));
    for (gold, owner) in [(1, ann.id), (2, bob.id), (3, ann.id)] {
        let passenger = world.spawn((Gold(gold), Owner(owner)));
        world.set_parent(passenger, ship).unwrap();
    }
    west.tick(&mut [&mut ann, &mut bob]);
    east.tick(&mut []);
    west.tick(&mut [&mut ann, &mut bob]);

    let (new_bob, new_ann) = (east.connect().id, east.connect().id);
    assert!(east.zone.redeem(new_bob, bob.ticket_for("east")) && east.zone.redeem(new_ann, ann.ticket_for("east")));
    east.tick(&mut []);
    assert_eq!(east.owners(), [new_ann, new_bob, new_ann]);
}

#[test]
fn a_client_catches_up_with_an_entity_that_has_moved_on() {
    for is_client_early in [true, false] {
        let land = Land::new();
        let [mut west, mut east, mut north] = ["west", "east", "north"].map(|name| Host::open(&land, name));
        let ticket = cross(&mut west, &mut east).ticket_for("east");
        east.send_hero_to("north");
        east.tick(&mut []);
        north.tick(&mut []);
        if !is_client_early {
            east.tick(&mut []);
        }
        let mut ann = east.connect();
        assert!(east.zone.redeem(ann.id, ticket));
        east.tick(&mut [&mut ann]);

        let id = north.connect().id;
        assert!(north.zone.redeem(id, ann.ticket_for("north")));
        north.tick(&mut []);
        assert_eq!(north.owners(), [id]);
    }
}

#[test]
fn an_entity_that_comes_back_is_its_clients_again() {
    let land = Land::new();
    let [mut west, mut east, mut north] = ["west", "east", "north"].map(|name| Host::open(&land, name));
    let namesake = north.zone.world_mut().spawn(());
    north.zone.world_mut().set_name(namesake, "ann").unwrap();
    let ticket = cross(&mut west, &mut east).ticket_for("east");
    let hero = heard(&east.zone).arrivals[0].entity;
    east.zone.world_mut().set_name(hero, "ann").unwrap();

    // First while the client is still on its way, and then once it is the owner.
    let mut ann = east.connect();
    for has_ticket in [true, false] {
        east.send_hero_to("north");
        east.tick(&mut [&mut ann]);
        assert_eq!(east.zone.redeem(ann.id, ticket), has_ticket);
        east.tick(&mut [&mut ann]);
        north.tick(&mut []);
        east.tick(&mut [&mut ann]);
        assert!(east.owners() == [ann.id] && !ann.has_ticket());
    }
}

#[test]
fn a_client_that_has_come_in_time_outwaits_a_zone_that_is_down() {
    let land = Land::new();
    let [mut west, mut east, mut north] = ["west", "east", "north"].map(|name| Host::open(&land, name));
    let ticket = cross(&mut west, &mut east).ticket_for("east");
    east.send_hero_to("north");
    east.tick(&mut []);
    let mut ann = east.connect();
    assert!(east.zone.redeem(ann.id, ticket));
    (0..30).for_each(|_| east.tick(&mut [&mut ann]));

    north.tick(&mut []);
    east.tick(&mut [&mut ann]);
    let id = north.connect().id;
    assert!(north.zone.redeem(id, ann.ticket_for("north")));
}

#[test]
fn a_ticket_can_be_taken_back_after_its_entity_has_come_back() {
    let land = Land::new();
    let [mut west, mut east, mut north] = ["west", "east", "north"].map(|name| Host::open(&land, name));
    let ticket = cross(&mut west, &mut east).ticket_for("east");
    let (hero, namesake) = (heard(&east.zone).arrivals[0].entity, north.zone.world_mut().spawn(()));
    east.zone.world_mut().set_name(hero, "ann").unwrap();
    north.zone.world_mut().set_name(namesake, "ann").unwrap();
    east.send_hero_to("north");
    tick_all(&mut [&mut east.zone, &mut north.zone], 2);

    let hero = heard(&east.zone).returns[0].entity;
    assert!(east.zone.world_mut().remove::<AwaitsClient>(hero).is_some());
    let id = east.connect().id;
    assert!(!east.zone.redeem(id, ticket));
}

#[test]
fn a_ticket_runs_out_or_can_be_taken_back() {
    let land = Land::new();
    let (mut west, mut east) = (Host::open(&land, "west"), Host::open(&land, "east"));
    let (late, ousted) = (cross(&mut west, &mut east), cross(&mut west, &mut east));
    let heroes: Vec<Entity> = heard(&east.zone).arrivals.iter().map(|arrival| arrival.entity).collect();
    east.zone.world_mut().remove::<AwaitsClient>(heroes[1]);
    assert!(!east.zone.redeem(ousted.id, ousted.ticket_for("east")));

    (0..9).for_each(|_| east.tick(&mut []));
    assert_eq!(heard(&east.zone).unclaimed, []);
    (0..5).for_each(|_| east.tick(&mut []));
    assert_eq!(heard(&east.zone).unclaimed, [Unclaimed { entity: heroes[0] }]);
    assert!(!east.zone.redeem(late.id, late.ticket_for("east")));
}

#[test]
fn a_late_input_that_names_an_entity_of_the_zone_left_touches_nothing() {
    group! { Everyone(Gold) { position: [i32; 2] { (_) -> [0, 0] } } }
    replicate! { Nearby { public(Gold) inputs(Rob) interest(Everyone, 5) } }

    let land = Land::new();
    let [mut west, mut east] = ["west", "east"].map(|name| land.open_with::<Online>(name, options()));
    let (mut server, mut client, mut mirror) = (Server::<Nearby>::new(), Client::<Nearby>::new(), World::new());
    let id = server.connect(west.world_mut());
    let (rat, dragon) = (west.world_mut().spawn(Gold(5)), east.world_mut().spawn(Gold(1000)));
    let hero = west.world_mut().spawn((Gold(1), Owner(id)));
    server.update(west.world_mut()).unwrap();
    while let Some(bytes) = server.take(id) {
        client.receive(&mut mirror, &bytes).unwrap();
    }
    client.send(Rob(client.local(rat).unwrap()));
    let late: Vec<Vec<u8>> = std::iter::from_fn(|| client.take()).collect();

    west.world_mut().add(hero, BoundFor("east".into())).unwrap();
    tick_all(&mut [&mut west, &mut east], 1);
    server.update(west.world_mut()).unwrap();
    let mut east_server = Server::<Nearby>::new();
    let east_id = east_server.connect(east.world_mut());
    for bytes in late {
        server.receive(west.world_mut(), id, &bytes).unwrap();
        east_server.receive(east.world_mut(), east_id, &bytes).unwrap();
    }
    tick_all(&mut [&mut west, &mut east], 1);
    assert!(west.world().contains(rat) && east.world().contains(dragon));
}
