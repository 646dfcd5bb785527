"""Usage: online_race.py KARTSTEP KARTSTEP_PLAY

Presses keys at the game, on a virtual screen, as it races on a loopback server. The server's replay
must then show those inputs in order. Every wait is for something that the game reports, never for a time.
"""

import contextlib
import itertools
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

Report = dict[str, Any]
Input = tuple[int, int, int]

SKIPPED = 77
PATIENCE_SECONDS = 240
COUNTDOWN_TICKS = 90
ACCELERATE, BRAKE, DRIFT, ITEM = 1, 2, 4, 8
WINDOW = ("--width", "320", "--height", "180", "--no-antialiasing", "--fps", "30")

# One key changes at each step, so nothing comes between these: x, y and buttons.
SCRIPT: list[tuple[str, Input]] = [
    ("keydown Up", (0, 0, ACCELERATE)),
    ("keydown Left", (-127, 0, ACCELERATE)),
    ("keyup Left", (0, 0, ACCELERATE)),
    ("keydown d", (127, 0, ACCELERATE)),
    ("keydown space", (127, 0, ACCELERATE | DRIFT)),
    ("keyup space", (127, 0, ACCELERATE)),
    ("keyup d", (0, 0, ACCELERATE)),
    ("keyup Up", (0, 0, 0)),
    ("keydown Down", (0, -127, BRAKE)),
    ("keyup Down", (0, 0, 0)),
]


@contextlib.contextmanager
def running(*command: str) -> Iterator["subprocess.Popen[str]"]:
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()
            try:
                process.communicate(timeout=20)
            except subprocess.TimeoutExpired:
                process.kill()


def next_line(process: "subprocess.Popen[str]") -> str:
    assert process.stdout is not None
    line = process.stdout.readline()
    assert line, f"{process.args!r} ended early"
    return line


def output(*command: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def input_of(report: Report) -> Input:
    """Without the item button, which is tapped and not held, so that any step may see it."""
    return report["input_x"], report["input_y"], report["input_buttons"] & ~ITEM


class Player:
    """Reads the game's --trace, and works its keyboard."""

    def __init__(self, game: "subprocess.Popen[str]") -> None:
        self.game = game

    def wait(self, condition: Callable[[Report], bool]) -> Report:
        while True:
            report: Report = json.loads(next_line(self.game))
            assert report["phase"] != "closed", "the connection closed"
            if condition(report):
                return report

    def settle(self, expected: Input) -> None:
        """Returns once the game has shown only that input for so long that the server must have used it."""
        while True:
            made = self.wait(lambda now: input_of(now) == expected)["tick"]
            used = None
            while input_of(now := self.wait(lambda _: True)) == expected:
                if used is None and now["confirmed_tick"] >= made:
                    used = now["inputs_in_time"]
                if used is not None and now["inputs_in_time"] >= used + 3:
                    return

    def race(self) -> None:
        self.wait(lambda now: now["phase"] == "lobby")
        output(
            "xdotool", "search", "--sync", "--onlyvisible", "--name", "^Kartstep$", "windowfocus", "--sync"
        )
        output("xdotool", "key", "Return")
        self.wait(lambda now: now["phase"] == "racing" and now["tick"] > 0)
        self.settle((0, 0, 0))
        # Far shorter than a frame.
        output("xdotool", "key", "--delay", "0", "e")
        self.wait(lambda now: now["tick"] >= COUNTDOWN_TICKS - 15)
        for step, (keys, expected) in enumerate(SCRIPT):
            print(keys, flush=True)
            output("xdotool", *keys.split())
            self.settle(expected)
            if step == 0:
                self.wait(lambda now: now["distance_m"] > 0)


def check_replay(kartstep: str, replay: Path) -> None:
    lines = output(kartstep, "replay", "export", str(replay), "--kart", "0", "--json").splitlines()
    # The last row is the final state, which has no input.
    rows = [json.loads(line) for line in lines[:-1]]
    assert rows[0]["name"] == "100%s tester", rows[0]
    made = [input_of(row) for row in rows if row["input_source"] == "player"]
    changes = [held for held, _ in itertools.groupby(made)]
    expected = [(0, 0, 0)] + [held for _, held in SCRIPT]
    # A press that came late is put into a later row, whoever made that; so look for presses in all rows.
    presses = [held for held, _ in itertools.groupby(row["input_buttons"] & ITEM for row in rows)]
    assert presses[:3] == [0, ITEM, 0], presses
    assert changes == expected, f"the replay shows {changes}, not {expected}"
    assert rows[0]["distance_m"] < 0 < max(row["distance_m"] for row in rows), (
        "the kart never crossed the line"
    )


def give_up(*_: object) -> None:
    raise TimeoutError(f"no end after {PATIENCE_SECONDS} s")


def main(kartstep: str, game: str) -> int:
    if missing := [tool for tool in ("Xvfb", "xdotool") if shutil.which(tool) is None]:
        print(f"SKIPPED play_online: install {' and '.join(missing)}")
        return SKIPPED
    signal.signal(signal.SIGALRM, give_up)
    signal.alarm(PATIENCE_SECONDS)
    with (
        tempfile.TemporaryDirectory() as replays,
        running("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "320x180x24") as screen,
    ):
        os.environ.update(DISPLAY=f":{next_line(screen).strip()}", SDL_VIDEODRIVER="x11")
        os.environ.pop("KARTSTEP_TOKEN", None)
        serve = (
            "serve --listen 127.0.0.1:0 --karts 2 --laps 99 --ready-time 3600 --time-limit 3600"
            " --drain-time 0 --log-level error --json"
        )
        with running(kartstep, *serve.split(), "--replays", replays) as server:
            address = json.loads(next_line(server))["listening"]
            shown = ("--network", "--confirmed", "--trace")
            with running(game, "join", address, "--name", "100%s tester", *WINDOW, *shown) as playing:
                Player(playing).race()
            assert playing.returncode == 0, f"the game ended with status {playing.returncode}"
        (replay,) = Path(replays).glob("*.ksr")
        check_replay(kartstep, replay)
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
