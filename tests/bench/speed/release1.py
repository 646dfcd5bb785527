"""Builds release 1 from the repository's history, for the ratios that name it."""

import sys
from pathlib import Path

from subjects import run

COMMIT = "b03f3d9"
ROOT = Path(__file__).resolve().parents[3]
FOLDER = ROOT / "build-release1"


def build(target: str, *options: str) -> Path:
    """Returns the build folder. `options` are for CMake. Only the first call for a target takes minutes."""
    source = FOLDER / "source"
    if not source.exists():
        print(f"bench: building release 1 in {FOLDER}, once", file=sys.stderr, flush=True)
        partial, archive = FOLDER / "source.partial", FOLDER / "source.tar"
        partial.mkdir(parents=True, exist_ok=True)
        run("git", "-C", ROOT, "archive", f"--output={archive}", COMMIT)
        run("tar", "-xf", archive, "-C", partial)
        archive.unlink()
        partial.rename(source)
    options = (
        "-DCMAKE_BUILD_TYPE=Release",
        "-DKARTSTEP_BUILD_TESTS=OFF",
        "-DKARTSTEP_BUILD_FLEET=OFF",
        *options,
    )
    run("cmake", "-S", source, "-B", FOLDER, "-G", "Ninja", *options)
    run("cmake", "--build", FOLDER, "--target", target, seconds_max=3600)
    return FOLDER
