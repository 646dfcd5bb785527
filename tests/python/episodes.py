"""What the tests of the environments share."""

import numpy as np
from matches import follow_road

import kartstep


def part(observations, name):
    return observations[..., kartstep.OBSERVATION_SLICES[name]]


def single(**options):
    """An environment that `follow_road` can drive."""
    return kartstep.KartEnv(**{"actions": "raw", "laps": 1} | options)


def vector(num_envs, **options):
    return kartstep.KartVectorEnv(num_envs, **{"actions": "raw", "laps": 1} | options)


def drive(env, observation, steps=10_000):
    """Follows the road for that many steps or to the episode's end, and returns what each step did."""
    results = []
    for _ in range(steps):
        results.append(env.step(follow_road(observation[np.newaxis])[0]))
        observation, _, terminated, truncated, _ = results[-1]
        if terminated or truncated:
            break
    return results


def hold(env, action, steps):
    return [env.step(action) for _ in range(steps)]


class Measures:
    """A reward that keeps the quantities of every step."""

    def __init__(self):
        self.steps = []

    def __call__(self, step):
        self.steps.append(step)
        return step.progress

    def __getitem__(self, name):
        """A row for each step, and a column for each learner."""
        return np.array([getattr(step, name) for step in self.steps])
