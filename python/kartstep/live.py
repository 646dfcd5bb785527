"""A policy as a player on a server; see docs/python.md."""

import json
import math
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self, TypedDict, Unpack

from kartstep import _native
from kartstep._native import InputError
from kartstep.options import check_names, flag, text, texts, whole_number
from kartstep.policy import Policy, action_array
from kartstep.results import RaceResult, Standing
from kartstep.spaces import asked_version
from kartstep.vector_env import TICKS_PER_STEP_MAX


class RoomError(ConnectionError):
    """The server refused the client, or the connection ended before the race did."""

    reason: str
    """The protocol's name for it, such as `bad_token`, `no_such_room`, `room_full` or `kicked`."""

    def __init__(self, message: str, reason: str = "unknown") -> None:
        super().__init__(message)
        self.reason = reason


class RoomTimeoutError(RoomError, TimeoutError):
    """The server did not answer or fell silent, or no race started in the time allowed."""


@dataclass(frozen=True, kw_only=True)
class LiveResult(RaceResult):
    """A race on whose final hash the client and the server agree."""

    race_id: str
    """The server's replay is named after it."""
    room: str
    race_number: int
    own_karts: tuple[int, ...]
    """In the order of the observations' rows."""
    stop_reason: str
    """Why the server stopped the race; empty if it ran to its end."""
    another_race: bool
    inputs_due: int
    """This and the next two count over the whole connection."""
    inputs_late: int
    desyncs: int

    @property
    def own_results(self) -> tuple[Standing, ...]:
        """The standing of each of `own_karts`."""
        by_kart = {standing.kart: standing for standing in self.results}
        return tuple(by_kart[kart] for kart in self.own_karts)


class SeatOptions(TypedDict, total=False):
    """Keyword arguments of `Room` and `join`."""

    token: str | None
    server_key: str | None
    room: str | None
    name: str
    seats: int
    vehicles: str | Sequence[str]
    ticks_per_step: int
    countdown: bool
    observation_version: int | None


class Room:
    """Seats in one room of a server, for one race after another. Use it in a `with` block.

    The connection is served only inside `race`, and the server gives up after 15 s of silence.
    """

    def __init__(self, address: str, **options: Unpack[SeatOptions]) -> None:
        check_names(options, SeatOptions)
        self._address = address
        # The client runs without the GIL, and is not safe for two threads.
        self._lock = threading.Lock()
        self._client = _native.LiveClient(
            text("address", address),
            token=options.get("token") or "",
            server_key=options.get("server_key"),
            room=text("room", options.get("room") or ""),
            name=text("name", options.get("name", "policy")),
            seats=whole_number("seats", options.get("seats", 1), 1, _native.SEATS_MAX),
            vehicles=texts("vehicles", options.get("vehicles", ())),
            ticks_per_step=whole_number(
                "ticks_per_step", options.get("ticks_per_step", 1), 1, TICKS_PER_STEP_MAX
            ),
            countdown=flag("countdown", options.get("countdown", False)),
            observation_version=asked_version(options.get("observation_version")),
        )

    def race(self, policy: Policy, *, timeout_s: float | None = None) -> LiveResult:
        """Waits for the room's next race, for at most `timeout_s`, and drives in it to the end.

        Raises `RoomError`, or `InputError` for a bad action or a vehicle that the room does not allow.
        """
        if not callable(policy):
            raise TypeError(f"policy: must be callable, not {policy!r}")
        if timeout_s is not None and not timeout_s > 0:
            raise InputError(f"timeout_s: must be positive or None, not {timeout_s!r}")
        deadline = time.monotonic() + (timeout_s or math.inf)
        client = self._client
        while True:
            with self._lock:
                observations = client.observe() if client.run() else None
                result, closed, joined = client.take_result(), client.closed, client.joined
                if client.racing:
                    deadline = math.inf
            if observations is not None:
                actions = action_array(policy(observations), len(observations))
                with self._lock:
                    client.decide(actions)
            elif result is not None:
                return LiveResult.from_json(json.loads(result))
            elif closed is not None:
                reason, words = closed
                error = RoomTimeoutError if reason == "timed_out" else RoomError
                raise error(f"{self._address}: {words} ({reason})", reason)
            elif time.monotonic() >= deadline:
                cause = "no race started" if joined else "no server answered"
                raise RoomTimeoutError(f"{self._address}: {cause} within {timeout_s:g} s", "timed_out")

    def close(self) -> None:
        """Gives up the seats, and tells the server."""
        with self._lock:
            self._client.leave()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def join(
    address: str, policy: Policy, *, timeout_s: float | None = None, **options: Unpack[SeatOptions]
) -> LiveResult:
    """Drives one race on the server at `HOST:PORT`, and leaves."""
    with Room(address, **options) as room:
        return room.race(policy, timeout_s=timeout_s)
