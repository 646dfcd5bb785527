"""A replay as arrays, to learn from by imitation."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kartstep import _native
from kartstep.options import Source, flag, text, whole_number
from kartstep.policy import ActionKind, nearest_actions
from kartstep.spaces import action_space, asked_version
from kartstep.vector_env import TICKS_PER_STEP_MAX


@dataclass(frozen=True, kw_only=True, eq=False)
class Demonstration:
    """What the drivers of a race saw and did. The arrays are indexed by step, and then by kart."""

    observations: NDArray[np.float32]
    actions: NDArray[Any]
    """The input of the tick that followed the observation."""
    active: NDArray[np.bool_]
    """The kart had neither finished nor been eliminated."""
    names: tuple[str, ...]
    """Of each kart's driver."""


def load_replay(
    path: Source,
    *,
    karts: int | Iterable[int] | None = None,
    actions: ActionKind = "continuous",
    ticks_per_step: int = 1,
    countdown: bool = False,
    observation_version: int | None = None,
) -> Demonstration:
    """Races a `.ksr` file again, and keeps those karts or all. The other options are an environment's."""
    action_space(actions)  # Refuses an unknown kind before any work.
    replay = _native.Demonstration(
        text("path", path),
        ticks_per_step=whole_number("ticks_per_step", ticks_per_step, 1, TICKS_PER_STEP_MAX),
        countdown=flag("countdown", countdown),
        observation_version=asked_version(observation_version),
    )
    names = replay.names
    if karts is None:
        karts = range(len(names))
    chosen = [
        whole_number("karts", kart, 0, len(names) - 1)
        for kart in (karts if isinstance(karts, Iterable) else [karts])
    ]
    observations, raw, active = replay.play(chosen)
    if not replay.is_whole:
        warnings.warn(f"{path}: is cut short, so its race may have gone on", stacklevel=2)
    return Demonstration(
        observations=observations,
        actions=nearest_actions(raw, actions),
        active=active,
        names=tuple(names[kart] for kart in chosen),
    )
