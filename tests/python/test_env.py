"""The single environment: Gymnasium's contract, actions, rewards and bad arguments."""

import subprocess
import sys
import warnings
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from episodes import Measures, drive, hold, part, single
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env
from matches import json_lines
from numpy.testing import assert_equal

import kartstep

A, B, R, ITEM, RECOVER = 1, 2, 4, 8, 16
THROTTLE = [0, 0, A]
REVERSE = [0, -127, B]


@pytest.mark.parametrize("actions", ["continuous", "discrete", "raw"])
def test_gymnasiums_checker_has_nothing_to_say(actions):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(gymnasium.make("Kartstep-v0", actions=actions).unwrapped)


def test_finishing_terminates_and_pays_for_each_metre_once():
    env = single(laps=2, ticks_per_step=3)
    observation, start = env.reset(seed=1)
    steps = drive(env, observation)
    observation, _, terminated, truncated, info = steps[-1]
    lap = json_lines("track", "info", "meadow")[0]["length_m"]

    assert (terminated, truncated, info["laps_done"]) == (True, False, 2)
    assert part(observation, "race")[[2, 4]].tolist() == [1, 1]
    assert start["distance"] < 0
    assert sum(step[1] for step in steps) == pytest.approx(2 * lap - start["distance"], abs=0.1)
    assert (len(steps) - 1) / 10 <= info["time_s"] <= len(steps) / 10
    with pytest.raises(ResetNeeded):
        env.step(THROTTLE)


def test_the_time_limit_truncates():
    env = single(time_limit_s=2, ticks_per_step=7)
    steps = drive(env, env.reset(seed=1)[0])
    assert len(steps) == 9  # The last is cut short, at 60 ticks.
    assert steps[-1][2:4] == (False, True)
    assert steps[-1][4]["time_s"] == 2


def test_a_seeded_reset_of_a_used_environment_equals_a_fresh_one():
    def two_episodes(env, seed):
        first = env.reset(seed=seed)
        steps = drive(env, first[0], 60)
        second = env.reset()
        return first, steps, second, drive(env, second[0], 60)

    used = single(ticks_per_step=5)
    other = two_episodes(used, 3)
    episodes = two_episodes(used, 4)
    assert_equal(episodes, two_episodes(single(ticks_per_step=5), 4))
    # At any one step, a learner that the bots have left behind may see the same in two races.
    seen = [np.array([step[0] for step in steps]).tobytes() for steps in (episodes[1], episodes[3], other[1])]
    assert len(set(seen)) == 3


def test_the_seed_deals_the_grid_unless_told_not_to():
    shuffled, fixed = single(), single(shuffle_grid=False)
    assert {shuffled.reset(seed=seed)[1]["place"] for seed in range(60)} == set(range(1, 9))
    assert {fixed.reset(seed=seed)[1]["place"] for seed in range(5)} == {1}


def test_a_step_of_several_ticks_equals_that_many_steps():
    slow, quick = single(), single(ticks_per_step=20)
    slow.reset(seed=2)
    quick.reset(seed=2)
    many, few = hold(slow, [9, 0, A], 60), hold(quick, [9, 0, A], 3)
    assert_equal(many[-1][0], few[-1][0])
    assert sum(step[1] for step in many) == sum(step[1] for step in few) > 10


def test_the_countdown_can_be_driven():
    env = single(countdown=True, ticks_per_step=45)
    observation, info = env.reset(seed=1)
    assert (info["time_s"], part(observation, "race")[0]) == (-3, 1)
    steps = hold(env, THROTTLE, 3)
    assert [part(step[0], "race")[0] for step in steps] == [0.5, 0, 0]
    assert [step[1] > 0 for step in steps] == [False, False, True]


@pytest.mark.parametrize("undo", [[REVERSE] * 90, [[0, 0, RECOVER]] + [[0, 0, 0]] * 35])
def test_going_back_and_coming_again_earns_nothing(undo):
    measures = Measures()
    env = single(karts=1, reward=measures)
    start = env.reset(seed=1)[1]["distance"]
    for _ in range(4):
        for action in [THROTTLE] * 24 + undo:
            env.step(action)
    advance, progress = measures["advance"], measures["progress"]

    assert progress.min() == 0
    assert progress.sum() == pytest.approx(measures["distance"].max() - start)
    assert advance.sum() == pytest.approx(measures["distance"][-1, 0] - start)
    assert advance[advance > 0].sum() > progress.sum() + 1
    assert measures["respawns"].sum() == (4 if undo[0][2] == RECOVER else 0)


def test_a_reward_can_be_made_of_the_quantities():
    measures = Measures()
    env = single(karts=1, ticks_per_step=3, reward=lambda step: measures(step) - 7 * step.wall_touches)
    env.reset(seed=1)
    rewards = [step[1] for step in hold(env, [20, 0, A], 60)]

    assert measures["wall_touches"].sum() > 0
    assert sum(rewards) == pytest.approx(measures["progress"].sum() - 7 * measures["wall_touches"].sum())
    assert measures["seconds"].sum() == pytest.approx(6)
    assert measures["speed"][10, 0] == pytest.approx(
        50 * part(measures["observations"][10, 0], "speed")[0], 0.05
    )


def test_a_reward_that_works_in_place_leaves_the_info_alone():
    env = single(reward=lambda step: np.negative(step.time_s, out=step.time_s), ticks_per_step=30)
    env.reset(seed=1)
    _, reward, _, _, info = env.step(THROTTLE)
    assert (reward, info["time_s"]) == (-1, 1)


def test_a_race_counts_its_laps_pickups_and_finish():
    measures = Measures()
    env = single(karts=1, laps=2, ticks_per_step=3, reward=measures)
    drive(env, env.reset(seed=1)[0])
    assert_equal(measures["laps"].cumsum(0), measures["laps_done"])
    assert (measures["laps"].sum(), measures["finishes"].sum(), measures["finishes"][-1, 0]) == (2, 1, 1)
    assert measures["pickups"].sum() > 0
    assert measures["kart_touches"].sum() == measures["respawns"].sum() == 0


@pytest.mark.parametrize(
    ("kind", "action", "raw"),
    [
        ("continuous", [0.5, 1, 0, 0], [64, 0, A]),
        ("continuous", [-9, 0.1, 0.6, 0.6], [-127, 0, A | R | ITEM]),
        ("continuous", [0, -0.4, 0.4, 0.4], [0, 0, 0]),
        ("continuous", [1, -1, -1, -1], [127, -127, B]),
        ("discrete", 0, [-127, 0, A]),
        ("discrete", 5, [127, 0, A | R]),
        ("discrete", 7, [0, 0, A | ITEM]),
        ("discrete", 10, [0, 0, 0]),
        ("discrete", 14, [127, -127, B]),
    ],
)
def test_actions_mean_what_the_manual_says(kind, action, raw):
    def state_after(kind, action):
        env = single(actions=kind)
        env.reset(seed=1)
        env.step(action)
        return bytes(env.save_state())

    assert state_after(kind, action) == state_after("raw", raw)


@pytest.mark.parametrize(
    ("kind", "action", "message"),
    [
        ("continuous", [0, np.nan, 0, 0], "throttle must be finite"),
        ("continuous", [np.inf, 0, 0, 0], "steer must be finite"),
        ("continuous", [0, 1, 0], r"shape must be \(4,\) for continuous actions, not \(3,\)"),
        ("continuous", [0, [1], 0, 0], "not an array of numbers"),
        ("continuous", None, "real numbers"),
        ("continuous", [1j, 0, 0, 0], "real numbers"),
        ("discrete", 15, "from 0 to 14, not 15"),
        ("discrete", 1.5, "whole number"),
        ("discrete", np.nan, "whole number"),
        ("discrete", "1", "real numbers"),
        ("raw", [128, 0, 0], "x must be"),
        ("raw", [0, 0, -1], "buttons must be"),
    ],
)
def test_a_bad_action_is_refused_and_changes_nothing(kind, action, message):
    env = single(actions=kind)
    env.reset(seed=1)
    before = bytes(env.save_state())
    with pytest.raises(kartstep.InputError, match=message):
        env.step(action)
    assert bytes(env.save_state()) == before


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"karts": 17}, "karts: must be a whole number from 1 to 16"),
        ({"laps": 1.5}, "laps"),
        ({"ticks_per_step": 0}, "ticks_per_step"),
        ({"actions": "analog"}, "none of continuous, discrete, raw"),
        ({"track": "nowhere"}, "nowhere"),
        ({"track": 3}, "track: must be a name or a path"),
        ({"track": "caf\udce9.toml"}, "not valid Unicode"),
        ({"bots": ["expert", "ace"]}, "'ace' is none of"),
        ({"bots": 1.5}, "'1.5' is none of"),
        ({"bots": [None]}, "bots: must be a bot's name or a strength"),
        ({"settings": {"wings": 2}}, "wings"),
        ({"render_mode": "human"}, "render_mode"),
        ({"reward": 1}, "reward"),
        ({"contacts": "no"}, "contacts: must be true or false"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(kartstep.InputError, match=message):
        kartstep.KartEnv(**options)


@pytest.mark.parametrize("name", ["lap", "learners", "autoreset_mode"])
def test_an_unknown_option_is_a_type_error(name):
    with pytest.raises(TypeError, match=name):
        kartstep.KartEnv(**{name: 1})


@pytest.mark.parametrize("reward", [lambda step: 1.0, lambda step: step.speed * np.nan])
def test_a_broken_reward_is_refused(reward):
    env = single(reward=reward)
    env.reset(seed=1)
    with pytest.raises(kartstep.InputError, match="reward"):
        env.step(THROTTLE)


def test_nothing_works_before_a_reset(tmp_path):
    env = single(render_mode="rgb_array")
    for use in (
        lambda: env.step(THROTTLE),
        env.save_state,
        env.render,
        lambda: env.save_replay(tmp_path / "a"),
    ):
        with pytest.raises(ResetNeeded):
            use()


def test_the_example_saves_a_policy_and_tells_how_its_race_went(tmp_path):
    script = Path(__file__).parents[2] / "python/examples/train.py"
    command = [sys.executable, script, "--generations", "1", "--out", tmp_path]
    status = subprocess.run(command, check=False, timeout=120).returncode
    assert np.load(tmp_path / "policy.npy").shape == (kartstep.OBSERVATION_SIZE + 1, 4)
    (verified,) = json_lines("verify", tmp_path / "policy.ksr")
    assert [result["finished"] for result in verified["results"] if result["kart"] == 0] == [status == 0]
