"""Bots' actions, and replays as arrays."""

import numpy as np
import pytest
from episodes import drive, single, vector
from matches import json_lines
from numpy.testing import assert_equal

import kartstep


def follow_the_bot(env, bot):
    """The time in which the learner finishes."""
    env.reset(seed=3)
    while not any((result := env.step(env.bot_action(bot)))[2:4]):
        assert env.bot_action(bot) in env.action_space  # Asking twice must make no difference.
    assert result[2]
    return result[4]["time_s"]


def test_a_bots_raw_actions_drive_its_own_race():
    (race,) = json_lines("race", "--karts", 1, "--laps", 1, "--seed", 3, "--bot", "skilled")
    own = follow_the_bot(single(karts=1, countdown=True), "skilled")
    assert own == pytest.approx(race["results"][0]["time_s"], abs=1e-6)


@pytest.mark.parametrize("kind", ["continuous", "discrete"])
def test_a_bot_can_be_followed_in_any_kind_of_action(kind):
    exact = follow_the_bot(single(karts=1), "expert")
    assert follow_the_bot(single(karts=1, actions=kind, ticks_per_step=2), "expert") < 1.25 * exact


def test_asking_a_bot_leaves_the_race_alone():
    env = vector(4, learners=2)
    env.reset(seed=1)
    before = bytes(env.save_state(1))
    assert env.bot_actions("novice").shape == (4, 3)
    assert bytes(env.save_state(1)) == before
    with pytest.raises(kartstep.InputError, match="ace"):
        env.bot_actions("ace")


@pytest.mark.parametrize("kind", ["continuous", "discrete", "raw"])
def test_a_replay_gives_back_what_the_learner_saw_and_did(tmp_path, kind):
    options = {"actions": kind, "ticks_per_step": 3, "countdown": True}
    env = single(track="random:1", karts=3, **options)
    env.action_space.seed(1)
    actions = [env.action_space.sample() for _ in range(60)]
    if kind == "continuous":
        actions = [[step / 127, (-1, -0.25, 1)[step % 3], step % 2, step % 5 == 0] for step in range(-30, 30)]
    seen = [env.reset(seed=1)[0]] + [env.step(action)[0] for action in actions]
    env.save_replay(tmp_path / "race.ksr")

    loaded = kartstep.load_replay(tmp_path / "race.ksr", karts=[2, 0], **options)
    assert loaded.names == ("expert bot", "learner 0")
    assert_equal(loaded.observations[:, 1], seen[:-1])
    assert loaded.actions[:, 1] == pytest.approx(np.array(actions))


def test_a_replay_tells_when_each_kart_was_out(tmp_path):
    path = tmp_path / "race.ksr"
    (race,) = json_lines(
        "race", "--karts", 2, "--laps", 1, "--bot", "novice", "--bot", "expert", "--out", path
    )
    loaded = kartstep.load_replay(path)
    assert loaded.observations.shape[1:] == (2, kartstep.OBSERVATION_SIZE)
    for result in race["results"]:
        assert loaded.active[:, result["kart"]].sum() == np.ceil(30 * result["time_s"])


def test_a_bad_replay_is_refused_and_a_short_one_is_named(tmp_path):
    env = single(karts=2)
    drive(env, env.reset(seed=1)[0], 400)
    path = tmp_path / "race.ksr"
    env.save_replay(path)
    with pytest.raises(kartstep.InputError, match="karts: must be a whole number from 0 to 1"):
        kartstep.load_replay(path, karts=2)
    path.write_bytes(path.read_bytes()[:-10])
    with pytest.warns(UserWarning, match="cut short"):
        assert len(kartstep.load_replay(path).actions) > 0
    path.write_text("not a replay")
    for bad in (path, tmp_path / "absent.ksr"):
        with pytest.raises(kartstep.InputError, match=bad.name):
            kartstep.load_replay(bad)
