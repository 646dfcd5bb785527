"""The options that describe a race, as on the command line."""

import operator
import os
import warnings
from collections.abc import Mapping, Sequence
from typing import SupportsIndex, TypedDict

import numpy as np

from kartstep import _native
from kartstep._native import InputError

Source = str | os.PathLike[str]

SEED_MAX = 2**64 - 1


class RaceOptions(TypedDict, total=False):
    """Keyword arguments of everything that starts races; see docs/python.md."""

    track: Source
    scale: float | str
    karts: int
    laps: int
    vehicles: Source | Sequence[Source]
    bots: str | Sequence[str]
    settings: Mapping[str, bool | float | str]
    materials: Source | Sequence[Source]
    cheats: str | Sequence[str]
    contacts: bool
    pickups: str | Sequence[str]
    time_limit_s: int
    finish_window_s: int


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


def _settings(settings: object) -> list[str]:
    if not isinstance(settings, Mapping):
        raise InputError(f"settings: must map keys to values, not {settings!r}")
    return [
        text("settings", f"{key}={str(value).lower() if isinstance(value, bool) else value}")
        for key, value in settings.items()
    ]


def native_options(options: RaceOptions) -> _native.RaceOptions:
    """The options as the C++ takes them, with their types and ranges checked."""
    check_names(options, RaceOptions)
    result = _native.RaceOptions()
    if "track" in options:
        result.track = text("track", options["track"])
    result.scale = str(options.get("scale", result.scale))
    for name, least, most in (
        ("karts", 1, _native.KARTS_MAX),
        ("laps", 1, _native.LAPS_MAX),
        ("time_limit_s", 0, _native.SECONDS_MAX),
        ("finish_window_s", 0, _native.SECONDS_MAX),
    ):
        if name in options:
            setattr(result, name, whole_number(name, options.get(name), least, most))
    for name in ("vehicles", "bots", "materials", "cheats"):
        setattr(result, name, texts(name, options.get(name, ())))
    result.settings = _settings(options.get("settings", {}))
    result.no_contacts = not flag("contacts", options.get("contacts", True))
    result.pickups = ",".join(texts("pickups", options.get("pickups", "all"))) or "none"
    return result


def plan_race(options: _native.RaceOptions) -> _native.RacePlan:
    """Opens the track and the vehicles, and passes on the importer's warnings."""
    plan = _native.plan_race(options)
    for warning in plan.warnings:
        warnings.warn(warning, stacklevel=3)
    return plan
