"""A motif's statements in its own cue.

The gate asks whether two cues could share a passage by luck, and needs a great deal to say no. Here the cue is
known to be built on the motif, and the question is only whether a listener would hear it. So each placing gets
the log-odds that it is a statement, from weights fitted to labelled music, and the likeliest that don't overlap stay.
"""

import math
from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple, Protocol

import numpy as np

from plangate.match.arrays import Flags, Floats, Ints, ranges
from plangate.match.constants import FEWEST_SHARED_NOTES
from plangate.match.motif import weights
from plangate.match.motif.placings import placings, starts_of
from plangate.match.motif.terms import Measured, Setting, commonness, measure
from plangate.match.notes import Notes
from plangate.match.types import MELODY, Line
from plangate.match.walk import Paths

_CERTAIN = 20.0
_UNMISTAKABLE_NOTES = 6
_MOST_OVERLAP = 0.1
"""The share of the shorter of two statements that they may have in common. Exact entries of a canon may have more."""


class HeldLine(Line, Protocol):
    @property
    def durations(self) -> Sequence[float]: ...


class Scope(NamedTuple):
    """How far a statement may be from the motif."""

    semitones: int = 127
    ratio: float = 8.5
    odds: float = 0.0
    """The log-odds, above the fitted bar, that it must reach."""


WHOLE_SCOPE = Scope()


class Found(NamedTuple):
    """Note `ours[k]` of the motif answers note `theirs[k]` of a line."""

    line: int
    ours: tuple[int, ...]
    theirs: tuple[int, ...]
    ratio: float | None
    """The line's beats to one of the motif."""
    start: float
    stop: float
    """The onsets of its first and last notes, or their numbers where the line has no rhythm."""
    odds: float


class Searched:
    """Cues laid out for the search. Each is its motif, its melody, and then any other lines."""

    def __init__(self, cues: Sequence[Sequence[HeldLine]]) -> None:
        lines = list(chain.from_iterable(cues))
        sizes = np.array([len(cue) for cue in cues], dtype=np.intp)
        self.cue_of: Ints = np.repeat(np.arange(len(cues)), sizes)
        self.motif_of: Ints = (np.cumsum(sizes) - sizes)[self.cue_of]
        self.notes = notes = Notes(lines)
        held = np.full(len(notes.line), np.nan)
        given = np.array([len(line.durations) for line in lines], dtype=np.intp)
        held[ranges(notes.start, given)] = np.fromiter(
            chain.from_iterable(line.durations for line in lines), float
        )
        self.starts = starts_of(notes, self.motif_of)
        leading = np.arange(len(lines)) == self.motif_of + MELODY
        self.setting = Setting(held, leading, commonness(notes, self.starts, self.motif_of))

    def measured(self) -> Iterator[tuple[Paths, Measured]]:
        for paths in placings(self.notes, self.starts):
            if len(paths.count):
                yield paths, measure(self.notes, self.setting, paths)

    def listed(self, paths: Paths, speed: Floats, odds: Floats) -> Iterator[tuple[int, Found]]:
        """Each path, with the number of its cue."""
        notes, first, last = self.notes, paths.first, paths.last
        line = notes.line[paths.b[first]]
        ours, theirs = notes.depth[paths.a].tolist(), notes.depth[paths.b].tolist()
        ends = paths.b[[first, last]]
        times = np.where(notes.timed[line], notes.onset[ends], notes.depth[ends])
        columns = self.cue_of[line], line - self.motif_of[line], first, last + 1, 1 / speed, *times, odds
        for cue, own, low, high, ratio, *rest in zip(*(column.tolist() for column in columns), strict=True):
            ratio = None if math.isnan(ratio) else ratio
            yield cue, Found(own, tuple(ours[low:high]), tuple(theirs[low:high]), ratio, *rest)


def statements(cues: Sequence[Sequence[HeldLine]], scope: Scope = WHOLE_SCOPE) -> list[list[list[Found]]]:
    """For each cue, its motif's statements in order. Each is the line that has it best, then those that double it."""
    if not cues:
        return []
    searched = Searched(cues)
    likely: list[list[Found]] = [[] for _ in cues]
    for paths, measured in searched.measured():
        odds = _odds(searched.notes, paths, measured)
        shift = searched.notes.pitch[paths.b[paths.first]] - searched.notes.pitch[paths.a[paths.first]]
        too_far = (np.abs(shift) > scope.semitones) | (
            np.fmax(measured.speed, 1 / measured.speed) > scope.ratio
        )
        rows = np.flatnonzero((odds >= scope.odds) & ~too_far)
        for cue, found in searched.listed(paths.pick(rows), measured.speed[rows], odds[rows]):
            likely[cue].append(found)
    return [apart(found) for found in likely]


def _odds(notes: Notes, paths: Paths, measured: Measured) -> Floats:
    timed = np.isfinite(measured.speed)
    odds = np.zeros(len(timed))
    for name, values in measured.terms.items():
        odds += values * np.where(timed, *weights.WEIGHTS[name])
    # The fit knows only the ornaments that its music has. The whole motif, in its rhythm, is heard through any.
    enough = paths.count >= np.where(measured.speed == 1, FEWEST_SHARED_NOTES + 1, _UNMISTAKABLE_NOTES)
    odds = np.where(measured.intact & enough, np.maximum(odds, 0), odds)
    certain = measured.faithful & _beyond_luck(notes, paths, measured.speed)
    return np.where(certain, _CERTAIN, np.minimum(odds, _CERTAIN - 1))


def _beyond_luck(notes: Notes, paths: Paths, speed: Floats) -> Flags:
    """Whether a faithful copy is a statement by definition. A few notes, much faster, may be mere figuration."""
    same_key = (notes.pitch[paths.a[paths.first]] - notes.pitch[paths.b[paths.first]]) % 12 == 0
    enough = paths.count >= np.where(speed > 2.1, _UNMISTAKABLE_NOTES, FEWEST_SHARED_NOTES)
    beyond: Flags = enough | (same_key & ~(np.abs(speed - 1) > 0))
    return beyond


def apart(likely: list[Found]) -> list[list[Found]]:
    """The likeliest placings that leave each other room. Of those that are certain, the earliest go first."""
    starts: list[float] = []
    kept: list[list[Found]] = []
    for found in sorted(set(likely), key=_precedence):
        at = bisect(starts, found.start)
        rival = next((lines for lines in kept[max(at - 2, 0) : at + 2] if _clash(lines, found)), None)
        if rival is None:
            starts.insert(at, found.start)
            kept.insert(at, [found])
        elif _doubles(rival[0], found) and all(found.line != other.line for other in rival):
            rival.append(found)
    return kept


def _precedence(found: Found) -> tuple[object, ...]:
    certain = found.odds >= _CERTAIN
    return -found.odds, certain and found.ratio not in (1, None), found.start, found[:3]


def _clash(lines: list[Found], other: Found) -> bool:
    one = lines[0]
    common = min(one.stop, other.stop) - max(one.start, other.start)
    if common <= _MOST_OVERLAP * min(one.stop - one.start, other.stop - other.start):
        return False
    # The melody is drawn from the parts, so it is no voice of a canon.
    new_voice = other.line != MELODY and all(other.line != held.line for held in lines)
    return not (new_voice and other.odds >= _CERTAIN and other.start - one.start > (one.stop - one.start) / 8)


def _doubles(one: Found, other: Found) -> bool:
    return abs(one.start - other.start) + abs(one.stop - other.stop) <= (one.stop - one.start) / 8
