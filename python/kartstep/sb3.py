"""Kartstep for Stable-Baselines3, which only this module needs; see docs/python.md."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env import VecEnv
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices

from kartstep._native import InputError
from kartstep.episode_stream import EpisodeStream
from kartstep.spaces import RAW_START
from kartstep.vector_env import EnvOptions, Flags, Info, Observations

__all__ = ["KartVecEnv", "ModelPolicy"]


class KartVecEnv(VecEnv):
    """A `KartVectorEnv`, which is its `env`, as a `VecEnv` whose actions all count from 0."""

    def __init__(
        self, num_envs: int = 1, *, learners: int = 1, threads: int = 1, **options: Unpack[EnvOptions]
    ) -> None:
        self._stream = EpisodeStream(num_envs, learners=learners, threads=threads, **options)
        self.env = self._stream.env
        super().__init__(self.env.num_envs, self.env.single_observation_space, self._stream.action_space)
        self.metadata["render_fps"] = self.env.metadata["render_fps"]

    def reset(self) -> Observations:
        seed, options = self._seeds[0], self._options[0]
        if any(repr(other) != repr(options) for other in self._options):
            raise InputError("set_options: all races take the same; give a list as a value to draw from")
        self._reset_seeds()
        self._reset_options()
        return self._stream.reset(seed, options)

    def step_async(self, actions: ArrayLike) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Observations, NDArray[np.float32], Flags, list[Info]]:
        return self._stream.step(self._actions)

    def close(self) -> None:
        self.env.close()

    def get_images(self) -> Sequence[Any]:
        return self.env.render() or [None] * self.env.num_envs

    # One environment stands for all, so these three reach it once.

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return self._for_each(getattr(self.env, attr_name), indices)

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        setattr(self.env, attr_name, value)

    def env_method(
        self, method_name: str, *arguments: Any, indices: VecEnvIndices = None, **keywords: Any
    ) -> list[Any]:
        return self._for_each(getattr(self.env, method_name)(*arguments, **keywords), indices)

    def env_is_wrapped(self, wrapper_class: type, indices: VecEnvIndices = None) -> list[bool]:
        """It reports episodes as a `Monitor` does, so that `evaluate_policy` counts no waits."""
        return self._for_each(wrapper_class is Monitor, indices)

    def _for_each(self, value: Any, indices: VecEnvIndices) -> list[Any]:
        return [value for _ in self._get_indices(indices)]


@dataclass(frozen=True)
class ModelPolicy:
    """A model that was trained in a `KartVecEnv`, or its `policy`, as a `kartstep.Policy`."""

    model: Any
    deterministic: bool = True

    def __call__(self, observations: Observations) -> NDArray[Any]:
        normalizer = getattr(self.model, "get_vec_normalize_env", lambda: None)()
        if normalizer is not None:
            observations = normalizer.normalize_obs(observations)
        actions: NDArray[Any] = self.model.predict(observations, deterministic=self.deterministic)[0]
        is_raw = isinstance(self.model.action_space, spaces.MultiDiscrete)
        return actions + np.array(RAW_START) if is_raw else actions
