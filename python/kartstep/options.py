"""The options that describe a race, as on the command line."""

import operator
import os
from collections.abc import Mapping, Sequence
from numbers import Number, Real
from typing import SupportsIndex, TypedDict

import numpy as np

from kartstep import _native
from kartstep._native import InputError

Source = str | os.PathLike[str]

SEED_MAX = 2**64 - 1


class FixedOptions(TypedDict, total=False):
    """The race options that all the episodes of an environment share."""

    scale: float | str
    width: float | str
    karts: int
    laps: int
    vehicles: Source | Sequence[Source]
    bots: str | float | Sequence[str | float]
    game: Source
    teams: int
    materials: Source | Sequence[Source]
    cheats: str | Sequence[str]
    contacts: bool
    pickups: str | Sequence[str]
    time_limit_s: int
    finish_window_s: int
    physics: int


class RaceOptions(FixedOptions, total=False):
    """Keyword arguments of everything that starts races; see docs/python.md."""

    track: Source
    settings: Mapping[str, bool | float | str]


def whole_number(name: str, value: object, least: int, most: int) -> int:
    """`value`, if it is a whole number in that range."""
    if isinstance(value, SupportsIndex) and not isinstance(value, bool):
        number = operator.index(value)
        if least <= number <= most:
            return number
    raise InputError(f"{name}: must be a whole number from {least} to {most}, not {value!r}")


def check_names(options: Mapping[str, object], kind: type) -> None:
    """Raises `TypeError`, as a function would, for a keyword that the `TypedDict` lacks."""
    if unknown := sorted(options.keys() - kind.__annotations__.keys()):
        raise TypeError(
            f"unknown option {unknown[0]!r}; the options include {', '.join(kind.__annotations__)}"
        )


def flag(name: str, value: object) -> bool:
    """`value`, if it is true or false: a text such as "no" would count as true."""
    if isinstance(value, bool | np.bool_ | int) and value in (0, 1):
        return bool(value)
    raise InputError(f"{name}: must be True or False, not {value!r}")


def text(name: str, value: object) -> str:
    """`value`, if it is a string or a path that C++ can take."""
    string = os.fspath(value) if isinstance(value, os.PathLike) else value
    if not isinstance(string, str) or "\0" in string:
        raise InputError(f"{name}: must be a name or a path, not {value!r}")
    if any("\ud800" <= character <= "\udfff" for character in string):
        raise InputError(f"{name}: {string!r} is not valid Unicode")
    return string


def texts(name: str, value: object) -> list[str]:
    """From one text or several."""
    if isinstance(value, Sequence) and not isinstance(value, str | bytes):
        return [text(name, item) for item in value]
    return [text(name, value)]


def bot_text(name: str, value: object) -> str:
    """From a bot's name or its strength."""
    if isinstance(value, bool) or not isinstance(value, str | Real):
        raise InputError(f"{name}: must be a bot's name or a strength from 0 to 1, not {value!r}")
    return text(name, str(value))


def setting(key: object, value: object) -> str:
    """As on the command line."""
    return text("settings", f"{key}={str(value).lower() if isinstance(value, bool) else value}")


def settings(value: object) -> list[str]:
    """From a mapping, or from such texts."""
    if isinstance(value, Mapping):
        return [setting(key, item) for key, item in value.items()]
    return texts("settings", value)


def _plain(name: str, value: object) -> bool | int | float | str | list[str] | None:
    """`value` in a type that C++ takes, which then checks it; None if there is none."""
    if name == "bots":
        several = value if isinstance(value, Sequence) and not isinstance(value, str | bytes) else [value]
        return [bot_text(name, bot) for bot in several]
    if isinstance(value, bool | np.bool_) or (name == "contacts" and value in (0, 1)):
        return bool(value)
    if isinstance(value, SupportsIndex):
        number = operator.index(value)
        return number if 0 <= number <= SEED_MAX else str(number)
    if isinstance(value, float):
        return value
    if isinstance(value, Number):
        return str(value)
    if isinstance(value, Mapping):
        return settings(value)
    if isinstance(value, str | os.PathLike):
        return text(name, value)
    return texts(name, value) if isinstance(value, Sequence) else None


def race_rules(options: Mapping[str, object]) -> _native.RaceRules:
    """The options as the C++ takes them, with their types and ranges checked."""
    check_names(options, RaceOptions)
    rules = _native.RaceRules()
    for name, value in options.items():
        rules.set(name, _plain(name, value))
    return rules
