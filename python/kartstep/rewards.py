"""What a step measures, and how that becomes a reward."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Values = NDArray[np.float64]


class Quantities(NamedTuple):
    """What each learner did in a step and where that left it: a value for each."""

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


Reward = Callable[[Quantities], ArrayLike]


def progress_reward(step: Quantities) -> Values:
    """The default: a point for each metre, paid only the first time that it is driven."""
    return step.progress
