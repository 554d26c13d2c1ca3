//! Logging in, and coming back.

use std::thread;

use realm_server::creatures::Steered;
use realm_server::credentials::Credentials;
use realm_server::game::{Account, Game, LoggedIn, Stored};
use realm_server::player::Player;
use realm_server::protocol::Realm;
use realm_server::remote::Remote;
use rift::kit::{ItemId, Tile};
use rift::net::websocket::Connection;
use rift::net::{Owner, Server};

use crate::stage::{MOST_ACCOUNTS, Playable, SECRET, Stage, arena, tile_of};

#[test]
fn a_wrong_secret_is_refused_and_disturbs_nobody() {
    let mut stage = Stage::new();
    let mut ann = stage.join("ann");
    let refusal = stage.try_log_in("ann", "a wrong guess").err().unwrap();
    assert!(refusal.contains("not the secret of `ann`") && !refusal.contains("guess"), "{refusal}");
    stage.walk(&mut ann, Tile::new(0, 0));
    assert_eq!(stage.host.clients(), 1);
}

#[test]
fn a_login_of_the_wrong_form_is_refused_without_being_quoted() {
    let mut stage = Stage::new();
    let long_secret = format!("ann:{}", "hush".repeat(33));
    for (login, expected) in [
        ("hush hush", "NAME:SECRET"),
        (":hush hush", "a name must"),
        ("Ann:hush hush", "a name must"),
        ("\u{430}nn:hush hush", "a name must"),
        ("\x1b[2J:hush hush", "a name must"),
        ("account of ann:hush hush", "a name must"),
        ("a-name-that-is-17:hush hush", "a name must"),
        ("ann:hush", "a secret must"),
        (&long_secret, "a secret must"),
    ] {
        let refusal = Connection::open(&stage.url(), login).err().unwrap().to_string();
        assert!(refusal.contains(expected) && !refusal.contains("hush"), "{login:?}: {refusal}");
    }
    stage.advance();
    assert_eq!(stage.host.world().query::<&Account>().count(), 0);
}

#[test]
fn a_second_login_takes_the_character_over() {
    let mut stage = Stage::new();
    let mut first = stage.join("ann");
    stage.earn_coins(&mut first, Tile::new(1, 2));
    let mut second = stage.join("ann");
    assert_eq!(second.sight().bag(), first.sight().bag());

    let reason = stage.until_dropped(&mut first);
    assert!(reason.contains("logged in somewhere else"), "{reason}");
    stage.walk(&mut second, Tile::new(0, 0));
    let world = stage.host.world();
    assert_eq!((world.query::<&Steered>().count(), world.query::<&ItemId>().count(), stage.host.clients()), (1, 1, 1));
}

#[test]
fn of_those_who_claim_a_new_name_at_once_one_gets_it() {
    let stage = Stage::new();
    let (remote, secrets) = (Remote::at(stage.url()), ["first secret", "second secret", "third secret"]);
    let log_in = |secret| Player::log_in(&remote, &Credentials::new("ann", secret).unwrap()).is_ok();
    let accepted =
        thread::scope(|scope| secrets.map(|it| scope.spawn(move || log_in(it))).map(|it| it.join().unwrap()));
    assert_eq!(accepted.iter().filter(|&&is_in| is_in).count(), 1);
    assert_eq!(secrets.map(log_in), accepted);
}

#[test]
fn comings_and_goings_within_one_tick_leave_one_character() {
    let (mut world, mut server) = (arena(), Server::<Realm>::new());
    let clients = [(); 3].map(|()| server.connect(&mut world));
    for client in clients {
        world.emit(LoggedIn { client, account: Account { name: "ann".into(), hash: String::new() } });
    }
    server.disconnect(&mut world, clients[0]);
    Game::tick(&mut world).unwrap();
    assert!(world.query::<&Owner>().eq([&Owner(clients[2])]));
    assert_eq!((world.query::<&Account>().count(), world.query::<&Stored>().count()), (1, 0));

    let client = server.connect(&mut world);
    world.emit(LoggedIn { client, account: Account { name: "bob".into(), hash: String::new() } });
    server.disconnect(&mut world, client);
    Game::tick(&mut world).unwrap();
    assert_eq!((world.query::<&Steered>().count(), world.query::<&Stored>().count()), (1, 1));
}

#[test]
fn one_who_leaves_is_stored_and_finds_everything_again() {
    let mut stage = Stage::new();
    let mut ann = stage.join("ann");
    stage.earn_coins(&mut ann, Tile::new(1, 2));
    let (bag, mut bob) = (ann.sight().bag(), stage.join("bob"));
    assert!(tile_of(bob.sight(), "ann").is_some());

    drop(ann);
    stage.until(&mut bob, |sight| tile_of(sight, "ann").is_none());
    let world = stage.host.world();
    assert_eq!((world.query::<&Stored>().count(), world.query::<&ItemId>().count()), (1, 0));

    let ann = stage.join("ann");
    assert_eq!((ann.sight().bag(), tile_of(ann.sight(), "ann")), (bag, Some(Tile::new(1, 2))));
    assert_eq!(stage.host.world().query::<&Stored>().count(), 0);
}

#[test]
fn a_parcel_that_does_not_load_is_kept_and_stops_only_its_player() {
    let mut stage = Stage::new();
    drop(stage.join("ann"));
    stage.until_world(|world| world.query::<&Stored>().count() == 1);
    let account = stage.host.world().query::<&Account>().next().unwrap().clone();

    // The parcel holds a name that is in use in this world.
    let mut world = arena();
    let squatter = world.spawn(());
    world.set_name(squatter, "squatter").unwrap();
    let holder = world.spawn((account, Stored(world.export(squatter).unwrap())));
    world.set_name(holder, "account of ann").unwrap();

    let mut stage = Stage::with(world);
    let mut ann = stage.try_log_in("ann", SECRET).unwrap();
    let reason = stage.until_dropped(&mut ann);
    assert!(reason.contains("`ann` is kept, but cannot be loaded"), "{reason}");
    stage.join("bob");
    assert!(stage.host.world().has::<Stored>(holder));
}

#[test]
fn a_server_with_all_its_accounts_still_lets_their_owners_in() {
    let mut stage = Stage::new();
    (0..MOST_ACCOUNTS).for_each(|number| _ = stage.join(&format!("player{number}")));
    let refusal = stage.try_log_in("latecomer", SECRET).err().unwrap();
    assert!(refusal.contains("no more accounts"), "{refusal}");
    stage.join("player0");
}
