"""How a race ended, with the names that `kartstep race --json` uses."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Self, TypeVar

_Record = TypeVar("_Record")


def record_from(kind: type[_Record], keys: Mapping[str, Any], **replaced: object) -> _Record:
    """A dataclass from a JSON object, which may have keys that the class lacks."""
    names = {field.name for field in fields(kind)}  # type: ignore[arg-type]
    return kind(**{name: value for name, value in {**keys, **replaced}.items() if name in names})


@dataclass(frozen=True, kw_only=True)
class Standing:
    """One kart's result. A time that it has not set is None."""

    kart: int
    place: int
    name: str = ""
    player_id: str = ""
    vehicle: str
    finished: bool
    time_s: float | None
    best_lap_s: float | None
    laps_done: int
    respawns: int


@dataclass(frozen=True, kw_only=True)
class RaceResult:
    track: str
    track_hash: str
    laps: int
    seed: int
    ticks: int
    end: str
    """`all_finished`, `time_limit`, `finish_window` or `stopped`."""
    final_hash: str
    rules_hash: str = ""
    physics_version: int = 1
    results: tuple[Standing, ...]
    """The winner first."""

    @classmethod
    def from_json(cls, keys: Mapping[str, Any]) -> Self:
        """From a parsed line of `--json`."""
        lists = {name: tuple(value) for name, value in keys.items() if isinstance(value, list)}
        lists["results"] = tuple(record_from(Standing, row) for row in keys["results"])
        return record_from(cls, keys, **lists)
