//! `wss://`, with certificates that the tests sign themselves.

use rift::net::websocket::{ConnectOptions, Connection, Listener, SocketError};

use crate::host::{Banner, Host, Player, options};

/// A certificate and its key.
fn self_signed(name: &str) -> (String, String) {
    let made = rcgen::generate_simple_self_signed([name.to_owned()]).unwrap();
    (made.cert.pem(), made.signing_key.serialize_pem())
}

/// A host, its URL, and options that trust it.
fn secure_host(name: &str) -> (Host, String, ConnectOptions) {
    let (certificate, key) = self_signed(name);
    let host = Host::new(options().tls(&certificate, key));
    let url = format!("wss://{}", host.listener.address());
    (host, url, ConnectOptions::default().root_certificate(certificate))
}

#[test]
fn a_trusted_certificate_carries_a_game() {
    let (mut host, url, trusting) = secure_host("127.0.0.1");
    host.banner_bytes = 300_000;
    let mut player = Player::open(&url, "player", trusting).unwrap();
    let id = host.admit("player");
    player.reach(1);
    assert_eq!(player.mirror.resource::<Banner>(), host.world.resource::<Banner>());
    host.banner_bytes = 0;
    player.say("hello");
    host.tick_until(|host| host.log().said == [(id, "hello".to_owned())]);
    host.listener.kick(id, "enough");
    assert!(player.end().to_string().ends_with("enough"));
}

#[test]
fn no_login_goes_to_an_untrusted_or_misnamed_server() {
    for (name, is_trusted) in [("127.0.0.1", false), ("another.test", true)] {
        let (mut host, url, trusting) = secure_host(name);
        let options = if is_trusted { trusting } else { ConnectOptions::default() };
        let error = Connection::open_with(&url, "secret", options).unwrap_err();
        assert!(matches!(error, SocketError::Tls { .. }) && error.to_string().contains("root_certificate"), "{error}");
        host.tick();
        assert_eq!(host.joined, []);
    }
}

#[test]
fn both_ends_must_agree_on_tls() {
    let ((secure, ..), plain) = (secure_host("127.0.0.1"), Host::new(options()));
    for url in [secure.url(), plain.url().replace("ws:", "wss:")] {
        assert!(matches!(Connection::open(&url, ""), Err(SocketError::Connect { .. })), "{url}");
    }
}

#[test]
fn an_unusable_certificate_or_key_is_an_error_and_a_key_is_never_printed() {
    let ((certificate, key), (_, other_key)) = (self_signed("a.test"), self_signed("b.test"));
    for (certificate, key) in [("cert.pem", &*key), (&certificate, "key.pem"), (&certificate, &other_key)] {
        assert!(matches!(Listener::open(options().tls(certificate, key), |_| Ok(())), Err(SocketError::Tls { .. })));
    }
    assert_eq!(format!("{:?}", options().tls(&certificate, key)), format!("{:?}", options().tls("", "")));
}
