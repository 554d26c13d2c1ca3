//! What a zone that is down costs the others.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use rift::zones::__private::{Bytes, Endpoint, Identity, Status, Transport};

use crate::*;

const TICKS_IN_AN_HOUR: u32 = 6000;

/// A bus that counts the bytes put on it, and drops them.
#[derive(Clone, Default)]
struct Drain(Arc<AtomicUsize>);

impl Transport for Drain {
    fn join(&self, _: &str, _: Identity) -> Result<Box<dyn Endpoint>, ZoneError> {
        Ok(Box::new(self.clone()))
    }
}

impl Endpoint for Drain {
    fn status(&self) -> Status {
        Status::Up { session: 0, largest_frame: 1 << 20, patience: Duration::ZERO }
    }

    fn receive(&mut self) -> Vec<Bytes> {
        Vec::new()
    }

    fn send(&mut self, _: &str, frame: Bytes) {
        self.0.fetch_add(frame.len(), Relaxed);
    }
}

#[test]
fn an_hour_without_a_zone_costs_its_sender_only_the_outbox() {
    const CARGO: usize = 4000;
    let drain = Drain::default();
    let mut land = Land::on(Bus::__over(drain.clone()));
    let mut west = land.open("west");
    for number in 0..TICKS_IN_AN_HOUR {
        west.emit(ship("east", 1, CARGO));
        west.emit(note("east", number));
        west.tick().unwrap();
    }
    assert_eq!((west.in_transit(), west.world().len()), (2 * TICKS_IN_AN_HOUR as usize, 0));
    // The window of 8 MiB, and a reminder of under 100 bytes in each tick at most. Nothing is repeated.
    assert!(drain.0.load(Relaxed) < (8 << 20) + 100 * TICKS_IN_AN_HOUR as usize);
    let mut save = Vec::new();
    west.world().save(&mut save).unwrap();
    assert!(save.len() < (CARGO + 400) * TICKS_IN_AN_HOUR as usize);

    drop(west);
    land.bus = Bus::local();
    let (mut west, mut east) = (land.open("west"), land.open("east"));
    tick_all(&mut [&mut west, &mut east], 5);
    assert_eq!((west.in_transit(), east.world().len()), (0, TICKS_IN_AN_HOUR as usize));
    assert!(numbers_heard(&east).into_iter().eq(0..TICKS_IN_AN_HOUR));
}

#[test]
fn a_full_outbox_hands_back_what_does_not_fit_and_spares_other_zones() {
    let land = Land::new();
    let mut west = land.open_with::<Game>("west", options().outbox_bytes(10_000));
    west.emit(ship("east", 5, 3000));
    west.emit(ship("north", 1, 3000));
    west.tick().unwrap();
    (0..20).for_each(|number| west.emit(note("east", number)));
    tick_all(&mut [&mut west], 2);

    let Heard { returns, undelivered, .. } = heard(&west).clone();
    assert!(returns.iter().map(|it| west.world().get::<Gold>(it.entity).unwrap().0).eq([3, 4]));
    assert!(returns[0].reason.contains("raise `ZoneOptions::outbox_bytes` from 10000"));
    let handed_back: Vec<u32> = undelivered.iter().map(|it| it.event::<Note>().unwrap().number).collect();
    assert!(!handed_back.is_empty());

    // The ticks replay under the limit that they ran with, whatever the new one is.
    drop(west);
    let (mut west, mut east, mut north) = (land.open("west"), land.open("east"), land.open("north"));
    tick_all(&mut [&mut west, &mut east, &mut north], 3);
    assert_eq!([&west, &east, &north].map(|zone| zone.world().len()), [2, 3, 1]);
    assert!(numbers_heard(&east).into_iter().chain(handed_back).eq(0..20));
}
