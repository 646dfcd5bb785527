"""The subjects of `./dev bench` that need a server: this one, release 1's and the bare loop."""

import json
import sys
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import release1
from subjects import Figures, SubjectError, run

SERVER_LOAD = Path(__file__).resolve().parents[1] / "server_load.py"
SECONDS = 5
# Release 1 can keep time with this many.
COMPARED_ROOMS = 200
# Five halvings find the capacity, to within a step.
ROOMS_STEP = 25
ROOMS_BEYOND = 32 * ROOMS_STEP


def is_at_full_rate(load: Figures) -> bool:
    """Every room raced, with a datagram each way for each player and tick."""
    rates = (load["ticks_per_second"], load["datagrams_down"], load["datagrams_up"])
    return load["dropped"] == 0 and min(rates) >= 29


@dataclass
class Servers:
    build: Path
    release1_build: Path | None

    @cached_property
    def _release1(self) -> Path:
        return self.release1_build or release1.build("kartstep")

    def _load(self, build: Path, rooms: int) -> Figures:
        """The clients are this build's, whichever server they load."""
        command: list[object] = [sys.executable, SERVER_LOAD, "--json", "--max-stride", 1]
        command += ["--kartstep", build / "bin/kartstep", "--loadtest", self.build / "bin/kartstep"]
        return dict(json.loads(run(*command, "--rooms", rooms, "--seconds", SECONDS).stdout))

    def _compared_load(self, build: Path) -> Figures:
        load = self._load(build, COMPARED_ROOMS)
        if not is_at_full_rate(load):
            raise SubjectError(f"the server in {build} did not keep up with {COMPARED_ROOMS} rooms: {load}")
        return load

    def costs(self) -> Figures:
        """Ours runs between the two that it is compared with."""
        old = self._compared_load(self._release1)
        ours = self._compared_load(self.build)
        sizes = (round(ours["bytes_up"]), round(ours["bytes_down"]))
        bare = run(self.build / "bin/bench_bare_loop", COMPARED_ROOMS, SECONDS, *sizes)
        return {
            "server": ours["room_tick_us"],
            "server_release1": old["room_tick_us"],
            "bare_loop": float(bare.stdout),
        }

    def capacity(self) -> Figures:
        carried, too_many = 0, ROOMS_BEYOND
        while too_many - carried > ROOMS_STEP:
            rooms = (carried + too_many) // 2
            load = self._load(self.build, rooms)
            on_time = load["ticks_on_time"] >= 0.99 and load["inputs_on_time"] >= 0.999
            carried, too_many = (rooms, too_many) if on_time and is_at_full_rate(load) else (carried, rooms)
            print(
                f"bench: {rooms} rooms: {load['core_share']:.0%} of a core, {load['dropped']:.0f} dropped, "
                f"{load['ticks_on_time']:.2%} of ticks and {load['inputs_on_time']:.3%} of inputs on time",
                file=sys.stderr,
                flush=True,
            )
        return {"capacity": carried}
