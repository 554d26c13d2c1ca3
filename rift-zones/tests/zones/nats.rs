//! `Bus::nats` against a real server.

use std::fs;

use crate::broker::{Broker, wait_until};
use crate::*;

fn tick_until(what: &str, zones: &mut [&mut Zone<Game>], holds: impl Fn(&[&mut Zone<Game>]) -> bool) {
    wait_until(what, || {
        tick_all(zones, 1);
        holds(zones)
    });
}

fn assert_a_note_passes(bus: Bus) {
    let land = Land::on(bus);
    let (mut west, mut east) = (land.open("west"), land.open("east"));
    west.emit(note("east", 1));
    tick_until("it is confirmed", &mut [&mut west, &mut east], |zones| zones[0].in_transit() == 0);
    assert_eq!((numbers_heard(&east), east.bus_error()), (vec![1], None));
}

fn assert_bus_error_holds(bus: Bus, words: &str) {
    let land = Land::on(bus);
    let says_so = |zones: &[&mut Zone<Game>]| zones[0].bus_error().unwrap().contains(words);
    tick_until(words, &mut [&mut land.open("west")], says_so);
}

#[test]
fn a_bad_address_or_option_is_an_error_that_shows_no_secret() {
    for address in ["", "nats://ann:sesame@127.0.0.1", "http://127.0.0.1", "127.0.0.1:port", "ws://127.0.0.1", "a,,b"] {
        let error = Bus::nats(address).unwrap_err().to_string();
        assert!(error.contains("its address") && !error.contains("sesame"), "{address}: {error}");
    }
    let error_of = |options| Bus::nats_with("127.0.0.1:4222", options).unwrap_err().to_string();
    assert!(error_of(NatsOptions::new().root_certificate("missing.pem")).contains("cannot use missing.pem"));
    assert!(error_of(NatsOptions::new().credentials_file("Cargo.toml")).contains("cannot use Cargo.toml"));
    assert!(error_of(NatsOptions::new().namespace("a.*")).contains("cannot be a name"));
    assert!(!format!("{:?}", NatsOptions::new().token("sesame")).contains("sesame"));
}

#[test]
#[ignore = "needs nats-server"]
fn zones_tick_before_the_broker_is_up_and_send_what_is_larger_than_its_limit() {
    let mut broker = Broker::new();
    let land = Land::on(Bus::nats(&broker.address()).unwrap());
    let (mut west, mut east) = (land.open("west"), land.open("east"));
    west.emit(ship("east", 2, 5 << 20));
    tick_all(&mut [&mut west, &mut east], 10);
    assert!(west.in_transit() == 2 && west.bus_error().is_some());

    broker.start();
    tick_until("both are confirmed", &mut [&mut west, &mut east], |zones| zones[0].in_transit() == 0);
    assert!(east.world().query::<&Cargo>().map(|cargo| cargo.0.len()).eq([5 << 20; 2]));
}

#[test]
#[ignore = "needs nats-server"]
fn a_second_journal_is_refused_the_name_and_takes_nothing() {
    let mut broker = Broker::new();
    broker.start();
    let land = Land::on(Bus::nats(&broker.address()).unwrap());
    let (mut west, mut east) = (land.open("west"), land.open("east"));
    tick_until("both have their names", &mut [&mut west, &mut east], |zones| {
        zones.iter().all(|zone| zone.bus_error().is_none())
    });
    east.close().unwrap();
    west.emit(ship("east", 1, 0));
    west.tick().unwrap();
    // The broker keeps the frame, so it arrives even though its sender has gone.
    west.close().unwrap();

    let open_other = || Zone::<Game>::open_with("east", land.path("other"), land.bus.clone(), World::new(), options());
    let mut impostor = open_other().unwrap();
    wait_until("the impostor is refused", || matches!(impostor.tick(), Err(ZoneError::NameTaken { .. })));
    assert!(impostor.world().is_empty());
    drop(impostor);
    let mut east = land.open("east");
    tick_until("the parcel is there", &mut [&mut east], |zones| zones[0].world().len() == 1);
    drop(east);

    Zone::<Game>::reinstate("east", land.path("other"), World::new(), options()).unwrap();
    tick_until("the heir has the name", &mut [&mut open_other().unwrap()], |zones| zones[0].bus_error().is_none());
    let mut east = land.open("east");
    wait_until("the old journal is refused", || matches!(east.tick(), Err(ZoneError::NameTaken { .. })));
}

#[test]
#[ignore = "needs nats-server"]
fn a_login_is_needed_where_the_broker_asks_and_namespaces_keep_games_apart() {
    let mut broker = Broker::new();
    let address = broker.address();
    let bus = |options: NatsOptions| Bus::nats_with(&address, options).unwrap();
    broker.start_with(&[]);
    assert_bus_error_holds(bus(NatsOptions::new()), "start it with `-js`");

    broker.configure("authorization { user: realm, password: sesame }");
    broker.start();
    assert_bus_error_holds(bus(NatsOptions::new().user_and_password("realm", "barley")), "authorization");
    assert_a_note_passes(bus(NatsOptions::new().user_and_password("realm", "sesame")));

    broker.configure("authorization { token: sesame }");
    broker.start();
    assert_a_note_passes(bus(NatsOptions::new().token("sesame").namespace("second")));
}

#[test]
#[ignore = "needs nats-server"]
fn tls_is_checked_both_ways() {
    let mut broker = Broker::new();
    let (address, folder) = (broker.address(), broker.folder.path().to_owned());
    for name in ["server", "client"] {
        let made = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
        fs::write(folder.join(format!("{name}.pem")), made.cert.pem()).unwrap();
        fs::write(folder.join(format!("{name}.key")), made.signing_key.serialize_pem()).unwrap();
    }
    let trusting = |file: &str| {
        let options = NatsOptions::new().client_certificate(folder.join("client.pem"), folder.join("client.key"));
        Bus::nats_with(&address, options.root_certificate(folder.join(file))).unwrap()
    };
    broker.configure("tls { cert_file: server.pem, key_file: server.key, ca_file: client.pem, verify: true }");
    broker.start();
    assert_bus_error_holds(trusting("client.pem"), "certificate");
    assert_a_note_passes(trusting("server.pem"));
}
