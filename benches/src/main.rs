//! Usage: `cargo run --release -- [--rounds=N] [--only=peer,peer] [workload-prefix ...]`

#[macro_use]
mod shared;
mod bevy;
mod extra;
mod flecs;
mod floor;
mod handset;
mod hecs;
mod memory;
mod rift;
mod shipyard;
mod sparsey;

use shared::{Case, PLANS, Plan, Workload};

struct Column {
    name: &'static str,
    /// Only peers compete for "best peer"; the rest are measured against it.
    is_peer: bool,
    cases: fn(Workload) -> Vec<Case>,
}

const COLUMNS: &[Column] = &[
    Column { name: "floor", is_peer: false, cases: floor::cases },
    Column { name: "handset", is_peer: false, cases: handset::cases },
    Column { name: "rift", is_peer: false, cases: rift::cases },
    Column { name: "bevy", is_peer: true, cases: bevy::cases },
    Column { name: "hecs", is_peer: true, cases: hecs::cases },
    Column { name: "flecs", is_peer: true, cases: flecs::cases },
    Column { name: "shipyard", is_peer: true, cases: shipyard::cases },
    Column { name: "sparsey", is_peer: true, cases: sparsey::cases },
    Column { name: "by hand", is_peer: true, cases: |_| Vec::new() },
    Column { name: "rstar", is_peer: true, cases: |_| Vec::new() },
    Column { name: "kiddo", is_peer: true, cases: |_| Vec::new() },
];

struct Entry<'a> {
    column: &'a Column,
    case: Case,
    samples: Vec<f64>,
}

impl Entry<'_> {
    fn median(&self) -> f64 {
        self.samples[self.samples.len() / 2]
    }
}

fn time(ns: f64) -> String {
    let (value, unit) = match ns {
        ..1e3 => (ns, "ns"),
        ..1e6 => (ns / 1e3, "us"),
        _ => (ns / 1e6, "ms"),
    };
    let decimals = usize::from(value < 100.0) + usize::from(value < 10.0);
    format!("{value:.decimals$} {unit}")
}

/// Prints every variant, and returns the summary row: each column's fastest variant.
fn measure<W>(plan: &Plan<W>, columns: &[&Column], rounds: usize, cases: impl Fn(&Column) -> Vec<Case>) -> String {
    let mut entries = Vec::new();
    for &column in columns {
        for mut case in cases(column) {
            case.advance(plan.warm_up);
            entries.push(Entry { column, case, samples: Vec::new() });
        }
    }
    let mut checksum = 0;
    for round in 0..rounds {
        for entry in &mut entries {
            entry.samples.push(entry.case.sample(plan.steps));
        }
        if round == 0 || round == rounds - 1 {
            let sums: Vec<u64> = entries.iter_mut().map(|e| e.case.checksum()).collect();
            for (entry, &sum) in entries.iter().zip(&sums) {
                assert_eq!(sum, sums[0], "{}: {} ({}) disagrees", plan.name, entry.column.name, entry.case.variant);
                checksum = sum;
            }
        }
    }
    for entry in &mut entries {
        entry.samples.sort_by(f64::total_cmp);
    }
    // Without a peer, ratios are to the first variant.
    let best = entries.iter().filter(|e| e.column.is_peer).map(Entry::median).reduce(f64::min);
    let best = best.or(entries.first().map(Entry::median)).unwrap_or(f64::NAN);
    println!("\n{} (checksum {checksum:016x})", plan.name);
    for entry in &entries {
        let (median, min) = (entry.median(), entry.samples[0]);
        println!(
            "  {:<9}{:<28} median {:>9}  min {:>9}  x{:.2}{}",
            entry.column.name,
            entry.case.variant,
            time(median),
            time(min),
            median / best,
            if median > min * 1.2 { "  noisy" } else { "" },
        );
    }
    let cells = columns.iter().map(|column| {
        let own = entries.iter().filter(|e| e.column.name == column.name).map(Entry::median);
        own.reduce(f64::min).map_or("-".into(), |ns| format!("{} ({:.2})", time(ns), ns / best))
    });
    format!("| {} | {} |", plan.name, cells.collect::<Vec<_>>().join(" | "))
}

fn main() {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let option = |prefix: &str| args.iter().find_map(|a| a.strip_prefix(prefix));
    let only = option("--only=");
    let columns: Vec<&Column> =
        COLUMNS.iter().filter(|c| only.is_none_or(|list| list.split(',').any(|name| name == c.name))).collect();
    if let Some(index) = option("--memory-child=") {
        return memory::child(columns[0], index.parse().unwrap());
    }
    let rounds: usize = option("--rounds=").map_or(31, |n| n.parse().expect("--rounds takes a number"));
    let prefixes: Vec<&String> = args.iter().filter(|a| !a.starts_with("--")).collect();
    let names = || PLANS.iter().map(|p| p.name).chain(["memory"]).chain(extra::names());
    if rounds == 0 || columns.is_empty() || prefixes.iter().any(|p| !names().any(|n| n.starts_with(*p))) {
        eprintln!("usage: peers [--rounds=N] [--only=peer,peer] [workload-prefix ...]");
        eprintln!("workloads: {}", names().collect::<Vec<_>>().join(" "));
        std::process::exit(2);
    }
    let wanted = |name: &str| prefixes.is_empty() || prefixes.iter().any(|p| name.starts_with(*p));

    memory::keep_heap_warm();
    let rows: Vec<String> = PLANS
        .iter()
        .filter(|p| wanted(p.name))
        .map(|p| measure(p, &columns, rounds, |column| (column.cases)(p.workload)))
        .collect();
    if wanted("memory") {
        memory::report(&columns);
    }
    extra::run(&columns, rounds, wanted);
    if !rows.is_empty() {
        println!("\nFastest variant of each column: median of {rounds} rounds (ratio to the best peer)\n");
        println!("| workload | {} |", columns.iter().map(|c| c.name).collect::<Vec<_>>().join(" | "));
        println!("|---|{}\n{}", "---|".repeat(columns.len()), rows.join("\n"));
    }
}
