#!/usr/bin/env python3
"""Times debug builds of the same programs on Rift and on bevy_ecs.

The programs are written to a temporary folder. Sources are fetched before the clock starts.
"""

import argparse
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

ROOT = Path(__file__).resolve().parent.parent
SYSTEMS, COMPONENTS, MODULES, EDITS = 200, 40, 10, 5

# Cargo compiles a dependency by path incrementally, as it does the program itself, which makes a clean build slower.
# It does not do so with one that it has fetched, such as bevy_ecs. The git URL gives the last commit.
DEPENDENCIES = {
    "rift, by path": f"rift-ecs = {{ path = '{ROOT}' }}",
    "rift, by git URL": f"rift-ecs = {{ git = '{ROOT.as_uri()}' }}",
    "bevy_ecs": 'bevy_ecs = "0.20"',
    "bevy_ecs, std only": 'bevy_ecs = { version = "0.20", default-features = false, features = ["std"] }',
}

BEVY_POISON = """
use bevy_ecs::prelude::*;

#[derive(Component)] struct Poisonable;
#[derive(Component)] struct Poisoned { damage: i32, remaining_cycles: u32 }
#[derive(Component)] struct Health { current: i32, max: i32 }

fn heal(mut all: Query<&mut Health>) {
    all.iter_mut().for_each(|mut health| health.current = (health.current + 1).min(health.max));
}

fn poison(mut all: Query<(Entity, &mut Poisoned, &mut Health), With<Poisonable>>, mut commands: Commands) {
    for (entity, mut poisoned, mut health) in &mut all {
        health.current -= poisoned.damage;
        poisoned.remaining_cycles -= 1;
        if poisoned.remaining_cycles == 0 {
            commands.entity(entity).remove::<Poisoned>();
        }
    }
}

fn main() {
    let (mut world, mut schedule) = (World::new(), Schedule::default());
    schedule.add_systems((heal, poison).chain());
    let goblin = world.spawn((Poisonable, Health { current: 10, max: 10 })).id();
    world.entity_mut(goblin).insert(Poisoned { damage: 3, remaining_cycles: 2 });
    schedule.run(&mut world);
    assert_eq!(world.get::<Health>(goblin).unwrap().current, 7);
}
"""


def uses_rift(name):
    return name.startswith("rift")


def system(is_rift, number, edit):
    """Each has a signature of its own. One in four queues a command, and one in four reads a resource."""
    a, b, c = (f"C{(number + step * (1 + number // COMPONENTS)) % COMPONENTS}" for step in range(3))
    # An edit adds a line, which also moves everything below it in the file.
    body = f"a.0 = a.0.wrapping_add(b.0 ^ {number});" + "".join(f"\na.0 ^= {line};" for line in range(edit))
    queues, reads = number % 4 == 0, number % 4 == 1
    if reads:
        body += " a.0 ^= rules.0;"
    if queues:
        body += f" if a.0 == 7 {{ {'entity.remove' if is_rift else 'commands.entity(entity).remove'}::<{b}>(); }}"
    if is_rift:
        return f"system! {{ pub S{number}(mut {a}, {b}, !{c}) {{ {'uses { rules: Rules }' * reads} run {{ (a, b) -> {body} }} }} }}"
    extra = ", rules: Res<Rules>" * reads + ", mut commands: Commands" * queues
    query = f"Query<({'Entity, ' * queues}&mut {a}, &{b}), Without<{c}>>"
    return f"pub fn s{number}(mut all: {query}{extra}) {{ for ({'entity, ' * queues}mut a, b) in &mut all {{ {body} }} }}"


def write_module(folder, is_rift, module, edit=0):
    numbers = range(module, SYSTEMS, MODULES)
    systems = [system(is_rift, number, edit * (number == module)) for number in numbers]
    (folder / f"src/m{module}.rs").write_text("use crate::*;\n" + "\n".join(systems) + "\n")


def write_game(folder, is_rift):
    lines = [f"use {'rift' if is_rift else 'bevy_ecs'}::prelude::*;", "#[derive(Resource)] pub struct Rules(u32);"]
    lines += [f"#[derive(Component)] pub struct C{number}(u32);" for number in range(COMPONENTS)]
    lines += [f"mod m{module};" for module in range(MODULES)]
    start = "let mut world = World::new(); world.insert_resource(Rules(1)); world.spawn((C0(1), C1(2)));"
    lists = [
        ", ".join(f"m{module}::{'S' if is_rift else 's'}{number}" for number in range(module, SYSTEMS, MODULES))
        for module in range(MODULES)
    ]
    if is_rift:
        lines.append(f"game_loop! {{ Game {{ main({', '.join(lists)}) }} }}")
        lines.append(f"fn main() {{ {start} Game::tick(&mut world).unwrap(); }}")
    else:
        chains = ", ".join(f"({names}).chain()" for names in lists)
        schedule = f"let mut game = Schedule::default(); game.add_systems(({chains}).chain());"
        lines.append(f"fn main() {{ {start} {schedule} game.run(&mut world); }}")
    (folder / "src/main.rs").write_text("\n".join(lines) + "\n")
    for module in range(MODULES):
        write_module(folder, is_rift, module)


def cargo(folder, command):
    """Returns the seconds that it took. Settings that would change a default build are left out."""
    ignored = ("CARGO_PROFILE_", "CARGO_TARGET_DIR", "CARGO_INCREMENTAL", "RUSTC_WRAPPER", "RUSTFLAGS")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(ignored)}
    start = time.perf_counter()
    subprocess.run(["cargo", command, "--quiet"], cwd=folder, env=environment, check=True)
    return time.perf_counter() - start


def report(title, samples):
    print(title)
    medians = {name: median(seconds) for name, seconds in samples.items()}
    peers = {name: seconds for name, seconds in medians.items() if not uses_rift(name)}
    for name, own in medians.items():
        ratios = [f"{own / seconds:.2f} of {peer}" for peer, seconds in peers.items() if uses_rift(name)]
        print(f"  {name:20} {own:6.2f} s   {'; '.join(ratios)}".rstrip(), flush=True)


def main(scratch, rounds, engines):
    folders = {name: scratch / str(place) for place, name in enumerate(engines)}
    for name, folder in folders.items():
        (folder / "src").mkdir(parents=True)
        manifest = f'[package]\nname = "game"\nedition = "2024"\n[dependencies]\n{DEPENDENCIES[name]}\n'
        (folder / "Cargo.toml").write_text(manifest)
        first_program = (ROOT / "examples/poison.rs").read_text() if uses_rift(name) else BEVY_POISON
        (folder / "src/main.rs").write_text(first_program)
        cargo(folder, "fetch")

    samples = {name: [] for name in folders}
    for _ in range(rounds):
        for name, folder in folders.items():
            shutil.rmtree(folder / "target", ignore_errors=True)
            samples[name].append(cargo(folder, "build"))
    report("Clean build of the first program", samples)

    samples = {name: [] for name in folders}
    for name, folder in folders.items():
        write_game(folder, uses_rift(name))
        cargo(folder, "run")
    for edit in range(1, rounds * EDITS + 1):
        for name, folder in folders.items():
            write_module(folder, uses_rift(name), 3, edit)
            samples[name].append(cargo(folder, "build"))
    report(f"Rebuild after editing one body of {SYSTEMS} systems", samples)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rounds", nargs="?", type=int, default=3, help=f"clean builds; each brings {EDITS} edits")
    parser.add_argument("--defaults", action="store_true", help="build each engine only with its default features")
    arguments = parser.parse_args()
    if arguments.rounds < 1:
        parser.error("there must be at least one round")
    engines = [name for name in DEPENDENCIES if not (arguments.defaults and name.endswith("std only"))]
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary), arguments.rounds, engines)
