//! The ways in which a connection ends in good order.

use rift::net::websocket::{ListenOptions, Listener, SocketError};

use crate::host::{DEADLINE, Host, eventually, options};
use crate::peer;

#[test]
fn a_kicked_client_learns_why_and_its_inputs_are_dropped() {
    let mut host = Host::with_witness(options());
    let (id, mut player) = host.join("rude");
    player.say("too late");
    eventually(|| {
        let sent = player.connection.traffic().bytes_sent + host.witnesses[0].connection.traffic().bytes_sent;
        (host.listener.traffic().bytes_received == sent).then_some(())
    });
    host.listener.kick(id, "be polite");
    assert!(host.server.is_connected(id));
    host.tick();
    assert_eq!((&host.log().left, &host.log().said), (&vec![id], &vec![]));

    let error = player.end();
    assert_eq!(error.to_string(), "the server has refused this client: be polite");
    assert!(player.connection.wait(DEADLINE));
    assert_eq!(player.exchange(), Err(error));
    host.listener.kick(id, "again");
    host.tick();
    assert_eq!(host.departures.len(), 1);
}

#[test]
fn the_last_inputs_of_a_client_that_leaves_count() {
    let mut host = Host::with_witness(options());
    let (id, mut player) = host.join("leaving");
    player.say("goodbye");
    player.connection.close();
    assert!(matches!(host.departure_of(id), SocketError::Closed { .. }));
    assert_eq!(host.log().said, [(id, "goodbye".to_owned())]);
}

#[test]
fn a_socket_that_vanishes_is_disconnected() {
    let mut host = Host::with_witness(options());
    let (id, _) = peer::joined(&mut host);
    assert!(matches!(host.departure_of(id), SocketError::Closed { .. }));
}

#[test]
fn a_disconnect_on_the_server_closes_the_socket() {
    let mut host = Host::new(options());
    let (id, mut player) = host.join("player");
    host.server.disconnect(&mut host.world, id);
    host.tick();
    assert_eq!(player.end().to_string(), "the connection is closed: the server has disconnected this client");
    assert_eq!(host.log().left, [id]);
}

#[test]
fn closing_tells_everyone_and_frees_the_port() {
    let mut host = Host::new(options());
    let (id, mut player) = host.join("player");
    let (stalled, _socket) = peer::joined(&mut host);
    let mut pending = peer::tcp(&host);
    host.listener.close(&mut host.server, &mut host.world);
    assert_eq!(player.end().to_string(), "the connection is closed: the server has shut down");
    assert_eq!(player.beat(), host.beat());
    peer::assert_hung_up(&mut pending);
    host.tick();
    assert_eq!(host.log().left, [id, stalled]);
    eventually(|| Listener::open(ListenOptions::port(host.listener.address().port()), |_| Ok(())).ok());
}

#[test]
fn dropping_the_listener_cuts_its_connections() {
    let (_, mut player) = Host::new(options()).join("player");
    assert!(matches!(player.end(), SocketError::Closed { .. }));
}
