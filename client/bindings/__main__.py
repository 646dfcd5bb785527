"""Takes `write`, or `check`, which changes nothing and fails if a generated file is out of date."""

import sys
from pathlib import Path

from . import csharp, godot, typescript
from .header import read_api

ROOT = Path(__file__).parents[2]
WRITERS = (csharp, godot, typescript)


def main() -> int:
    stale = []
    for writer in WRITERS:
        for name, text in writer.files(read_api(ROOT / "client/c/kartstep.h", writer.TARGET)).items():
            path = ROOT / name
            if path.exists() and path.read_text(encoding="utf-8") == text:
                continue
            if sys.argv[1] == "check":
                stale.append(name)
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(text, encoding="utf-8")
    for name in stale:
        print(f"{name} disagrees with kartstep.h: run ./dev bindings", file=sys.stderr)
    return 1 if stale else 0


sys.exit(main())
