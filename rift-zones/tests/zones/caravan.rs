//! A game that keeps its own books, to be played while things go wrong.
//!
//! Each zone numbers all that it sends to another, entities and events in one series, and counts what it takes from each.
//! So a loss, a repeat or a change of order shows at once, without a look at the zones' ledgers.

use std::collections::BTreeMap;

use crate::*;

pub const ZONES: [&str; 3] = ["west", "east", "north"];
const TRAVELLERS_OF_A_ZONE: u32 = 12;

#[rift::component]
struct Traveller {
    number: u32,
    /// Its number in the series of its last journey.
    serial: u64,
}

#[rift::event]
struct Greeting {
    from: String,
    serial: u64,
}

/// From outside: whether to send anything.
#[rift::event]
pub struct Roam(pub bool);

#[rift::resource]
pub struct Books {
    own: usize,
    roams: bool,
    sent: BTreeMap<String, u64>,
    pub taken: BTreeMap<String, u64>,
    faults: Vec<String>,
}

impl Books {
    /// Picks another zone, and gives the next number for it.
    fn address(&mut self, rng: &mut Rng) -> (&'static str, u64) {
        let zone = ZONES[(self.own + rng.range(1..ZONES.len())) % ZONES.len()];
        let sent = self.sent.entry(zone.into()).or_default();
        *sent += 1;
        (zone, *sent)
    }
}

system! {
    Settle {
        uses { books: Books }
        run {
            for index in 0..TRAVELLERS_OF_A_ZONE {
                let number = books.own as u32 * TRAVELLERS_OF_A_ZONE + index;
                let traveller = commands.spawn(Traveller { number, serial: 0 }).id();
                // One in four takes several frames of a bus that is set up with small ones.
                let cargo = Cargo("x".repeat(if index % 4 == 0 { 9000 } else { 10 }));
                commands.spawn((Gold(number), cargo)).child_of(traveller);
            }
        }
    }

    Audit {
        uses {
            books: mut Books,
            orders: events(Roam),
            arrivals: events(Arrived),
            greetings: events(Greeting),
            travellers: view(Traveller),
        }
        run {
            books.roams = orders.last().map_or(books.roams, |order| order.0);
            for zone in ZONES {
                let arrived =
                    arrivals.iter().filter(|it| it.from == zone).map(|it| travellers.get(it.entity).unwrap().serial);
                let greeted = greetings.iter().filter(|it| it.from == zone).map(|it| it.serial);
                let series: [Vec<u64>; 2] = [arrived.collect(), greeted.collect()];
                let (mut all, taken) = (series.concat(), books.taken.entry(zone.into()).or_default());
                all.sort_unstable();
                let expected = *taken + 1..=*taken + all.len() as u64;
                *taken = *expected.end();
                if !series.iter().all(|serials| serials.is_sorted()) || !all.into_iter().eq(expected.clone()) {
                    books.faults.push(format!("{zone} should have sent {expected:?}, and not {series:?}"));
                }
            }
        }
    }

    Wander(mut Traveller) {
        uses { books: mut Books }
        when { books.roams }
        run { (traveller) ->
            if rng.chance(0.2) {
                let (zone, serial) = books.address(rng);
                traveller.serial = serial;
                entity.send_to(zone);
            }
            if rng.chance(0.1) {
                let (zone, serial) = books.address(rng);
                commands.emit_to(zone, Greeting { from: ZONES[books.own].into(), serial });
            }
        }
    }
}

thread_local! {
    /// Called in the middle of each tick, after the arrivals and the departures.
    pub static IN_TICK: std::cell::Cell<Option<fn()>> = const { std::cell::Cell::new(None) };
}

system! {
    Interrupt {
        run { IN_TICK.get().inspect(|call| call()); }
    }
}

game_loop! { pub Caravan { startup(Settle) main(Audit, Wander, Interrupt) } }

pub fn open(index: usize, folder: &std::path::Path, bus: Bus) -> Zone<Caravan> {
    let mut world = World::with_seed(index as u64);
    let (sent, taken, faults) = Default::default();
    world.insert_resource(Books { own: index, roams: true, sent, taken, faults });
    let options = options().journal(rift::journal::Options::new().save_every(25).keep_saves(2));
    Zone::open_with(ZONES[index], folder.join(ZONES[index]), bus, world, options).unwrap()
}

/// Asserts that each traveller is in one zone with its own gold, and that each zone has taken just what was sent to it.
/// Returns how many entities and events have travelled.
pub fn audit(zones: &[Zone<Caravan>]) -> u64 {
    let books: Vec<&Books> = zones.iter().map(|zone| zone.world().resource().unwrap()).collect();
    let mut numbers = Vec::new();
    for (zone, own) in zones.iter().zip(&books) {
        assert_eq!((&own.faults[..], zone.in_transit()), (&[][..], 0));
        for (sender, theirs) in ZONES.iter().zip(&books) {
            assert_eq!(own.taken[*sender], theirs.sent.get(zone.name()).copied().unwrap_or(0), "from {sender}");
        }
        let world = zone.world();
        for (entity, traveller) in world.query::<(Entity, &Traveller)>() {
            assert!(world.children(entity).iter().map(|&bag| world.get(bag)).eq([Some(&Gold(traveller.number))]));
            numbers.push(traveller.number);
        }
    }
    numbers.sort_unstable();
    assert_eq!(numbers, Vec::from_iter(0..TRAVELLERS_OF_A_ZONE * ZONES.len() as u32));
    assert_eq!(zones.iter().map(|zone| zone.world().len()).sum::<usize>(), 2 * numbers.len());
    books.iter().flat_map(|books| books.taken.values()).sum()
}
