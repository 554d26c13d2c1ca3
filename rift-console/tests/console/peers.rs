//! Peers that do not behave as `rift attach` does, each against a console or a listener of the test's own.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};

use crate::*;

fn connect(console: &Console) -> TcpStream {
    let stream = TcpStream::connect(console.address()).unwrap();
    stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    stream
}

/// All that the console says before it closes the connection.
fn reply_to(console: &Console, bytes: &[u8]) -> String {
    let (mut stream, mut reply) = (connect(console), String::new());
    stream.write_all(bytes).unwrap();
    stream.shutdown(Shutdown::Write).unwrap();
    stream.read_to_string(&mut reply).unwrap();
    reply
}

fn after_greeting(bytes: &[u8]) -> Vec<u8> {
    [format!("rift-console 1 {SECRET}\n").as_bytes(), bytes].concat()
}

#[test]
fn only_the_whole_token_admits() {
    let console = Console::open(options()).unwrap();
    for offered in ["", &SECRET[..15], &format!("{SECRET}0"), &format!("{SECRET}\0"), &SECRET.to_uppercase()] {
        let reply = reply_to(&console, format!("rift-console 1 {offered}\n").as_bytes());
        assert!(reply.starts_with("refused "), "{offered}: {reply}");
    }
    assert!(reply_to(&console, b"GET / HTTP/1.1\r\n").contains("use `rift attach`"));
    assert_eq!(reply_to(&console, &after_greeting(b"")), "ok 0\n");
}

#[test]
fn a_line_that_is_too_long_unfinished_or_no_text_is_never_run() {
    let mut host = Host::of(populated());
    assert!(reply_to(&host.console, &[b'a'; 513]).contains("512 bytes at most"));
    assert!(reply_to(&host.console, &after_greeting(&[b'a'; 65_537])).contains("65536 bytes at most"));
    assert!(reply_to(&host.console, &after_greeting(b"\xff\n")).contains("UTF-8"));
    assert_eq!(reply_to(&host.console, &after_greeting(b"set #1 health.current = 1")), "ok 0\n");
    host.assert_refused("status\nset #1 health.current = 1", "one line");
    host.assert_refused(&"a".repeat(65_537), "one line");
    assert_eq!(host.ask("show #1 health.current"), "health.current = 7");
}

#[test]
fn a_greeting_has_one_time_limit_however_its_bytes_trickle() {
    let console = Console::open(options().__timeouts(Duration::from_millis(50), Duration::from_secs(60))).unwrap();
    let mut stream = connect(&console);
    let trickle = |_: &usize| {
        thread::sleep(Duration::from_millis(10));
        stream.write_all(b"a").is_ok()
    };
    assert!((0..500).take_while(trickle).count() < 500);
}

#[test]
fn silent_strangers_make_room_for_an_operator() {
    let patience = Duration::from_secs(600);
    let console = Console::open(options().__timeouts(patience, patience)).unwrap();
    let mut strangers: Vec<_> = (0..20).map(|_| connect(&console)).collect();
    Session::connect(console.address(), &token()).unwrap();
    strangers[..5].iter_mut().for_each(|stream| assert_eq!(stream.read(&mut [0]).unwrap(), 0));
}

#[test]
fn a_ninth_session_is_turned_away_until_one_leaves() {
    let console = Console::open(options()).unwrap();
    let attach = || Session::connect(console.address(), &token());
    let mut sessions: Vec<_> = (0..8).map(|_| attach().unwrap()).collect();
    assert!(matches!(attach(), Err(ConsoleError::Denied { reason, .. }) if reason.contains("8 sessions")));
    sessions.pop();
    assert!((0..1_000).any(|_| attach().is_ok()));
}

#[test]
fn a_peer_that_never_reads_holds_up_neither_the_world_nor_another_operator() {
    let mut world = populated();
    world.spawn(Bag { items: vec!["x".repeat(1 << 19)], owner: None, counts: BTreeMap::new() });
    let mut host = Host::of(world);
    let mut deaf = connect(&host.console);
    deaf.write_all(&after_greeting("show #3\n".repeat(100).as_bytes())).unwrap();
    (0..30).for_each(|_| assert_eq!(host.ask("show #2 health.max"), "health.max = 5"));
}

#[test]
fn dropping_a_console_ends_its_sessions_and_frees_its_port() {
    let Host { console, mut session, .. } = Host::of(World::new());
    let address = console.address();
    assert!(matches!(Console::open(options().address(address)), Err(ConsoleError::Listen { .. })));
    drop(console);
    assert!(session.ask("status").is_err());
    assert_eq!(Console::open(options().address(address)).unwrap().address(), address);
}

#[test]
fn a_session_trusts_no_console() {
    let outcome_with = |reply: &'static str| {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap();
        let mock = thread::spawn(move || {
            let (mut stream, _) = listener.accept().unwrap();
            stream.write_all(reply.as_bytes()).unwrap();
            _ = stream.read_to_end(&mut Vec::new());
        });
        let error = Session::connect(address, &token()).unwrap_err();
        mock.join().unwrap();
        error.to_string()
    };
    assert_eq!(outcome_with("refused 4\n\u{1b}[2J"), r"\u{1b}[2J");
    for reply in ["ok 99999999999\n", "HTTP/1.1 400 Bad Request\r\n"] {
        assert!(outcome_with(reply).contains("no Rift console"));
    }
}
