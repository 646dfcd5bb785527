"""A race at some tick, to come back to."""

from collections.abc import Callable
from typing import Self

from kartstep import _native


class SavedState:
    """What `save_state` returns. It never changes, and may be restored any number of times.

    It holds the karts, the bots' minds and every kart's inputs so far. It can be pickled.
    """

    __slots__ = ("_content",)

    def __init__(self, content: _native.SavedRace | bytes) -> None:
        self._content = content

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        """The reverse of `bytes(state)`. Safe on any bytes; raises `InputError`."""
        data = memoryview(data).tobytes()
        _native.check_saved_race(data)
        return cls(data)

    def __bytes__(self) -> bytes:
        content = self._content
        return content if isinstance(content, bytes) else content.encode()

    def __reduce__(self) -> tuple[Callable[[bytes], Self], tuple[bytes]]:
        # Stored pickles name this module and that method, so neither may be renamed.
        return self.from_bytes, (bytes(self),)

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def _revived(self, races: _native.Races) -> _native.SavedRace:
        """Bytes are raced again on their first use, by an environment that has the track."""
        content = self._content
        if isinstance(content, bytes):
            self._content = content = races.revive(content)
        return content
