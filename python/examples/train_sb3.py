#!/usr/bin/env python3
"""Trains with Stable-Baselines3's PPO on generated tracks, and then races circuits that it never saw.

The model is saved as policy.zip, and its `VecNormalize` as scaling.pkl. Exits with 1 unless it laps every
built-in circuit faster than the `skilled` bot does.
"""

import argparse
import statistics
import sys
import time
from pathlib import Path
from typing import Any, cast

import torch
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecNormalize

import kartstep
from kartstep.sb3 import KartVecEnv, ModelPolicy

TRAINING_TRACKS = [f"random:{seed}" for seed in range(250)]
UNSEEN_TRACKS = ("meadow", "flyover", "dunes", "glacier")
TICKS_PER_STEP = 4
DISCOUNT = 0.98
LEARNING_RATE = 1.5e-3  # At first; it falls to 0 as the time runs out.


def reward(step: kartstep.Quantities) -> Any:
    # A boost pays off too late for discounting to see, so picking one up is paid at once.
    return step.progress + 10 * step.pickups - 5 * step.crashes - 20 * step.respawns


def train(race: kartstep.RaceOptions, seconds: float, seed: int) -> PPO:
    start = time.monotonic()

    def share_left() -> float:
        return max(1 - (time.monotonic() - start) / seconds, 0)

    options: dict[str, Any] = {
        **race,
        "track": TRAINING_TRACKS,
        "start": "anywhere",
        "actions": "discrete",
        "ticks_per_step": TICKS_PER_STEP,
        "reward": reward,
    }
    model = PPO(
        "MlpPolicy",
        # Lining up with a pickup turns on small differences, which scaling brings out.
        VecNormalize(KartVecEnv(256, **options), gamma=DISCOUNT),
        learning_rate=lambda _: LEARNING_RATE * share_left(),
        n_steps=32,
        batch_size=1024,
        n_epochs=3,
        gamma=DISCOUNT,
        gae_lambda=0.9,
        ent_coef=0.005,
        seed=seed,
        device="cpu",
    )
    while share_left() > 0:
        model.learn(100_000, reset_num_timesteps=False)
        mean = statistics.fmean(episode["r"] / episode["l"] for episode in model.ep_info_buffer or ())
        print(f"{model.num_timesteps:,} steps: {mean:.4f} reward a step", file=sys.stderr)
    return model


def lap_time(race: kartstep.RaceOptions, policy: kartstep.Policy | None) -> float:
    """The mean of ten races, of the policy or else of `skilled`. It is infinite if one is not finished."""
    options = race if policy else race | {"bots": "skilled"}
    policies = {"policy": policy} if policy else None
    tournament = kartstep.Tournament(policies, races=10, ticks_per_step=TICKS_PER_STEP, **options)
    return statistics.fmean(result.results[0].time_s or float("inf") for result in tournament)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=10, help="to train for (default: 10)")
    parser.add_argument("--vehicle", default="dkr/diddy")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--out", type=Path, default=Path(), help="the folder to save in")
    arguments = parser.parse_args()
    if not 0 < arguments.minutes < float("inf"):
        parser.error("--minutes must be a positive number")
    race = kartstep.RaceOptions(vehicles=arguments.vehicle, karts=1, laps=1, time_limit_s=60)
    torch.set_num_threads(1)  # The network is too small to share out.

    try:
        arguments.out.mkdir(parents=True, exist_ok=True)
        model = train(race, 60 * arguments.minutes, arguments.seed)
        print(f"trained for {model.num_timesteps:,} steps, in {time.process_time():.0f} s of CPU time")
        model.save(arguments.out / "policy.zip", exclude=["learning_rate", "lr_schedule"])
        cast(VecNormalize, model.env).save(str(arguments.out / "scaling.pkl"))
    except (kartstep.InputError, OSError) as error:
        print(error, file=sys.stderr)
        return 2

    wins = 0
    for track in UNSEEN_TRACKS:
        own, skilled = (lap_time(race | {"track": track}, driver) for driver in (ModelPolicy(model), None))
        print(f"{track}: {own:.2f} s; skilled takes {skilled:.2f} s")
        wins += own < skilled
    return 0 if wins == len(UNSEEN_TRACKS) else 1


if __name__ == "__main__":
    sys.exit(main())
