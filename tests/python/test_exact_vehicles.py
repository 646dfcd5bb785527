"""DKR's exact car and its plane, in everything that the package offers."""

import csv
import subprocess

import numpy as np
import pytest
from episodes import hold, part, single, vector
from matches import PROGRAM, follow_road, run
from numpy.testing import assert_equal

import kartstep

VEHICLES = ["dkr/exact", "dkr/plane"]


def test_random_input_stays_in_the_space_and_a_saved_state_goes_on_alike(tmp_path):
    options = {"learners": 2, "karts": 4, "vehicles": VEHICLES, "ticks_per_step": 3}
    env = vector(2, **options)
    env.reset(seed=1)
    actions = np.random.default_rng(1).integers([-128, -128, 0], [128, 64, 8], (120, 2, 3)) | [0, 0, 1]
    for action in actions[:100]:
        assert env.step(action)[0] in env.observation_space
    copy = vector(2, **options)
    copy.restore_state(kartstep.SavedState.from_bytes(bytes(env.save_state())))
    for action in actions[100:]:
        assert_equal(copy.step(action)[0], env.step(action)[0])
    env.save_replay(tmp_path / "race.ksr")
    rows = list(csv.DictReader(run("replay", "export", tmp_path / "race.ksr").splitlines()))
    assert {row["vehicle"] for row in rows} == set(VEHICLES)


def test_a_plane_sees_its_climb_and_the_road_below():
    env = single(vehicles="dkr/plane", karts=1, render_mode="rgb_array")
    env.reset(seed=1)
    observation = hold(env, [0, -127, 1], 75)[-1][0]
    assert part(observation, "climb") > 0.05
    assert part(observation, "tilt")[0] > 0.2
    assert part(observation, "surface")[5] == 1
    assert part(observation, "road_ahead")[2] < -0.5
    assert len(np.unique(env.render().reshape(-1, 3), axis=0)) > 3


@pytest.mark.parametrize(("vehicle", "physics"), [("dkr/diddy", 1), ("dkr/exact", 2), ("dkr/plane", 2)])
def test_a_policy_finishes_a_tournament_whose_result_names_the_physics(vehicle, physics):
    options = {"karts": 1, "laps": 1, "time_limit_s": 120, "vehicles": vehicle, "physics": physics}
    (race,) = kartstep.Tournament({"mine": follow_road}, races=1, **options)
    assert race.physics_version == physics
    assert race.results[0].finished


def test_a_diff_tells_the_models_fields_from_the_bodys(tmp_path):
    env = single(vehicles="dkr/plane", karts=1)
    for name, buttons in (("first.ksr", 0), ("second.ksr", 4)):
        env.reset(seed=1)
        hold(env, [0, 0, buttons], 2)
        env.save_replay(tmp_path / name)
    command = [PROGRAM, "replay", "diff", tmp_path / "first.ksr", tmp_path / "second.ksr"]
    assert (
        "exact.tap" in subprocess.run(command, capture_output=True, text=True, check=False, timeout=60).stdout
    )
