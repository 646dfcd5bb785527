"""Episodes as Stable-Baselines3 takes them. The tests that need that library skip without it."""

import numpy as np
import pytest
from matches import follow_road
from numpy.testing import assert_equal

import kartstep
from kartstep.episode_stream import EpisodeStream

OFFSET = np.array([128, 128, 0])
#: The first learner drives and finishes. The second stays on the grid until the time limit.
TWO = {"learners": 2, "karts": 2, "laps": 1, "ticks_per_step": 10, "time_limit_s": 40, "actions": "raw"}


def only_the_first(observations):
    return follow_road(observations) * [[1], [0]] + OFFSET


@pytest.fixture
def sb3():
    return pytest.importorskip("stable_baselines3", reason="Stable-Baselines3 is not installed")


def test_a_learner_ends_when_it_finishes_and_its_wait_counts_for_nothing():
    stream = EpisodeStream(2, **TWO)
    assert not stream.action_space.start.any()
    first = observations = stream.reset(seed=1)
    steps = []
    for _ in range(120):
        steps.append(stream.step(only_the_first(observations)))
        observations = steps[-1][0]
    _, rewards, dones, infos = map(np.array, zip(*steps, strict=True))

    finish = dones[:, 0].argmax()
    home, late = infos[finish, 0], infos[-1, 1]
    assert finish + 1 == home["episode"]["l"] == np.ceil(3 * home["time_s"])
    assert home["episode"]["r"] == pytest.approx(rewards[:, 0].sum())
    assert (home["place"], home["TimeLimit.truncated"]) == (1, False)
    assert dones[finish:, 0].all() and not rewards[finish + 1 :, 0].any()
    assert not any("episode" in info or info["TimeLimit.truncated"] for info in infos[finish + 1 :, 0])

    assert np.flatnonzero(dones[:, 1]).tolist() == [119]
    assert (late["episode"]["l"], late["TimeLimit.truncated"]) == (120, True)
    used = kartstep.OBSERVATION_SLICES["race"].start + 1
    assert (late["terminal_observation"][used], observations[1, used]) == (1, first[1, used])
    assert not stream.step(only_the_first(observations))[2].any()


def test_an_eliminated_learner_ends_at_once():
    stream = EpisodeStream(3, learners=3, karts=3, game="elimination", ticks_per_step=30, actions="raw")
    observations, dones = stream.reset(seed=1), np.zeros(3, bool)
    while not dones.any():
        observations, _, dones, _ = stream.step(follow_road(observations) * [[1], [0], [1]] + OFFSET)
    assert dones.tolist() == [False, True, False]


@pytest.mark.parametrize("kind", ["continuous", "discrete", "raw"])
def test_ppo_trains_and_its_model_drives_as_a_policy(sb3, kind):
    from kartstep.sb3 import KartVecEnv, ModelPolicy

    options = {"karts": 2, "time_limit_s": 2, "ticks_per_step": 10, "actions": kind}
    env = KartVecEnv(4, learners=2, **options)
    model = sb3.PPO("MlpPolicy", env, n_steps=8, batch_size=32, n_epochs=1, seed=1).learn(32)
    assert [episode["l"] for episode in model.ep_info_buffer] == [6] * 4

    env.seed(5)
    observations = env.reset()
    plain = kartstep.KartVectorEnv(4, learners=2, **options)
    assert_equal(plain.reset(seed=5)[0], observations)
    expected = env.step(model.predict(observations, deterministic=True)[0])[0]
    assert_equal(plain.step(ModelPolicy(model)(observations))[0], expected)


def test_a_policy_sees_observations_as_its_model_was_shown_them(sb3):
    from stable_baselines3.common.vec_env import VecNormalize

    from kartstep.sb3 import KartVecEnv, ModelPolicy

    env = VecNormalize(KartVecEnv(4))
    model = sb3.PPO("MlpPolicy", env, n_steps=8, batch_size=32, n_epochs=1, seed=1).learn(32)
    expected = model.predict(env.reset(), deterministic=True)[0]
    assert_equal(ModelPolicy(model)(env.get_original_obs()), expected)


def test_an_evaluation_counts_no_waits(sb3):
    from stable_baselines3.common.evaluation import evaluate_policy

    from kartstep.sb3 import KartVecEnv

    class Driver:
        def predict(self, observations, **_):
            return only_the_first(observations), None

    env = KartVecEnv(2, render_mode="rgb_array", render_size=32, **TWO)
    env.set_options({"start": 0.5})
    returns, _ = evaluate_policy(Driver(), env, 4, return_episode_rewards=True)
    assert np.array(returns) / kartstep.track_info().length_m == pytest.approx([0.5, 0, 1, 0], abs=0.05)
    assert env.render().shape == (64, 32, 3)
