"""Kartstep's races from Python: Gymnasium environments, and policies to drive in them."""

import gymnasium

from kartstep._native import InputError
from kartstep.env import KartEnv
from kartstep.options import RaceOptions
from kartstep.policy import Policy
from kartstep.rewards import Quantities, progress_reward
from kartstep.saved_state import SavedState
from kartstep.spaces import OBSERVATION_SIZE, OBSERVATION_SLICES
from kartstep.vector_env import EnvOptions, KartVectorEnv

__all__ = [
    "OBSERVATION_SIZE",
    "OBSERVATION_SLICES",
    "EnvOptions",
    "InputError",
    "KartEnv",
    "KartVectorEnv",
    "Policy",
    "Quantities",
    "RaceOptions",
    "SavedState",
    "progress_reward",
]

gymnasium.register(
    "Kartstep-v0",
    entry_point="kartstep.env:KartEnv",
    vector_entry_point="kartstep.vector_env:KartVectorEnv",
)
