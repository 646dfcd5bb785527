import _thread
import contextlib
import json
import socket
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from matches import COUNTDOWN_TICKS, PROGRAM, Recorder, follow_road, json_lines, parked, run

from kartstep import InputError, KartEnv, Room, RoomError, RoomTimeoutError, join

# No test is to fail because a busy machine made an input late.
STRICT = ("--strict", "--strict-timeout", 20000)


@contextlib.contextmanager
def serve(*options):
    """The address of a `kartstep serve` on loopback. It has written its replays once the block ends."""
    command = [PROGRAM, "serve", "--listen", "127.0.0.1:0", "--json", "--drain-time", "0", *map(str, options)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield json.loads(server.stdout.readline())["listening"]
        finally:
            server.terminate()
            server.communicate(timeout=30)


def recorded_inputs(folder, result, kart):
    """From the start signal on: each tick's input in the server's replay, and who made it."""
    lines = json_lines("replay", "export", folder / f"{result.race_id}.ksr", "--kart", kart)
    lines = lines[COUNTDOWN_TICKS:-1]  # No input follows the last state.
    inputs = [[line["input_x"], line["input_y"], line["input_buttons"]] for line in lines]
    return np.array(inputs), np.array([line["input_source"] for line in lines])


def test_a_policy_drives_two_seats_of_a_strict_room_to_the_finish(tmp_path):
    policy = Recorder(follow_road)
    with serve(*STRICT, "--players", 2, "--karts", 3, "--laps", 1, "--replays", tmp_path) as address:
        result = join(address, policy, seats=2, name="mine", timeout_s=30)

    (verdict,) = json_lines("verify", tmp_path / f"{result.race_id}.ksr")
    assert result.final_hash == verdict["final_hash"]
    assert [(row.kart, row.time_s) for row in result.results] == [
        (row["kart"], row["time_s"]) for row in verdict["results"]
    ]
    assert (result.own_karts, result.inputs_late, result.desyncs) == ((0, 1), 0, 0)
    for seat, standing in enumerate(result.own_results):
        assert standing.finished and standing.name.startswith("mine")
        inputs, sources = recorded_inputs(tmp_path, result, standing.kart)
        ticks = int(standing.time_s * 30)
        assert np.array_equal(inputs[:ticks], np.array(policy.actions)[:ticks, seat])
        assert set(sources[:ticks]) == {"player"}


@pytest.mark.parametrize("countdown", [False, True])
def test_a_lone_kart_sees_what_it_would_in_an_environment(countdown):
    policy = Recorder(follow_road)
    with serve(*STRICT, "--karts", 1, "--time-limit", 4, "--seed", 5) as address:
        result = join(address, policy, ticks_per_step=5, countdown=countdown, timeout_s=30)

    env = KartEnv(karts=1, time_limit_s=4, ticks_per_step=5, countdown=countdown, actions="raw")
    observation, _ = env.reset(seed=result.seed)
    assert len(policy.actions) == (4 * 30 + countdown * COUNTDOWN_TICKS) / 5
    for seen, actions in zip(policy.observations, policy.actions, strict=True):
        assert np.array_equal(seen[0], observation)
        observation, *_ = env.step(actions[0].astype(int))


def test_a_quick_and_a_slow_policy_share_a_live_room(tmp_path):
    def marking(mark, delay_s):
        def policy(observations):
            time.sleep(delay_s)
            return [[0, 0, 1 | mark]]

        return policy

    # Bits 8 to 15 are a game's own, so only a policy can have put them in the replay.
    policies = {1 << 8: marking(1 << 8, 0), 1 << 9: marking(1 << 9, 0.04)}
    options = ("--players", 2, "--karts", 3, "--time-limit", 1, "--replays", tmp_path)
    with serve(*options) as address, ThreadPoolExecutor() as pool:
        results = list(pool.map(lambda policy: join(address, policy, timeout_s=30), policies.values()))

    assert results[0].final_hash == results[1].final_hash
    for mark, result in zip(policies, results, strict=True):
        inputs, sources = recorded_inputs(tmp_path, result, result.own_karts[0])
        assert (result.end, result.desyncs) == ("time_limit", 0)
        assert set(inputs[sources == "player", 2]) == {1 | mark}


def test_a_token_admits_to_one_race_after_another(tmp_path):
    keys = ("--key", tmp_path / "server.key", "--token-key", tmp_path / "token.key")
    run("keygen", *keys)
    token = run("token", *keys, "--player", "p-1", "--name", "Red")
    with serve(*STRICT, *keys, "--room-races", 2, "--results-time", 0, "--time-limit", 1) as address:
        with pytest.raises(RoomError) as refusal:
            join(address, parked)
        assert refusal.value.reason == "bad_token"

        with Room(address, token=token) as room:
            results = [room.race(parked, timeout_s=30) for _ in range(2)]
            with pytest.raises(RoomError, match="over"):
                room.race(parked)

    assert [(result.race_number, result.another_race) for result in results] == [(1, True), (2, False)]
    assert {(result.own_results[0].name, result.own_results[0].player_id) for result in results} == {
        ("Red", "p-1")
    }


def test_refusals_timeouts_and_ctrl_c_end_the_wait():
    with serve("--players", 2) as address:
        with pytest.raises(RoomError) as refusal:
            join(address, parked, room="nowhere")
        assert refusal.value.reason == "no_such_room"
        with pytest.raises(InputError, match="does not allow grip/tux"):
            join(address, parked, vehicles="grip/tux")
        with pytest.raises(RoomTimeoutError, match="no race started"):
            join(address, parked, timeout_s=0.5)
        with pytest.raises(KeyboardInterrupt):
            threading.Timer(0.1, _thread.interrupt_main).start()
            join(address, parked, timeout_s=30)


def test_a_silent_address_times_out():
    with socket.socket(type=socket.SOCK_DGRAM) as silent:
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(TimeoutError, match="no server answered"):
            join(f"127.0.0.1:{silent.getsockname()[1]}", parked, timeout_s=0.1)


def test_bad_options_and_actions_are_refused():
    with serve(*STRICT) as address:
        for options, words in [
            ({"token": "nonsense"}, "token"),
            ({"server_key": "nonsense"}, "server_key"),
            ({"room": "no spaces"}, "room"),
            ({"name": "x" * 1000}, "name"),
            ({"seats": 5}, "seats"),
            ({"timeout_s": 0}, "timeout_s"),
        ]:
            with pytest.raises(InputError, match=words):
                join(address, parked, **options)
        with pytest.raises(InputError, match="shape"):
            join(address, lambda _: np.zeros((2, 4)), timeout_s=30)


@pytest.mark.parametrize("options", [{"name": 3}, {"room": 3}, {"vehicles": 3}, {"observation_version": 0}])
def test_a_bad_seat_option_is_named(options):
    with serve() as address, pytest.raises(InputError, match=f"{next(iter(options))}: must be"):
        Room(address, **options)
