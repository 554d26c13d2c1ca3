#!/usr/bin/env python3
"""Turns the outputs of several runs into the tables and the chart of docs/performance.md.

Usage: summarize.py chart.svg run1.txt run2.txt run3.txt
"""

import re
import sys
from collections import defaultdict
from statistics import median

PEERS = ["bevy", "hecs", "flecs", "shipyard", "sparsey"]
TREES = ["rstar", "kiddo"]
# The highest ratio that a variant of Rift's should have, by workload and variant.
LIMITS = {
    ("relation_follow", "R -> (mut T)"): 0.6,
    ("relation_sum", "R <- [T]"): 0.7,
    ("relation_churn", "relate, unrelate"): 0.7,
    ("waiting_timers", "waiting"): 1.02,
    ("despawn_children", "one parent"): 3,
    ("save", "save"): 1,
    ("load", "load"): 1,
    ("parcel", "in 1,000,000"): 1.5,
    **{(f"space_{crowd}", "position"): 1 for crowd in ["even", "towns", "one_tile"]},
    **{(f"new_keys_{kind}", "key"): 1 for kind in ["sparse", "shared"]},
}
NANOSECONDS = {"ns": 1, "us": 1e3, "ms": 1e6}
HEADING = re.compile(r"(\w+) \(checksum")
VARIANT = re.compile(r"  (by hand|\w+) +(.+?) +median +([\d.]+) (\w+) +min +([\d.]+) (\w+)")


def read(path):
    """For each workload, column and variant: the median, or the fastest sample where threads share the cores."""
    times = defaultdict(lambda: defaultdict(dict))
    with open(path, encoding="utf-8") as lines:
        for line in lines:
            if heading := HEADING.match(line):
                workload = heading[1]
            elif row := VARIANT.match(line):
                value, unit = (row[5], row[6]) if workload.endswith("parallel") else (row[3], row[4])
                times[workload][row[1]][row[2]] = float(value) * NANOSECONDS[unit]
    return times


def ratio(columns, time):
    """To the best peer or code by hand, or else to the first variant."""
    peers = [min(columns[peer].values()) for peer in [*PEERS, "by hand"] if peer in columns]
    return time / (min(peers) if peers else next(iter(next(iter(columns.values())).values())))


def duration(nanoseconds):
    unit = max((unit for unit in NANOSECONDS if NANOSECONDS[unit] <= nanoseconds), key=NANOSECONDS.get, default="ns")
    return f"{nanoseconds / NANOSECONDS[unit]:.3g} {unit.replace('u', 'µ')}"


def measured(runs, workload, pick):
    """The medians over the runs of a time, and of its ratio within each run."""
    tables = [run[workload] for run in runs if workload in run]
    return median(pick(table) for table in tables), median(ratio(table, pick(table)) for table in tables)


def cell(time, times_best):
    return f"{duration(time)} ({times_best:.2f})"


def print_limits(runs, workloads):
    for (workload, variant), limit in LIMITS.items():
        columns = workloads.get(workload, {})
        # A lone variant, as `--only=rift` may leave, has nothing to be measured against.
        if "rift" in columns and sum(map(len, columns.values())) > 1:
            _, value = measured(runs, workload, lambda table, variant=variant: table["rift"][variant])
            print(f"{workload}: {value:.3f} is {'within' if value <= limit else 'OVER'} its limit of {limit}")
    for workload, columns in workloads.items():
        if all(name in columns for name in ["rift", *TREES]):
            fastest = [{name: min(times.values()) for name, times in run[workload].items()} for run in runs if workload in run]
            value = median(times["rift"] / min(times[tree] for tree in TREES) for times in fastest)
            print(f"{workload}: {value:.3f} of the faster tree (at most 0.5)")


def chart(ratios):
    left, unit, top, step = 130, 380, 44, 22
    height = top + step * len(ratios) + 8
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="680" height="{height}" font-family="sans-serif" font-size="13">',
        '<rect width="100%" height="100%" fill="white"/>',
        '<text x="8" y="18" font-weight="bold">Rift\'s time over that of the best other library (shorter is faster)</text>',
        f'<text x="{left + unit}" y="{top - 6}" text-anchor="middle">1.0</text>',
        f'<path d="M{left + unit} {top - 2}V{height - 6}" stroke="#999"/>',
    ]
    for row, (workload, value) in enumerate(ratios.items()):
        y, colour = top + row * step, "#2a7f62" if value <= 1 else "#b5562b"
        parts.append(f'<text x="{left - 8}" y="{y + 13}" text-anchor="end">{workload}</text>')
        parts.append(f'<rect x="{left}" y="{y}" width="{value * unit:.0f}" height="16" fill="{colour}"/>')
        parts.append(f'<text x="{left + value * unit - 4:.0f}" y="{y + 13}" text-anchor="end" fill="white">{value:.2f}</text>')
    return "\n".join(parts) + "\n</svg>\n"


def main(chart_path, *paths):
    runs = [read(path) for path in paths]
    workloads = {workload: columns for run in runs for workload, columns in run.items()}
    names, ratios = ["rift", *PEERS, "floor"], {}
    print(f"| Workload | {' | '.join(names)} |\n|---|{'---|' * len(names)}")
    for workload in [name for name, columns in workloads.items() if "sparsey" in columns and name != "empty_world"]:
        row = [measured(runs, workload, lambda table, name=name: min(table[name].values())) for name in names]
        ratios[workload] = row[0][1]
        print(f"| `{workload}` | {' | '.join(cell(*figures) for figures in row)} |")
    print()
    for workload, columns in workloads.items():
        if workload not in ratios:
            variants = [(name, variant) for name in columns for variant in columns[name]]
            cells = [f"{n} {v}: {cell(*measured(runs, workload, lambda table, n=n, v=v: table[n][v]))}" for n, v in variants]
            print(f"{workload}: {'; '.join(cells)}")
    print()
    print_limits(runs, workloads)
    with open(chart_path, "w", encoding="utf-8") as file:
        file.write(chart(ratios))


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
