#!/usr/bin/env python3
"""Trains a linear policy from nothing by an evolution strategy, with NumPy alone.

Every learner tries its own random change to the weights, and the weights move toward the
changes that drove furthest. The policy then races a lap against bots. It is saved as
policy.npy, and that race as policy.ksr. Exits with 1 if it did not finish.
"""

import argparse
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import kartstep

POPULATION = 128
NOISE = 0.1  # The standard deviation of a change.
LEARNING_RATE = 0.3
TRIAL_SECONDS = 40


@dataclass
class LinearPolicy:
    """A `kartstep.Policy`. `LinearPolicy(np.load("policy.npy"))` brings one back."""

    weights: NDArray[np.float32]
    """A row for each value of an observation and one for the bias; or a set for each kart."""

    def __call__(self, observations: NDArray[np.float32]) -> NDArray[np.float32]:
        weighted = observations[:, np.newaxis] @ self.weights[..., :-1, :]
        actions: NDArray[np.float32] = weighted[:, 0] + self.weights[..., -1, :]
        return actions


def trial(env: kartstep.KartVectorEnv, policy: kartstep.Policy, seed: int) -> NDArray[np.float64]:
    """Each learner's metres in one episode."""
    observations, _ = env.reset(seed=seed)
    returns = np.zeros(env.num_envs)
    while True:
        observations, rewards, _, truncated, _ = env.step(policy(observations))
        returns += rewards
        if truncated.any():
            return returns


def train(race: kartstep.RaceOptions, generations: int, seed: int) -> LinearPolicy:
    # Nobody finishes these races, and without contacts nobody spoils another's trial.
    endless = race | {"laps": 99, "time_limit_s": TRIAL_SECONDS, "contacts": False}
    env = kartstep.KartVectorEnv(POPULATION, learners=8, ticks_per_step=3, **endless)
    random = np.random.default_rng(seed)
    weights = np.zeros((kartstep.OBSERVATION_SIZE + 1, 4), np.float32)
    for generation in range(generations):
        # Each change is tried both ways, which cancels much of the luck.
        half = random.standard_normal((POPULATION // 2, *weights.shape), np.float32)
        changes = np.concatenate([half, -half])
        policies = LinearPolicy(np.asarray(weights + NOISE * changes, np.float32))
        metres = trial(env, policies, int(random.integers(2**32)))
        ranks = metres.argsort().argsort() / (POPULATION - 1) - 0.5
        weights += LEARNING_RATE * np.tensordot(ranks, changes, 1) / POPULATION
        if generation % 10 == 0:
            print(
                f"generation {generation}: {metres.mean():.0f} m in {TRIAL_SECONDS} s",
                file=sys.stderr,
            )
    return LinearPolicy(weights)


def race_a_lap(race: kartstep.RaceOptions, policy: kartstep.Policy, replay: Path) -> bool:
    one_lap = race | {"laps": 1, "bots": ["novice", "skilled", "expert"]}
    env = kartstep.KartEnv(**one_lap)
    observation, info = env.reset(seed=1)
    finished = timed_out = False
    while not (finished or timed_out):
        action = np.asarray(policy(observation[np.newaxis]))[0]
        observation, _, finished, timed_out, info = env.step(action)
    env.save_replay(replay)
    if finished:
        print(f"finished a lap in {info['time_s']:.2f} s, in place {info['place']} of 8")
    else:
        print(f"ran out of time after {info['distance']:.0f} m")
    return finished


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--track", default="meadow")
    parser.add_argument("--vehicle", default="dkr/diddy")
    parser.add_argument("--generations", type=int, default=150)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--out", type=Path, default=Path(), help="the folder to save in")
    arguments = parser.parse_args()
    race = kartstep.RaceOptions(track=arguments.track, vehicles=arguments.vehicle)

    try:
        arguments.out.mkdir(parents=True, exist_ok=True)
        start = time.monotonic()
        policy = train(race, arguments.generations, arguments.seed)
        print(f"trained for {time.monotonic() - start:.0f} s")
        np.save(arguments.out / "policy.npy", policy.weights)
        return 0 if race_a_lap(race, policy, arguments.out / "policy.ksr") else 1
    except (kartstep.InputError, OSError) as error:
        print(error, file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
