"""The options that describe a race, as on the command line."""

import operator
import os
import warnings
from collections.abc import Mapping, Sequence
from typing import SupportsIndex, TypedDict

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


def _text(name: str, value: object) -> str:
    text = os.fspath(value) if isinstance(value, os.PathLike) else value
    if not isinstance(text, str) or "\0" in text:
        raise InputError(f"{name}: must be a name or a path, not {value!r}")
    if any("\ud800" <= character <= "\udfff" for character in text):
        raise InputError(f"{name}: {text!r} is not valid Unicode")
    return text


def _texts(name: str, value: object) -> list[str]:
    if isinstance(value, Sequence) and not isinstance(value, str | bytes):
        return [_text(name, item) for item in value]
    return [_text(name, value)]


def _settings(settings: object) -> list[str]:
    if not isinstance(settings, Mapping):
        raise InputError(f"settings: must map keys to values, not {settings!r}")
    return [
        _text("settings", f"{key}={str(value).lower() if isinstance(value, bool) else value}")
        for key, value in settings.items()
    ]


def native_options(options: RaceOptions) -> _native.RaceOptions:
    """The options as the C++ takes them, with their types and ranges checked."""
    if unknown := sorted(options.keys() - RaceOptions.__annotations__.keys()):
        known = ", ".join(RaceOptions.__annotations__)
        raise TypeError(f"unknown option {unknown[0]!r}; a race's options are {known}")
    result = _native.RaceOptions()
    if "track" in options:
        result.track = _text("track", options["track"])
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
        setattr(result, name, _texts(name, options.get(name, ())))
    result.settings = _settings(options.get("settings", {}))
    result.no_contacts = not options.get("contacts", True)
    result.pickups = ",".join(_texts("pickups", options.get("pickups", "all"))) or "none"
    return result


def plan_race(options: RaceOptions) -> _native.RacePlan:
    """Opens the track and the vehicles, and passes on the importer's warnings."""
    plan = _native.plan_race(native_options(options))
    for warning in plan.warnings:
        warnings.warn(warning, stacklevel=3)
    return plan
