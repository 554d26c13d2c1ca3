//! The way from a TCP connection to an accepted login.

use std::io::Write;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::Duration;

use rift::net::websocket::{Connection, ListenOptions};
use tokio_tungstenite::tungstenite::Message;

use crate::host::{DEADLINE, Host, eventually, options};
use crate::peer;

#[test]
fn a_refused_or_panicking_login_affects_no_other() {
    let mut host = Host::with_login(options().login_threads(1), |login| match login {
        "wrong" => Err("wrong secret\x1b[2J".into()),
        "panic" => panic!("a detail of the database"),
        _ => Ok(login.into()),
    });
    assert_eq!(host.refusal_of("wrong"), "wrong secret\u{fffd}[2J");
    assert_eq!(host.refusal_of("panic"), "the server has failed to check this login");
    host.join("right");
    assert_eq!(host.joined.len(), 1);
}

#[test]
fn a_login_must_be_short_text() {
    let mut host = Host::new(options());
    assert!(host.refusal_of(&"a".repeat(1025)).contains("`login_bytes` of 1024"));
    assert!(host.refusal_of(&"a".repeat(20_000)).contains("`message_bytes` of 16384"));
    let mut peer = peer::upgraded(&host);
    peer.send(Message::binary(vec![1])).unwrap();
    assert!(peer::refusal(&mut peer).contains("must be the login"));
    host.join(&"a".repeat(1024));
    assert_eq!(host.joined.len(), 1);
}

#[test]
fn a_connection_that_never_logs_in_is_dropped() {
    let host = Host::new(options().handshake_timeout(Duration::from_secs(1)));
    let (mut mute, mut unfinished, mut upgraded) = (peer::tcp(&host), peer::tcp(&host), peer::upgraded(&host));
    unfinished.write_all(b"GET / HTTP/1.1\r\nHost: ").unwrap();
    assert!(peer::refusal(&mut upgraded).contains("`handshake_timeout`"));
    for stream in [&mut mute, &mut unfinished, upgraded.get_mut()] {
        peer::assert_hung_up(stream);
    }
}

#[test]
fn garbage_or_a_flood_before_the_login_is_dropped_without_a_timeout() {
    let mut host = Host::with_witness(options().handshake_timeout(Duration::MAX));
    let mut garbage = peer::tcp(&host);
    garbage.write_all(&[0xff; 200]).unwrap();
    peer::assert_hung_up(&mut garbage);
    let flood = peer::flood(&peer::upgraded(&host), &peer::frame(0x89, b"ping"));
    host.tick_until(|_| flood.is_finished());
    assert!(host.listener.traffic().bytes_received < 512 << 10);
    assert_eq!(host.joined.len(), 1);
}

#[test]
fn idle_connections_cannot_lock_out_a_player() {
    let mut host = Host::new(options().pending_connections(4).handshake_timeout(Duration::MAX));
    let mut idle: Vec<_> = (0..20).map(|_| peer::tcp(&host)).collect();
    host.join("player");
    idle[..17].iter_mut().for_each(peer::assert_hung_up);
}

#[test]
fn a_full_server_refuses_until_someone_leaves() {
    let mut host = Host::with_witness(options().connections(2));
    let (id, second) = host.join("second");
    assert!(host.refusal_of("third").contains("full"));
    drop(second);
    host.departure_of(id);
    let _third = eventually(|| Connection::open(&host.url(), "third").ok());
    host.admit("third");
    assert_eq!(host.server.clients().len(), 2);
}

#[test]
fn a_crowd_takes_turns_at_the_login_function() {
    let (running, most) = (AtomicUsize::new(0), Arc::new(AtomicUsize::new(0)));
    let noted = most.clone();
    let mut host = Host::with_login(options().login_threads(3), move |login| {
        noted.fetch_max(running.fetch_add(1, SeqCst) + 1, SeqCst);
        thread::sleep(Duration::from_millis(10));
        running.fetch_sub(1, SeqCst);
        Ok(login.into())
    });
    let open = |url: String| thread::spawn(move || Connection::open(&url, "one of many").unwrap());
    let crowd: Vec<_> = (0..40).map(|_| open(host.url())).collect();
    host.tick_until(|host| host.server.clients().len() == crowd.len());
    assert!(most.load(SeqCst) <= 3);
}

/// A host whose login function reports each call. The login `slow` then blocks until the sender is dropped.
fn host_with_slow_login(options: ListenOptions) -> (Host, mpsc::Receiver<String>, mpsc::Sender<()>) {
    let ((called, calls), (release, released)) = (mpsc::channel(), mpsc::channel());
    let released = Mutex::new(released);
    let host = Host::with_login(options.login_threads(1).io_threads(1), move |login| {
        called.send(login.to_owned()).unwrap();
        if login == "slow" {
            let _ = released.lock().unwrap().recv();
        }
        Ok(login.into())
    });
    (host, calls, release)
}

#[test]
fn a_slow_login_delays_no_player_and_one_who_leaves_the_queue_costs_no_turn() {
    let (mut host, calls, release) = host_with_slow_login(options());
    host.add_witness();
    let (mut slow, mut impatient) = (peer::upgraded(&host), peer::upgraded(&host));
    slow.send(Message::text("slow")).unwrap();
    assert_eq!([(); 2].map(|()| calls.recv_timeout(DEADLINE).unwrap()), ["witness", "slow"]);
    impatient.send(Message::text("impatient")).unwrap();
    impatient.close(None).unwrap();
    peer::assert_hung_up(impatient.get_mut());
    host.tick_until(|host| host.beat() == 10);

    drop(release);
    assert_eq!(slow.read().unwrap(), Message::text("accepted"));
    host.join("last");
    assert_eq!(calls.try_iter().collect::<Vec<_>>(), ["last"]);
}

#[test]
fn a_login_that_takes_too_long_is_refused() {
    let (host, _calls, _release) = host_with_slow_login(options().login_timeout(Duration::from_millis(50)));
    assert!(host.refusal_of("slow").contains("`login_timeout`"));
}

/// It runs itself in a process with few descriptors, so that the other tests keep theirs.
#[cfg(unix)]
#[test]
fn a_lack_of_descriptors_does_not_end_the_listener() {
    if !crate::alone::is_alone() {
        return crate::alone::run_alone("ulimit -n 64");
    }
    let mut host = Host::with_witness(options());
    let mut files: Vec<_> = std::iter::from_fn(|| std::fs::File::open("/dev/null").ok()).collect();
    files.pop();
    let stream = peer::tcp(&host);
    host.tick_until(|host| host.beat() == 30);
    drop(files);
    let mut peer = tokio_tungstenite::tungstenite::client(host.url(), stream).unwrap().0;
    peer.send(Message::text("patient")).unwrap();
    assert_eq!(peer.read().unwrap(), Message::text("accepted"));
}
