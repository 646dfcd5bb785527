"""The layout of an observation, and Gymnasium's spaces for observations and actions."""

from collections.abc import Mapping
from itertools import accumulate
from types import MappingProxyType
from typing import Any

import numpy as np
from gymnasium import spaces

from kartstep._native import DISCRETE_ACTIONS, OBSERVATION_PARTS, InputError
from kartstep.policy import ACTION_SHAPES, ActionKind

_NAMES, _SIZES, _LOWS, _HIGHS = zip(*OBSERVATION_PARTS, strict=True)

OBSERVATION_SIZE: int = sum(_SIZES)

#: Where each part is: `observations[..., OBSERVATION_SLICES["walls"]]`.
OBSERVATION_SLICES: Mapping[str, slice] = MappingProxyType(
    {name: slice(end - size, end) for name, size, end in zip(_NAMES, _SIZES, accumulate(_SIZES), strict=True)}
)


def observation_space() -> spaces.Box:
    """One learner's; the same on every track and for every vehicle."""
    low, high = (np.repeat(end, _SIZES).astype(np.float32) for end in (_LOWS, _HIGHS))
    return spaces.Box(low, high)


def action_space(kind: ActionKind) -> spaces.Space[Any]:
    """One learner's."""
    match kind:
        case "continuous":
            return spaces.Box(-1, 1, ACTION_SHAPES[kind])
        case "discrete":
            return spaces.Discrete(DISCRETE_ACTIONS)
        case "raw":
            return spaces.MultiDiscrete([256, 256, 65536], start=[-128, -128, 0])
    raise InputError(f"actions: {kind!r} is none of {', '.join(ACTION_SHAPES)}")
