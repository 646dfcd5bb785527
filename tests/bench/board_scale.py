"""Times a board of 100,000 runs beside one of a million, in turns. docs/board.md has the figures.

Usage: board_scale.py FOLDER [--build build] [--runs 1000000]

FOLDER gets about 11 GB. Its boards are filled once, and each measurement is made on copies.
"""

import argparse
import http.client
import json
import random
import shutil
import statistics
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path

UPLOADS = 400


class Board:
    def __init__(self, kartstep, folder, runs, stack):
        self.runs = runs
        self.times = {"top page": [], "a player's rank": [], "an upload": []}
        minted = [kartstep, "board", "token", folder, "--player", "m", "--moderator"]
        self.token = subprocess.check_output(minted, text=True).strip()
        command = [kartstep, "board", "serve", folder, "--listen", "127.0.0.1:0", "--json"]
        self.process = stack.enter_context(
            subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        )
        stack.callback(self.process.terminate)
        self.address = json.loads(self.process.stdout.readline())["url"].removeprefix("http://")

    def time(self, name, target, body=None):
        connection = http.client.HTTPConnection(self.address)
        start = time.perf_counter()
        connection.request("POST" if body else "GET", target, body, {"Authorization": f"Bearer {self.token}"})
        response = connection.getresponse()
        answer = response.read()
        self.times[name].append(time.perf_counter() - start)
        assert response.status == (201 if body else 200), answer
        connection.close()

    def peak_mib(self):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) / 1024


def fill(folder, programs, sizes):
    kartstep, filler = programs / "kartstep", programs / "bench_board_filler"
    growing = folder / "growing"
    shutil.rmtree(growing, ignore_errors=True)
    subprocess.run(
        [kartstep, "board", "add", growing, "lap", "--track", "meadow", "--laps", "1", "--offline"],
        check=True,
    )
    for first, end in zip([0, *sizes], sizes, strict=False):
        subprocess.run([filler, "runs", growing, str(first), str(end)], check=True)
        shutil.copyfile(growing / "board.db", folder / f"{end}.db")
    shutil.rmtree(growing)
    subprocess.run([filler, "replays", folder, str(UPLOADS)], check=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--runs", type=int, default=1_000_000)
    options = parser.parse_args()
    sizes = [options.runs // 10, options.runs]
    if not all((options.folder / name).exists() for name in (f"{options.runs}.db", f"{UPLOADS - 1}.ksr")):
        fill(options.folder, options.build / "bin", sizes)

    with ExitStack() as stack:
        boards = []
        for runs in sizes:
            folder = options.folder / f"board-{runs}"
            folder.mkdir()
            stack.callback(shutil.rmtree, folder)
            shutil.copyfile(options.folder / f"{runs}.db", folder / "board.db")
            boards.append(Board(options.build / "bin/kartstep", folder, runs, stack))
        subprocess.run(["sync"], check=True)
        chance = random.Random(1)
        for number in range(UPLOADS):
            for board in boards:
                board.time("top page", "/v1/categories/lap/top")
                board.time(
                    "a player's rank", f"/v1/categories/lap/best?player=p{chance.randrange(board.runs)}"
                )
                board.time("an upload", "/v1/replays", (options.folder / f"{number}.ksr").read_bytes())
        rows = {
            f"{name}, ms": [1000 * statistics.median(board.times[name]) for board in boards]
            for name in boards[0].times
        }
        rows["peak memory, MiB"] = [board.peak_mib() for board in boards]

    print(f"| Runs | {sizes[0]:,} | {sizes[1]:,} | Ratio |\n|---|---|---|---|")
    for name, (small, large) in rows.items():
        print(f"| {name} | {small:.2f} | {large:.2f} | {large / small:.2f} |")


if __name__ == "__main__":
    main()
