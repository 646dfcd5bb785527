"""The layout of an observation, and Gymnasium's spaces for observations and actions."""

from collections.abc import Mapping
from itertools import accumulate
from typing import Any, Self

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from kartstep._native import DISCRETE_ACTIONS, OBSERVATION_PARTS, InputError
from kartstep.options import whole_number
from kartstep.policy import ACTION_SHAPES, ActionKind

#: The least of each value of a raw action.
RAW_START = (-128, -128, 0)


def asked_version(version: object) -> int | None:
    """An `observation_version`, checked. None leaves the choice to the race."""
    return (
        None
        if version is None
        else whole_number("observation_version", version, 1, OBSERVATION_PARTS[-1][-1])
    )


class ObservationLayout:
    """One version of what an observation holds. Each begins with all of the one before."""

    version: int
    size: int
    slices: Mapping[str, slice]
    """Where each part is: `observations[..., layout.slices["walls"]]`."""

    def __init__(self, version: int = 1) -> None:
        self.version = whole_number("observation_version", version, 1, OBSERVATION_PARTS[-1][-1])
        self._parts = [part for part in OBSERVATION_PARTS if part[-1] <= self.version]
        self.size = sum(size for _, size, *_ in self._parts)
        ends = accumulate(size for _, size, *_ in self._parts)
        self.slices = {
            name: slice(end - size, end) for (name, size, *_), end in zip(self._parts, ends, strict=True)
        }

    def __reduce__(self) -> tuple[type[Self], tuple[int]]:
        return type(self), (self.version,)

    def space(self) -> spaces.Box:
        """One learner's; the same on every track and for every vehicle."""
        _, sizes, lows, highs, _ = zip(*self._parts, strict=True)
        low, high = (np.repeat(end, sizes).astype(np.float32) for end in (lows, highs))
        return spaces.Box(low, high)

    def trim(self, observations: NDArray[np.float32]) -> NDArray[np.float32]:
        """Observations of this version or a later one, as this one has them."""
        if observations.shape[-1] == self.size:
            return observations
        return np.ascontiguousarray(observations[..., : self.size])


#: These two describe version 1, which the classic game gives on a course unless it is asked for another.
OBSERVATION_SIZE: int = ObservationLayout().size
OBSERVATION_SLICES: Mapping[str, slice] = ObservationLayout().slices


def action_space(kind: ActionKind) -> spaces.Space[Any]:
    """One learner's."""
    match kind:
        case "continuous":
            return spaces.Box(-1, 1, ACTION_SHAPES[kind])
        case "discrete":
            return spaces.Discrete(DISCRETE_ACTIONS)
        case "raw":
            return spaces.MultiDiscrete([256, 256, 32], start=list(RAW_START))
    raise InputError(f"actions: {kind!r} is none of {', '.join(ACTION_SHAPES)}")
