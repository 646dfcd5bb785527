"""How a race ended, with the names that `kartstep race --json` uses."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Self, TypeVar

_Record = TypeVar("_Record")


def record_from(kind: type[_Record], keys: Mapping[str, Any], **replaced: object) -> _Record:
    """A dataclass from a JSON object, which may have keys that the class lacks."""
    names = {field.name for field in fields(kind)}  # type: ignore[arg-type]
    return kind(**{name: value for name, value in {**keys, **replaced}.items() if name in names})


def _tuples_in(keys: Mapping[str, Any]) -> dict[str, tuple[Any, ...]]:
    return {name: tuple(value) for name, value in keys.items() if isinstance(value, list)}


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
    lap_times_s: tuple[float | None, ...] = ()
    splits_s: tuple[float | None, ...] = ()
    """From the start signal to each checkpoint, lap after lap."""
    distance_m: float = 0.0
    score: int | None = None
    """This and the next two are None in physics 1, which does not count them."""
    items_used: int | None = None
    hits_taken: int | None = None
    team: int | None = None
    """From 1."""
    lives: int | None = None
    eliminated: bool = False
    eliminated_s: float | None = None


@dataclass(frozen=True, kw_only=True)
class TeamResult:
    """Totals over a team's karts. Teams are placed by their best karts."""

    team: int
    place: int
    karts: tuple[int, ...]
    """Best first."""
    score: int
    items_used: int
    hits_taken: int
    mean_place: float


@dataclass(frozen=True, kw_only=True)
class RaceResult:
    track: str
    track_hash: str
    laps: int
    seed: int
    ticks: int
    end: str
    """`all_finished`, `time_limit`, `finish_window`, `decided` or `stopped`."""
    final_hash: str
    rules_hash: str = ""
    physics_version: int = 1
    results: tuple[Standing, ...]
    """The winner first."""
    game: str = "classic"
    ranked_by_score: bool = False
    team_results: tuple[TeamResult, ...] = ()

    @classmethod
    def from_json(cls, keys: Mapping[str, Any]) -> Self:
        """From a parsed line of `--json`."""
        lists = _tuples_in(keys)
        lists["results"] = tuple(record_from(Standing, row, **_tuples_in(row)) for row in keys["results"])
        teams = keys.get("team_results", ())
        lists["team_results"] = tuple(record_from(TeamResult, row, **_tuples_in(row)) for row in teams)
        return record_from(cls, keys, **lists)
