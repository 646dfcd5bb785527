"""What a step measures, and how that becomes a reward."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields

import numpy as np
from numpy.typing import ArrayLike, NDArray

Values = NDArray[np.float64]


def _zero() -> Values:
    """For a field that whoever makes the quantities by hand may leave out; it broadcasts."""
    return np.zeros(())


@dataclass(frozen=True, kw_only=True, eq=False)
class Quantities:
    """What each learner did in a step and where that left it: a value for each.

    It is no tuple, so that fields can be added.
    """

    # In the order of `Quantity` in race_set.hpp. First, sums over the step's ticks:
    seconds: Values
    """Raced in the step; 0 for a learner that was already out, or has just been reset."""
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
    items_used: Values = field(default_factory=_zero)
    hits_taken: Values = field(default_factory=_zero)
    eliminations: Values = field(default_factory=_zero)
    """1 in the step in which the kart is put out."""
    points: Values = field(default_factory=_zero)
    """Added to its score."""
    team_points: Values = field(default_factory=_zero)
    """Added to its team's; without teams, to its own."""
    # Then, as things stand after it:
    speed: Values
    """Metres a second over the ground, in any direction."""
    distance: Values
    """Metres raced; negative before the line."""
    laps_done: Values
    place: Values
    """From 1."""
    score: Values = field(default_factory=_zero)
    time_s: Values
    """Since the start signal; for a kart that is out, when it finished or was eliminated."""
    observations: NDArray[np.float32]
    """A row for each learner."""


#: The fields that are rows of a frame's quantities, in their order.
QUANTITY_ROWS = tuple(row.name for row in fields(Quantities) if row.name != "observations")

Reward = Callable[[Quantities], ArrayLike]


def progress_reward(step: Quantities) -> Values:
    """The default in a race: a point for each metre, paid only the first time that it is driven."""
    return step.progress


def score_reward(step: Quantities) -> Values:
    """The default in a game that ranks by score: its side's points, less one for each hit taken."""
    return step.team_points - step.hits_taken
