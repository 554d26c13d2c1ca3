//! Hand-offs between two zones: how many a second, after how many ticks, and what a backlog costs.
//!
//! The argument is the number of runs. It starts a `nats-server` of its own, which must be on the PATH.

mod bare;
mod broker;
mod game;
mod measure;

use std::collections::BTreeMap;

use broker::Broker;
use game::Traveller;
use rift::zones::{Bus, NatsOptions};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

fn main() -> Result<()> {
    let runs = std::env::args().nth(1).map_or(Ok(3), |runs| runs.parse::<usize>())?;
    let broker = Broker::start()?;
    let mut namespaces = (0..).map(|number| format!("bench{number}"));
    let mut namespace = || namespaces.next().expect("the numbers never run out");
    let mut figures = BTreeMap::<String, Vec<f64>>::new();
    let mut note = |what: String, value: f64| figures.entry(what).or_default().push(value);
    let nats = |namespace: String| Bus::nats_with(&broker.address, NatsOptions::new().namespace(&namespace));

    for _ in 0..runs {
        for traveller in [Traveller::Npc, Traveller::Player] {
            let parcel = traveller.parcel()?;
            let one_by_one = bare::rate(&broker.address, &namespace(), &parcel, 1)?;
            let pipelined = bare::rate(&broker.address, &namespace(), &parcel, 256)?;
            let (local, over_nats) =
                (measure::rate(Bus::local(), traveller)?, measure::rate(nats(namespace())?, traveller)?);
            for (what, value) in [
                ("bytes in a parcel", parcel.len() as f64),
                ("a second, bare JetStream, one at a time", one_by_one),
                ("a second, bare JetStream, 256 at a time", pipelined),
                ("a second, local bus", local),
                ("a second, NATS", over_nats),
                ("ratio, NATS over bare, one at a time", over_nats / one_by_one),
                ("ratio, NATS over bare, 256 at a time", over_nats / pipelined),
            ] {
                note(format!("{traveller:?}: {what}"), value);
            }
        }
        for (name, bus) in [("local bus", Bus::local()), ("NATS", nats(namespace())?)] {
            let (mean, longest) = measure::delay(bus)?;
            note(format!("delay in ticks, {name}, mean"), mean);
            note(format!("delay in ticks, {name}, longest"), longest);
        }
        let (first, last) = measure::backlog()?;
        note("backlog: a tick in the first minutes, in microseconds".into(), first * 1e6);
        note("backlog: a tick after an hour, over that".into(), last / first);
    }
    for (what, mut values) in figures {
        values.sort_by(f64::total_cmp);
        println!("{what:60} {:12.2}   of {values:.2?}", values[values.len() / 2]);
    }
    Ok(())
}
