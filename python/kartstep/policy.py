"""What drives a kart: a function from a batch of observations to a batch of actions."""

from typing import Literal, Protocol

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


def action_array(actions: ArrayLike, count: int, kind: ActionKind | None = None) -> NDArray[np.float64]:
    """`count` actions of that kind, or of any, as the rows that `_native` takes."""
    try:
        array = np.asarray(actions)
    except ValueError as error:
        raise InputError(f"actions: not an array of numbers: {error}") from error
    if array.dtype.kind not in "biuf":
        raise InputError(f"actions: must be real numbers, not {array.dtype}")
    kinds = list(ACTION_SHAPES) if kind is None else [kind]
    for candidate in kinds:
        if array.shape == (count, *ACTION_SHAPES[candidate]):
            return np.ascontiguousarray(array, np.float64).reshape(count, -1)
    shapes = " or ".join(f"{(count, *ACTION_SHAPES[k])} for {k} actions" for k in kinds)
    raise InputError(f"actions: the shape must be {shapes}, not {array.shape}")
