"""The options that each episode draws afresh: its track, its vehicles' settings and its start."""

from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any, Literal, NamedTuple, TypedDict

import numpy as np
from numpy.typing import NDArray

from kartstep._native import LAP_PARTS, InputError
from kartstep.options import Source, setting, settings, text

CHOICES_MAX = 100_000


class EpisodeOptions(TypedDict, total=False):
    """Options of an environment, or of one `reset`. Of a list, each episode draws one value."""

    track: Source | Sequence[Source]
    settings: Mapping[str, bool | float | str]
    # Apart from `settings`, where a list is one value: a curve.
    drawn_settings: Mapping[str, Sequence[Any] | NDArray[Any]]
    start: float | Sequence[float] | NDArray[Any] | Literal["anywhere"]


class Choices(NamedTuple):
    """The arguments of `_native.Choices`. An empty list leaves the choice as it was."""

    tracks: list[str]
    settings: list[list[str]]
    starts: list[int]


def _values(name: str, given: object) -> Sequence[object]:
    """From one value or several."""
    values = given.tolist() if isinstance(given, np.ndarray) else given
    if isinstance(values, str | bytes) or not isinstance(values, Sequence):
        return [values]
    if not values or (isinstance(values, range) and values[CHOICES_MAX:]) or len(values) > CHOICES_MAX:
        raise InputError(f"{name}: needs from 1 to {CHOICES_MAX:,} values to draw from")
    return values


def _settings(fixed: object, drawn: object) -> list[list[str]]:
    if not isinstance(drawn, Mapping):
        raise InputError(f"drawn_settings: must map keys to lists of values, not {drawn!r}")
    return [[whole] for whole in settings(fixed)] + [
        [setting(key, value) for value in _values(f"drawn_settings: {key}", values)]
        for key, values in drawn.items()
    ]


def _starts(given: object) -> list[int]:
    if isinstance(given, str) and given == "anywhere":
        return list(range(LAP_PARTS))
    starts = []
    for share in _values("start", given):
        if isinstance(share, bool) or not isinstance(share, Real) or not 0 <= float(share) < 1:
            raise InputError(
                f"start: must be 'anywhere', or a share of the lap from 0 to under 1, not {share!r}"
            )
        starts.append(min(round(float(share) * LAP_PARTS), LAP_PARTS - 1))
    return starts


def choices_in(options: Mapping[str, object]) -> Choices:
    """From those of `options` that are `EpisodeOptions`."""
    tracks = _values("track", options["track"]) if "track" in options else []
    return Choices(
        [text("track", track) for track in tracks],
        _settings(options.get("settings", {}), options.get("drawn_settings", {})),
        _starts(options["start"]) if "start" in options else [],
    )


def drawn_options(track: str, applied: list[str], start: int) -> EpisodeOptions:
    """From what `_native.Races.drawn` returns."""
    values: dict[str, str] = {}
    for key, _, value in (whole.partition("=") for whole in applied):
        values.pop(key, None)  # The order counts, as the later of two for a vehicle wins.
        values[key] = value
    return {"track": track, "settings": values, "start": start / LAP_PARTS}
