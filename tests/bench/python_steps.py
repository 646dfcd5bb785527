#!/usr/bin/env python3
"""Measures the vector environment's learner steps for each second of CPU time.

Eight learners a race, one tick a step, observations and rewards included. The karts
follow the road, so that they meet what a trained policy would; the time that takes is
not counted. Exits with 1 if the rate is under the target.
"""

import argparse
import sys
import time

import numpy as np
from numpy.typing import NDArray

import kartstep

TARGET = 300_000
LEARNERS = 8


def follow_the_road(observations: NDArray[np.float32]) -> NDArray[np.float32]:
    road = observations[:, kartstep.OBSERVATION_SLICES["road_ahead"]].reshape(-1, 8, 4)
    actions = np.ones((len(observations), 4), np.float32)
    actions[:, 0] = 3 * np.arctan2(road[:, 2, 1], road[:, 2, 0])
    actions[:, 2] = 0
    return actions


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--track", default="meadow")
    parser.add_argument("--races", type=int, default=32)
    parser.add_argument("--steps", type=int, default=4000)
    arguments = parser.parse_args()

    env = kartstep.KartVectorEnv(arguments.races * LEARNERS, learners=LEARNERS, track=arguments.track)
    observations, _ = env.reset(seed=1)
    seconds = 0.0
    learner_steps = 0
    for _ in range(arguments.steps):
        actions = follow_the_road(observations)
        start = time.thread_time()
        observations, _, _, _, info = env.step(actions)
        seconds += time.thread_time() - start
        learner_steps += int(info["active"].sum())

    rate = learner_steps / seconds
    print(f"{rate:,.0f} learner steps a CPU-second (target {TARGET:,})")
    return 0 if rate >= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
