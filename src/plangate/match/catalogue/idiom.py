"""A catalogue's own idiom. Music in a narrow style matches more of that style by luck than music at large does."""

import numpy as np

from plangate.match.arrays import Floats, Ints, earlier
from plangate.match.notes import Notes
from plangate.match.steps import INTERVALS, RATIOS
from plangate.match.surprise import BIT

# Each row of counts is mixed with this many even draws, so a small catalogue has no idiom to speak of.
_PRIOR_DRAWS = 64


def counts_of(notes: Notes) -> Ints:
    """How often each interval follows each other, and then the same for lengths. Repeats are left out."""
    cells = np.concatenate([cells[notes.fresh] for cells in _cells(notes)])
    return np.bincount(cells, minlength=INTERVALS**2 + RATIOS**2)


def surprise_by(counts: Ints, notes: Notes) -> tuple[Floats, Floats]:
    """The surprise of each step's interval and of its length, to one who knows only the catalogue."""
    tables = []
    for size, some in ((INTERVALS, counts[: INTERVALS**2]), (RATIOS, counts[INTERVALS**2 :])):
        seen = some.reshape(size, size) + _PRIOR_DRAWS / size
        seen[:, 0] = 0
        tables.append(np.log2(seen.sum(axis=1, keepdims=True) / np.maximum(seen, 1)).ravel() * BIT)
    bits, (interval, ratio) = np.concatenate(tables), _cells(notes)
    return bits[interval] * (notes.codes.interval > 0), bits[ratio] * (notes.codes.ratio > 0)


def _cells(notes: Notes) -> tuple[Ints, Ints]:
    interval, ratio = notes.codes.interval.astype(np.int16), notes.codes.ratio.astype(np.int16)
    return earlier(interval) * INTERVALS + interval, INTERVALS**2 + earlier(ratio) * RATIOS + ratio
