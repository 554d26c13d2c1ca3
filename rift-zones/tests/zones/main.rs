//! Zones, through the interface that a game uses.

mod broker;
mod caravan;
mod following;
mod handing_over;
mod identity;
mod killing;
mod nats;
mod outages;
mod returning;
mod simulation;
mod stored;

use std::path::PathBuf;

use rift::prelude::*;
use rift::zones::*;
use tempfile::TempDir;

/// The entity is to leave for this zone.
#[rift::component]
struct BoundFor(String);

#[rift::component]
struct Gold(u32);

#[rift::component]
struct Cargo(String);

/// From outside: emit a `Note` in a zone.
#[rift::event]
struct Post(String, Note);

#[rift::event]
struct Note {
    number: u32,
    about: Option<Entity>,
}

/// From outside: spawn so many entities with `Gold` and so much `Cargo`, and send them to a zone.
#[rift::event]
struct Ship {
    to: String,
    count: u32,
    bytes: usize,
}

/// All that the systems have heard, oldest first.
#[rift::resource(default)]
#[derive(Default)]
struct Heard {
    notes: Vec<Note>,
    arrivals: Vec<Arrived>,
    returns: Vec<Returned>,
    undelivered: Vec<Undelivered>,
    unclaimed: Vec<Unclaimed>,
}

system! {
    Listen {
        uses {
            heard: mut Heard,
            notes: events(Note),
            arrivals: events(Arrived),
            returns: events(Returned),
            undelivered: events(Undelivered),
            unclaimed: events(Unclaimed),
        }
        run {
            heard.notes.extend_from_slice(notes);
            heard.arrivals.extend_from_slice(arrivals);
            heard.returns.extend_from_slice(returns);
            heard.undelivered.extend_from_slice(undelivered);
            heard.unclaimed.extend_from_slice(unclaimed);
        }
    }

    Obey {
        uses { posts: events(Post), shipments: events(Ship) }
        run {
            for Post(zone, note) in posts {
                commands.emit_to(zone, note.clone());
            }
            for Ship { to, count, bytes } in shipments {
                for number in 0..*count {
                    commands.spawn((Gold(number), Cargo("x".repeat(*bytes)), BoundFor(to.clone())));
                }
            }
        }
    }

    Border(BoundFor) {
        parallel = true
        run { (bound_for) ->
            entity.remove::<BoundFor>();
            entity.send_to(&bound_for.0);
        }
    }
}

game_loop! { Game { tick = 600ms main(Listen, Obey, Border) } }

/// A folder for journals, and a bus.
struct Land {
    folder: TempDir,
    bus: Bus,
}

impl Land {
    fn new() -> Self {
        Self::on(Bus::local())
    }

    fn on(bus: Bus) -> Self {
        Self { folder: tempfile::tempdir().unwrap(), bus }
    }

    fn path(&self, file: &str) -> PathBuf {
        self.folder.path().join(file).with_extension("db")
    }

    fn open(&self, name: &str) -> Zone<Game> {
        self.open_with(name, options())
    }

    fn open_with<L: GameLoop>(&self, name: &str, options: ZoneOptions) -> Zone<L> {
        Zone::open_with(name, self.path(name), self.bus.clone(), World::new(), options).unwrap()
    }
}

/// No test cuts the power, so none waits for the disk.
fn options() -> ZoneOptions {
    ZoneOptions::new().sync_every_tick(false)
}

fn heard<L>(zone: &Zone<L>) -> &Heard {
    zone.world().resource().unwrap()
}

fn note(zone: &str, number: u32) -> Post {
    Post(zone.into(), Note { number, about: None })
}

fn ship(to: &str, count: u32, bytes: usize) -> Ship {
    Ship { to: to.into(), count, bytes }
}

fn numbers_heard(zone: &Zone<Game>) -> Vec<u32> {
    heard(zone).notes.iter().map(|note| note.number).collect()
}

fn tick_all<L: GameLoop>(zones: &mut [&mut Zone<L>], rounds: usize) {
    for _ in 0..rounds {
        zones.iter_mut().for_each(|zone| zone.tick().unwrap());
    }
}
