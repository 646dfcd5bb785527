"""One learner in one race, as a Gymnasium `Env`."""

import copy
from collections.abc import Sequence
from typing import Any, Self, Unpack

import gymnasium
from gymnasium.vector import AutoresetMode
from numpy.typing import ArrayLike

from kartstep._native import TICKS_PER_SECOND
from kartstep.draws import EpisodeOptions
from kartstep.options import SEED_MAX, Source, whole_number
from kartstep.policy import Policy, batch_of_one
from kartstep.saved_state import SavedState
from kartstep.vector_env import EnvOptions, Info, KartVectorEnv, Observations


def _single(info: Info) -> Info:
    return {key: values.item() for key, values in info.items() if key[0] != "_"}


class KartEnv(gymnasium.Env[Observations, ArrayLike]):
    """A learner against bots. An end by the rules is `terminated`, and the time limit `truncated`."""

    metadata: dict[str, Any] = {  # noqa: RUF012 (as Gymnasium declares it)
        "render_modes": ["rgb_array"],
        "render_fps": TICKS_PER_SECOND,
    }

    def __init__(self, **options: Unpack[EnvOptions]) -> None:
        if misplaced := sorted(options.keys() & {"num_envs", "learners", "threads", "autoreset_mode"}):
            raise TypeError(f"{misplaced[0]!r} is an option of KartVectorEnv, and not of KartEnv")
        self._batch = KartVectorEnv(autoreset_mode=AutoresetMode.DISABLED, **options)
        self.observation_space = self._batch.single_observation_space
        self.observation_layout = self._batch.observation_layout
        self.action_space = self._batch.single_action_space
        self.render_mode = self._batch.render_mode
        self.metadata = self.metadata | {"render_fps": self._batch.metadata["render_fps"]}

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Observations, Info]:
        """Without a seed, the race takes the next of a sequence that the last one began."""
        seed = None if seed is None else whole_number("seed", seed, 0, SEED_MAX)
        super().reset(seed=seed)
        self._batch.np_random = self.np_random
        observations, info = self._batch.reset(seed=[seed], options=options)
        return observations[0], _single(info)

    def step(self, action: ArrayLike) -> tuple[Observations, float, bool, bool, Info]:
        """Holds the action for the ticks of a step."""
        observations, rewards, terminated, truncated, info = self._batch.step(
            batch_of_one(action, self._batch.action_kind)
        )
        return (
            observations[0],
            rewards.item(),
            terminated.item(),
            truncated.item(),
            _single(info),
        )

    @property
    def opponents(self) -> tuple[Policy, ...]:
        """As many other policies may take their place at any time."""
        return self._batch.opponents

    @opponents.setter
    def opponents(self, policies: Policy | Sequence[Policy]) -> None:
        self._batch.opponents = policies

    def bot_action(self, bot: str | float = "expert") -> Any:
        """What that bot would do in the learner's kart."""
        return self._batch.bot_actions(bot)[0]

    def episode_options(self) -> EpisodeOptions:
        """What the episode drew, as `reset` takes it."""
        return self._batch.episode_options()

    def __copy__(self) -> Self:
        return copy.deepcopy(self)

    def render(self) -> Any:
        """The kart's surroundings from above, with its nose pointing up."""
        pictures = self._batch.render()
        return None if pictures is None else pictures[0]

    def save_state(self) -> SavedState:
        """The race as it stands. The cost does not grow with its length."""
        return self._batch.save_state()

    def restore_state(self, state: SavedState) -> tuple[Observations, Info]:
        """Goes back, or across, to a saved state. Returns what `reset` does."""
        observations, info = self._batch.restore_state(state)
        return observations[0], _single(info)

    def save_replay(self, path: Source, *, previous: bool = False) -> None:
        """Saves the race so far as a `.ksr` file; with `previous`, the one before `reset`."""
        self._batch.save_replay(path, previous=previous)
