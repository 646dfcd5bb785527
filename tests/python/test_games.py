"""Environments and tournaments with items, modes and teams."""

import pickle

import numpy as np
import pytest
from episodes import Measures, drive, hold, single, vector
from matches import Recorder, follow_road, json_lines, parked, run
from numpy.testing import assert_allclose, assert_equal

import kartstep

LAYOUT = kartstep.ObservationLayout(2)


def part(observations, name, width=None):
    values = observations[..., LAYOUT.slices[name]]
    return values if width is None else values.reshape(*values.shape[:-1], -1, width)


def chase(observation, name, width):
    """A raw action that steers for the nearest entry of a part."""
    _, forward, right, *_ = part(observation, name, width)[0]
    return [int(np.clip(200 * np.arctan2(right, forward), -127, 127)), 0, 1]


@pytest.mark.parametrize("game", ["classic", "balloons", "party", "elimination", "battle"])
@pytest.mark.parametrize("track", ["meadow", "bowl"])
def test_every_game_runs_within_its_space(game, track):
    env = single(game=game, track=track, karts=3, ticks_per_step=10)
    assert env.observation_layout.version == (1 if (game, track) == ("classic", "meadow") else 2)
    env.reset(seed=1)
    assert all(step[0] in env.observation_space for step in hold(env, [20, 0, 1], 10))


def test_the_first_layout_is_refused_where_it_would_be_blind():
    with pytest.raises(kartstep.InputError, match="nothing of the game 'party'; use version 2"):
        single(game="party", observation_version=1)


def test_a_kart_finds_a_box_in_an_arena_and_holds_and_uses_its_item():
    measures = Measures()
    env = single(game="battle", track="bowl", karts=1, reward=measures)
    observation, _ = env.reset(seed=1)
    assert not part(observation, "road_ahead").any()
    assert_allclose(part(observation, "flight"), 0, atol=0.01)
    drew = False
    for _ in range(900):
        observation, *_ = env.step(chase(observation, "item_boxes", 9))
        drew |= bool(part(observation, "held")[10])
        if part(observation, "held")[:7].any():
            break
    held = part(observation, "held")
    assert drew
    assert held[:7].sum() == 1
    observation, *_ = env.step([0, 0, 9])
    assert part(observation, "held")[7] == pytest.approx(held[7] - 0.1)
    assert measures["items_used"].sum() == 1
    assert measures["progress"].sum() == pytest.approx(measures["distance"][-1, 0])


def test_karts_tell_team_mates_from_rivals():
    env = vector(4, learners=4, karts=4, teams=2, game="battle", track="bowl", shuffle_grid=False)
    observations, _ = env.reset(seed=1)
    mates, rivals = part(observations, "team_mates", 10), part(observations, "rivals", 10)
    assert mates[..., 0].tolist() == [[1, 0, 0]] * 4
    assert rivals[..., 0].tolist() == [[1, 1, 0, 0]] * 4
    grid = np.array([slot.position for slot in kartstep.track_info(track="bowl").grid])
    apart = np.hypot(*(grid[0] - grid[2])[::2])
    assert 50 * np.hypot(*mates[0, 0, 1:3]) == pytest.approx(apart, abs=0.1)
    assert_equal(mates[:, 0, 7], part(observations, "game")[:, 4])  # Everyone has the same lives.
    assert mates[0, 0, 7] > 0


def test_being_eliminated_terminates_an_episode():
    measures = Measures()
    env = single(game="elimination", laps=9, karts=3, ticks_per_step=30, reward=measures)
    env.reset(seed=1)
    for _ in range(60):
        observation, _, terminated, truncated, info = env.step([0, 0, 0])
        if terminated or truncated:
            break
    assert (terminated, truncated, info["place"]) == (True, False, 3)
    assert part(observation, "game")[5] == 1
    assert measures["eliminations"].sum() == 1


def test_a_battle_pays_for_points_and_not_for_driving():
    env = single(game="battle", track="bowl", karts=1, time_limit_s=2, ticks_per_step=30)
    env.reset(seed=1)
    assert [step[1:4] for step in hold(env, [0, 0, 1], 2)] == [(0, False, False), (0, False, True)]

    measures = Measures()
    env = single(game="battle", track="bowl", karts=6, ticks_per_step=300, reward=measures)
    lives = 10 * part(env.reset(seed=1)[0], "game")[4]
    while not (step := env.step([0, 0, 0]))[2]:
        assert not step[3]
    lost = round(lives - 10 * part(step[0], "game")[4])
    assert lost > 0
    assert sum(kartstep.score_reward(step) for step in measures.steps) == -lost
    assert step[4]["score"] == measures["score"][-1, 0]


def test_a_state_with_a_game_comes_back_from_its_bytes(tmp_path):
    options = {"game": "party", "teams": 2, "karts": 4, "ticks_per_step": 5}
    env = single(**options)
    observation = drive(env, env.reset(seed=1)[0], 80)[-1][0]
    state = pickle.loads(pickle.dumps(env.save_state()))
    other = single(**options)
    assert_equal(other.restore_state(state)[0], observation)
    assert_equal(drive(other, observation, 20), drive(env, observation, 20))
    with pytest.raises(kartstep.InputError, match="another race"):
        single(**options | {"game": "balloons"}).restore_state(state)
    other.save_replay(tmp_path / "party.ksr")
    assert json_lines("verify", tmp_path / "party.ksr")[0]["game"] == "party"


def test_a_game_file_is_taken_by_its_path(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text(run("game", "show", "party"))
    own, built_in = (
        next(iter(kartstep.Tournament(game=game, races=1, karts=2, time_limit_s=5)))
        for game in (path, "party")
    )
    assert own.rules_hash == built_in.rules_hash


def test_a_state_keeps_its_game_although_the_file_has_changed(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text(run("game", "show", "party"))
    old = single(game=path, ticks_per_step=10)
    observation = drive(old, old.reset(seed=1)[0], 20)[-1][0]
    state = pickle.loads(pickle.dumps(old.save_state()))
    path.write_text(path.read_text().replace("safe_seconds = 1 ", "safe_seconds = 9 "))
    assert "safe_seconds = 9" in path.read_text()
    env = single(game=path, ticks_per_step=10)
    assert_equal(drive(env, env.restore_state(state)[0], 20), drive(old, observation, 20))


def test_a_team_battle_has_a_winner_and_totals():
    policy = Recorder(parked)
    options = {"game": "battle", "track": "bowl", "karts": 4, "teams": 2, "time_limit_s": 30}
    tournament = kartstep.Tournament({"idle": policy}, bots="expert", races=1, ticks_per_step=10, **options)
    summary = tournament.run()
    (race,) = tournament.results
    assert policy.observations[0].shape == (2, LAYOUT.size)
    assert (race.game, race.ranked_by_score, summary.races_without_winner) == ("battle", True, 0)
    assert summary.drivers["idle"].mean_items_used == 0 < summary.drivers["expert"].mean_items_used
    assert len(race.team_results) == 2
    for team in race.team_results:
        own = [kart for kart in race.results if kart.team == team.team]
        assert team.karts == tuple(kart.kart for kart in own)
        assert team.items_used == sum(kart.items_used for kart in own)


def test_a_plane_sees_its_elevator_and_height():
    env = single(vehicles="dkr/plane", karts=1, observation_version=2)
    env.reset(seed=1)
    low, high = (part(hold(env, [0, y, 1], 40)[-1][0], "flight") for y in (0, -60))
    assert high[:2].tolist() == pytest.approx([1, -60 / 127])
    assert high[2] > low[2] + 1 / 50


def test_a_picture_shows_the_box_that_the_observation_does():
    env = single(game="party", karts=1, render_mode="rgb_array", render_size=320)
    observation, _ = env.reset(seed=1)
    while (box := part(observation, "item_boxes", 9)[0])[1] < 0 or 50 * np.hypot(*box[1:3]) > 20:
        observation, *_ = env.step(follow_road(observation[np.newaxis])[0])
    row, column = int(240 - 200 * box[1]), int(160 + 200 * box[2])
    picture = env.render()
    assert picture[row, column].tolist() != picture[row + 8, column].tolist()
