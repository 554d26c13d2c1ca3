//! The map in four zones. On the test's map of 8 by 8 tiles, the east begins at x = 4 and the south at y = 4.

use realm_server::combat::{Health, Poisoned};
use realm_server::creatures::{Side, Steered};
use realm_server::game::{Account, Dismissed, Game, LoggedIn, Region, Stored, new_world};
use realm_server::player::News;
use realm_server::protocol::{Order, Realm};
use rift::kit::{ItemId, Route, Tile};
use rift::net::websocket::Connection;
use rift::net::{Client, ClientId, Follow, Owner, Server, To};
use rift::prelude::*;
use rift::zones::{Bus, Zone, ZoneOptions};

use crate::quarters::Quarters;
use crate::stage::{Playable, arena, eventually};

system! {
    /// As a spider's bite does.
    Bite(mut Health, Steered) {
        run { (health) ->
            *health = Health { current: 1000, max: 1000 };
            entity.add(Poisoned);
            entity.after(10).remove::<Poisoned>();
        }
    }
}

#[test]
fn a_player_crosses_with_her_bag_and_her_poison_and_her_client_follows() {
    let mut quarters = Quarters::with(arena);
    quarters.door = Region::Southeast;
    let mut ann = quarters.join("ann");
    quarters.earn_coins(&mut ann, Tile::new(5, 5));
    let bag = ann.sight().bag();

    let world = quarters.host(Region::Southeast).world_mut();
    Bite::run_once(world).unwrap();
    world.add(world.by_name("ann").unwrap(), Route::from_iter([Tile::new(5, 1), Tile::new(1, 1)])).unwrap();
    // She crosses two borders before her client has followed her over the first.
    let mut least_health = 1000;
    for _ in 0..20 {
        for host in quarters.hosts.iter_mut().flatten() {
            host.tick().unwrap();
            least_health = host
                .world()
                .query::<&Health>()
                .with::<Steered>()
                .fold(least_health, |it, health| it.min(health.current));
        }
    }
    assert_eq!((least_health, quarters.count::<Poisoned>()), (1000 - 9 * 2, 0));
    quarters.until(&mut ann, |sight| sight.character().is_some_and(|(_, tile)| tile == Tile::new(1, 1)));
    assert_eq!(ann.sight().bag(), bag);
    quarters.walk(&mut ann, Tile::new(1, 6));
    assert_eq!((quarters.count::<Steered>(), quarters.count::<ItemId>()), (1, 1));
    assert!(quarters.host(Region::Southwest).world().by_name("ann").is_some());
}

#[test]
fn creatures_roam_over_the_borders_and_none_is_lost() {
    let mut quarters = Quarters::with(|| new_world(200, 3));
    let mut crossings = 0;
    for _ in 0..150 {
        quarters.advance();
        let hosts = quarters.hosts.iter().flatten();
        crossings += hosts.map(|host| host.world().events::<rift::zones::Arrived>().len()).sum::<usize>();
    }
    // Those that have left in this round, for a zone that had ticked already, are in an outbox.
    eventually(|| {
        quarters.advance();
        assert!(quarters.count::<Side>() <= 200);
        quarters.count::<Side>() == 200
    });
    assert!(crossings > 100, "{crossings}");
}

#[test]
fn chat_reaches_every_zone_once() {
    let mut quarters = Quarters::with(arena);
    let mut players =
        [(Region::Northwest, "ann"), (Region::Southeast, "bob"), (Region::Northeast, "eve")].map(|(door, name)| {
            quarters.door = door;
            quarters.join(name)
        });
    for line in ["hello", "goodbye"] {
        players[0].say(line);
        for player in &mut players {
            let news = quarters.next_news(player);
            assert!(matches!(&news[..], [News::Chat(chat)] if chat.speaker == "ann" && chat.text == line), "{news:?}");
        }
    }
}

#[test]
fn an_account_is_in_the_world_once_whichever_zone_it_logs_in_to() {
    let mut quarters = Quarters::with(arena);
    quarters.door = Region::Southeast;
    let mut ann = quarters.join("ann");
    quarters.earn_coins(&mut ann, Tile::new(5, 6));
    let bag = ann.sight().bag();
    for door in Region::QUARTERS {
        quarters.door = door;
        assert!(quarters.try_log_in("ann", "a wrong guess").is_err());
        let next = quarters.join("ann");
        assert!(quarters.until_dropped(&mut ann).contains("logged in somewhere else"));
        ann = next;
        quarters.walk(&mut ann, Tile::new(5, 6));
        assert_eq!((ann.sight().bag(), quarters.count::<Steered>(), quarters.count::<Stored>()), (bag.clone(), 1, 0));
    }
}

#[test]
fn a_player_who_walks_into_a_zone_that_is_down_waits_there_for_it() {
    let mut quarters = Quarters::with(arena);
    let mut ann = quarters.join("ann");
    quarters.walk(&mut ann, Tile::new(1, 1));
    quarters.hosts[usize::from(Region::Northeast.number())] = None;
    ann.order(Order::Walk(Tile::new(7, 1)));
    quarters.until(&mut ann, |sight| sight.character().is_none());
    (0..50).for_each(|_| quarters.advance());
    quarters.start(Region::Northeast, arena());
    quarters.until(&mut ann, |sight| sight.character().is_some_and(|(_, tile)| tile == Tile::new(7, 1)));
}

#[test]
fn a_made_up_ticket_opens_nothing() {
    let mut quarters = Quarters::with(arena);
    let mut connection = Connection::open(&quarters.url(), "ticket-0123456789abcdef0123456789abcdef").unwrap();
    let (mut client, mut mirror) = (Client::<Realm>::new(), World::new());
    eventually(|| {
        quarters.advance();
        connection.exchange(&mut client, &mut mirror).is_err_and(|error| error.to_string().contains("used or too old"))
    });
    assert!(mirror.is_empty());
}

/// Two people want the name `ann`. They log in, walk, follow and leave in all zones at once, which tick at random.
#[test]
fn no_race_of_logins_doubles_a_character_or_gives_it_to_another_secret() {
    for seed in 0..6 {
        let (folder, bus, mut rng) = (tempfile::tempdir().unwrap(), Bus::local(), Rng::new(seed));
        let mut zones = Region::QUARTERS.map(|region| {
            let (mut world, options) = (new_world(0, seed), ZoneOptions::new().sync_every_tick(false));
            world.insert_resource(region);
            let path = folder.path().join(region.name());
            let mut zone = Zone::<Game>::open_with(region.name(), path, bus.clone(), world, options).unwrap();
            zone.set_client_url(region.number().to_string());
            (zone, Server::<Realm>::new())
        });
        // Each connection, with its zone and the hash that it has logged in with.
        let mut clients: Vec<(usize, ClientId, &str)> = Vec::new();
        let mut winner = None;
        for step in 0..1200 {
            let (index, is_wild) = if step < 800 { (rng.range(0..4), true) } else { (step % 4, false) };
            let (zone, server) = &mut zones[index];
            if step < 4 || step == 800 || is_wild && rng.chance(0.1) {
                let hash = if step == 800 { winner.unwrap() } else { *rng.pick(&["first", "second"]).unwrap() };
                let client = server.connect(zone.world_mut());
                zone.emit(LoggedIn { client, account: Account { name: "ann".into(), hash: hash.into() } });
                clients.push((index, client, hash));
            }
            let leaves = |&mut (at, ..): &mut (usize, _, _)| at == index && is_wild && rng.chance(0.05);
            clients.extract_if(.., leaves).for_each(|(_, client, _)| _ = server.disconnect(zone.world_mut(), client));
            for &(_, client, _) in clients.iter().filter(|client| client.0 == index && is_wild) {
                let value = Order::Walk(Tile::new(rng.range(2..6), rng.range(2..6)));
                zone.emit(rift::net::Input { client, value });
            }
            zone.tick().unwrap();

            for owner in zone.world().query::<&Owner>().with::<Steered>() {
                let &(.., hash) = clients.iter().find(|it| (it.0, it.1) == (index, owner.0)).unwrap();
                assert_eq!(*winner.get_or_insert(hash), hash, "seed {seed}");
            }
            let dismissed = zone.world().events::<Dismissed>().iter().map(|it| (it.client, None));
            let following =
                zone.world().events::<To<Follow>>().iter().map(|To(client, it)| (*client, Some(it.clone())));
            for (client, follow) in dismissed.chain(following).collect::<Vec<_>>() {
                let (zone, server) = &mut zones[index];
                server.disconnect(zone.world_mut(), client);
                let gone = clients.extract_if(.., |it| (it.0, it.1) == (index, client)).next();
                let Some(((.., hash), Follow { url, ticket })) = gone.zip(follow) else { continue };
                let (index, ticket) = (url.parse::<usize>().unwrap(), ticket.parse().unwrap());
                let (zone, server) = &mut zones[index];
                let client = server.connect(zone.world_mut());
                if zone.redeem(client, ticket) {
                    clients.push((index, client, hash));
                }
            }
            let count = |(zone, _): &(Zone<Game>, _)| {
                zone.world().query::<&Steered>().count() + zone.world().query::<&Stored>().count()
            };
            assert!(zones.iter().map(count).sum::<usize>() <= 1, "seed {seed}");
        }
        let owners = zones.iter().map(|(zone, _)| zone.world().query::<&Owner>().count()).sum::<usize>();
        let waiting = zones.iter().filter(|(zone, _)| zone.world().by_name("login of ann").is_some()).count();
        assert_eq!((owners, waiting), (1, 0), "seed {seed}");
    }
}
