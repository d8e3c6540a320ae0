#!/usr/bin/env python3
"""Compare `ingest` and `replay` on ten times as many e-invoices, within one run.

    tests/benchmarks/scale.py target/release/countersign

Every invoice has the same vendor, day and total, which is the worst case for the claims.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

SAMPLES = Path(__file__).resolve().parents[2] / "samples"
MAX_CPU_RATIO, MAX_MEMORY_RATIO = 12, 2


@dataclass(frozen=True)
class Cost:
    cpu_seconds: float
    peak_mib: float


def measure(command: list[str], output: Path) -> Cost:
    with output.open("w") as file:
        process = subprocess.Popen(command, stdout=file, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{' '.join(command)} failed")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def costs(program: str, count: int) -> dict[str, Cost]:
    invoice = (SAMPLES / "inbox" / "5-e-invoice.xml").read_text()
    with tempfile.TemporaryDirectory() as scratch:
        inbox, output = Path(scratch, "inbox"), Path(scratch, "output")
        inbox.mkdir()
        for number in range(count):
            (inbox / f"{number}.xml").write_text(re.sub(r"<cbc:ID>[^<]*", f"<cbc:ID>N-{number}", invoice, count=1))
        command = [program, "--data", f"{scratch}/data", "--policy", str(SAMPLES / "policy.toml")]
        ingest = measure([*command, "ingest", "--json", "--today", "2027-01-01", str(inbox)], output)
        with output.open() as lines:
            booked = sum(json.loads(line)["outcome"] == "booked" for line in lines)
        replay = measure([*command, "replay", "--json"], output)
        replayed = json.loads(output.read_text())
    if (booked, replayed["replayed"], replayed["changed"]) != (count, count, 0):
        sys.exit(f"of {count} invoices, {booked} were booked, and the replay gave {replayed}")
    return {"ingest": ingest, "replay": replay}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("program")
    parser.add_argument("--count", type=int, default=1000, help="the smaller number of invoices")
    args = parser.parse_args()
    few, many = costs(args.program, args.count), costs(args.program, 10 * args.count)
    within = True
    for name, small in few.items():
        large = many[name]
        cpu, memory = large.cpu_seconds / small.cpu_seconds, large.peak_mib / small.peak_mib
        print(
            f"{name}: cpu {small.cpu_seconds:.2f} s -> {large.cpu_seconds:.2f} s ({cpu:.1f}x), "
            f"peak {small.peak_mib:.0f} MiB -> {large.peak_mib:.0f} MiB ({memory:.2f}x)"
        )
        within &= cpu <= MAX_CPU_RATIO and memory <= MAX_MEMORY_RATIO
    return int(not within)


if __name__ == "__main__":
    sys.exit(main())
