//! The caravan in three processes on a real broker, any of which is killed at any moment. The test starts itself again to
//! be each zone.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use crate::broker::{Broker, Killed, wait_until};
use crate::caravan::{self, Books, Roam, ZONES};
use crate::*;

const TEST: &str = "killing::nothing_is_lost_or_doubled_when_zones_and_the_broker_are_killed_240_times";
const ROLE_VARIABLE: &str = "RIFT_TEST_ZONE";

/// What a zone last wrote of itself.
#[derive(Clone, Copy, Default)]
struct Report {
    taken: u64,
    is_at_rest: bool,
}

fn run_zone(index: usize, address: &str, folder: &Path) -> ! {
    let mut zone = caravan::open(index, folder, Bus::nats(address).unwrap());
    let draft = folder.join(format!("{index}.draft"));
    loop {
        let rests = folder.join("rest").exists();
        zone.emit(Roam(!rests));
        zone.tick().unwrap();
        let taken: u64 = zone.world().resource::<Books>().unwrap().taken.values().sum();
        fs::write(&draft, format!("{taken} {}", rests && zone.in_transit() == 0)).unwrap();
        fs::rename(&draft, draft.with_extension("report")).unwrap();
        thread::sleep(Duration::from_millis(3));
    }
}

fn report(index: usize, folder: &Path) -> Report {
    let text = fs::read_to_string(folder.join(format!("{index}.report"))).unwrap_or_default();
    let parse = |(taken, rests): (&str, &str)| Report { taken: taken.parse().unwrap(), is_at_rest: rests == "true" };
    text.split_once(' ').map(parse).unwrap_or_default()
}

fn start_zone(index: usize, address: &str, folder: &Path) -> Killed {
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(["--exact", TEST, "--ignored", "--nocapture"]).env(ROLE_VARIABLE, format!("{index} {address}"));
    Killed(command.current_dir(folder).stdout(Stdio::null()).spawn().unwrap())
}

#[test]
#[ignore = "needs nats-server"]
fn nothing_is_lost_or_doubled_when_zones_and_the_broker_are_killed_240_times() {
    if let Some((index, address)) = env::var(ROLE_VARIABLE).unwrap_or_default().split_once(' ') {
        run_zone(index.parse().unwrap(), address, ".".as_ref());
    }
    let (land, mut broker, mut rng) = (Land::new(), Broker::new(), Rng::new(16));
    let (folder, address) = (land.folder.path(), broker.address());
    // With so small a limit on a message, some travellers take several.
    broker.configure("max_payload: 4096");
    broker.start();
    let mut zones: Vec<_> = (0..ZONES.len()).map(|index| Some(start_zone(index, &address, folder))).collect();
    let taken = || (0..ZONES.len()).map(|index| report(index, folder).taken).sum::<u64>();

    for kill in 0..240 {
        // Most kills wait until things are moving again, so that they hit hand-offs and not only start-ups.
        let before = taken();
        wait_until("something has arrived", || {
            assert!(zones.iter_mut().flatten().all(|zone| zone.0.try_wait().unwrap().is_none()), "a zone has ended");
            kill % 4 == 3 || taken() >= before + 10
        });
        thread::sleep(Duration::from_micros(rng.range(0..20_000)));
        match rng.range(0..=ZONES.len()) {
            _ if kill == 120 => {
                broker.wipe();
                broker.start();
            }
            index if index == ZONES.len() => broker.start(),
            index => {
                zones[index] = None;
                zones[index] = Some(start_zone(index, &address, folder));
            }
        }
    }

    fs::write(folder.join("rest"), "").unwrap();
    wait_until("all is confirmed", || (0..ZONES.len()).all(|index| report(index, folder).is_at_rest));
    drop(zones);
    let zones: Vec<_> = (0..ZONES.len()).map(|index| caravan::open(index, folder, land.bus.clone())).collect();
    println!("{} entities and events travelled", caravan::audit(&zones));
}
