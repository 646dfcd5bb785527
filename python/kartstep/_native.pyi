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

OBSERVATION_PARTS: list[tuple[str, int, float, float, int]]  # Name, size, low, high and since.
DISCRETE_ACTIONS: int

# Observations, quantities, terminated and truncated, for a call to fill.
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
        settings: list[str],
    ) -> None: ...
    def start(self, seeds: Sequence[tuple[int, int | None]], frame: Frame, /) -> None: ...
    def step(self, actions: NDArray[np.float64], frame: Frame, /) -> None: ...
    def save(self, race: int, /) -> SavedRace: ...
    def revive(self, data: bytes, /) -> SavedRace: ...
    def restore(self, saved: SavedRace, races: Sequence[int], frame: Frame, /) -> None: ...
    def save_replay(self, path: Path, race: int, previous: bool, /) -> None: ...
    def draw(self, race: int, /) -> NDArray[np.uint8]: ...

# bind_tournament.cpp

class Tournament:
    def __init__(
        self,
        options: RaceOptions,
        policies: list[str],
        races: int,
        races_at_once: int,
        ticks_per_step: int,
        replays: str | None,
    ) -> None: ...
    @property
    def warnings(self) -> list[str]: ...
    @property
    def done(self) -> bool: ...
    def observe(self, policy: int, /) -> NDArray[np.float32]: ...
    def decide(self, policy: int, actions: NDArray[np.float64], /) -> None: ...
    def step(self) -> None: ...
    def take_result(self) -> str | None: ...
    def summary(self) -> tuple[str, str, str]: ...

# bind_live.cpp

SEATS_MAX: int

class LiveClient:
    def __init__(
        self,
        address: str,
        token: str,
        server_key: str | None,
        room: str,
        name: str,
        seats: int,
        vehicles: list[str],
        ticks_per_step: int,
    ) -> None: ...
    @property
    def joined(self) -> bool: ...
    @property
    def racing(self) -> bool: ...
    @property
    def closed(self) -> tuple[str, str] | None: ...
    def run(self) -> bool: ...
    def observe(self) -> NDArray[np.float32]: ...
    def decide(self, actions: NDArray[np.float64], /) -> None: ...
    def take_result(self) -> str | None: ...
    def leave(self) -> None: ...
