"""Runs each subject of `./dev bench` once, and returns its figures by name."""

import json
import os
import re
import resource
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

SUPERTUXKART = Path("/usr/games/supertuxkart")
SUPERTUXKART_TRACKS = Path("/usr/share/games/supertuxkart/data/tracks")
SUPERTUXKART_HERTZ = 120
GNU_TIME = Path("/usr/bin/time")
SECONDS_MAX = 900

Figures = dict[str, float]


class SubjectError(Exception):
    """A subject did not run, or did not do the work that it was timed for."""


def run(
    *command: object,
    variables: Mapping[str, str] | None = None,
    quiet: bool = False,
    statuses: Sequence[int] = (0,),
    seconds_max: int = SECONDS_MAX,
) -> subprocess.CompletedProcess[str]:
    words = [str(word) for word in command]
    try:
        result = subprocess.run(
            words,
            check=False,
            env={**os.environ, **(variables or {})},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL if quiet else subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            errors="replace",
            timeout=seconds_max,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise SubjectError(error) from error
    if result.returncode not in statuses:
        # Ninja gives a compiler's errors on stdout.
        last_words = "\n".join((result.stderr or result.stdout or "").strip().splitlines()[-12:])
        raise SubjectError(f"{' '.join(words)} ended with status {result.returncode}\n{last_words}")
    return result


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cores() -> int:
    return len(os.sched_getaffinity(0))


@dataclass
class Subjects:
    build: Path
    track: str
    scratch: Path

    @property
    def kartstep(self) -> Path:
        return self.build / "bin/kartstep"

    @cached_property
    def baked_track(self) -> Path:
        """Importing each time would hide a batch's memory under the importer's peak."""
        path = self.scratch / "track.kstrack"
        run(self.kartstep, "track", "import", self.track, "--out", path)
        return path

    def obstacle(self, part: str) -> str | None:
        """Why that part cannot be measured here, if it cannot."""
        if part == "supertuxkart" and not SUPERTUXKART.exists():
            return f"{SUPERTUXKART} is missing"
        if part == "supertuxkart" and (Path(self.track).resolve().parent != SUPERTUXKART_TRACKS):
            return f"the track is not one of those in {SUPERTUXKART_TRACKS}"
        if part in ("jobs", "server", "capacity") and cores() < 2:
            return "it needs two cores"
        if part == "memory" and not GNU_TIME.exists():
            return f"{GNU_TIME} is missing"
        if part == "python" and self.interpreter is None:
            return f"the module is not built in {self.build / 'python'}"
        return None

    def benchmarks(self, names: Sequence[str]) -> Figures:
        """Those of `bench_speed`, shuffled together in short slices."""
        output = run(
            self.build / "bin/bench_speed",
            self.baked_track,
            f"--benchmark_filter=^({'|'.join(names)})$",
            "--benchmark_format=json",
            "--benchmark_min_time=0.1",
            "--benchmark_repetitions=3",
            "--benchmark_enable_random_interleaving",
        )
        figures: Figures = {}
        for mean in json.loads(output.stdout)["benchmarks"]:
            if mean.get("aggregate_name") != "mean":
                continue
            name, nanoseconds = mean["run_name"], mean["cpu_time"]
            figures[name] = nanoseconds / mean["units"]
            if "races" in mean:
                figures[f"{name}_ms"] = nanoseconds / 1e6 / mean["races"]
                figures[f"{name}_speed"] = mean["race_seconds"] / nanoseconds * 1e9
            if name == "bullet":
                figures["bullet_pace"] = mean["mean_speed"]
                figures["bullet_recoveries"] = mean["recoveries"]
        return figures

    def mesh(self) -> Figures:
        coarse, fine = map(float, run(self.build / "bin/bench_mesh", "--ticks").stdout.split())
        return {"coarse": coarse, "fine": fine}

    @cached_property
    def _without_network(self) -> list[str]:
        command = ["unshare", "--net"]
        if os.geteuid() != 0:
            command.append("--map-root-user")
        try:
            run(*command, "true")
        except SubjectError:
            print(
                "bench: unshare is not allowed here, so only SuperTuxKart's own "
                "setting keeps it off the network",
                file=sys.stderr,
            )
            return []
        return command

    def _supertuxkart_race(self, seconds: int) -> tuple[float, float]:
        """The race-seconds that it simulated, and the CPU-seconds that all took."""
        home = self.scratch / "home"
        config = home / "supertuxkart/config-0.10/config.xml"
        config.parent.mkdir(parents=True, exist_ok=True)
        # 2 is "not allowed".
        config.write_text('<stkconfig version="8">\n  <enable_internet value="2"/>\n</stkconfig>\n')
        folders = ("HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME")
        command = [*self._without_network, str(SUPERTUXKART), "--no-graphics"]
        command += [f"--track={Path(self.track).resolve().name}", "--numkarts=8"]
        command += ["--difficulty=3", "--seed=1", f"--profile-time={seconds}"]
        start = children_cpu_seconds()
        output = run(*command, "--log=0", variables=dict.fromkeys(folders, str(home)))
        spent = children_cpu_seconds() - start
        ticks = re.search(r"Number of frames: (\d+)", output.stdout + output.stderr)
        if ticks is None:
            raise SubjectError("SuperTuxKart did not say how many frames it ran")
        return int(ticks[1]) / SUPERTUXKART_HERTZ, spent

    def supertuxkart(self) -> Figures:
        """A short race is subtracted from a long one, which cancels the loading."""
        if not (self.scratch / "home").exists():
            # Only the first run reads the disk and sets up a home.
            self._supertuxkart_race(1)
        short, short_cost = self._supertuxkart_race(5)
        long, long_cost = self._supertuxkart_race(105)
        if abs(long - short - 100) > 1 or long_cost <= short_cost:
            raise SubjectError(
                f"SuperTuxKart raced {short:.0f} s in {short_cost:.2f} CPU-seconds and "
                f"{long:.0f} s in {long_cost:.2f}, when asked for 5 s and 105 s"
            )
        return {"supertuxkart": (long - short) / (long_cost - short_cost)}

    @property
    def _own_cache(self) -> dict[str, str]:
        """A batch would resume from what an interrupted run left in the user's, and seem faster."""
        return {"XDG_CACHE_HOME": str(self.scratch / "cache")}

    def _batch(self, races: int, jobs: int) -> list[object]:
        command: list[object] = [self.kartstep, "batch", "--track", self.baked_track]
        return [*command, "--races", races, "--jobs", jobs, "--json"]

    def jobs(self) -> Figures:
        """In wall time, start-up included. The order 1, 2, 2, 1 cancels a steady drift."""
        races = 250
        seconds = {1: 0.0, 2: 0.0}
        outputs = set()
        for jobs in (1, 2, 2, 1):
            command = self._batch(races, jobs)
            start = time.perf_counter()
            outputs.add(run(*command, variables=self._own_cache).stdout)
            seconds[jobs] += time.perf_counter() - start
        if len(outputs) != 1:
            raise SubjectError("batch's output depends on --jobs")
        return {f"jobs{jobs}": 2 * races / spent for jobs, spent in seconds.items()}

    def memory(self) -> Figures:
        """Through GNU time, since a child of ours would start from Python's own peak."""
        report = self.scratch / "peak"
        figures: Figures = {}
        for races in (100, 10_000):
            command = [*self._batch(races, min(cores(), 2)), "--laps", 1]
            run(
                GNU_TIME, "--format=%M", f"--output={report}", *command, variables=self._own_cache, quiet=True
            )
            figures[f"memory{races}"] = int(report.read_text()) / 1024
        return figures

    @cached_property
    def interpreter(self) -> str | None:
        """The Python that the module is built for, if it is."""
        cache = self.build / "CMakeCache.txt"
        text = cache.read_text() if cache.exists() else ""
        found = re.search(r"^_?Python_EXECUTABLE:\w+=(.+)$", text, re.MULTILINE)
        is_current = "KARTSTEP_BUILD_PYTHON:BOOL=ON" in text
        is_built = is_current and any((self.build / "python").rglob("*.so"))
        return found[1] if found and is_built else None
