import numpy as np
import pytest
from matches import follow_road

import kartstep
from kartstep import InputError, KartEnv, Tournament


def test_track_info_knows_layouts_checkpoints_and_markers():
    circuit = kartstep.track_info()
    assert (circuit.name, circuit.layout, circuit.markers) == ("meadow", "circuit", ())
    assert circuit.checkpoints_m == pytest.approx((circuit.length_m / 3, circuit.length_m * 2 / 3))
    assert kartstep.track_info(track="summit").layout == "sprint"

    arena = kartstep.track_info(track="bowl")
    assert (arena.layout, arena.length_m, arena.checkpoints_m) == ("arena", 0, ())
    goals = [marker for marker in arena.markers if marker.name == "goal"]
    assert len(goals) == 2
    for goal in goals:
        # Each faces the other along X.
        assert np.sin(np.radians(goal.heading_deg)) == pytest.approx(-np.sign(goal.position[0]))


def test_a_sprint_pays_its_length_and_its_road_goes_straight_on_at_the_end():
    env = KartEnv(track="summit", karts=1, vehicles="grip/tux", actions="raw", render_mode="rgb_array")
    observation, info = env.reset(seed=1)
    total = info["distance"]
    terminated = truncated = False
    while not (terminated or truncated):
        observation, reward, terminated, truncated, _ = env.step(follow_road(observation[None])[0])
        total += reward
    assert terminated
    assert total == pytest.approx(kartstep.track_info(track="summit").length_m)
    furthest = observation[kartstep.OBSERVATION_SLICES["road_ahead"]][-4:-2]
    assert np.hypot(*furthest) == pytest.approx(1, abs=0.05)
    assert len(np.unique(env.render().reshape(-1, 3), axis=0)) > 2


def test_a_tournament_on_a_sprint_has_each_karts_times():
    (race,) = Tournament(track="summit", races=1, karts=2)
    for kart in race.results:
        assert kart.lap_times_s == (kart.time_s,)
        assert len(kart.splits_s) == len(kartstep.track_info(track="summit").checkpoints_m)
        assert 0 < kart.splits_s[0] < kart.splits_s[-1] < kart.time_s


def test_an_arena_needs_the_second_layout():
    with pytest.raises(InputError, match="is an arena; use version 2"):
        KartEnv(track="bowl", observation_version=1)
    with pytest.raises(InputError, match="is an arena; use version 2"):
        Tournament(track="bowl", races=1, observation_version=1)
