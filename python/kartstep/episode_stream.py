"""The vector environment for a library that has no mask for learners who wait."""

import time
from typing import Any, Unpack

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode
from numpy.typing import ArrayLike, NDArray

from kartstep.policy import checked_actions
from kartstep.spaces import RAW_START
from kartstep.vector_env import EnvOptions, Flags, Info, KartVectorEnv, Observations


class EpisodeStream:
    """Steps as Stable-Baselines3 expects, without needing it: each learner's episode ends when it is out.

    Until its race starts afresh, each of its steps is then an episode of its own, with no reward and no
    `episode` in its info. So no value flows from a wait into a race, or from one race into the next.
    """

    def __init__(
        self, num_envs: int, *, learners: int = 1, threads: int = 1, **options: Unpack[EnvOptions]
    ) -> None:
        self.env = KartVectorEnv(
            num_envs, learners=learners, threads=threads, autoreset_mode=AutoresetMode.SAME_STEP, **options
        )
        space = self.env.single_action_space
        self.action_space = (
            spaces.MultiDiscrete(space.nvec) if isinstance(space, spaces.MultiDiscrete) else space
        )
        slices = self.env.observation_layout.slices
        # Where an observation says that the kart has finished, and that it has been eliminated.
        self._out_flags = [
            slices[part].start + at for part, at in (("race", 4), ("game", 5)) if part in slices
        ]
        self._created = time.monotonic()
        self._waiting = np.zeros(num_envs, np.bool_)
        self._returns = np.zeros(num_envs)
        self._lengths = np.zeros(num_envs, np.int64)

    def reset(self, seed: int | None = None, options: Info | None = None) -> Observations:
        observations, _ = self.env.reset(seed=seed, options=options)
        self._waiting[:], self._returns[:], self._lengths[:] = False, 0, 0
        return observations

    def step(self, actions: ArrayLike) -> tuple[Observations, NDArray[np.float32], Flags, list[Info]]:
        """Observations, rewards, whether each episode ended, and an info for each learner."""
        if self.env.action_kind == "raw":
            actions = checked_actions(actions, (self.env.num_envs,), "raw") + np.array(RAW_START)
        observations, rewards, terminated, truncated, info = self.env.step(actions)
        restarted = terminated | truncated
        dones = restarted | observations[:, self._out_flags].any(axis=1)
        self._returns += rewards
        self._lengths += 1
        infos: list[Info] = [{} for _ in dones]
        for learner in np.flatnonzero(dones):
            last, facts = (
                (info["final_obs"], info["final_info"]) if restarted[learner] else (observations, info)
            )
            infos[learner] = self._facts(facts, learner) | {
                "terminal_observation": last[learner].copy(),
                "TimeLimit.truncated": bool(truncated[learner]),
            }
        self._returns[dones], self._lengths[dones] = 0, 0
        self._waiting = dones & ~restarted
        return observations, rewards.astype(np.float32), dones, infos

    def _facts(self, info: Info, learner: np.intp) -> dict[str, Any]:
        if self._waiting[learner]:
            return {"active": False}
        episode = {
            "r": self._returns[learner].item(),
            "l": self._lengths[learner].item(),
            "t": time.monotonic() - self._created,
        }
        own = {key: row[learner].item() for key, row in info.items() if not key.startswith(("_", "final_"))}
        return own | {"episode": episode}
