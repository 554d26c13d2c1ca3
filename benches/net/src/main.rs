//! What replication costs Rift's server. `replicon/` has the comparison with bevy_replicon.

use net_bench::measure::{HEADER, measure};
use net_bench::on_rift::OnRift;
use net_bench::scenario::Scenario;

const TICKS: usize = 15;

fn main() {
    let standard = Scenario::STANDARD;
    let cases = [
        ("100,000 entities, 2,000 clients, half moving", standard),
        ("1 in 100 moving", Scenario { moving: 0.01, ..standard }),
        ("none moving", Scenario { moving: 0.0, ..standard }),
        ("all clients in one town", Scenario { is_town: true, ..standard }),
        ("1,000,000 entities, 20,000 clients", Scenario { entities: 1_000_000, clients: 20_000, ..standard }),
    ];
    println!("{HEADER}");
    for (name, scenario) in cases {
        measure::<OnRift>(scenario, TICKS).print_row(name, scenario);
    }
}
