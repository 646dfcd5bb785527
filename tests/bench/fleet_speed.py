#!/usr/bin/env python3
"""Measures a batch on two single-job workers against `batch --jobs 2`, on this machine.

Everything runs on two cores, the broker and the submitter too. Exits with 1 if the fleet misses its target.
"""

import argparse
import os
import re
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

TARGET = 0.8
BATCH_SECONDS_MIN = 10
BUSY_CORES_MIN = 1.7
START_SECONDS_MAX = 30


@dataclass
class Run:
    seconds: float
    cpu_seconds: float
    output: bytes


@contextmanager
def running(command: list[str], log: Path, ready: str) -> Iterator[int]:
    """Yields the process's id once its log says `ready`."""
    with log.open("w") as file:
        process = subprocess.Popen(command, stderr=file)
    try:
        deadline = time.monotonic() + START_SECONDS_MAX
        while ready not in log.read_text():
            if process.poll() is not None or time.monotonic() > deadline:
                sys.exit(f"{command[0]} did not start:\n{log.read_text()}")
            time.sleep(0.02)
        yield process.pid
    finally:
        process.terminate()
        process.wait()


def cpu_seconds(running_ids: list[int]) -> float:
    """Of those processes, and of every child that has ended."""
    ended = resource.getrusage(resource.RUSAGE_CHILDREN)
    ticks = 0
    for pid in running_ids:
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        ticks += int(fields[11]) + int(fields[12])
    return ended.ru_utime + ended.ru_stime + ticks / os.sysconf("SC_CLK_TCK")


def timed(command: list[str], helpers: list[int]) -> Run:
    cpu, start = cpu_seconds(helpers), time.monotonic()
    result = subprocess.run(command, capture_output=True, check=False)
    if result.returncode != 0:
        sys.exit(result.stderr.decode())
    return Run(time.monotonic() - start, cpu_seconds(helpers) - cpu, result.stdout)


def on_a_fleet(kartstep: str, batch: list[str]) -> Run:
    """With a new broker, which has no outcomes to collect."""
    with tempfile.TemporaryDirectory() as name, ExitStack() as stack:
        folder = Path(name)
        server = shutil.which("nats-server") or "/usr/sbin/nats-server"
        command = [server, "-a", "127.0.0.1", "-p", "-1", "-js", "-sd", name]
        helpers = [stack.enter_context(running(command, folder / "broker", "Server is ready"))]
        nats = ["--nats", re.findall(r"connections on (\S+)", (folder / "broker").read_text())[0]]
        for log in ("first", "second"):
            command = [kartstep, "fleet", "worker", "--jobs", "1", *nats]
            helpers.append(stack.enter_context(running(command, folder / log, "worker_started")))
        return timed([*batch, *nats], helpers)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kartstep", default="build/bin/kartstep")
    parser.add_argument("--seconds", type=float, default=15, help="for the local batch")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    cores = sorted(os.sched_getaffinity(0))[:2]
    if len(cores) < 2:
        sys.exit("this needs two cores")
    os.sched_setaffinity(0, cores)

    def batch(races: int) -> list[str]:
        options = ["--json", "--no-journal", "--jobs", "2", "--races", str(races)]
        return [arguments.kartstep, "batch", *options]

    races = max(1, round(300 * 2 * arguments.seconds / timed(batch(300), []).cpu_seconds))
    speeds, costs, local_runs = [], [], []
    for round_index in range(arguments.rounds):
        # Turn about, because a machine's speed drifts.
        if round_index % 2 == 0:
            local, fleet = timed(batch(races), []), on_a_fleet(arguments.kartstep, batch(races))
        else:
            fleet, local = on_a_fleet(arguments.kartstep, batch(races)), timed(batch(races), [])
        if fleet.output != local.output:
            sys.exit("the fleet printed something else")
        local_runs.append(local)
        speeds.append(local.seconds / fleet.seconds)
        costs.append(fleet.cpu_seconds / local.cpu_seconds)
        print(
            f"{races} races: local {local.seconds:.1f} s ({local.cpu_seconds:.1f} s of CPU), "
            f"fleet {fleet.seconds:.1f} s ({fleet.cpu_seconds:.1f} s of CPU)",
            flush=True,
        )
    speed = statistics.median(speeds)
    print(
        f"Median: {speed:.0%} of the local speed (the target is {TARGET:.0%}), "
        f"for {statistics.median(costs):.0%} of its CPU time"
    )
    if any(run.cpu_seconds < BUSY_CORES_MIN * run.seconds for run in local_runs):
        sys.exit("the local batch did not get both cores, so this says little: use a quiet machine")
    if any(run.seconds < BATCH_SECONDS_MIN for run in local_runs):
        sys.exit(f"the target is for a batch of {BATCH_SECONDS_MIN} s or more: raise --seconds")
    return 0 if speed >= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
