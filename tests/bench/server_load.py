#!/usr/bin/env python3
"""Measures `kartstep serve` on one core under `kartstep loadtest` on the others.

Every figure is a difference between scrapes of /metrics, taken once all rooms are racing.
"""

import argparse
import json
import os
import secrets
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

PLAYERS = 8
JOINS_PER_SECOND = 500
SETTLING_SECONDS = 4
TICKS_PER_SECOND = 30
MEBIBYTE = 1 << 20

Metrics = dict[str, float]


@dataclass
class Server:
    loadtest: str
    address: str
    admin: str
    token: str

    def get(self, path: str) -> str:
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        opener.addheaders = [("Authorization", f"Bearer {self.token}")]
        with opener.open(f"http://{self.admin}{path}", timeout=10) as response:
            return str(response.read().decode())

    def tick_of(self, room: str) -> int:
        return int(json.loads(self.get(f"/v1/rooms/{room}"))["tick"])

    def scrape(self) -> Metrics:
        lines = self.get("/metrics").splitlines()
        samples = (line.rsplit(" ", 1) for line in lines if not line.startswith("#"))
        return {name: float(value) for name, value in samples}


def on_cores(cores: list[int], *command: object) -> list[str]:
    return ["taskset", "-c", ",".join(map(str, cores)), *map(str, command)]


def cores() -> list[int]:
    return sorted(os.sched_getaffinity(0))


@contextmanager
def serving(options: argparse.Namespace, *flags: str) -> Iterator[Server]:
    """A server that writes replays, as a real one would."""
    with tempfile.TemporaryDirectory() as folder:
        results, token_file, token = Path(folder, "results"), Path(folder, "token"), secrets.token_hex()
        token_file.touch(0o600)
        token_file.write_text(token)
        command = on_cores(cores()[:1], options.kartstep, "serve", "--json", "--threads", 1)
        command += [
            "--listen",
            "127.0.0.1:0",
            "--admin",
            "127.0.0.1:0",
            "--admin-token-file",
            str(token_file),
        ]
        command += ["--players", str(PLAYERS), "--replays", f"{folder}/replays"]
        command += ["--max-stride", str(options.max_stride), *flags]
        with results.open("w") as output:
            process = subprocess.Popen(command, stdout=output, stderr=subprocess.DEVNULL)
        try:
            while "\n" not in results.read_text():
                if process.poll() is not None:
                    sys.exit(f"{' '.join(command)} failed")
                time.sleep(0.05)
            first = json.loads(results.read_text().splitlines()[0])
            yield Server(options.loadtest or options.kartstep, first["listening"], first["admin"], token)
        finally:
            process.kill()
            process.wait()


def start_load(server: Server, rooms: int, seconds: int, stay: int = 0) -> subprocess.Popen[bytes]:
    """Returns once the rooms are racing, which they then do for a little over `seconds`."""
    command = on_cores(cores()[1:], server.loadtest, "loadtest", server.address)
    command += ["--json", "--rooms", str(rooms), "--stay", str(stay)]
    command += ["--join-rate", str(JOINS_PER_SECOND)]
    command += ["--seconds", str(SETTLING_SECONDS + seconds + 1)]
    process = subprocess.Popen(command, stdout=subprocess.PIPE)
    time.sleep(rooms * PLAYERS / JOINS_PER_SECOND + SETTLING_SECONDS)
    return process


def measure_rooms(options: argparse.Namespace) -> None:
    rooms, seconds = options.rooms, options.seconds
    with serving(options) as server:
        idle = server.scrape()
        load = start_load(server, rooms, seconds)
        start, before = time.monotonic(), server.scrape()
        time.sleep(seconds)
        elapsed, after = time.monotonic() - start, server.scrape()
        clients = json.loads(load.communicate()[0])

    def gain(name: str) -> float:
        return after[name] - before[name]

    lateness = "kartstep_tick_lateness_seconds"
    memory = "process_resident_memory_bytes"
    cpu_seconds, ticks = gain("process_cpu_seconds_total"), gain("kartstep_ticks_total")
    up, down = gain("kartstep_datagrams_received_total"), gain("kartstep_datagrams_sent_total")
    if min(ticks, up, down) == 0:
        sys.exit("no room was racing")
    figures = {
        "core_share": cpu_seconds / elapsed,
        "room_tick_us": 1e6 * cpu_seconds / ticks,
        "ticks_per_second": ticks / elapsed / rooms,
        "datagrams_up": up / elapsed / rooms / PLAYERS,
        "datagrams_down": down / elapsed / rooms / PLAYERS,
        "bytes_up": gain("kartstep_received_bytes_total") / up,
        "bytes_down": gain("kartstep_sent_bytes_total") / down,
        "ticks_on_time": gain(lateness + '_bucket{le="0.005"}') / gain(lateness + "_count"),
        "inputs_on_time": 1 - clients["late_input_ratio"],
        "dropped": clients["dropped"],
        "room_mib": (after[memory] - idle[memory]) / rooms / MEBIBYTE,
    }
    text = (
        "{rooms} rooms: {ticks_per_second:.1f} ticks a second each, "
        "{datagrams_down:.1f} datagrams to a player, "
        "{core_share:.1%} of a core, {room_tick_us:.1f} µs a room and tick, "
        "{ticks_on_time:.3%} of ticks under 5 ms late, {inputs_on_time:.4%} of inputs on time, "
        "{dropped} dropped, {room_mib:.3f} MiB a room"
    )
    print(json.dumps(figures) if options.json else text.format(rooms=rooms, **figures))


def measure_churn(options: argparse.Namespace) -> None:
    rooms, minutes = options.rooms, options.churn
    # Memory grows until the list of results is full, and the default of 1,000 would take most of the run.
    with serving(options, "--max-results", "100") as server:
        load = start_load(server, rooms, 60 * minutes, stay=8)
        for minute in range(1, minutes + 1):
            time.sleep(60)
            now = server.scrape()
            print(
                f"minute {minute}: {now['kartstep_rooms_opened_total']:.0f} rooms opened, "
                f"{now['kartstep_rooms']:.0f} open, "
                f"{now['process_resident_memory_bytes'] / MEBIBYTE:.1f} MiB",
                flush=True,
            )
        print(load.communicate()[0].decode(), end="")


def measure_overload(options: argparse.Namespace) -> bool:
    """Times one race while more rooms are asked for than fit. Returns whether the server coped."""
    rooms, seconds = options.rooms, options.seconds
    with serving(options) as server:
        seconds += rooms * PLAYERS // JOINS_PER_SECOND
        witness = start_load(server, 1, seconds + 5)
        start, first_tick = time.monotonic(), server.tick_of("quick-1")
        load = start_load(server, rooms, seconds - rooms * PLAYERS // JOINS_PER_SECOND)
        middle, before = time.monotonic(), server.scrape()
        time.sleep(start + SETTLING_SECONDS + seconds - middle)
        ticks, end, after = server.tick_of("quick-1") - first_tick, time.monotonic(), server.scrape()
        clients = json.loads(load.communicate()[0])
        witness.communicate()

    longer = (end - start) * TICKS_PER_SECOND / ticks - 1
    core_share = (after["process_cpu_seconds_total"] - before["process_cpu_seconds_total"]) / (end - middle)
    predicted, stride = (after[f'kartstep_shard_{name}{{shard="0"}}'] for name in ("load_ratio", "stride"))
    print(
        f"asked for {rooms} rooms: {after['kartstep_rooms']:.0f} open at a stride of {stride:.0f}, "
        f"{predicted:.0%} load, {core_share:.1%} of a core, "
        f"{1 - clients['late_input_ratio']:.4%} of inputs on time, refused {clients['refused']}\n"
        f"a running race took {end - start:.2f} s for {ticks / TICKS_PER_SECOND:.2f} s of ticks: "
        f"{longer:+.2%}, with {after['kartstep_clock_shifts_total']:.0f} clock shifts in all rooms"
    )
    return longer <= 0.02 and clients["dropped"] == clients["refused"]["overloaded"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kartstep", default="build/bin/kartstep")
    parser.add_argument("--loadtest", metavar="KARTSTEP", help="another command for the clients")
    parser.add_argument("--max-stride", type=int, default=3)
    parser.add_argument("--json", action="store_true", help="print the figures as JSON")
    parser.add_argument("--rooms", type=int, default=400)
    parser.add_argument("--seconds", type=int, default=30)
    parser.add_argument(
        "--churn",
        type=int,
        metavar="MINUTES",
        help="watch memory instead, while players leave after 8 s and others join",
    )
    parser.add_argument(
        "--overload",
        action="store_true",
        help="time a running race instead, while --rooms asks for too many; exit with 1 if it is 2%% slow",
    )
    options = parser.parse_args()
    if len(cores()) < 2:
        sys.exit("this needs two cores: one for the server and one for its clients")
    if options.churn:
        measure_churn(options)
    elif options.overload:
        sys.exit(0 if measure_overload(options) else 1)
    else:
        measure_rooms(options)


if __name__ == "__main__":
    main()
