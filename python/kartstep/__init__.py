"""Kartstep's races from Python: Gymnasium environments, and policies to drive in them."""

import gymnasium

from kartstep._native import InputError
from kartstep.demonstration import Demonstration, load_replay
from kartstep.draws import EpisodeOptions
from kartstep.env import KartEnv
from kartstep.live import LiveResult, Room, RoomError, RoomTimeoutError, SeatOptions, join
from kartstep.options import RaceOptions
from kartstep.policy import Policy
from kartstep.results import RaceResult, Standing, TeamResult
from kartstep.rewards import Quantities, progress_reward, score_reward
from kartstep.saved_state import SavedState
from kartstep.spaces import OBSERVATION_SIZE, OBSERVATION_SLICES, ObservationLayout
from kartstep.tournament import Entrant, Summary, Tournament
from kartstep.track import Marker, Pose, TrackInfo, track_info
from kartstep.vector_env import EnvOptions, KartVectorEnv

__all__ = [
    "OBSERVATION_SIZE",
    "OBSERVATION_SLICES",
    "Demonstration",
    "Entrant",
    "EnvOptions",
    "EpisodeOptions",
    "InputError",
    "KartEnv",
    "KartVectorEnv",
    "LiveResult",
    "Marker",
    "ObservationLayout",
    "Policy",
    "Pose",
    "Quantities",
    "RaceOptions",
    "RaceResult",
    "Room",
    "RoomError",
    "RoomTimeoutError",
    "SavedState",
    "SeatOptions",
    "Standing",
    "Summary",
    "TeamResult",
    "Tournament",
    "TrackInfo",
    "join",
    "load_replay",
    "progress_reward",
    "score_reward",
    "track_info",
]

gymnasium.register(
    "Kartstep-v0",
    entry_point="kartstep.env:KartEnv",
    vector_entry_point="kartstep.vector_env:KartVectorEnv",
)
