"""The subjects of `./dev bench` that are Python modules: this one and release 1's."""

import re
from pathlib import Path

import release1
from subjects import Figures, SubjectError, Subjects, cores, run

PYTHON_STEPS = Path(__file__).resolve().parents[1] / "python_steps.py"


def learner_steps(subjects: Subjects, release1_build: Path | None) -> Figures:
    """Each module imports the track itself, since release 1 may not read what this one bakes."""
    old = release1_build or release1.build(
        "kartstep_python", "-DKARTSTEP_BUILD_PYTHON=ON", f"-DPython_EXECUTABLE={subjects.interpreter}"
    )

    def rate(build: Path, *options: object) -> float:
        module = build / "python"
        output = run(
            subjects.interpreter, PYTHON_STEPS, "--module", module, "--track", subjects.track, *options
        )
        found = re.search(r"([\d,]+) learner steps", output.stdout)
        if found is None:
            raise SubjectError(f"{PYTHON_STEPS} gave no rate\n{output.stderr}")
        return float(found[1].replace(",", ""))

    figures = {"python_release1": rate(old), "python": rate(subjects.build)}
    for threads in (1, 2) if cores() >= 2 else ():
        figures[f"threads{threads}"] = rate(subjects.build, "--threads", threads, "--clock", "wall")
    return figures
