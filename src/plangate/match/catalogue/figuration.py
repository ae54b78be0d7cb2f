"""Scales and broken chords in even notes. They are surprising where they start, but they are everybody's."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from plangate.match.constants import RHYTHM_TOLERANCE
from plangate.match.types import Line

_MOSTLY = 0.8
_CHORD_TONES = 3


def is_figuration(line: Line, notes: Sequence[int]) -> bool:
    """Where no rhythm is given, the same notes may well be a fanfare."""
    some = slice(notes[0], notes[-1] + 1)
    pitches, lengths = line.pitches[some], [b - a for a, b in pairwise(line.onsets[some])]
    if not lengths:
        return False
    usual, steps = sorted(lengths)[len(lengths) // 2], [b - a for a, b in pairwise(pitches)]
    chord = dict(Counter(pitch % 12 for pitch in pitches).most_common(_CHORD_TONES))
    broken = _mostly([pitch % 12 in chord for pitch in pitches]) and _mostly(
        [abs(step) > 2 for step in steps]
    )
    scale = _mostly([0 < abs(step) <= 2 and step * before > 0 for before, step in pairwise(steps)])
    return (broken or scale) and _mostly(
        [math.isclose(one, usual, rel_tol=RHYTHM_TOLERANCE) for one in lengths]
    )


def _mostly(flags: list[bool]) -> bool:
    return sum(flags) >= _MOSTLY * len(flags)
