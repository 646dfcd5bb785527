"""Saved states and replays."""

import copy
import hashlib
import pickle
from pathlib import Path

import numpy as np
import pytest
from episodes import drive, hold, single, vector
from matches import follow_road, json_lines
from numpy.testing import assert_allclose, assert_equal

import kartstep

QUARRY = Path(__file__).parents[2] / "examples/tracks/quarry.toml"
STORED = Path(__file__).parents[1] / "data/python"


def sealed(body):
    """A state's bytes, from all but their checksum."""
    fields = (len(field).to_bytes(8, "little") + field for field in (b"kartstep saved state", body))
    return body + hashlib.blake2b(b"".join(fields), digest_size=32).digest()


def midway(steps=250, **options):
    """An environment some way into a race, and its last observation."""
    env = single(**{"ticks_per_step": 5, "laps": 3} | options)
    return env, drive(env, env.reset(seed=7)[0], steps)[-1][0]


@pytest.mark.parametrize(
    "carry", [lambda state: state, copy.deepcopy, lambda s: pickle.loads(pickle.dumps(s))]
)
def test_a_restored_race_goes_on_as_the_first_did(carry):
    env, observation = midway(bots=["novice", "expert"])
    state = carry(env.save_state())
    future = drive(env, observation)
    end = bytes(env.save_state())
    assert future[-1][2]

    other = single(ticks_per_step=5, laps=3, bots=["novice", "expert"])
    for target in (env, other, env):
        restored, _ = target.restore_state(state)
        assert_equal(restored, observation)
        assert_equal(drive(target, restored), future)
        assert bytes(target.save_state()) == end


@pytest.mark.parametrize("carry", [copy.copy, copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_of_an_environment_goes_on_as_the_original_does(tmp_path, carry):
    def go_on(env, observations):
        env.save_replay(tmp_path / "previous.ksr", 1, previous=True)
        steps = [(tmp_path / "previous.ksr").read_bytes()]
        for _ in range(6):
            steps.append(env.step(follow_road(observations)))
            observations = steps[-1][0]
        return steps

    options = {"track": ["meadow", "random:1"], "start": "anywhere", "opponents": follow_road, "karts": 4}
    env = vector(4, learners=2, threads=2, ticks_per_step=30, time_limit_s=2, **options)
    assert_equal(carry(env).reset(seed=1), first := env.reset(seed=1))
    for _ in range(4):
        observations = env.step(follow_road(first[0]))[0]
    assert_equal(go_on(carry(env), observations), go_on(env, observations))

    lone, observation = midway(5)
    assert_equal(drive(carry(lone), observation, 5), drive(lone, observation, 5))


def test_a_branch_saves_the_replay_of_its_own_inputs(tmp_path):
    env, _ = midway()
    fork = env.save_state()
    hold(env, [127, 0, 1], 300)
    abandoned = env.save_state()
    info = drive(env, env.restore_state(fork)[0])[-1][4]
    env.save_replay(tmp_path / "branch.ksr")
    env.restore_state(abandoned)
    env.save_replay(tmp_path / "abandoned.ksr")

    straight, observation = midway()
    drive(straight, observation)
    straight.save_replay(tmp_path / "straight.ksr")
    assert (tmp_path / "branch.ksr").read_bytes() == (tmp_path / "straight.ksr").read_bytes()

    branch, unfinished = json_lines("verify", tmp_path / "branch.ksr", tmp_path / "abandoned.ksr")
    (own,) = (result for result in branch["results"] if result["kart"] == 0)
    assert (own["finished"], own["place"], own["time_s"]) == (
        True,
        info["place"],
        pytest.approx(info["time_s"]),
    )
    assert branch["verdict"] == unfinished["verdict"] == "reproduced"
    assert branch["final_hash"] != unfinished["final_hash"]


@pytest.mark.parametrize("options", [{"countdown": True}, {"track": QUARRY, "vehicles": "pod/sebulba"}])
def test_a_replay_verifies_from_the_first_tick_and_on_any_track(tmp_path, options):
    env = single(**options)
    env.reset(seed=1)
    env.save_replay(str(tmp_path / "start.ksr"))
    assert json_lines("verify", tmp_path / "start.ksr")[0]["verdict"] == "reproduced"


def test_an_episode_outlasts_its_autoreset(tmp_path):
    env = vector(6, learners=3, ticks_per_step=30, time_limit_s=2, autoreset_mode="SameStep")
    actions = follow_road(env.reset(seed=1)[0])
    env.step(actions)
    with pytest.raises(kartstep.InputError, match="no earlier episode"):
        env.save_replay(tmp_path / "race.ksr", 1, previous=True)
    places = env.step(actions)[-1]["final_info"]["place"]
    env.save_replay(tmp_path / "race.ksr", 1, previous=True)
    (verified,) = json_lines("verify", tmp_path / "race.ksr")
    by_kart = {result["kart"]: result["place"] for result in verified["results"]}
    assert (verified["end"], [by_kart[kart] for kart in range(3)]) == ("time_limit", places[3:].tolist())


def test_a_replay_replaces_no_other_kind_of_file(tmp_path):
    env, _ = midway(1)
    (tmp_path / "notes.txt").write_text("mine")
    for path in (tmp_path / "notes.txt", tmp_path / "absent/race.ksr", tmp_path):
        with pytest.raises(kartstep.InputError, match=path.name):
            env.save_replay(path)
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_one_state_goes_into_many_races_which_later_part_ways():
    source, observation = midway(2, time_limit_s=1)
    env = vector(3, laps=3, time_limit_s=1, ticks_per_step=30)
    fresh, _ = env.reset(seed=1)
    assert_equal(env.restore_state(source.save_state(), 1)[0], [fresh[0], observation, fresh[2]])
    assert_equal(env.restore_state(source.save_state())[0], [observation] * 3)
    actions = np.zeros((3, 3))
    assert env.step(actions)[3].all()
    env.step(actions)
    assert len({bytes(env.save_state(race)) for race in range(3)}) == 3


def test_a_state_opens_although_the_bots_now_drive_otherwise(tmp_path):
    # Novices stand in for the experts of an earlier Kartstep: the bytes are made to call them experts.
    old, observation = midway(100, bots="novice")
    body = bytes(old.save_state())[:-32]
    novices, experts = bytes([0] + [1] * 7), bytes([0] + [3] * 7)
    head, _, tail = body.rpartition(novices)
    state = kartstep.SavedState.from_bytes(sealed(head + experts + tail))

    env = single(ticks_per_step=5, laps=3, bots="expert")
    assert_equal(env.restore_state(state)[0], observation)
    old.save_replay(tmp_path / "old.ksr")
    env.save_replay(tmp_path / "restored.ksr")
    drive(env, observation, 100)
    env.save_replay(tmp_path / "later.ksr")
    before, restored, later = json_lines(
        "verify", *(tmp_path / f"{n}.ksr" for n in ("old", "restored", "later"))
    )
    assert before["final_hash"] == restored["final_hash"]
    assert later["verdict"] == "reproduced"
    assert min(row["laps_done"] for row in later["results"]) > min(
        row["laps_done"] for row in before["results"]
    )


def test_a_state_keeps_its_tuning_although_the_vehicle_has_changed(tmp_path):
    file = tmp_path / "kart.toml"
    file.write_text('name = "mine"\nbase = "dkr/diddy"\n')
    old, observation = midway(20, vehicles=file)
    state = pickle.loads(pickle.dumps(old.save_state()))
    file.write_text('name = "mine"\nbase = "dkr/heavy"\n')
    env, retuned = midway(20, vehicles=file)
    assert not np.array_equal(retuned, observation)
    assert_equal(drive(env, env.restore_state(state)[0], 20), drive(old, observation, 20))


def test_a_stored_state_opens_and_looks_as_it_did_in_the_first_layout():
    """These files stand for what users have stored. Once released, they are never made again.

    They are 15 s into seed 7 of this race, with `follow_road` deciding every 15 ticks.
    """
    state = kartstep.SavedState.from_bytes((STORED / "state-1.bin").read_bytes())
    observations, _ = vector(8, learners=8, karts=12, track="flyover").restore_state(state)
    assert_allclose(observations, np.loadtxt(STORED / "observations-1.txt").T, atol=1e-4)


def test_a_stored_state_opens_and_looks_as_it_did_in_the_second_layout():
    """As above, but 10 s in, with a drawn track and start."""
    state = kartstep.SavedState.from_bytes((STORED / "state-2.bin").read_bytes())
    race = {"karts": 8, "game": "party", "vehicles": "kart/medium", "bots": ["master", "0.55"]}
    env = vector(4, learners=4, track=["flyover", "random:3"], start="anywhere", **race)
    assert_allclose(env.restore_state(state)[0], np.loadtxt(STORED / "observations-2.txt").T, atol=1e-4)


@pytest.mark.parametrize(
    "change",
    [
        {"track": "dunes"},
        {"laps": 2},
        {"karts": 7},
        {"bots": "novice"},
        {"vehicles": "dkr/heavy"},
        {"settings": {"weight": 0.9}},
    ],
)
def test_another_race_refuses_the_state(change):
    state = midway(1)[0].save_state()
    env, _ = midway(1, **change)
    before = bytes(env.save_state())
    for form in (state, kartstep.SavedState.from_bytes(bytes(state))):
        with pytest.raises(kartstep.InputError, match="another race"):
            env.restore_state(form)
    assert bytes(env.save_state()) == before


def test_damaged_bytes_are_refused():
    data = bytes(midway(5, karts=2)[0].save_state())
    for index in range(len(data)):
        for damaged in (data[:index], data[:index] + bytes([data[index] ^ 1]) + data[index + 1 :]):
            with pytest.raises(kartstep.InputError, match="the saved state"):
                kartstep.SavedState.from_bytes(damaged)


def test_forged_bytes_give_an_error_or_the_same_race():
    env, observation = midway(5, karts=2)
    body = bytes(env.save_state())[:-32]
    assert sealed(body) == bytes(env.save_state())
    messages = set()
    for index in range(len(body)):
        for forged in (body[:index], body[:index] + bytes([body[index] ^ 2]) + body[index + 1 :]):
            try:
                assert_equal(
                    env.restore_state(kartstep.SavedState.from_bytes(sealed(forged)))[0], observation
                )
            except kartstep.InputError as error:
                messages.add(str(error))
    for cause in ("version 0", "another race", "do not lead to it", "cut short"):
        assert any(cause in message for message in messages)
