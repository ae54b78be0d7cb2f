"""Array types, and lists of unequal rows kept flat."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Ints = NDArray[np.signedinteger[Any]]
    Floats = NDArray[np.floating[Any]]
    Flags = NDArray[np.bool_]
else:
    Ints = Floats = Flags = np.ndarray

_Values = TypeVar("_Values", Ints, Floats, Flags)


def ranges(starts: Ints, sizes: Ints) -> Ints:
    """`range(start, start + size)` for each row, end to end."""
    flat: Ints = np.arange(sizes.sum()) + np.repeat(starts - (np.cumsum(sizes) - sizes), sizes)
    return flat


def batches(sizes: Ints, limit: int) -> Iterator[slice]:
    """Cut rows into stretches whose sizes add up to about `limit`."""
    cuts = np.flatnonzero(np.diff(np.cumsum(sizes) // limit)) + 1
    return map(slice, [0, *cuts.tolist()], [*cuts.tolist(), len(sizes)])


def opens(*keys: Ints) -> Flags:
    """Which rows differ from the row before in any key."""
    new = np.zeros(len(keys[0]), dtype=np.bool_)
    new[:1] = True
    for key in keys:
        new[1:] |= key[1:] != key[:-1]
    return new


def latest(flags: Flags) -> Ints:
    """For each row, the last flagged row up to it."""
    return np.maximum.accumulate(np.arange(len(flags)) * flags)


def places(new: Flags) -> Ints:
    """Each row's place in its group, where `new` marks the rows that open a group."""
    return np.arange(len(new)) - latest(new)


def earlier(values: _Values, by: int = 1) -> _Values:
    """The value `by` places before each one. The first few have zero."""
    moved = np.zeros_like(values)
    moved[by:] = values[:-by]
    return moved


def later(values: _Values) -> _Values:
    """The value after each one. The last has zero."""
    return earlier(values[::-1])[::-1]
