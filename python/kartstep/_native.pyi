from collections.abc import Sequence
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

class InputError(ValueError): ...

# bind_plan.cpp

KARTS_MAX: int
LAPS_MAX: int
TICKS_PER_SECOND: int
SECONDS_MAX: int

class RaceOptions:
    track: str | None
    scale: str
    karts: int
    laps: int
    seed: int
    vehicles: list[str]
    materials: list[str]
    bots: list[str]
    settings: list[str]
    cheats: list[str]
    no_contacts: bool
    pickups: str
    time_limit_s: int
    finish_window_s: int

class RacePlan:
    @property
    def warnings(self) -> list[str]: ...
    @property
    def karts(self) -> int: ...

def plan_race(options: RaceOptions, /) -> RacePlan: ...

# bind_races.cpp

OBSERVATION_PARTS: list[tuple[str, int, float, float]]  # Name, size, low and high.
DISCRETE_ACTIONS: int

# Observations, quantities, terminated and truncated.
Frame: TypeAlias = tuple[NDArray[np.float32], NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_]]

class SavedRace:
    def encode(self) -> bytes: ...

def check_saved_race(data: bytes, /) -> None: ...

class Races:
    def __init__(
        self,
        plan: RacePlan,
        races: int,
        learners: int,
        ticks_per_step: int,
        threads: int,
        shuffle_grid: bool,
        countdown: bool,
    ) -> None: ...
    def start(self, seeds: Sequence[tuple[int, int | None]], /) -> Frame: ...
    def step(self, actions: NDArray[np.float64], /) -> Frame: ...
    def save(self, race: int, /) -> SavedRace: ...
    def revive(self, data: bytes, /) -> SavedRace: ...
    def restore(self, saved: SavedRace, races: Sequence[int], /) -> Frame: ...
    def save_replay(self, path: Path, race: int, previous: bool, /) -> None: ...
    def draw(self, race: int, /) -> NDArray[np.uint8]: ...
