"""What a track holds besides its mesh."""

import json
import warnings
from dataclasses import dataclass
from typing import Literal, Unpack

from kartstep import _native
from kartstep.options import RaceOptions, race_rules
from kartstep.results import record_from


@dataclass(frozen=True, kw_only=True)
class Pose:
    position: tuple[float, float, float]
    """Metres. Y is up."""
    heading_deg: float
    """0 faces +Z, and 90 faces +X."""
    pitch_deg: float
    """Positive is nose up."""
    roll_deg: float
    """About the pitched nose; positive lifts the right side."""


@dataclass(frozen=True, kw_only=True)
class Marker(Pose):
    name: str
    """Without its `@`. Several may share one."""


@dataclass(frozen=True, kw_only=True)
class TrackInfo:
    name: str
    hash: str
    layout: Literal["circuit", "sprint", "arena"]
    length_m: float
    """Of a lap, or from a sprint's start to its finish; 0 for an arena."""
    checkpoints_m: tuple[float, ...]
    """How far into the lap each split is taken."""
    grid: tuple[Pose, ...]
    """On the ground, pole position first. An arena's are its spawn points."""
    markers: tuple[Marker, ...]


def track_info(**options: Unpack[RaceOptions]) -> TrackInfo:
    """The track that a race with these options would have."""
    plan = _native.make_race(race_rules(options))
    for warning in plan.warnings:
        warnings.warn(warning, stacklevel=2)
    keys = json.loads(plan.track_facts)
    return record_from(
        TrackInfo,
        keys,
        checkpoints_m=tuple(keys["checkpoints_m"]),
        grid=tuple(record_from(Pose, slot, position=tuple(slot["position"])) for slot in keys["grid"]),
        markers=tuple(record_from(Marker, row, position=tuple(row["position"])) for row in keys["markers"]),
    )
