"""Usage: pack_unity.py VERSION NATIVE_FOLDER ARCHIVE

Makes the Unity package from src/, unity/ and the native libraries. The same files give the same bytes.
"""

import gzip
import io
import json
import sys
import tarfile
import uuid
from pathlib import Path, PurePosixPath

HERE = Path(__file__).parent
# Each library, with Unity's names for its system in the editor and in a build.
PLUGINS = {"kartstep.dll": ("Windows", "Win64"), "libkartstep.so": ("Linux", "Linux64")}
PLUGIN_SETTINGS = """PluginImporter:
  serializedVersion: 2
  platformData:
  - first:
      Any:
    second:
      enabled: 0
      settings: {{}}
  - first:
      Editor: Editor
    second:
      enabled: 1
      settings:
        CPU: x86_64
        DefaultValueInitialized: true
        OS: {}
  - first:
      Standalone: {}
    second:
      enabled: 1
      settings:
        CPU: x86_64
"""


def meta(path: PurePosixPath, is_folder: bool) -> bytes:
    """Scenes refer to a script by the GUID, which follows from its path: a component must never move."""
    guid = uuid.uuid5(uuid.NAMESPACE_URL, f"com.kartstep.client/{path}").hex
    text = f"fileFormatVersion: 2\nguid: {guid}\n"
    if is_folder:
        text += "folderAsset: yes\n"
    elif path.name in PLUGINS:
        text += PLUGIN_SETTINGS.format(*PLUGINS[path.name])
    return text.encode()


def contents(version: str, native: Path) -> dict[str, bytes]:
    unity, library = HERE / "unity", HERE / "src"
    sources = {str(each.relative_to(unity)): each for each in unity.rglob("*") if each.is_file()}
    for pattern in ("*.cs", "Generated/*.cs", "Interop/*.cs"):
        sources |= {f"Runtime/Library/{each.relative_to(library)}": each for each in library.glob(pattern)}
    sources |= {f"Runtime/Plugins/{name}": native / name for name in PLUGINS}
    sources |= {"README.md": HERE / "README.md", "Third Party Notices.md": native / "THIRD-PARTY-NOTICES.txt"}
    files = {name: source.read_bytes() for name, source in sources.items()}
    manifest = json.loads(files["package.json"]) | {"version": version}
    files["package.json"] = json.dumps(manifest, indent=2).encode()

    # Unity ignores whatever in a package has no .meta, and warns of one for a folder that it hides.
    for file in map(PurePosixPath, sources):
        for path in (file, *file.parents[:-1]):
            if not path.name.endswith("~"):
                files[f"{path}.meta"] = meta(path, is_folder=path != file)
    return files


def main(version: str, native: str, archive: str) -> None:
    files = contents(version, Path(native))
    with gzip.GzipFile(archive, "wb", mtime=0) as packed, tarfile.open(fileobj=packed, mode="w") as tar:
        for name, content in sorted(files.items()):
            entry = tarfile.TarInfo(f"package/{name}")
            entry.size = len(content)
            tar.addfile(entry, io.BytesIO(content))


main(*sys.argv[1:])
