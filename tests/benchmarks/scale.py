#!/usr/bin/env python3
"""Compare what commands and pages cost on ten times as many e-invoices, within one run.

    tests/benchmarks/scale.py target/release/countersign

For `ingest` and `replay`, every invoice has the same vendor, day and total, which is the worst case for the claims.
For the rest, they come over one year, and none is paid. One in ten goes to review, and some are drawn for a spot check.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import urllib.parse
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from http.client import HTTPConnection
from pathlib import Path

SAMPLES = Path(__file__).resolve().parents[2] / "samples"
INVOICE = (SAMPLES / "inbox" / "5-e-invoice.xml").read_text()
YEAR, TAX = 2026, Decimal("0.08")
# Of what reads all the books, and of what shows a page or a total.
MAX_CPU_RATIO, MAX_FLAT_CPU_RATIO = 12, 1.5
MAX_MEMORY_RATIO, MAX_PEAK_MIB = 2, 300
# What is quick is repeated for this long, since CPU time comes in ticks.
MIN_CPU_SECONDS = 1

FLAT = ["status", "list --limit 50"]
PAGES = ["queue", "spot-checks", "rejected", "files", "ledger", f"overview?until={YEAR}-12-31", "documents"]
PAGES += ["payables", "claims", "month-end", "vendors", "bank", f"tax?from={YEAR}-10-01&to={YEAR}-12-31"]
WHOLE = ["list", "list --json", "review list", "report payables", f"report tax --from {YEAR}-01-01 --to {YEAR}-12-31"]
WHOLE += [f"export --format {name} --out out" for name in ("csv", "hledger", "xero", "quickbooks", "datev")]
WHOLE += ["search storage --json", "reconcile", "verify", "replay", "backup --out books.zip"]


@dataclass(frozen=True)
class Cost:
    cpu_seconds: float
    peak_mib: float


@dataclass(frozen=True)
class Books:
    program: str
    folder: Path

    def command(self, *arguments: str) -> list[str]:
        return [self.program, "--data", "data", *arguments]

    def run(self, *arguments: str) -> Cost:
        with (self.folder / "output").open("w") as file, (self.folder / "errors").open("w") as errors:
            process = subprocess.Popen(self.command(*arguments), cwd=self.folder, stdout=file, stderr=errors)
            _, status, usage = os.wait4(process.pid, 0)
        if status != 0:
            sys.exit(f"{' '.join(arguments)} failed: {(self.folder / 'errors').read_text()}")
        return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)

    def repeat(self, *arguments: str) -> Cost:
        runs = [self.run(*arguments)]
        while sum(run.cpu_seconds for run in runs) < MIN_CPU_SECONDS:
            runs.append(self.run(*arguments))
        return Cost(sum(run.cpu_seconds for run in runs) / len(runs), max(run.peak_mib for run in runs))

    def output(self) -> Iterator[str]:
        with (self.folder / "output").open() as lines:
            yield from lines

    def ingest(self, invoices: Iterator[str], today: str) -> Cost:
        (self.folder / "policy.toml").write_text("spot_check_percent = 10\n" + (SAMPLES / "policy.toml").read_text())
        with tempfile.TemporaryDirectory() as inbox:
            for number, invoice in enumerate(invoices):
                Path(inbox, f"{number}.xml").write_text(invoice)
            return self.run("ingest", "--json", "--today", today, inbox)


def numbered(number: int) -> str:
    return re.sub(r"<cbc:ID>[^<]*", f"<cbc:ID>N-{number}", INVOICE, count=1)


def deciding(books: Books, count: int) -> dict[str, Cost]:
    ingest = books.ingest(map(numbered, range(count)), f"{YEAR + 1}-01-01")
    booked = sum(json.loads(line)["outcome"] == "booked" for line in books.output())
    replay = books.run("replay", "--json")
    replayed = json.loads("".join(books.output()))
    if (booked, replayed["replayed"], replayed["changed"]) != (count, count, 0):
        sys.exit(f"of {count} invoices, {booked} were booked, and the replay gave {replayed}")
    return {"ingest": ingest, "replay": replay}


def of_a_year(number: int) -> str:
    invoice = re.sub(r"2026-0[34]-3[01]", f"{YEAR}-{number % 12 + 1:02}-{number // 12 % 28 + 1:02}", numbered(number))
    # The second line becomes one piece, at a price that few others of the day have.
    price = Decimal(number % 2999 + 1) / 4
    net = 588 + price
    figures = {"132.00": price, "22.00": price, "720.00": net, "57.60": net * TAX, "777.60": net + net * TAX}
    invoice = re.sub(r"(?<=>)\d+\.\d\d(?=<)", lambda old: f"{figures.get(old[0], Decimal(old[0])):.2f}", invoice)
    invoice = invoice.replace('"C62">6<', '"C62">1<')
    # The policy has no category for this one, so it is over the limit.
    return invoice.replace("Brightwater Cloud", "Harbor Lane Print") if number // 12 % 10 == 0 else invoice


def fill(books: Books, count: int) -> None:
    for month in range(12):
        books.ingest(map(of_a_year, range(month, count, 12)), f"{YEAR}-{month + 1:02}-28")
    charges = "".join(f"{YEAR}-12-{day:02},CORNER SHOP,-{day}.50\n" for day in range(1, 29))
    (books.folder / "bank.csv").write_text(f"Date,Description,Amount\n{charges}")
    books.run("import", "statement", "bank.csv", "--account", "Checking", "--currency", "USD")


def used_by(process: int) -> Cost:
    times = Path(f"/proc/{process}/stat").read_text().rsplit(")", 1)[1].split()[11:13]
    peak_kib = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process}/status").read_text())[0]
    return Cost(sum(map(int, times)) / os.sysconf("SC_CLK_TCK"), int(peak_kib) / 1024)


def pages(books: Books) -> dict[str, Cost]:
    books.run("reviewer", "add", "accounts")
    link, costs = urllib.parse.urlsplit(next(books.output()).strip()).query, {}
    serve = books.command("serve", "--port", "0")
    with subprocess.Popen(serve, cwd=books.folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        assert server.stdout
        try:
            browser = HTTPConnection(urllib.parse.urlsplit(server.stdout.readline().decode().split()[-1]).netloc)
            browser.request("POST", "/sign-in", link, {"content-type": "application/x-www-form-urlencoded"})
            with browser.getresponse() as answer:
                cookie = {"cookie": answer.headers["set-cookie"].split(";")[0]}
            for page in PAGES:
                start, visits = used_by(server.pid).cpu_seconds, 0
                while (used := used_by(server.pid)).cpu_seconds - start < MIN_CPU_SECONDS:
                    browser.request("GET", f"/{page}", headers=cookie)
                    answer, visits = browser.getresponse(), visits + 1
                    if not answer.read() or answer.status != 200:
                        sys.exit(f"/{page} gave {answer.status}")
                costs[f"/{page}"] = Cost((used.cpu_seconds - start) / visits, used.peak_mib)
        finally:
            server.terminate()
    return costs


def showing(books: Books, _count: int) -> dict[str, Cost]:
    return {command: books.repeat(*command.split()) for command in FLAT} | pages(books)


def reading(books: Books, _count: int) -> dict[str, Cost]:
    costs = {command: books.repeat(*command.split()) for command in WHOLE}
    with tempfile.TemporaryDirectory() as empty:
        restored = Books(books.program, Path(empty))
        return costs | {"restore": restored.run("restore", str(books.folder.resolve() / "books.zip"))}


def main() -> int:
    parts = {"deciding": deciding, "showing": showing, "reading": reading}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("program", type=Path)
    parser.add_argument("--count", type=int, default=1000, help="the smaller number; fewer leave pages part empty")
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--keep", type=Path, help="a folder in which the books of a year stay for the next run")
    args = parser.parse_args()
    within = True
    with tempfile.TemporaryDirectory() as scratch:
        for part in [args.only] if args.only else parts:
            costs = []
            for count in (args.count, 10 * args.count):
                folder = Path(args.keep or scratch, str(count))
                if part == "deciding":
                    folder = Path(scratch, f"alike-{count}")
                books = Books(str(args.program.resolve()), folder)
                if not folder.exists():
                    folder.mkdir(parents=True)
                    if part != "deciding":
                        fill(books, count)
                costs.append(parts[part](books, count))
            for name, small in costs[0].items():
                large = costs[1][name]
                cpu, memory = large.cpu_seconds / small.cpu_seconds, large.peak_mib / small.peak_mib
                fits = cpu <= (MAX_FLAT_CPU_RATIO if part == "showing" else MAX_CPU_RATIO)
                # An export or a report holds its answer.
                fits &= large.peak_mib <= MAX_PEAK_MIB and (part == "reading" or memory <= MAX_MEMORY_RATIO)
                mark = "" if fits else "  TOO MUCH"
                print(
                    f"{name}: cpu {small.cpu_seconds:.3f} s -> {large.cpu_seconds:.3f} s ({cpu:.1f}x), peak "
                    f"{small.peak_mib:.0f} MiB -> {large.peak_mib:.0f} MiB ({memory:.2f}x){mark}"
                )
                within &= fits
    return int(not within)


if __name__ == "__main__":
    sys.exit(main())
