"""Many races, each with one or more learners, stepped by one call into C++."""

import copy
import warnings
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Self, TypeVar, Unpack

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from kartstep import _native
from kartstep._native import InputError
from kartstep.draws import EpisodeOptions, choices_in, drawn_options
from kartstep.opponents import checked_opponents, decide_for_opponents
from kartstep.options import (
    SEED_MAX,
    FixedOptions,
    Source,
    bot_text,
    check_names,
    flag,
    race_rules,
    whole_number,
)
from kartstep.policy import ActionKind, Policy, checked_actions, nearest_actions
from kartstep.rewards import QUANTITY_ROWS, Quantities, Reward, Values, progress_reward, score_reward
from kartstep.saved_state import SavedState
from kartstep.spaces import ObservationLayout, action_space, asked_version

Observations = NDArray[np.float32]
Flags = NDArray[np.bool_]
Info = dict[str, Any]
_Argument = TypeVar("_Argument")

LEARNERS_MAX = 65536
THREADS_MAX = 256
TICKS_PER_STEP_MAX = 300
RENDER_SIZE_MAX = 4096

_SECONDS, _PROGRESS, _DISTANCE, _LAPS_DONE, _PLACE, _SCORE, _TIME_S = map(
    QUANTITY_ROWS.index, ("seconds", "progress", "distance", "laps_done", "place", "score", "time_s")
)
_NOTHING_ASKED = _native.Choices([], [], [])


class EnvOptions(FixedOptions, EpisodeOptions, total=False):
    """Keyword arguments of both environments; see docs/python.md."""

    actions: ActionKind
    observation_version: int | None
    ticks_per_step: int
    reward: Reward
    opponents: Policy | Sequence[Policy]
    shuffle_grid: bool
    countdown: bool
    render_mode: str | None
    render_size: int


def _info(quantities: Values, mask: Flags) -> Info:
    """In Gymnasium's form, in which `_key` tells the learners that `key` holds for."""
    return {
        "active": quantities[_SECONDS].astype(np.bool_),
        "distance": quantities[_DISTANCE],
        "laps_done": quantities[_LAPS_DONE].astype(np.int64),
        "place": quantities[_PLACE].astype(np.int64),
        "score": quantities[_SCORE].astype(np.int64),
        "time_s": quantities[_TIME_S],
        "_active": mask.copy(),
        "_distance": mask.copy(),
        "_laps_done": mask.copy(),
        "_place": mask.copy(),
        "_score": mask.copy(),
        "_time_s": mask.copy(),
    }


def _autoreset_mode(mode: AutoresetMode | str) -> AutoresetMode:
    try:
        return AutoresetMode(mode)
    except ValueError:
        known = ", ".join(known.value for known in AutoresetMode)
        raise InputError(f"autoreset_mode: {mode!r} is none of {known}") from None


class KartVectorEnv(VectorEnv[Observations, ArrayLike, NDArray[Any]]):
    """`num_envs` learners, `learners` to a race; `opponents` and bots drive the other karts.

    The learners of a race end their episodes together, when the last is out or the race
    is over. One that is out early waits with a reward of 0 and `info["active"]` false.
    """

    metadata: dict[str, Any] = {  # noqa: RUF012 (as Gymnasium declares it)
        "render_modes": ["rgb_array"],
        "render_fps": _native.TICKS_PER_SECOND,
        "autoreset_mode": AutoresetMode.NEXT_STEP,
    }

    def __init__(
        self,
        num_envs: int = 1,
        *,
        learners: int = 1,
        threads: int = 1,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        **options: Unpack[EnvOptions],
    ) -> None:
        check_names(options, EnvOptions)
        self.num_envs = whole_number("num_envs", num_envs, 1, LEARNERS_MAX)
        self.learners = whole_number("learners", learners, 1, _native.KARTS_MAX)
        self.num_races, odd = divmod(self.num_envs, self.learners)
        if odd:
            raise InputError(f"num_envs: must be a multiple of learners ({learners}), not {num_envs}")
        self.autoreset_mode = _autoreset_mode(autoreset_mode)
        self.render_mode = options.pop("render_mode", None)
        if self.render_mode not in (None, "rgb_array"):
            raise InputError(f"render_mode: must be None or 'rgb_array', not {self.render_mode!r}")
        self._render_size = whole_number("render_size", options.pop("render_size", 640), 1, RENDER_SIZE_MAX)
        has_own_reward = "reward" in options
        self.reward = options.pop("reward", progress_reward)
        if not callable(self.reward):
            raise InputError(f"reward: must be a function, not {self.reward!r}")
        ticks = options.pop("ticks_per_step", 1)
        ticks = whole_number("ticks_per_step", ticks, 1, TICKS_PER_STEP_MAX)
        self.metadata = self.metadata | {
            "render_fps": _native.TICKS_PER_SECOND / ticks,
            "autoreset_mode": self.autoreset_mode,
        }

        self.action_kind = options.pop("actions", "continuous")
        self.single_action_space = action_space(self.action_kind)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

        self._opponents = checked_opponents(options.pop("opponents", ()))
        # What `_open_races` needs, again after a pickle.
        self._race_options = {
            key: value for key, value in options.items() if key in FixedOptions.__annotations__
        }
        self._choices = choices_in(options)
        self._arguments: dict[str, Any] = {
            "races": self.num_races,
            "learners": self.learners,
            "opponents": len(self._opponents),
            "ticks_per_step": ticks,
            "threads": whole_number("threads", threads, 1, THREADS_MAX),
            "shuffle_grid": flag("shuffle_grid", options.get("shuffle_grid", True)),
            "countdown": flag("countdown", options.get("countdown", False)),
            "observation_version": asked_version(options.get("observation_version")),
        }
        self._races = self._open_races()
        for warning in self._races.warnings:
            warnings.warn(warning, stacklevel=2)
        if self._races.ranks_by_score and not has_own_reward:
            self.reward = score_reward
        self.observation_layout = ObservationLayout(self._races.observation_version)
        self.single_observation_space = self.observation_layout.space()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self._everyone = np.ones(self.num_envs, np.bool_)
        self._begun = False
        self._resets_itself = self.autoreset_mode is AutoresetMode.NEXT_STEP
        self._ended: Flags | None = None  # The learners that wait for a reset, if any.

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: Info | None = None,
    ) -> tuple[Observations, Info]:
        """Race `i` takes `seed + i`, or `seed[i]`. The options are `reset_mask` and `EpisodeOptions`."""
        mask = self._reset_mask(options or {})
        asked = _native.Choices(*choices_in(options or {}))
        seeds: list[int | None]
        if seed is None:
            seeds = [None] * self.num_races
        elif isinstance(seed, Sequence | np.ndarray):
            seeds = [s if s is None else whole_number("seed", s, 0, SEED_MAX) for s in seed]
            if len(seeds) != self.num_races:
                raise InputError(f"seed: needs one for each of {self.num_races} races, not {len(seeds)}")
        else:
            first = whole_number("seed", seed, 0, SEED_MAX)
            super().reset(seed=first)
            seeds = [(first + race) & SEED_MAX for race in range(self.num_races)]
        if not self._begun:
            seeds = [int(self.np_random.integers(2**63)) if s is None else s for s in seeds]
        observations, quantities, _, _ = self._call(
            partial(self._races.start, asked), [(race, seeds[race]) for race in self._races_in(mask)]
        )
        return observations, _info(quantities, mask)

    def step(self, actions: ArrayLike) -> tuple[Observations, Values, Flags, Flags, Info]:
        """Holds each learner's action for the ticks of a step. A bad one changes nothing."""
        self._check_begun()
        if self._ended is not None:
            race = self._races_in(self._ended)[0]
            raise ResetNeeded(f"race {race} has ended: reset it before the next step()")
        actions = np.ascontiguousarray(
            checked_actions(actions, (self.num_envs,), self.action_kind), np.float64
        )
        if self._opponents:
            decide_for_opponents(self._races, self._opponents)
        observations, quantities, terminated, truncated = self._call(self._races.step, actions)
        info = _info(quantities, self._everyone)
        if self.reward is progress_reward:  # It needs none of the checks.
            rewards = quantities[_PROGRESS]
        else:
            rewards = self._rewards(observations, quantities, info["active"])

        if (ended := self._ended) is not None and self.autoreset_mode is AutoresetMode.SAME_STEP:
            final_observations = np.full(self.num_envs, None)
            for learner in np.flatnonzero(ended):
                final_observations[learner] = observations[learner].copy()
            restarts = [(race, None) for race in self._races_in(ended)]
            observations, fresh, _, _ = self._call(partial(self._races.start, _NOTHING_ASKED), restarts)
            info = _info(fresh, self._everyone) | {
                "active": info["active"] & ~ended,
                "final_obs": final_observations,
                "final_info": _info(quantities, ended),
                "_final_obs": ended.copy(),
                "_final_info": ended.copy(),
            }
        return observations, rewards, terminated, truncated, info

    def render(self) -> tuple[Any, ...] | None:
        """A picture for each learner, from above its kart."""
        if self.render_mode is None:
            return None
        self._check_begun()
        return tuple(self._races.picture(learner, self._render_size) for learner in range(self.num_envs))

    @property
    def opponents(self) -> tuple[Policy, ...]:
        """As many other policies may take their place at any time."""
        return self._opponents

    @opponents.setter
    def opponents(self, policies: Policy | Sequence[Policy]) -> None:
        checked = checked_opponents(policies)
        if len(checked) != len(self._opponents):
            raise InputError(f"opponents: there must be {len(self._opponents)}, not {len(checked)}")
        self._opponents = checked

    def bot_actions(self, bot: str | float = "expert") -> NDArray[Any]:
        """What that bot would do in each learner's kart. Asking has no effect on the races."""
        self._check_begun()
        return nearest_actions(self._races.bot_actions(bot_text("bot", bot)), self.action_kind)

    def episode_options(self, race: int = 0) -> EpisodeOptions:
        """What the race's episode drew, as `reset` takes it."""
        self._check_begun()
        return drawn_options(*self._races.drawn(self._race_index(race)))

    def save_state(self, race: int = 0) -> SavedState:
        """One race as it stands. The cost does not grow with its length."""
        race = self._race_index(race)
        self._check_begun()
        return SavedState(self._races.save(race))

    def restore_state(
        self, state: SavedState, races: int | Iterable[int] | None = None
    ) -> tuple[Observations, Info]:
        """Puts the state into those races, or into all. Returns what `reset` does."""
        if not isinstance(state, SavedState):
            raise InputError(f"state: must be a SavedState, not {type(state).__name__}")
        if races is None:
            races = range(self.num_races)
        indices = [self._race_index(race) for race in (races if isinstance(races, Iterable) else [races])]
        if not self._begun and len(set(indices)) < self.num_races:
            raise ResetNeeded("call reset() before restoring only some of the races")
        restore = partial(self._races.restore, state._revived(self._races))
        observations, quantities, _, _ = self._call(restore, indices)
        return observations, _info(quantities, self._everyone)

    def save_replay(self, path: Source, race: int = 0, *, previous: bool = False) -> None:
        """Saves the race so far as a `.ksr` file; with `previous`, the one before its reset."""
        self._check_begun()
        file = Path(path)
        if file.suffix != ".ksr" and file.is_file():
            raise InputError(f"{file}: exists and is not named .ksr, so a replay will not replace it")
        self._races.save_replay(file, self._race_index(race), flag("previous", previous))

    def __copy__(self) -> Self:
        return copy.deepcopy(self)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = memo[id(self)] = object.__new__(type(self))
        memo[id(self._races)] = self._races.copy()
        vars(twin).update(copy.deepcopy(vars(self), memo))
        return twin

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_races": [self._races.pack(race) for race in range(self.num_races)]}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._races = self._open_races()
        for race, packed in enumerate(state["_races"]):
            self._races.unpack(race, packed)

    def _open_races(self) -> _native.Races:
        return _native.Races(
            race_rules(self._race_options), _native.Choices(*self._choices), **self._arguments
        )

    def _check_begun(self) -> None:
        if not self._begun:
            raise ResetNeeded("call reset() first")

    def _race_index(self, race: object) -> int:
        return whole_number("race", race, 0, self.num_races - 1)

    def _races_in(self, mask: Flags) -> list[int]:
        races: list[int] = np.flatnonzero(mask[:: self.learners]).tolist()
        return races

    def _reset_mask(self, options: Info) -> Flags:
        if unknown := [key for key in options if key not in ("reset_mask", *EpisodeOptions.__annotations__)]:
            raise InputError(f"options: {unknown[0]!r} is unknown")
        mask = np.asarray(options.get("reset_mask", self._everyone))
        if mask.dtype != np.bool_ or mask.shape != (self.num_envs,):
            raise InputError(f"reset_mask: must be {self.num_envs} booleans")
        if (mask != np.repeat(mask[:: self.learners], self.learners)).any():
            raise InputError("reset_mask: must take all of a race's learners or none")
        if not self._begun and not mask.all():
            raise ResetNeeded("the first reset() must take every race")
        return mask

    def _call(
        self, fill: "Callable[[_Argument, _native.Frame], None]", argument: _Argument
    ) -> "_native.Frame":
        """What a call into C++ makes of the races, in new arrays that the caller may keep."""
        count = self.num_envs
        observations = np.empty((count, self.observation_layout.size), np.float32)
        quantities = np.empty((len(QUANTITY_ROWS), count))
        terminated, truncated = np.empty(count, np.bool_), np.empty(count, np.bool_)
        fill(argument, (observations, quantities, terminated, truncated))
        self._begun = True
        if not self._resets_itself:
            ended = terminated | truncated
            self._ended = ended if np.count_nonzero(ended) else None
        return observations, quantities, terminated, truncated

    def _rewards(self, observations: Observations, quantities: Values, active: Flags) -> Values:
        # A copy, so that `step.distance -= 1` cannot change `info`.
        step = Quantities(
            **dict(zip(QUANTITY_ROWS, quantities.copy(), strict=True)), observations=observations
        )
        rewards = np.asarray(self.reward(step), np.float64)
        if rewards.shape != (self.num_envs,):
            raise InputError(f"reward: the shape must be ({self.num_envs},), not {rewards.shape}")
        rewards = np.where(active, rewards, 0.0)
        if not np.isfinite(rewards).all():
            raise InputError("reward: the function returned NaN or infinity")
        return rewards
