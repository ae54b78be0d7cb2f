"""A melody as the audio searches take it: its changes of pitch.

A mix seldom shows where a note is struck again, so repeated notes are joined into one step.
"""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plangate.audio.network import LOWEST
from plangate.melody import Melody

# A rough surprise, in nats, of each interval up to the octave: steps are common and tritones are rare.
_SURPRISE = (0.0, 2.2, 1.7, 2.5, 2.9, 2.7, 4.5, 3.4, 4.3, 4.2, 4.7, 5.5, 4.0)
_KNOWN_PITCH = 2.0
_ALONG_A_SCALE = 0.5
_KNOWN_MOVE = 0.4


class Step(NamedTuple):
    pitch: int
    notes: range
    """The melody's notes that it joins."""
    onset: float | None


def steps_of(melody: Melody) -> list[Step]:
    steps, first = [], 0
    for pitch, run in itertools.groupby(melody.pitches):
        notes = range(first, first + len(list(run)))
        steps.append(Step(pitch, notes, melody.onsets[first] if melody.onsets else None))
        first = notes.stop
    return steps


def rows_of(steps: Sequence[Step]) -> list[int]:
    """The pitches, counted from the lowest."""
    lowest = min(step.pitch for step in steps)
    return [step.pitch - lowest for step in steps]


def written_lengths(steps: Sequence[Step]) -> NDArray[np.float64]:
    """The beats from each step to the next."""
    return np.diff([step.onset or 0.0 for step in steps]).clip(min=1 / 16).astype(np.float64)


def transposition(steps: Sequence[Step], heard_rows: Sequence[int]) -> int:
    """From -5 to 6 semitones, since a typed line's octave means nothing."""
    return (LOWEST + heard_rows[0] - steps[0].pitch + 5) % 12 - 5


def surprise(pitches: Sequence[int]) -> float:
    """How unlikely a line is to turn up by chance. Scales, sequences, trills and ostinatos rate low."""
    moves = list(itertools.pairwise(pitches))
    intervals = tuple(after - before for before, after in moves)
    total = 0.0
    figures: set[tuple[int, ...]] = set()
    for index, move in enumerate(moves):
        figure = intervals[max(index - 2, 0) : index + 1]
        cost = _SURPRISE[min(abs(intervals[index]), 12)]
        if move in moves[:index] or figure in figures:
            cost = _KNOWN_MOVE
        elif len(figure) == 3 and (set(figure) <= {1, 2} or set(figure) <= {-1, -2}):
            cost = _ALONG_A_SCALE
        elif move[1] in pitches[:index]:
            cost = min(cost, _KNOWN_PITCH)
        total += cost
        figures.add(figure)
    return total
