"""Tracks, settings and starts that each episode draws."""

import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from episodes import drive, hold, single, vector
from matches import follow_road, json_lines
from numpy.testing import assert_equal

import kartstep

QUARRY = Path(__file__).parents[2] / "examples/tracks/quarry.toml"
VARIED = {
    "track": ["meadow", "random:1", "random:2"],
    "drawn_settings": {"weight": np.linspace(0.4, 0.9, 7)},
    "start": "anywhere",
}


def drawn(env):
    return [env.episode_options(race) for race in range(env.num_races)]


def test_the_seed_draws_from_each_list():
    env = vector(64, karts=1, **VARIED)
    observations, _ = env.reset(seed=1)
    options = drawn(env)
    assert len(np.unique(observations, axis=0)) > 55
    assert {each["track"] for each in options} == set(VARIED["track"])
    assert {float(each["settings"]["weight"]) for each in options} == set(VARIED["drawn_settings"]["weight"])
    assert np.histogram([each["start"] for each in options], 4, (0, 1))[0].min() > 0
    assert_equal(env.reset(seed=2)[0][:-1], observations[1:])


def test_an_episode_is_the_one_that_its_draw_describes():
    varied, plain = single(**VARIED), single()
    first, _ = varied.reset(seed=3)
    options = varied.episode_options()
    expected = drive(varied, first, 60)
    fixed = single(**options)
    assert_equal(drive(fixed, fixed.reset(seed=3)[0], 60), expected)
    assert_equal(drive(plain, plain.reset(seed=3, options=options)[0], 60), expected)
    plain.reset()
    assert plain.episode_options() == {"track": "meadow", "settings": {}, "start": 0}


def test_each_value_of_a_setting_gives_a_race_of_its_own():
    env = vector(12, karts=1, ticks_per_step=30, drawn_settings={"accel": [[0.1] * 14, [0.2] * 14]})
    env.reset(seed=1)
    ends = env.step([[127, 0, 1]] * 12)[0]
    pairs = {
        (options["settings"]["accel"], end.tobytes()) for options, end in zip(drawn(env), ends, strict=True)
    }
    assert len(pairs) == len(np.unique(ends, axis=0)) == 2


def test_automatic_resets_draw_too_and_threads_change_nothing():
    def run(threads):
        env = vector(4, karts=2, ticks_per_step=30, time_limit_s=1, threads=threads, **VARIED)
        env.reset(seed=1)
        return [(env.step(np.zeros((4, 3)))[0], drawn(env)) for _ in range(8)]

    alone = run(1)
    assert len({options[0]["start"] for _, options in alone}) > 2
    assert_equal(run(3), alone)


def test_a_start_moves_every_kart_and_pays_nothing(tmp_path):
    length = kartstep.track_info().length_m
    _, grid = vector(9, learners=9, karts=9).reset(seed=1)
    env = vector(9, learners=9, karts=9, start=0.75, ticks_per_step=5)
    observations, info = env.reset(seed=1)
    assert info["distance"] == pytest.approx(grid["distance"] + 0.75 * length, abs=2)
    returns, terminated = 0, np.zeros(9, bool)
    while not terminated.any():
        observations, rewards, terminated, *_ = env.step(follow_road(observations))
        returns += rewards
    assert returns == pytest.approx(length - info["distance"], abs=0.1)
    env.save_replay(tmp_path / "race.ksr")
    assert json_lines("verify", tmp_path / "race.ksr")[0]["verdict"] == "reproduced"


def test_a_start_in_an_arena_is_another_spawn_point():
    env = single(track="bowl", game="battle", karts=1)
    pole, across = (env.reset(seed=1, options={"start": start})[0] for start in (0, 0.3))
    assert not np.array_equal(pole[:104], across[:104])


def test_a_state_on_a_generated_track_loads_in_a_fresh_process():
    options = {"actions": "raw", "track": [f"random:{seed}" for seed in range(1000)], "start": "anywhere"}
    env = kartstep.KartEnv(**options)
    env.reset(seed=1)
    assert env.episode_options()["track"] != "random:0"
    observation = hold(env, [0, 0, 1], 20)[-1][0]
    script = (
        "import kartstep, pickle, sys; options, state = pickle.load(sys.stdin.buffer);"
        "print(kartstep.KartEnv(**options).restore_state(state)[0].tolist())"
    )
    given = pickle.dumps((options, env.save_state()))
    child = subprocess.run(
        [sys.executable, "-c", script], input=given, capture_output=True, check=False, timeout=120
    )
    assert child.stdout.decode().strip() == str(observation.tolist()), child.stderr


def test_a_state_needs_its_track_listed_or_asked_for():
    def state(env, **options):
        env.reset(seed=1, options=options)
        return kartstep.SavedState.from_bytes(bytes(env.save_state()))

    single(track=["meadow", "random:1", "random:2"]).restore_state(state(single(track="random:2")))
    single().restore_state(state(single(), track="random:2"))
    with pytest.raises(kartstep.InputError, match="another race"):
        single(track=["meadow", "random:1"]).restore_state(state(single(track="random:2")))

    asker = single()
    with pytest.raises(kartstep.InputError, match=r"quarry\.toml.*do not open files"):
        single().restore_state(state(asker, track=QUARRY))
    asker.restore_state(state(asker, track=QUARRY))
    assert pickle.loads(pickle.dumps(asker)).episode_options()["track"] == str(QUARRY)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"track": []}, "track: needs from 1"),
        ({"track": ["random:1", "random:02"]}, "leading zero"),
        ({"track": ["meadow", "nowhere"]}, "nowhere"),
        ({"drawn_settings": {"weight": [0.5, -7]}}, "weight=-7"),
        ({"drawn_settings": {"weight": range(10**30)}}, "100,000 values"),
        ({"start": 1}, "share of the lap"),
        ({"start": "grid"}, "'anywhere'"),
        ({"start": 0.5, "countdown": True}, "countdown=False"),
        ({"start": "anywhere", "physics": 1}, "physics 1"),
        ({"track": ["meadow", "bowl"], "observation_version": 1}, "arena"),
    ],
)
def test_bad_choices_are_named_at_once(options, message):
    with pytest.raises(kartstep.InputError, match=message):
        single(**options)


@pytest.mark.parametrize(
    "options", [{"track": ["dunes", "nowhere"]}, {"track": "bowl"}, {"settings": {"x": 1}}]
)
def test_a_bad_reset_changes_no_race(options):
    env = vector(8, karts=1)
    env.reset(seed=1)
    before = [bytes(env.save_state(race)) for race in range(8)]
    with pytest.raises(kartstep.InputError):
        env.reset(seed=20, options=options)
    assert [bytes(env.save_state(race)) for race in range(8)] == before
