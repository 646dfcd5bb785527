"""Observations and pictures, against the geometry of known tracks."""

import pickle

import numpy as np
import pytest
from episodes import Measures, drive, hold, part, single, vector
from matches import Recorder, follow_road, parked
from numpy.testing import assert_allclose, assert_equal

import kartstep

RAY_ANGLES = np.radians([-90, -45, -15, 0, 15, 45, 90, 180])
HORIZONS = np.array([5, 10, 16, 25, 40, 60, 90, 130])
GRAIN = 0.1  # Metres that lengths may be out by.


def oval(folder, origin=0, turn=0.0, wall=4):
    """Its straight runs 300 m on from the line: 14 m of road, with 2 m of sand to the left and 5 to the right."""
    corners = [(0, 0), (150, 0), (300, 0), (400, 0), (480, -80), (400, -160), (-200, -160), (-280, -80)]
    corners += [(-200, 0), (-100, 0)]
    points = [complex(*corner) * np.exp(1j * turn) + origin * (1 + 1j) for corner in corners]
    tables = [f"[[point]]\nx = {point.real:.4f}\nz = {point.imag:.4f}\n" for point in points]
    tables[0] += f'width = 14\nverge = [2, 5]\nverge_surface = "sand"\nwall = {wall}\n'
    path = folder / "oval.toml"
    path.write_text("".join(tables))
    return path


def test_a_later_layout_changes_nothing_for_those_who_do_not_ask():
    whole, _ = vector(2, karts=2, observation_version=2).reset(seed=1)
    with pytest.raises(kartstep.InputError, match="observation_version"):
        single(observation_version=3)

    for options, size in (({}, 104), ({"observation_version": 2}, 312)):
        env = vector(2, karts=2, **options)
        assert_equal(env.reset(seed=1)[0], whole[:, :size])
        assert env.step(np.zeros((2, 3)))[0] in env.observation_space
        policy = Recorder(parked)
        kartstep.Tournament({"mine": policy}, races=1, karts=1, time_limit_s=1, **options).run()
        assert policy.observations[0].shape == (1, size)


def test_a_policy_that_keeps_its_layout_can_be_pickled():
    layout, slices = pickle.loads(pickle.dumps((single().observation_layout, kartstep.OBSERVATION_SLICES)))
    assert (layout.version, layout.size, layout.slices) == (1, 104, slices)


def test_the_slices_tile_the_observation():
    covered = np.concatenate(
        [np.arange(where.start, where.stop) for where in kartstep.OBSERVATION_SLICES.values()]
    )
    assert covered.tolist() == list(range(kartstep.OBSERVATION_SIZE))


@pytest.mark.parametrize(("origin", "turn"), [(0, 0), (0, np.pi / 2), (-15000, 2.2)])
def test_walls_and_road_are_where_the_track_put_them(tmp_path, origin, turn):
    env = single(track=oval(tmp_path, origin, turn), karts=1)
    env.reset(seed=1)
    # It swerves across the road, and so sees it from many places and angles.
    steps = hold(env, [0, 0, 1], 15) + hold(env, [90, 0, 1], 15) + hold(env, [-127, 0, 1], 40)
    headings = []
    for observation, *_ in steps:
        left, right, along, across = part(observation, "road") * [10, 10, 1, 1]
        headings.append(-np.arctan2(across, along))  # To the right of the road.
        assert left + right == pytest.approx(14)

        sideways = np.sin(RAY_ANGLES + headings[-1])
        expected = np.where(sideways > 0, right + 5, left + 2) / np.maximum(np.abs(sideways), 1e-9)
        assert_allclose(50 * part(observation, "walls"), np.minimum(expected, 50), atol=GRAIN, rtol=0.01)

        ahead = part(observation, "road_ahead").reshape(8, 4)
        middle = (HORIZONS + 1j * (right - left) / 2) * np.exp(-1j * headings[-1])
        assert_allclose((ahead[:, 0] + 1j * ahead[:, 1]) * HORIZONS, middle, atol=GRAIN)
        assert_allclose(ahead[:, 2:], [[0, 1.4]] * 8, atol=0.01)
    assert min(headings) < -0.2
    assert max(headings) > 0.2


def test_the_edge_of_a_track_without_walls_is_no_wall(tmp_path):
    observation, _ = single(track=oval(tmp_path, wall=0)).reset(seed=1)
    assert part(observation, "walls").tolist() == [1] * 8


def test_rays_see_the_walls_of_a_banked_bend_but_not_those_of_another_storey():
    env = single(track="flyover", karts=1)
    steps = drive(env, env.reset(seed=1)[0])
    ranges = 50 * np.array([part(step[0], "walls") for step in steps])
    assert steps[-1][2]
    assert ranges[:, [0, 6]].max() < 30
    # Under the bridge and on it, the other road's walls cross its path.
    assert ranges[:, [3, 7]].min() > 5


def test_the_wheels_feel_the_verge_and_the_body_the_wall(tmp_path):
    env = single(track=oval(tmp_path), karts=1)
    assert part(env.reset(seed=1)[0], "surface").tolist() == [1, 0, 0, 0, 0, 0]
    observations = np.array([step[0] for step in hold(env, [25, 0, 1], 200)])
    touching = observations[part(observations, "contact")[:, 0] == 1][0]
    assert part(touching, "surface").tolist() == [0, 0, 1, 0, 0, 0]
    assert 10 * part(touching, "road")[1] == pytest.approx(0.625 - 5, abs=GRAIN)
    assert part(touching, "controls").tolist() == pytest.approx([25 / 127, 1, 0, 0, 0])


def test_speed_is_signed_and_a_drift_slips_outward(tmp_path):
    env = single(track=oval(tmp_path), karts=1)
    env.reset(seed=1)
    assert part(hold(env, [0, -127, 2], 30)[-1][0], "speed")[0] < 0
    *_, before, after = hold(env, [0, 0, 1], 120)
    assert 50 * part(after[0], "speed")[0] == pytest.approx(
        30 * (after[4]["distance"] - before[4]["distance"]), 1e-3
    )
    drifting = hold(env, [127, 0, 5], 12)[-1][0]
    assert part(drifting, "model")[0] == 1
    assert part(drifting, "slip")[0] < -0.05


def test_karts_see_the_nearest_others_first(tmp_path):
    env = vector(6, learners=6, karts=6, track=oval(tmp_path))
    observations, info = env.reset(seed=1)
    places = info["distance"] + 10j * part(observations, "road")[:, 0]
    for own, seen in zip(places, part(observations, "karts").reshape(6, 4, 5), strict=True):
        offsets = 50 * (seen[:, 1] + 1j * seen[:, 2])
        assert seen[:, 0].tolist() == [1] * 4
        assert_allclose(abs(offsets), np.sort(abs(places - own))[1:5], atol=GRAIN)
        assert abs(offsets[:, np.newaxis] + own - places).min(axis=1).max() < GRAIN
    assert_allclose(part(observations, "race")[:, 3], (info["place"] - 1) / 5)

    for _ in range(10):
        observations, *_ = env.step([[0, 0, 1]] + [[0, 0, 0]] * 5)
    assert_allclose(part(observations[0], "karts")[3::5], -part(observations[0], "speed")[0], atol=1e-4)
    assert not part(single(karts=1).reset(seed=1)[0], "karts").any()


def test_a_pickup_is_seen_until_it_is_taken():
    measures = Measures()
    env = single(karts=1, pickups="banana", reward=measures)
    drive(env, env.reset(seed=1)[0])
    observations = measures["observations"][:, 0]
    taken = np.flatnonzero(measures["pickups"])[0]
    kinds, offset = np.split(part(observations[taken - 1], "pickup"), [3])
    assert kinds.tolist() == [1, 0, 0]
    assert 50 * np.hypot(*offset) < 4
    assert part(observations[taken - 1 : taken + 1], "item")[:, 2] == pytest.approx([0, 0.1])
    assert not part(observations, "pickup")[:, 1:3].any()


@pytest.mark.parametrize("track", ["flyover", "dunes", "glacier"])
def test_any_driving_stays_inside_the_space_and_moves_every_value(track):
    vehicles = ["dkr/diddy", "pod/sebulba", "grip/tux", "momentum/runner"]
    env = vector(32, learners=8, karts=16, track=track, vehicles=vehicles, ticks_per_step=4)
    env.action_space.seed(1)
    seen = [env.reset(seed=1)[0]]
    for step in range(300):
        wild = (np.arange(32) % 3 == 0) | (step % 8 == 7) & (np.arange(32) % 3 == 1)
        seen.append(
            env.step(np.where(wild[:, np.newaxis], env.action_space.sample(), follow_road(seen[-1])))[0]
        )
        assert seen[-1] in env.observation_space
    spread = np.ptp(np.concatenate(seen), axis=0)
    assert all(part(spread, name).any() for name in kartstep.OBSERVATION_SLICES)


def test_the_picture_shows_the_kart_between_its_walls(tmp_path):
    env = single(track=oval(tmp_path, turn=1.0), karts=1, render_mode="rgb_array")
    left, right = 10 * part(env.reset(seed=1)[0], "road")[:2]
    picture = env.render()
    assert (picture.shape, picture.dtype) == ((640, 640, 3), np.uint8)

    def colour(metres_right, row=200):
        return tuple(picture[row, int(320 + 8 * metres_right)])

    assert colour(0, row=480) == (230, 50, 50)
    assert colour(-left - 2) == colour(right + 5)
    assert colour(-left - 1) == colour(right + 2)
    assert len({colour(0), colour(right + 2), colour(right + 5), colour(right + 9)}) == 4
    assert single().render() is None
