//! Who counts as alive.

use std::io::Write;
use std::net::TcpListener;
use std::time::Duration;

use rift::net::websocket::{ConnectOptions, Connection};
use tokio_tungstenite::tungstenite::Message;

use crate::host::{Host, Player, eventually, option_of, options};
use crate::peer;

/// Long enough for a healthy peer on a busy machine.
const PATIENCE: Duration = Duration::from_secs(3);

const MOMENT: Duration = Duration::from_millis(100);

#[test]
fn a_client_that_does_not_read_is_dropped_whatever_it_sends() {
    let mut host = Host::with_witness(options().silence_timeout(PATIENCE));
    let (mute, _socket) = peer::joined(&mut host);
    let (hung, mut player) = host.join("never exchanges");
    let (talker, mut peer) = peer::joined(&mut host);
    host.tick_until(|host| {
        let pong = peer::frame(0x8a, &(host.beat() % 3).to_le_bytes());
        let _ = peer.get_mut().write_all(&[pong, peer::frame(0x82, &[1, 0, 0])].concat());
        std::thread::sleep(MOMENT);
        !host.server.is_connected(talker)
    });
    for client in [mute, hung, talker] {
        assert_eq!(option_of(&host.departure_of(client)), "silence_timeout");
    }
    assert!(player.end().to_string().contains("`silence_timeout`"));
}

#[test]
fn an_idle_connection_outlasts_the_timeout_of_either_end() {
    let pairs = [(PATIENCE, Duration::MAX), (Duration::MAX, PATIENCE)].map(|(on_server, on_client)| {
        let mut host = Host::new(options().silence_timeout(on_server));
        let mut player =
            Player::open(&host.url(), "idle", ConnectOptions::default().silence_timeout(on_client)).unwrap();
        host.admit("idle");
        player.reach(1);
        (host.listener.traffic().bytes_sent, host, player)
    });
    for (before, mut host, mut player) in pairs {
        // A ping or a pong from the server has ten bytes, and five of them span more than the timeout.
        eventually(|| (host.listener.traffic().bytes_sent >= before + 50).then_some(()));
        host.tick();
        player.reach(2);
        assert_eq!(host.departures, []);
    }
}

#[test]
fn a_client_gives_up_on_a_silent_server_at_each_stage() {
    let deaf = TcpListener::bind("127.0.0.1:0").unwrap();
    let (url, usual) = (format!("ws://{}", deaf.local_addr().unwrap()), ConnectOptions::default);
    let error = Connection::open_with(&url, "", usual().handshake_timeout(MOMENT)).unwrap_err();
    assert_eq!(option_of(&error), "handshake_timeout");

    let error = Connection::open_with(&peer::scripted_server(|_| {}), "", usual().login_timeout(MOMENT)).unwrap_err();
    assert_eq!(option_of(&error), "login_timeout");

    let url = peer::scripted_server(|peer| peer.send(Message::text("accepted")).unwrap());
    assert_eq!(option_of(&Player::open(&url, "", usual().silence_timeout(MOMENT)).unwrap().end()), "silence_timeout");
}
