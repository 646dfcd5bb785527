"""Builds release 1 from the repository's history, for the ratios that name it."""

import sys
from pathlib import Path

from subjects import SubjectError, run

COMMIT = "b03f3d9"
ROOT = Path(__file__).resolve().parents[3]
FOLDER = ROOT / "build-release1"
SOURCE = FOLDER / "source"


def obstacle(part: str) -> str | None:
    """Why that part cannot have release 1 built for it here, if it needs it and cannot."""
    if part not in ("python", "server"):
        return None
    if not SOURCE.exists() and not _succeeds("git", "-C", ROOT, "cat-file", "-e", f"{COMMIT}^{{commit}}"):
        return f"release 1 is commit {COMMIT}, which this copy's history lacks; see --release1"
    if not _succeeds("pkg-config", "--exists", "cpp-httplib"):
        return "release 1 needs cpp-httplib (Debian's libcpp-httplib-dev)"
    return None


def _succeeds(*command: object) -> bool:
    try:
        run(*command)
    except SubjectError:
        return False
    return True


def build(target: str, *options: str) -> Path:
    """Returns the build folder. `options` are for CMake. Only the first call for a target takes minutes."""
    if not SOURCE.exists():
        print(f"bench: building release 1 in {FOLDER}, once", file=sys.stderr, flush=True)
        partial, archive = FOLDER / "source.partial", FOLDER / "source.tar"
        partial.mkdir(parents=True, exist_ok=True)
        run("git", "-C", ROOT, "archive", f"--output={archive}", COMMIT)
        run("tar", "-xf", archive, "-C", partial)
        archive.unlink()
        partial.rename(SOURCE)
    options = (
        "-DCMAKE_BUILD_TYPE=Release",
        "-DKARTSTEP_BUILD_TESTS=OFF",
        "-DKARTSTEP_BUILD_FLEET=OFF",
        *options,
    )
    run("cmake", "-S", SOURCE, "-B", FOLDER, "-G", "Ninja", *options)
    run("cmake", "--build", FOLDER, "--target", target, seconds_max=3600)
    return FOLDER
