//! The caravan on a bus that drops, repeats, delays, reorders and damages frames, with zones that crash at every step.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::Duration;

use rift::zones::__private::{Bytes, Endpoint, Identity, Status, Transport};

use crate::caravan::{self, Caravan, IN_TICK, Roam, ZONES};
use crate::*;

/// Where in its tick a zone can crash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Step {
    /// The frames are off the bus, and not in the world.
    Received,
    /// Entities have arrived and left, and the journal has none of it.
    Ticked,
    /// The tick is in the journal, and nobody has been told.
    Committed,
    /// Some of its frames are on the bus.
    Sending,
    Done,
}

const STEPS: [Step; 5] = [Step::Received, Step::Ticked, Step::Committed, Step::Sending, Step::Done];

struct Weather {
    rng: Rng,
    round: u64,
    /// Each with the round in which it is due, and its zone.
    frames: Vec<(u64, String, Bytes)>,
    is_stormy: bool,
    is_up: bool,
    session: u64,
    crash_at: Option<Step>,
}

thread_local! {
    static WEATHER: RefCell<Option<Weather>> = const { RefCell::new(None) };
}

fn weather<R>(work: impl FnOnce(&mut Weather) -> R) -> R {
    WEATHER.with_borrow_mut(|weather| work(weather.as_mut().unwrap()))
}

/// It unwinds without the panic hook, which would print each crash.
fn reach(step: Step) {
    if weather(|weather| weather.crash_at == Some(step) && (step != Step::Sending || weather.rng.chance(0.5))) {
        resume_unwind(Box::new(step));
    }
}

struct Stormy(String);

impl Transport for Stormy {
    fn join(&self, zone: &str, _: Identity) -> Result<Box<dyn Endpoint>, ZoneError> {
        Ok(Box::new(Self(zone.into())))
    }
}

impl Endpoint for Stormy {
    fn status(&self) -> Status {
        match weather(|weather| weather.is_up.then_some(weather.session)) {
            Some(session) => Status::Up { session, largest_frame: 4096, patience: Duration::ZERO },
            None => Status::Down("a storm".into()),
        }
    }

    fn receive(&mut self) -> Vec<Bytes> {
        let frames = weather(|Weather { rng, round, frames, is_up, .. }| {
            let mut due: Vec<_> =
                frames.extract_if(.., |(due, zone, _)| *is_up && due <= round && *zone == self.0).collect();
            rng.shuffle(&mut due);
            due.into_iter().map(|(.., frame)| frame).collect()
        });
        reach(Step::Received);
        frames
    }

    fn acknowledge(&mut self) {
        reach(Step::Committed);
    }

    fn send(&mut self, to: &str, frame: Bytes) {
        assert!(frame.len() <= 4096);
        weather(|Weather { rng, round, frames, is_stormy, .. }| {
            if !*is_stormy {
                return frames.push((*round, to.into(), frame));
            }
            for _ in 0..*rng.pick(&[0, 1, 1, 1, 1, 1, 1, 2, 3]).unwrap() {
                let mut bytes = frame.to_vec();
                if rng.chance(0.02) {
                    bytes[rng.range(0..frame.len())] ^= 1 << rng.range(0..8);
                }
                frames.push((*round + rng.pick(&[0, 0, 0, 0, 0, 0, 1, 1, 3, 40]).unwrap(), to.into(), bytes.into()));
            }
        });
        reach(Step::Sending);
    }
}

/// Returns how many entities and events have travelled.
fn simulate(seed: u64, crashes: &mut BTreeMap<Step, u32>) -> u64 {
    let (mut rng, frames) = (Rng::new(seed), Vec::new());
    let calm =
        Weather { rng: Rng::new(!seed), round: 0, frames, is_stormy: true, is_up: true, session: 0, crash_at: None };
    WEATHER.set(Some(calm));
    IN_TICK.set(Some(|| reach(Step::Ticked)));
    let land = Land::on(Bus::__over(Stormy(String::new())));
    let open = |index| caravan::open(index, land.folder.path(), land.bus.clone());

    let mut zones: [Option<Zone<Caravan>>; 3] = Default::default();
    for _ in 0..250 {
        weather(|weather| {
            weather.round += 1;
            if rng.chance(if weather.is_up { 0.02 } else { 0.2 }) {
                (weather.is_up, weather.session) = (!weather.is_up, weather.session + 1);
                if rng.chance(0.3) {
                    weather.frames.clear();
                }
            }
        });
        for (index, slot) in zones.iter_mut().enumerate() {
            // Zones tick at different rates, and one that has crashed stays down for a while.
            if rng.chance(if slot.is_some() { 0.1 } else { 0.5 }) {
                continue;
            }
            let zone = slot.get_or_insert_with(|| open(index));
            weather(|weather| weather.crash_at = rng.chance(0.07).then(|| *rng.pick(&STEPS).unwrap()));
            if let Err(panic) = catch_unwind(AssertUnwindSafe(|| zone.tick().map(|()| reach(Step::Done)).unwrap())) {
                *crashes.entry(*panic.downcast().unwrap_or_else(|other| resume_unwind(other))).or_default() += 1;
                *slot = None;
            }
            weather(|weather| weather.crash_at = None);
        }
    }

    // The frames that were delayed still come.
    weather(|weather| (weather.is_stormy, weather.is_up) = (false, true));
    let mut zones: Vec<_> = (0..ZONES.len()).map(|index| zones[index].take().unwrap_or_else(|| open(index))).collect();
    zones.iter_mut().for_each(|zone| zone.emit(Roam(false)));
    for _ in 0..45 {
        weather(|weather| weather.round += 1);
        zones.iter_mut().for_each(|zone| zone.tick().unwrap());
    }
    assert!(weather(|weather| weather.frames.is_empty()), "zones that have nothing to say fall silent");
    caravan::audit(&zones)
}

#[test]
fn each_entity_and_event_arrives_once_and_in_order_whatever_the_bus_and_the_zones_do() {
    let seeds = std::env::var("RIFT_TEST_SEEDS").map_or(4, |seeds| seeds.parse().unwrap());
    let mut crashes = BTreeMap::new();
    let journeys: u64 = (0..seeds).map(|seed| simulate(seed, &mut crashes)).sum();
    println!("{journeys} entities and events travelled, through these crashes: {crashes:?}");
    assert!(
        journeys > 300 * seeds && STEPS.iter().all(|step| crashes[step] >= 5 * seeds as u32),
        "{journeys} {crashes:?}"
    );
}
