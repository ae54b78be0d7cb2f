"""What is ordinary for a line itself.

The background model is of music at large. A line that leaps about all the time, or keeps to five pitches,
surprises it at every note, yet two such lines agree by luck quite often. So each line's habits count against it.
"""

from typing import NamedTuple

import numpy as np

from plangate.match.arrays import Ints, ranges
from plangate.match.notes import Notes
from plangate.match.steps import INTERVALS
from plangate.match.surprise import BIT

_PITCHES = 48


class Habits(NamedTuple):
    """For each of some places, in eighths."""

    surprise: Ints
    """The mean surprise of its line's steps."""
    own: Ints
    """Its step's surprise by the rest of its line alone: by how common its interval or its pitch is there."""


def habits_at(notes: Notes, at: Ints) -> Habits:
    used = np.zeros(len(notes.count), dtype=np.bool_)
    used[notes.line[at]] = True
    number, lines = np.cumsum(used) - 1, int(used.sum())
    places = ranges(notes.start[used] + 1, notes.count[used] - 1)
    places = places[notes.fresh[places]]
    line, asked = number[notes.line[places]], number[notes.line[at]]
    steps = np.maximum(np.bincount(line, minlength=lines), 1)

    def tally(codes: Ints, kinds: int) -> Ints:
        return np.bincount(line * kinds + codes[places] % kinds, minlength=lines * kinds).reshape(
            lines, kinds
        )

    times = np.maximum(
        tally(notes.codes.interval, INTERVALS)[asked, notes.codes.interval[at]],
        tally(notes.pitch, _PITCHES)[asked, notes.pitch[at] % _PITCHES],
    )
    own = np.log2(steps[asked] / np.maximum(times - 1, 0.1)) * BIT
    surprise = np.bincount(line, notes.pitch_bits[places], lines) // steps
    return Habits(surprise.astype(np.int16)[asked], own.astype(np.int16))
