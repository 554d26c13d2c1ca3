//! Clients that behave.

use std::io::ErrorKind;
use std::net::{Ipv4Addr, TcpListener};
use std::time::Duration;

use rift::net::websocket::{Connection, ListenOptions, Listener, SocketError};
use rift::net::{Client, NetError, replicate};
use rift::prelude::*;

use crate::host::{Banner, Beat, DEADLINE, Host, eventually, options};

#[test]
fn inputs_arrive_in_order_and_news_reaches_everyone() {
    let mut host = Host::with_witness(options());
    let (id, mut player) = host.join("player");
    ["one", "two", "three"].into_iter().for_each(|word| player.say(word));
    host.tick_until(|host| host.log().said.len() == 3);
    assert_eq!(host.log().said, ["one", "two", "three"].map(|word| (id, word.to_owned())));
    host.tick_until(|host| player.exchange().is_ok() && player.beat() >= host.beat() - 1);
    assert_eq!(player.client.id(), Some(id));
}

#[test]
fn a_long_message_arrives_whole_and_both_ends_count_the_same_bytes() {
    let mut host = Host::new(options().silence_timeout(Duration::MAX));
    host.banner_bytes = 1 << 20;
    let (_, mut player) = host.join("player");
    player.reach(1);
    assert_eq!(player.mirror.resource::<Banner>(), host.world.resource::<Banner>());
    assert!(!player.connection.wait(Duration::from_millis(1)));
    eventually(|| {
        let (here, there) = (host.listener.traffic(), player.connection.traffic());
        ((here.bytes_sent, here.bytes_received) == (there.bytes_received, there.bytes_sent)).then_some(())
    });
    assert!((1 << 20..(1 << 20) + 2000).contains(&host.listener.traffic().bytes_sent));
}

#[test]
fn the_changes_for_a_slow_client_merge() {
    let mut host = Host::new(options().silence_timeout(DEADLINE * 10));
    host.banner_bytes = 64 << 10;
    let (_, mut slow) = host.join("slow");
    host.add_witness();
    host.tick_until(|host| host.beat() == 200);
    host.tick_until(|_| slow.exchange().is_ok() && slow.beat() > 200);
    let (merged, whole) = (slow.connection.traffic(), host.witnesses[0].connection.traffic());
    assert!(whole.bytes_received - merged.bytes_received > 100 * (64 << 10), "{merged:?} of {whole:?}");
}

#[test]
fn another_protocol_is_named_at_both_ends() {
    replicate! { Other { resources(Beat) } }
    let mut host = Host::with_witness(options());
    let mut connection = Connection::open(&host.url(), "other").unwrap();
    let (mut client, mut mirror) = (Client::<Other>::new(), World::new());
    connection.exchange(&mut client, &mut mirror).unwrap();
    let id = host.admit("other");
    let on_server = host.departure_of(id);
    let on_client = eventually(|| connection.exchange(&mut client, &mut mirror).err());
    for error in [&on_server, &on_client] {
        assert!(matches!(error, SocketError::Net(NetError::DifferentProtocol { .. })), "{error}");
    }
    assert!(on_client.to_string().contains("where the other has the resource `banner`"), "{on_client}");
}

#[test]
fn the_default_address_is_loopback_and_a_taken_port_is_an_error() {
    let host = Host::new(options());
    let address = host.listener.address();
    assert_eq!(address.ip(), Ipv4Addr::LOCALHOST);
    let error = Listener::open(ListenOptions::port(address.port()), |_| Ok(())).unwrap_err();
    assert!(matches!(error, SocketError::Listen { kind: ErrorKind::AddrInUse, .. }));
    assert!(rift::Error::from(error).to_string().starts_with(&format!("cannot listen at {address}")));
}

#[test]
fn a_bad_url_is_an_error() {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = server.local_addr().unwrap();
    for url in [
        String::new(),
        "ws://".into(),
        address.to_string(),
        format!("http://{address}"),
        format!("ws://{address}00000"),
    ] {
        assert!(matches!(Connection::open(&url, ""), Err(SocketError::BadUrl { .. })), "{url}");
    }
}
