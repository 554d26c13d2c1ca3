//! What a peer can make the process allocate.

#![allow(unsafe_code, reason = "an allocator is an unsafe trait")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::Write;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use rift::net::websocket::Connection;

use crate::alone::{is_alone, run_alone};
use crate::host::{Host, option_of, options};
use crate::peer;

static HELD: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);

/// Counts over all threads, since the sockets have their own.
struct PeakCounter;

#[global_allocator]
static COUNTER: PeakCounter = PeakCounter;

// SAFETY: `System` does all the work, and gets each argument as it came.
unsafe impl GlobalAlloc for PeakCounter {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        PEAK.fetch_max(HELD.fetch_add(layout.size(), Relaxed) + layout.size(), Relaxed);
        // SAFETY: the caller vouches for `layout`.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        HELD.fetch_sub(layout.size(), Relaxed);
        // SAFETY: `block` came from `alloc` above, and so from `System`.
        unsafe { System.dealloc(block, layout) }
    }
}

#[track_caller]
fn assert_grows_less_than(bytes: usize, work: impl FnOnce()) {
    let before = HELD.load(Relaxed);
    PEAK.store(before, Relaxed);
    work();
    let growth = PEAK.load(Relaxed) - before;
    println!("the peak is {growth} bytes higher");
    assert!(growth < bytes);
}

#[test]
fn a_client_that_stalls_costs_a_few_updates() {
    if !is_alone() {
        return run_alone("true");
    }
    let mut host = Host::with_witness(options().silence_timeout(Duration::MAX));
    host.banner_bytes = 32 << 10;
    let (id, _stalled) = peer::joined(&mut host);
    assert_grows_less_than(512 << 10, || host.tick_until(|host| host.beat() == 300));
    assert!(host.server.is_connected(id));
}

#[test]
fn floods_are_not_kept_even_without_limits_on_the_rate() {
    if !is_alone() {
        return run_alone("true");
    }
    let unlimited = options().messages_per_second(usize::MAX).bytes_per_second(usize::MAX);
    let mut host = Host::with_witness(unlimited.silence_timeout(Duration::MAX));
    let [(talker, inputs), (_, pings)] = [(); 2].map(|()| peer::joined(&mut host));
    assert_grows_less_than(512 << 10, || {
        peer::flood(&inputs, &peer::frame(0x82, &[1, 0, 1, b'a']));
        peer::flood(&pings, &peer::frame(0x89, &[0; 125]));
        // The game stands still meanwhile, so nothing empties the inbox.
        crate::host::eventually(|| (host.listener.traffic().bytes_received > 4 << 20).then_some(()));
        assert!(host.departure_of(talker).to_string().contains("inputs_per_update"));
    });
}

#[test]
fn an_oversized_frame_is_refused_by_its_header() {
    if !is_alone() {
        return run_alone("true");
    }
    let mut host = Host::with_witness(options());
    let (id, mut peer) = peer::joined(&mut host);
    assert_grows_less_than(64 << 10, || {
        peer.get_mut().write_all(&[&[0x82, 0xff][..], &(8u64 << 20).to_be_bytes(), &[0; 4]].concat()).unwrap();
        assert_eq!(option_of(&host.departure_of(id)), "message_bytes");
    });
}

#[test]
fn connections_that_never_log_in_cost_no_more_than_the_lobby_holds() {
    if !is_alone() {
        return run_alone("true");
    }
    let mut host = Host::with_witness(options().pending_connections(4).handshake_timeout(Duration::MAX));
    let unfinished = [b"GET / HTTP/1.1\r\nHost: ".as_slice(), &[b'a'; 16 << 10]].concat();
    let mut streams = Vec::with_capacity(100);
    assert_grows_less_than(512 << 10, || {
        for _ in 0..100 {
            streams.push(peer::tcp(&host));
            streams.last().unwrap().write_all(&unfinished).unwrap();
            host.tick();
        }
        streams[..96].iter_mut().for_each(peer::assert_hung_up);
    });
}

#[test]
fn both_ends_of_a_connection_are_small() {
    if !is_alone() {
        return run_alone("true");
    }
    let mut host = Host::with_witness(options());
    assert_grows_less_than(100 * (24 << 10), || {
        let crowd: Vec<_> = (0..100).map(|_| Connection::open(&host.url(), "").unwrap()).collect();
        host.tick();
        assert_eq!(host.server.clients().len(), crowd.len() + 1);
    });
}
