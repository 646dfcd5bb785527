"""Policies that drive an environment's karts, but do not learn."""

from collections.abc import Sequence

from kartstep import _native
from kartstep._native import InputError
from kartstep.policy import Policy, action_array


def checked_opponents(given: Policy | Sequence[Policy]) -> tuple[Policy, ...]:
    """From one policy or several."""
    policies = tuple(given) if isinstance(given, list | tuple) else (given,)
    if not all(map(callable, policies)):
        raise InputError(f"opponents: must be a policy or a list of them, not {given!r}")
    return policies


def decide_for_opponents(races: _native.Races, opponents: Sequence[Policy]) -> None:
    """Calls each policy once, with a row for every kart that it has in the races."""
    karts_by_policy: dict[int, list[int]] = {}
    for kart, policy in enumerate(opponents):
        karts_by_policy.setdefault(id(policy), []).append(kart)
    for karts in karts_by_policy.values():
        observations = races.observe(karts)
        try:
            races.decide(karts, action_array(opponents[karts[0]](observations), len(observations)))
        except Exception as error:
            error.add_note(f"in opponent {karts[0]}")
            raise
