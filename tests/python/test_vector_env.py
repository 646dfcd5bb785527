"""The vector environment: auto-reset, shared races and threads."""

import multiprocessing
import threading

import gymnasium
import numpy as np
import pytest
from episodes import vector
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers.vector import RecordEpisodeStatistics
from matches import Recorder, follow_road, parked
from numpy.testing import assert_equal

import kartstep


def roll_out(env, steps, seed=5, driving=1):
    """Every result, with the resets that a disabled auto-reset leaves to the caller."""
    results = [env.reset(seed=seed)]
    for _ in range(steps):
        results.append(env.step(follow_road(results[-1][0]) * driving))
        ended = results[-1][2] | results[-1][3]
        if env.metadata["autoreset_mode"] is AutoresetMode.DISABLED and ended.any():
            results.append(env.reset(options={"reset_mask": ended}))
    return results


def what_holds(info):
    """Without the values that its masks rule out."""
    return {
        key: what_holds(values) if isinstance(values, dict) else list(values[info[f"_{key}"]])
        for key, values in info.items()
        if key[0] != "_"
    }


@pytest.mark.parametrize("mode", AutoresetMode)
def test_each_autoreset_mode_equals_gymnasiums_own(mode):
    options = {"actions": "raw", "laps": 1, "ticks_per_step": 10, "time_limit_s": 35, "karts": 2}
    ours = gymnasium.make_vec("Kartstep-v0", 3, autoreset_mode=mode, **options)
    theirs = gymnasium.make_vec("Kartstep-v0", 3, "sync", {"autoreset_mode": mode}, **options)
    assert isinstance(ours, kartstep.KartVectorEnv)
    assert (ours.observation_space, ours.action_space) == (theirs.observation_space, theirs.action_space)

    driving = [[1], [0], [1]]  # The second stays on the grid.
    results = roll_out(ours, 215, driving=driving)
    for got, expected in zip(results, roll_out(theirs, 215, driving=driving), strict=True):
        assert_equal(got[:-1], expected[:-1])
        assert_equal(what_holds(got[-1]), what_holds(expected[-1]))
    terminations, truncations = np.sum([result[2:4] for result in results if len(result) == 5], axis=0)
    assert (terminations >= 2).tolist() == [True, False, True]
    assert truncations.tolist() == [0, 2, 0]


def test_learners_of_a_race_end_together_and_those_home_early_wait():
    env = vector(2, learners=2, karts=2, ticks_per_step=10, time_limit_s=40, reward=lambda step: np.ones(2))
    observations, _ = env.reset(seed=1)
    steps = []
    for _ in range(120):
        steps.append(env.step(follow_road(observations) * [[1], [0]]))
        observations = steps[-1][0]
    _, rewards, terminated, truncated, infos = map(np.array, zip(*steps, strict=True))
    racing_steps = int(np.ceil(3 * infos[-1]["time_s"][0]))

    assert not (terminated | truncated)[:-1].any()
    assert (terminated[-1].tolist(), truncated[-1].tolist()) == ([True, False], [False, True])
    assert racing_steps < 100
    assert rewards.T.tolist() == [[1] * racing_steps + [0] * (120 - racing_steps), [1] * 120]
    assert_equal([info["active"] for info in infos], rewards == 1)
    assert infos[-1]["place"].tolist() == [1, 2]

    _, rewards, terminated, truncated, info = env.step(follow_road(observations))
    assert not np.any([rewards, terminated, truncated, info["active"], info["time_s"]])


def test_gymnasiums_statistics_add_up():
    env = RecordEpisodeStatistics(vector(4, learners=2, ticks_per_step=15, time_limit_s=3))
    results = roll_out(env, 13)
    for start, end in ((0, 6), (7, 13)):
        episode = results[end][-1]["episode"]
        assert episode["l"].tolist() == [6] * 4
        assert episode["r"] == pytest.approx(results[end][-1]["distance"] - results[start][-1]["distance"])


def test_threads_change_nothing():
    def results(threads):
        return roll_out(vector(15, learners=3, ticks_per_step=10, time_limit_s=8, threads=threads), 60)

    alone = results(1)
    assert_equal(results(2), alone)
    assert_equal(results(9), alone)


@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
def test_a_forked_process_goes_on_with_threads_of_its_own():
    envs = [vector(6, ticks_per_step=10, threads=3)]
    expected = roll_out(envs[0], 5)

    def go_on():
        assert_equal(roll_out(envs.pop(), 5), expected)  # The child frees the environment too.

    child = multiprocessing.get_context("fork").Process(target=go_on, daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 0
    assert_equal(roll_out(envs[0], 5), expected)


def test_opponents_drive_as_learners_would():
    policy = Recorder(follow_road)
    options = {"karts": 5, "ticks_per_step": 10}
    mixed = roll_out(vector(2, opponents=[policy, parked, policy], **options), 20)
    alike = roll_out(vector(8, learners=4, **options), 20, driving=[[1], [1], [0], [1]] * 2)
    assert_equal([result[0] for result in mixed], [result[0][::4] for result in alike])
    assert_equal(policy.observations, [result[0][1::2] for result in alike[:-1]])


def test_an_episode_waits_for_no_opponent_and_they_can_be_replaced():
    env = vector(1, karts=2, ticks_per_step=10, opponents=lambda observations: [15])
    with pytest.raises(kartstep.InputError, match="in opponent 0"):
        roll_out(env, 1)
    with pytest.raises(kartstep.InputError, match="there must be 1, not 2"):
        env.opponents = [parked, parked]
    env.opponents = parked
    assert any(result[2].all() for result in roll_out(env, 100)[1:])


def test_each_learner_has_a_picture_of_its_own():
    env = vector(4, learners=2, render_mode="rgb_array", render_size=160)
    env.reset(seed=1)
    pictures = env.render()
    assert np.shape(pictures) == (4, 160, 160, 3)
    assert len({picture.tobytes() for picture in pictures}) == 4
    assert all(picture[120, 80].tolist() == [230, 50, 50] for picture in pictures)


def test_gymnasium_records_a_video_of_several_learners(tmp_path):
    pytest.importorskip("moviepy", reason="MoviePy is not installed")
    env = vector(2, learners=2, ticks_per_step=10, render_mode="rgb_array", render_size=64)
    recorder = gymnasium.wrappers.vector.RecordVideo(env, str(tmp_path / "videos"))
    roll_out(recorder, 3)
    recorder.close()
    assert [path.stat().st_size > 0 for path in tmp_path.glob("videos/*.mp4")] == [True]


def test_a_race_does_not_depend_on_its_neighbours():
    among = roll_out(vector(6, learners=2, ticks_per_step=10), 20, seed=[3, 2**64 - 1, 9])
    alone = roll_out(vector(2, learners=2, ticks_per_step=10), 20, seed=2**64 - 1)
    assert_equal([result[0][2:4] for result in among], [result[0] for result in alone])


def test_a_disabled_autoreset_waits_for_the_caller():
    env = vector(4, learners=2, ticks_per_step=30, time_limit_s=1, autoreset_mode="Disabled")
    with pytest.raises(ResetNeeded):
        env.reset(options={"reset_mask": np.array([True, True, False, False])})
    actions = follow_road(env.reset(seed=1)[0])
    env.step(actions)
    with pytest.raises(kartstep.InputError, match="all of a race's learners or none"):
        env.reset(options={"reset_mask": np.array([True, False, False, False])})
    env.reset(options={"reset_mask": np.array([True, True, False, False])})
    with pytest.raises(ResetNeeded, match="race 1"):
        env.step(actions)


@pytest.mark.parametrize(
    ("use", "message"),
    [
        (lambda: vector(0), "num_envs"),
        (lambda: vector(5, learners=2), "multiple of learners"),
        (lambda: vector(4, learners=4, karts=3), "race's 3 karts"),
        (lambda: vector(2, learners=2, karts=3, opponents=[parked] * 2), "leave 1 of the race's 3 karts"),
        (lambda: vector(1, opponents="expert"), "opponents: must be a policy"),
        (lambda: vector(1, render_size=0), "render_size"),
        (lambda: vector(1, threads=0), "threads"),
        (lambda: vector(1, autoreset_mode="never"), "none of NextStep"),
        (lambda: vector(2).reset(seed=-1), "seed"),
        (lambda: vector(2).reset(seed=[1]), "each of 2 races"),
        (lambda: vector(2).reset(options={"laps": 2}), "'laps' is unknown"),
        (lambda: vector(2).reset(options={"reset_mask": [1, 1]}), "2 booleans"),
        (lambda: vector(2).save_state(2), "from 0 to 1"),
    ],
)
def test_bad_arguments_are_named(use, message):
    with pytest.raises(kartstep.InputError, match=message):
        use()


def test_a_bad_action_is_found_before_any_race_moves():
    env = vector(3, actions="continuous")
    env.reset(seed=1)
    before = bytes(env.save_state(0))
    with pytest.raises(kartstep.InputError, match="action 2: steer"):
        env.step([[0, 1, 0, 0], [0, 1, 0, 0], [np.nan, 1, 0, 0]])
    with pytest.raises(kartstep.InputError, match=r"\(3, 4\) for continuous actions, not \(4, 3\)"):
        env.step(np.zeros((4, 3)))
    assert bytes(env.save_state(0)) == before


def test_a_step_releases_the_gil_and_refuses_a_second_thread():
    env = vector(16, ticks_per_step=300)
    actions = follow_road(env.reset(seed=1)[0])
    refused = threading.Event()

    def until_refused(use):
        for _ in range(100_000):
            try:
                use()
            except RuntimeError as error:
                assert "another thread" in str(error)
                refused.set()
            if refused.is_set():
                return

    other = threading.Thread(target=until_refused, args=[env.save_state])
    other.start()
    while other.is_alive():
        until_refused(lambda: other.is_alive() and env.step(actions))
    assert refused.is_set()
    assert env.step(actions)[0] in env.observation_space
