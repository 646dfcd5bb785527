"""What a step measures, and how that becomes a reward."""

from collections.abc import Callable
from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import ArrayLike, NDArray

Values = NDArray[np.float64]


@dataclass(frozen=True, kw_only=True, eq=False)
class Quantities:
    """What each learner did in a step and where that left it: a value for each.

    It is no tuple, so that fields can be added.
    """

    # In the order of `Quantity` in race_set.hpp. First, sums over the step's ticks:
    seconds: Values
    """Raced in the step; 0 for a learner that had finished, or has just been reset."""
    progress: Values
    """Metres beyond the furthest that the kart had been; never negative."""
    advance: Values
    """Metres gained along the track; negative when it reverses or is put back."""
    laps: Values
    finishes: Values
    respawns: Values
    wall_touches: Values
    crashes: Values
    kart_touches: Values
    spin_outs: Values
    pickups: Values
    # Then, as things stand after it:
    speed: Values
    """Metres a second over the ground, in any direction."""
    distance: Values
    """Metres raced; negative before the line."""
    laps_done: Values
    place: Values
    """From 1."""
    time_s: Values
    """Since the start signal; for a kart that has finished, its time."""
    observations: NDArray[np.float32]
    """A row for each learner."""


#: The fields that are rows of a frame's quantities, in their order.
QUANTITY_ROWS = tuple(field.name for field in fields(Quantities) if field.name != "observations")

Reward = Callable[[Quantities], ArrayLike]


def progress_reward(step: Quantities) -> Values:
    """The default: a point for each metre, paid only the first time that it is driven."""
    return step.progress
