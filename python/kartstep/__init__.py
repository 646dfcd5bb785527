"""Kartstep's races from Python: Gymnasium environments, and policies to drive in them."""

from kartstep._native import InputError
from kartstep.options import RaceOptions
from kartstep.policy import Policy

__all__ = [
    "InputError",
    "Policy",
    "RaceOptions",
]
