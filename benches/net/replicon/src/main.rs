//! Rift's server beside bevy_replicon's, on the same steps and with equal mirrors. It exits with 1 if a ratio is over its
//! limit. The argument `small` takes a tenth of the entities and clients; the full size needs about 10 GB of memory.

mod grid;
mod on_replicon;

use std::process::ExitCode;

use net_bench::measure::{HEADER, measure};
use net_bench::on_rift::OnRift;
use net_bench::scenario::Scenario;
use on_replicon::OnReplicon;

const TIME_LIMIT: f64 = 0.25;
const BYTES_LIMIT: f64 = 0.7;

fn main() -> ExitCode {
    // At full size, one tick takes bevy_replicon most of a minute.
    let (scenario, ticks) = match std::env::args().nth(1).as_deref() {
        None => (Scenario::STANDARD, 1),
        Some("small") => (Scenario { entities: 10_000, clients: 200, ..Scenario::STANDARD }, 15),
        Some(other) => {
            eprintln!("there is no size `{other}`: name `small` or none");
            return ExitCode::FAILURE;
        }
    };
    println!("{HEADER}");
    let rift = measure::<OnRift>(scenario, ticks);
    rift.print_row("Rift", scenario);
    let replicon = measure::<OnReplicon>(scenario, ticks);
    replicon.print_row("bevy_replicon", scenario);

    let (time, bytes) = (rift.time.div_duration_f64(replicon.time), rift.bytes as f64 / replicon.bytes as f64);
    println!("| Ratio | {time:.4} | {bytes:.3} | | |\n| Limit | {TIME_LIMIT} | {BYTES_LIMIT} | | |");
    if time <= TIME_LIMIT && bytes <= BYTES_LIMIT { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
