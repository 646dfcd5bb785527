"""What the tests of tournaments and of live rooms share."""

import json
import os
import subprocess

import numpy as np

import kartstep

PROGRAM = os.environ.get("KARTSTEP_PROGRAM", "kartstep")
COUNTDOWN_TICKS = 90


def run(*arguments):
    """What a `kartstep` command prints."""
    command = [PROGRAM, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=True, timeout=60).stdout


def json_lines(*arguments):
    return [json.loads(line) for line in run(*arguments, "--json").splitlines()]


def follow_road(observations):
    """Raw actions: full throttle, steering for the middle of the road a little way on."""
    ahead = observations[:, kartstep.OBSERVATION_SLICES["road_ahead"]].reshape(len(observations), -1, 4)
    steer = np.clip(np.round(400 * ahead[:, 2, 1]), -127, 127)
    return np.stack([steer, np.zeros_like(steer), np.ones_like(steer)], axis=1)


def parked(observations):
    return np.zeros((len(observations), 3))


class Recorder:
    """A policy that keeps what it saw and did."""

    def __init__(self, policy):
        self.policy = policy
        self.observations = []
        self.actions = []

    def __call__(self, observations):
        self.observations.append(observations)
        self.actions.append(self.policy(observations))
        return self.actions[-1]
