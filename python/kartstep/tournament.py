"""Many races between policies and built-in bots, summed up as by `kartstep batch`."""

import json
import os
import threading
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import Unpack

from kartstep import _native
from kartstep.options import SEED_MAX, RaceOptions, Source, flag, race_rules, whole_number
from kartstep.policy import Policy, action_array
from kartstep.results import RaceResult, record_from
from kartstep.spaces import asked_version
from kartstep.vector_env import TICKS_PER_STEP_MAX

RACES_AT_ONCE_MAX = 4096


@dataclass(frozen=True, kw_only=True)
class Entrant:
    """How a driver, a vehicle or a grid slot did; docs/batches.md explains each figure.

    `_low` and `_high` bound a 95% confidence interval. A figure that the races cannot give is None.
    """

    name: str
    races: int
    starts: int
    wins: int
    finishes: int
    respawns: int
    win_rate: float
    win_rate_low: float
    win_rate_high: float
    mean_place: float
    mean_place_low: float
    mean_place_high: float
    rating: float
    mean_lap_s: float | None
    mean_lap_low_s: float | None
    mean_lap_high_s: float | None
    best_lap_s: float | None
    eliminations: int = 0
    mean_score: float | None = None
    mean_items_used: float | None = None
    mean_hits_taken: float | None = None
    rating_low: float | None = None
    rating_high: float | None = None


@dataclass(frozen=True, kw_only=True)
class Summary:
    """What the races say about their entrants. It prints as `table`."""

    races: int
    races_without_winner: int
    drivers: Mapping[str, Entrant]
    """Policies and bots by name, highest rating first."""
    vehicles: Mapping[str, Entrant]
    grid_slots: tuple[Entrant, ...]
    """Pole position first."""
    table: str = field(repr=False)
    csv: str = field(repr=False)
    json: str = field(repr=False)
    """What `batch --json` prints under `summary`, where `drivers` are called `bots`."""
    explained_by_grid: float | None = None
    explained_by_entrants: float | None = None
    grid_dominates: bool = False
    """The grid explains more of the places than the entrants do."""

    def __str__(self) -> str:
        return self.table


class Tournament:
    """Races between `policies`, by name, and the built-in `bots`, with the grid rotated as in a batch.

    Up to `races_at_once` are stepped together, and each policy is called once a step with a row for every kart
    that it has in them and that is not yet out.
    """

    results: list[RaceResult]
    """The races that have ended so far, in the order of their seeds."""

    def __init__(
        self,
        policies: Mapping[str, Policy] | None = None,
        *,
        races: int,
        seed: int = 1,
        ticks_per_step: int = 1,
        countdown: bool = False,
        observation_version: int | None = None,
        races_at_once: int = 64,
        replays: Source | None = None,
        **options: Unpack[RaceOptions],
    ) -> None:
        policies = {} if policies is None else policies
        if not isinstance(policies, Mapping) or not all(
            isinstance(name, str) and callable(policy) for name, policy in policies.items()
        ):
            raise TypeError(f"policies: must map names to callables, not {policies!r}")
        rules = race_rules(options)
        rules.set("seed", whole_number("seed", seed, 0, SEED_MAX))
        self.results = []
        self._taken: list[str] = []  # A race that the summary counts, until it is in `results` too.
        self._policies = list(policies.items())
        # The races run without the GIL, and are not safe for two threads.
        self._lock = threading.RLock()
        self._native = _native.Tournament(
            rules,
            policies=list(policies),
            races=whole_number("races", races, 1, SEED_MAX - max(rules.seed - 1, 0)),
            races_at_once=whole_number("races_at_once", races_at_once, 1, RACES_AT_ONCE_MAX),
            ticks_per_step=whole_number("ticks_per_step", ticks_per_step, 1, TICKS_PER_STEP_MAX),
            countdown=flag("countdown", countdown),
            replays=None if replays is None else os.fspath(replays),
            observation_version=asked_version(observation_version),
        )
        for warning in self._native.warnings:
            warnings.warn(warning, stacklevel=2)

    def __iter__(self) -> Iterator[RaceResult]:
        """Runs the races that are left, and yields each as it joins `results`.

        After an exception, such as Ctrl-C or a policy's own, it can be run again from where it stopped.
        """
        while (result := self._next_result()) is not None:
            yield result

    def run(self) -> Summary:
        """Runs the races that are left."""
        for _ in self:
            pass
        return self.summary()

    def summary(self) -> Summary:
        """Of the races in `results`."""
        with self._lock:
            table, csv, text = self._native.summary()
        keys = json.loads(text)
        drivers, vehicles, grid_slots = (
            [record_from(Entrant, row) for row in keys[group]] for group in ("bots", "vehicles", "grid_slots")
        )
        return record_from(
            Summary,
            keys,
            drivers={entrant.name: entrant for entrant in drivers},
            vehicles={entrant.name: entrant for entrant in vehicles},
            grid_slots=tuple(grid_slots),
            table=table,
            csv=csv,
            json=text,
        )

    def _next_result(self) -> RaceResult | None:
        with self._lock:
            while not self._taken:
                if self._native.done:
                    return None
                # All in C, where Ctrl-C cannot come between taking a race and keeping it.
                self._taken.extend(islice(iter(self._native.take_result, None), 1))
                if not self._taken:
                    self._step()
            result = RaceResult.from_json(json.loads(self._taken[0]))
            self.results += [result]
            del self._taken[0]
            return result

    def _step(self) -> None:
        for index, (name, policy) in enumerate(self._policies):
            observations = self._native.observe(index)
            if len(observations) == 0:
                continue
            try:
                self._native.decide(index, action_array(policy(observations), len(observations)))
            except Exception as error:
                error.add_note(f"in the policy named {name!r}")
                raise
        self._native.step()
