//! A peer that breaks the rules is dropped and told why, while a witness gets every tick.

use std::io::Write;

use rift::net::NetError;
use rift::net::websocket::{ConnectOptions, ListenOptions, SocketError};
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::CloseFrame;

use crate::host::{Host, Player, option_of, options};
use crate::peer::{self, frame};

#[test]
fn garbage_is_refused() {
    let mut host = Host::with_witness(options());
    let no_input = frame(0x82, &[0xff; 9]);
    let (empty, text, unmasked, unknown_kind) = (frame(0x82, &[]), frame(0x81, b"hi"), vec![0x82, 0], frame(0x83, &[]));
    for bytes in [no_input, empty, text, unmasked, unknown_kind] {
        let (id, mut peer) = peer::joined(&mut host);
        peer.get_mut().write_all(&bytes).unwrap();
        let why = host.departure_of(id);
        assert!(matches!(why, SocketError::Net(NetError::Malformed { .. })), "{bytes:?}: {why}");
        assert!(peer::refusal(&mut peer).ends_with(&why.to_string()));
        peer::assert_hung_up(peer.get_mut());
    }
    assert_eq!(host.log().said, []);
}

#[test]
fn an_input_past_either_limit_on_size_is_refused() {
    let mut host = Host::with_witness(options());
    for (len, words) in [(5_000, "the limit is 4096"), (50_000, "`message_bytes`")] {
        let (id, mut player) = host.join("talker");
        player.say(&"a".repeat(len));
        assert!(host.departure_of(id).to_string().contains(words));
        assert!(player.end().to_string().contains(words));
    }
}

/// Why a client is dropped that sends `first`, and then `repeated` without end.
fn end_of_flood(options: ListenOptions, first: &[u8], repeated: &[u8]) -> SocketError {
    let mut host = Host::with_witness(options);
    let (id, mut peer) = peer::joined(&mut host);
    peer.get_mut().write_all(first).unwrap();
    let flood = peer::flood(&peer, repeated);
    host.tick_until(|_| flood.is_finished());
    host.departure_of(id)
}

#[test]
fn a_flood_of_inputs_is_dropped() {
    let why = end_of_flood(options(), &[], &frame(0x82, &[1, 0, 0])).to_string();
    assert!(why.contains("messages_per_second") || why.contains("inputs_per_update"), "{why}");
}

#[test]
fn a_flood_of_pings_is_dropped() {
    assert_eq!(option_of(&end_of_flood(options(), &[], &frame(0x89, &[]))), "messages_per_second");
}

#[test]
fn a_message_that_never_ends_is_dropped() {
    let start = frame(0x02, &[]);
    assert_eq!(option_of(&end_of_flood(options(), &start, &frame(0, &[0; 100]))), "message_bytes");
    assert_eq!(
        option_of(&end_of_flood(options().bytes_per_second(10_000), &start, &frame(0, &[]))),
        "bytes_per_second"
    );
}

#[test]
fn a_server_cannot_put_control_codes_in_an_error() {
    let refusal = Message::binary(b"\x04\x05\x1b[2J\n".to_vec());
    let close = Message::Close(Some(CloseFrame { code: 1000.into(), reason: "\x1b[2J\n".into() }));
    for last in [refusal, close] {
        for messages in [vec![last.clone()], vec![Message::text("accepted"), last]] {
            let url =
                peer::scripted_server(|peer| messages.into_iter().for_each(|message| peer.send(message).unwrap()));
            let error = Player::open(&url, "", ConnectOptions::default()).map_or_else(|error| error, |mut it| it.end());
            assert!(error.to_string().ends_with(": \u{fffd}[2J\u{fffd}"), "{error:?}");
        }
    }
}

#[test]
fn a_client_limits_what_it_reads() {
    let mut host = Host::new(options());
    host.banner_bytes = 100_000;
    let mut player = Player::open(&host.url(), "", ConnectOptions::default().message_bytes(50_000)).unwrap();
    host.tick();
    assert_eq!(option_of(&player.end()), "message_bytes");
}
