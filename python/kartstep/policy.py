"""What drives a kart: a function from a batch of observations to a batch of actions."""

from typing import Any, Literal, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kartstep._native import InputError

ActionKind = Literal["continuous", "discrete", "raw"]

ACTION_SHAPES: dict[ActionKind, tuple[int, ...]] = {
    "continuous": (4,),
    "discrete": (),
    "raw": (3,),
}


class Policy(Protocol):
    """Any callable that maps observations, a row for each kart, to an action for each.

    The shape of the result tells the kind of action: `(n, 4)` is continuous, `(n,)`
    discrete and `(n, 3)` raw.
    """

    def __call__(self, observations: NDArray[np.float32], /) -> ArrayLike: ...


def checked_actions(actions: ArrayLike, batch: tuple[int, ...], kind: ActionKind | None) -> NDArray[Any]:
    try:
        array = np.asarray(actions)
    except ValueError as error:
        raise InputError(f"actions: not an array of numbers: {error}") from error
    if array.dtype.kind not in "biuf":
        raise InputError(f"actions: must be real numbers, not {array.dtype}")
    kinds = list(ACTION_SHAPES) if kind is None else [kind]
    for candidate in kinds:
        if array.shape == batch + ACTION_SHAPES[candidate]:
            return array
    shapes = " or ".join(f"{batch + ACTION_SHAPES[k]} for {k} actions" for k in kinds)
    raise InputError(f"actions: the shape must be {shapes}, not {array.shape}")


def action_array(actions: ArrayLike, count: int) -> NDArray[np.float64]:
    """`count` actions of any kind, as the rows that `_native` takes."""
    return np.ascontiguousarray(checked_actions(actions, (count,), None), np.float64).reshape(count, -1)


def batch_of_one(action: ArrayLike, kind: ActionKind) -> NDArray[Any]:
    """Checks the action first, so that an error speaks of the shape that the caller gave."""
    return checked_actions(action, (), kind)[np.newaxis]


def nearest_actions(raw: NDArray[np.int32], kind: ActionKind) -> NDArray[Any]:
    """Raw actions as those of another kind that come nearest; action.cpp has the way back."""
    steer = np.clip(raw[..., 0] / 127, -1, 1)
    accelerates, brakes, drifts, uses_item = (raw[..., 2] & button != 0 for button in (1, 2, 4, 8))
    if kind == "continuous":
        throttle = np.select([accelerates, brakes], [1, -1], -0.25)
        return np.stack([steer, throttle, drifts, uses_item], axis=-1, dtype=np.float32)
    if kind == "discrete":
        pedals = np.select([uses_item, drifts, accelerates, brakes], [2, 1, 0, 4], 3)
        return np.asarray(3 * pedals + np.rint(steer) + 1, np.int64)
    return raw.astype(np.int64)
