#!/usr/bin/env python3
"""Measures the vector environment's learner steps a second.

Eight learners a race, one tick a step, observations and rewards included. The karts
follow the road, so that they meet what a trained policy would; the time that takes is
not counted. It uses only what release 1 has, and so can measure that too.
"""

import argparse
import importlib
import sys
import time
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

LEARNERS = 8
CLOCKS = {"cpu": time.thread_time, "wall": time.perf_counter}


def follow_the_road(road_ahead: NDArray[np.float32]) -> NDArray[np.float32]:
    road = road_ahead.reshape(-1, 8, 4)
    actions = np.ones((len(road), 4), np.float32)
    actions[:, 0] = 3 * np.arctan2(road[:, 2, 1], road[:, 2, 0])
    actions[:, 2] = 0
    return actions


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--module", type=Path, help="the folder that holds the package, such as build/python")
    parser.add_argument("--track", default="meadow")
    parser.add_argument("--races", type=int, default=32)
    parser.add_argument("--steps", type=int, default=4000)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--clock", choices=CLOCKS, default="cpu", help="to compare threads, use wall")
    arguments = parser.parse_args()
    if arguments.module:
        if not (arguments.module / "kartstep").is_dir():
            parser.error(f"{arguments.module} has no package named kartstep")
        sys.path.insert(0, str(arguments.module))
    kartstep = importlib.import_module("kartstep")
    clock = CLOCKS[arguments.clock]

    env = kartstep.KartVectorEnv(
        arguments.races * LEARNERS, learners=LEARNERS, track=arguments.track, threads=arguments.threads
    )
    observations, _ = env.reset(seed=1)
    seconds = 0.0
    learner_steps = 0
    for _ in range(arguments.steps):
        actions = follow_the_road(observations[:, kartstep.OBSERVATION_SLICES["road_ahead"]])
        start = clock()
        observations, _, _, _, info = env.step(actions)
        seconds += clock() - start
        learner_steps += int(info["active"].sum())
    print(f"{learner_steps / seconds:,.0f} learner steps a second of {arguments.clock} time")


if __name__ == "__main__":
    main()
