#!/usr/bin/env python3
"""Times the first release's `realm`, unchanged, on that release's engine and on this one.

Usage: released.py [runs]
"""

import re
import shutil
import subprocess
import sys
from pathlib import Path
from statistics import median

RELEASE = "a69d9ac"
LIMIT = 0.6
OPTIONS = ["--entities=100000", "--ticks=200"]
ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / "benches" / "target" / "released"
MILLISECONDS = {"µs": 1e-3, "ms": 1, "s": 1e3}

MANIFEST = """
[package]
name = "realm"
edition = "2024"

[workspace]

[[bin]]
name = "realm"
path = "../release/examples/realm/main.rs"

[dependencies]
clap = {{ version = "4", features = ["derive"] }}
rift-ecs = {{ path = "{engine}", features = ["kit"] }}
serde = {{ version = "1", features = ["derive"] }}
"""


def build(name, engine):
    """With cargo's default release profile. `engine` is relative to the package."""
    package = WORK / name
    package.mkdir(exist_ok=True)
    (package / "Cargo.toml").write_text(MANIFEST.format(engine=engine), encoding="utf-8")
    shutil.copy(package / engine / "Cargo.lock", package)
    subprocess.run(["cargo", "build", "--quiet", "--release", "--target-dir=target"], cwd=package, check=True)
    return package / "target" / "release" / "realm"


def play(program):
    """The time of a tick, and the report without what may differ between releases."""
    report = subprocess.run([program, *OPTIONS], capture_output=True, encoding="utf-8", check=True).stdout
    value, unit = re.search(r"time per tick +([\d.]+)(\w+)", report).groups()
    return float(value) * MILLISECONDS[unit], re.sub(r"(?m)^(time per tick|checksum).*", "", report)


def main(runs=5):
    (WORK / "release").mkdir(parents=True, exist_ok=True)
    archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, capture_output=True, check=True).stdout
    subprocess.run(["tar", "-x"], input=archive, cwd=WORK / "release", check=True)
    programs = [build("then", "../release"), build("now", "../../../..")]
    results = [[play(program) for program in programs] for _ in range(int(runs))]
    if len({report for pair in results for _, report in pair}) != 1:
        sys.exit("the reports differ")
    then, now = (median(pair[side][0] for pair in results) for side in (0, 1))
    ratio = median(new / old for (old, _), (new, _) in results)
    print(f"a tick took {then:.2f} ms and takes {now:.2f} ms: {ratio:.2f} (at most {LIMIT})")
    sys.exit(ratio > LIMIT)


if __name__ == "__main__":
    main(*sys.argv[1:])
