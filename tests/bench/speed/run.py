#!/usr/bin/env python3
"""Measures Kartstep beside its peers and its targets. See docs/performance.md.

The exit status is 1 if a target is missed, and 2 if something could not be measured.
"""

import argparse
import json
import math
import statistics
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import release1
from learners import learner_steps
from servers import Servers
from subjects import SUPERTUXKART_TRACKS, Figures, SubjectError, Subjects

DEFAULT_TRACK = SUPERTUXKART_TRACKS / "lighthouse"
FALLBACK_TRACK = "meadow"

COMPARED_BENCHMARKS = ("race", "kart-race", "race16", "verify", "exact", "party", "bullet")
LONE_BENCHMARKS = ("step", "bots", "rollback", "hash", "dkr-speed")
MODEL_BENCHMARKS = ("dkr", "kart", "pod", "grip", "momentum")
PARTS = (
    *COMPARED_BENCHMARKS,
    *LONE_BENCHMARKS,
    *MODEL_BENCHMARKS,
    *("supertuxkart", "mesh", "jobs", "memory", "python", "server", "capacity"),
)

# The figures to report, in order: what each is, and its unit.
FIGURES = {
    "race_speed": ("8-kart race", "race-seconds per CPU-second"),
    "race_ms": ("8-kart race", "ms"),
    "race": ("8-kart race", "ns per kart-tick"),
    "kart-race_speed": ("8-kart race in kart/medium", "race-seconds per CPU-second"),
    "race16_ms": ("16-kart race", "ms"),
    "race16": ("16-kart race", "ns per kart-tick"),
    "exact": ("8-kart race in dkr/exact", "ns per kart-tick"),
    "party_ms": ("8-kart party race", "ms"),
    "verify_ms": ("Verification", "ms"),
    "step": ("Step alone", "ns per kart-tick"),
    "bots": ("Bots alone", "ns per kart-tick"),
    "rollback": ("15-tick rollback", "ns"),
    "hash": ("State hash", "ns"),
    "dkr-speed": ("DKR speed step", "ns"),
    **{name: (f"Handling model: {name}", "ns") for name in MODEL_BENCHMARKS},
    "bullet": ("Bullet", "ns per car-tick"),
    "bullet_pace": ("Bullet's cars", "m/s"),
    "bullet_recoveries": ("Bullet's cars", "recoveries in 24 laps"),
    "supertuxkart": ("SuperTuxKart", "race-seconds per CPU-second"),
    "coarse": ("Road of 100,000 triangles", "µs per tick"),
    "fine": ("Road of 1,000,000", "µs per tick"),
    "jobs1": ("Batch, 1 job", "races per second"),
    "jobs2": ("Batch, 2 jobs", "races per second"),
    "memory100": ("Batch of 100", "MiB at peak"),
    "memory10000": ("Batch of 10,000", "MiB at peak"),
    "python": ("Python", "learner steps per CPU-second"),
    "python_release1": ("Release 1's Python", "learner steps per CPU-second"),
    "threads1": ("Python, 1 thread", "learner steps per second"),
    "threads2": ("Python, 2 threads", "learner steps per second"),
    "server": ("Server", "µs per room and tick"),
    "server_release1": ("Release 1's server", "µs per room and tick"),
    "bare_loop": ("Bare loop", "µs per room and tick"),
    "capacity": ("Server's capacity", "rooms of eight on a core; the aim is 400"),
}


@dataclass(frozen=True)
class Target:
    """A bound on one figure divided by another of the same round, or on one alone."""

    name: str
    title: str
    figure: str
    divisor: str | None
    at_least: float | None = None
    at_most: float | None = None
    remark: str = ""

    def values(self, rounds: list[Figures]) -> list[float]:
        return [
            figures[self.figure] / (figures[self.divisor] if self.divisor else 1)
            for figures in rounds
            if figures.keys() >= {self.figure, self.divisor or self.figure}
        ]

    def is_met(self, value: float) -> bool:
        return (self.at_least or 0) <= value <= (self.at_most or math.inf)


TARGETS = (
    Target(
        "supertuxkart",
        "Our speed / SuperTuxKart's",
        "race_speed",
        "supertuxkart",
        at_least=220,
        remark="the aim is 500; it ticks at 120 Hz, and we at 30",
    ),
    Target("kart-race", "The same in kart/medium", "kart-race_speed", "supertuxkart", at_least=250),
    Target("bullet", "Bullet's car-tick / ours", "bullet", "race", at_least=12),
    Target("exact", "Exact kart-tick / Bullet's", "exact", "bullet", at_most=0.25),
    Target("mesh", "Road ten times finer", "fine", "coarse", at_most=1.5),
    Target("verify", "Race / verification", "race_ms", "verify_ms", at_least=1),
    Target("race16", "16 karts / 8", "race16_ms", "race_ms", at_most=2.3),
    Target("party", "Party race / classic", "party_ms", "race_ms", at_most=1.4),
    Target("jobs", "2 jobs' speed / 1's", "jobs2", "jobs1", at_least=1.8),
    Target("memory", "Memory, 10,000 / 100", "memory10000", "memory100", at_most=1.1),
    Target("bare_loop", "Server / bare loop", "server", "bare_loop", at_most=1.2),
    Target("server_release1", "Server / release 1's", "server", "server_release1", at_most=0.7),
    Target("python", "Python / release 1's", "python", "python_release1", at_least=1.5),
    Target("threads", "2 threads' speed / 1's", "threads2", "threads1", at_least=1.7),
)


def say(message: str) -> None:
    print(f"bench: {message}", file=sys.stderr, flush=True)


def measure(subjects: Subjects, servers: Servers, parts: list[str], round_count: int) -> list[Figures]:
    """A machine's speed drifts, so the two sides of a ratio are neighbours in time."""
    compared = [name for name in COMPARED_BENCHMARKS if name in parts]
    lone = [name for name in (*LONE_BENCHMARKS, *MODEL_BENCHMARKS) if name in parts]
    schedule: list[tuple[bool, Callable[[], Figures]]] = [
        ("supertuxkart" in parts, subjects.supertuxkart),
        (bool(compared), partial(subjects.benchmarks, compared)),
        (bool(lone), partial(subjects.benchmarks, lone)),
        ("mesh" in parts, subjects.mesh),
        ("jobs" in parts, subjects.jobs),
        ("python" in parts, partial(learner_steps, subjects, servers.release1_build)),
        ("server" in parts, servers.costs),
    ]
    turns = [turn for chosen, turn in schedule if chosen]
    rounds: list[Figures] = []
    while turns and len(rounds) < round_count:
        say(f"round {len(rounds) + 1} of {round_count}")
        rounds.append({name: x for turn in turns for name, x in turn().items()})
        turns.reverse()
    if "memory" in parts:
        say("memory, once")
        rounds.append(subjects.memory())
    if "capacity" in parts:
        say("capacity, once")
        rounds.append(servers.capacity())
    return rounds


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 1000 else f"{value:.4g}"


def result(
    keys: dict[str, object], title: str, values: list[float], tail: str
) -> tuple[dict[str, object], str]:
    """One line of the report, as JSON and as text."""
    median, low, high = statistics.median(values), min(values), max(values)
    spread = f"({number(low)} to {number(high)})" if len(values) > 1 else ""
    return (
        {**keys, "median": median, "min": low, "max": high, "rounds": len(values)},
        f"{title:<27}{number(median):>10} {spread:<25} {tail}",
    )


def results(rounds: list[Figures]) -> Iterator[tuple[dict[str, object], str]]:
    for name, (title, unit) in FIGURES.items():
        if values := [figures[name] for figures in rounds if name in figures]:
            yield result({"figure": name, "unit": unit}, title, values, unit)
    for target in TARGETS:
        if not (values := target.values(rounds)):
            continue
        met = target.is_met(statistics.median(values))
        key, bound = ("at_least", target.at_least) if target.at_least else ("at_most", target.at_most)
        keys: dict[str, object] = {"target": target.name, key: bound, "met": met}
        tail = f"{'met' if met else 'MISSED'}: {key.replace('_', ' ')} {bound:,}"
        if target.remark:
            keys["remark"] = target.remark
            tail += f" ({target.remark})"
        yield result(keys, target.title, values, tail)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)} (default: all)")
    parser.add_argument("--track", help=f"as for kartstep (default: {DEFAULT_TRACK})")
    parser.add_argument("--rounds", type=int, default=5, help="(default: 5)")
    parser.add_argument("--json", action="store_true", help="print an object a line")
    parser.add_argument(
        "--build",
        type=Path,
        default=Path(__file__).resolve().parents[3] / "build",
        help="the build folder to measure (default: build)",
    )
    parser.add_argument(
        "--release1",
        type=Path,
        metavar="FOLDER",
        help="a build folder of release 1 (default: build-release1, which is built when first needed)",
    )
    options = parser.parse_intermixed_args()
    for part in options.parts:
        if part not in PARTS:
            parser.error(f"'{part}' is none of {', '.join(PARTS)}")
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    if options.track is None and not DEFAULT_TRACK.is_dir():
        say(f"{DEFAULT_TRACK} is missing, so this run is on {FALLBACK_TRACK}")
        options.track = FALLBACK_TRACK
    return options


def main() -> int:
    options = parse_options()
    track = str(DEFAULT_TRACK) if options.track is None else options.track
    parts = list(options.parts or PARTS)
    if {"supertuxkart", *COMPARED_BENCHMARKS}.intersection(parts):
        parts.append("race")
    if "supertuxkart" in parts:
        parts.append("kart-race")
    if "exact" in parts:
        parts.append("bullet")
    with tempfile.TemporaryDirectory(prefix="kartstep-bench-") as scratch:
        subjects = Subjects(options.build.resolve(), track, Path(scratch))
        skipped = {
            part: why
            for part in parts
            if (why := subjects.obstacle(part) or (not options.release1 and release1.obstacle(part)))
        }
        for part in options.parts:
            if part in skipped:
                raise SubjectError(f"cannot measure {part}: {skipped[part]}")
        chosen = [part for part in parts if part not in skipped]
        rounds = measure(subjects, Servers(subjects.build, options.release1), chosen, options.rounds)

    lines: list[tuple[dict[str, object], str]] = [
        ({"track": track}, f"On {track}: the median (and range) over the rounds"),
        *results(rounds),
    ]
    for part, why in skipped.items():
        lines.append(({"skipped": part, "reason": why}, f"SKIPPED {part}: {why}"))
    for keys, text in lines:
        print(json.dumps(keys) if options.json else text)
    return 0 if all(keys.get("met", True) for keys, _ in lines) else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except SubjectError as error:
        say(str(error))
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
