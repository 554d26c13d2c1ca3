//! Workloads that set Rift beside one other library, or beside itself at another size.

mod children;
mod contested;
mod ephemeral;
mod few;
mod followers;
mod keys;
mod parcels;
mod persistence;
mod reactive;
mod relations;
mod space;
mod thinning;

use crate::rift::{Game, LargeGame, SmallGame};
use crate::shared::{Case, Plan, TICK_N, plan};
use crate::{Column, hecs, measure, rift};

/// The cases of the column with this name.
type Cases = fn(&str) -> Vec<Case>;

fn growth<L: ::rift::GameLoop, const N: u32>(column: &str) -> Vec<Case> {
    match column {
        "rift" => vec![rift::game::<L, N>()],
        "hecs" => vec![hecs::game::<N>()],
        _ => vec![],
    }
}

const PLANS: &[Plan<Cases>] = &[
    plan("contested", contested::cases, 50, 10),
    plan("ephemeral", ephemeral::cases, 100, 10),
    plan("growth_10k", growth::<SmallGame, 10_000>, 200, 100),
    plan("growth_100k", growth::<Game, TICK_N>, 200, 10),
    plan("growth_1m", growth::<LargeGame, 1_000_000>, 200, 1),
    plan("few_in_group", few::in_group, 50, 500),
    plan("few_matching", few::matching, 50, 500),
    plan("changed", reactive::changed, 10, 20),
    plan("keyed_pass", followers::keyed_pass, 10, 50),
    plan("watched_pass", followers::watched_pass, 10, 50),
    plan("checksum", persistence::checksum, 3, 5),
    plan("rollback", rift::rollback, 3, 2),
    plan("space_even", space::even, 2, 3),
    plan("space_towns", space::towns, 2, 3),
    plan("space_one_tile", space::one_tile, 2, 2),
    plan("new_keys_sparse", keys::cases::<1024, 1>, 3, 5),
    plan("new_keys_shared", keys::cases::<128, 1>, 3, 5),
    plan("new_keys_few", keys::cases::<128, 16>, 3, 16),
    plan("events", reactive::events, 10, 10),
    plan("relation_follow", relations::follow, 3, 5),
    plan("relation_sum", relations::sum, 3, 10),
    plan("relation_churn", relations::churn, 200, 10),
    plan("waiting_timers", rift::waiting_timers, 200, 30),
    plan("despawn_children", children::despawn, 1, 2),
    plan("snapshot", persistence::snapshot, 3, 5),
    plan("restore", persistence::restore, 3, 5),
    plan("save", persistence::save, 1, 1),
    plan("load", persistence::load, 1, 1),
    plan("parcel", parcels::cases, 10, 200),
];

/// Prints figures of its own kind, given the number of rounds.
type Report = fn(usize);

const REPORTS: [(&str, Report); 2] = [
    ("persistence_scaling", |rounds| persistence::report_scaling(rounds.min(7))),
    ("thinning", |_| thinning::report()),
];

pub fn names() -> impl Iterator<Item = &'static str> {
    PLANS.iter().map(|plan| plan.name).chain(REPORTS.map(|(name, _)| name))
}

pub fn run(columns: &[&Column], rounds: usize, wanted: impl Fn(&str) -> bool) {
    for plan in PLANS.iter().filter(|plan| wanted(plan.name)) {
        measure(plan, columns, rounds, |column| (plan.workload)(column.name));
    }
    if columns.iter().any(|column| column.name == "rift") {
        REPORTS.iter().filter(|(name, _)| wanted(name)).for_each(|(_, report)| report(rounds));
    }
}
