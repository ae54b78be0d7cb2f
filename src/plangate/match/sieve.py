"""From the many places in a catalogue that begin like a place in a cue, the few that are worth aligning.

The sieve lays the steps round two such places side by side, and counts the surprise of those that agree, in
step or a note or two out of it. It is rough, and some hundred times quicker than a walk.
"""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from plangate.match.arrays import Ints, opens, places
from plangate.match.notes import Notes
from plangate.match.seeds import SEED_STEPS
from plangate.match.shelf import MARGIN, RHYTHM, Shelf, neighbours, steps_of, words_at
from plangate.match.surprise import BIT

_REACH, _BAND = 13, 2
"""How many steps each way are compared, and by how many notes the two lines may fall out of step."""
_SIDE = _REACH + _BAND + 1
# Prices in half bits.
_MISS, _OUT_OF_STEP, _IN_TIME = np.int8(3), 4, np.int8(3)
_MOST_BITS = 8 * BIT
_PLACES_AT_ONCE = 128
_MOST_FOR_TWO_LINES = 8


class Leads(NamedTuple):
    """Seeds: a place in a cue's notes, a note of one of the shelf's lines, and the sieve's bits for them."""

    place: Ints
    line: Ints
    note: Ints
    worth: Ints

    def pick(self, rows: Ints) -> "Leads":
        return Leads(*(column[rows] for column in self))


class Sieve:
    def __init__(self, shelf: Shelf, notes: Notes) -> None:
        self._shelf, self._notes, self._steps = shelf, notes, steps_of(notes)
        self._line = np.pad(notes.line, MARGIN)
        pitch, rhythm = (np.minimum(bits, _MOST_BITS) for bits in (notes.pitch_bits, notes.rhythm_bits))
        self._earns = [np.pad(bits // BIT, MARGIN).astype(np.int8) for bits in (2 * pitch, 3 * rhythm)]

    def leads(self, at: Ints, least: float) -> Leads:
        """The leads from some places of one line that reach `least`: the best first, and each passage once."""
        pieces = [self._sifted(some, least) for some in np.array_split(at, len(at) // _PLACES_AT_ONCE + 1)]
        place, there, worth = map(np.concatenate, zip(*pieces, strict=True))
        line = self._shelf.start.searchsorted(there, side="right") - 1
        leads = Leads(place, line, there - self._shelf.start[line], worth)
        leads = leads.pick(np.lexsort((place, -worth, there - place, line)))
        leads = leads.pick(np.flatnonzero(opens(leads.line, leads.note - leads.place)))
        leads = leads.pick(np.lexsort((-leads.worth, leads.line)))
        leads = leads.pick(np.flatnonzero(places(opens(leads.line)) < _MOST_FOR_TWO_LINES))
        return leads.pick(np.argsort(-leads.worth, kind="stable"))

    def _sifted(self, at: Ints, least: float) -> tuple[Ints, Ints, Ints]:
        timed = bool(self._notes.timed[self._notes.line[at]].any())
        found = neighbours(self._shelf, words_at(self._steps, at + MARGIN), timed=timed)
        row, there = map(np.concatenate, zip(*found, strict=True))
        own = _around(self._line, at + MARGIN) == self._notes.line[at]
        ours = [
            (_around(values, at + MARGIN) * own)[_BAND:-_BAND].take(row, axis=1)
            for values in (self._steps, *self._earns)
        ]
        worth = _worth(_around(self._shelf.steps, there), *ours)
        kept = np.flatnonzero(worth >= max(least, 1))
        return at[row[kept]], there[kept], worth[kept]


def _around(values: Ints, at: Ints) -> Ints:
    """By offset and seed: the values round the seed's middle step."""
    return np.ascontiguousarray(sliding_window_view(values, 2 * _SIDE + 1)[at + 2 - _SIDE].T)


def _worth(theirs: Ints, ours: Ints, for_pitch: Ints, for_rhythm: Ints) -> Ints:
    """A step agrees only along with a neighbour. Where it doesn't, its rhythm may: the note was changed."""
    sounds, timed = ours > RHYTHM, (ours[1:-1] & RHYTHM) > 0
    miss = _MISS * (np.int8(2) - timed)
    for_pitch, for_rhythm = for_pitch[1:-1] + miss, for_rhythm[1:-1]
    gain = np.zeros_like(for_pitch)
    for shift in range(-_BAND, _BAND + 1):
        apart = ours ^ theirs[_BAND + shift :][: len(ours)]
        same, in_time = (apart <= RHYTHM) & sounds, ((apart[1:-1] & RHYTHM) == 0) & timed
        agrees = same[1:-1] & (same[:-2] | same[2:])
        earned = agrees * (for_pitch - _OUT_OF_STEP * abs(shift) + (for_rhythm + _IN_TIME) * in_time)
        np.maximum(gain, earned, out=gain)
        if not shift:
            seeded = same[_REACH : _REACH + SEED_STEPS].all(axis=0)
            np.maximum(gain, for_rhythm * in_time, out=gain)
    gain -= miss
    worth: Ints = (_best_stretch(gain[:_REACH]) + _best_stretch(gain[: _REACH - 1 : -1])) * seeded // 2
    return worth


def _best_stretch(gains: Ints) -> Ints:
    """The most that the last rows add up to."""
    best = np.zeros(gains.shape[1], dtype=np.int16)
    for gain in gains:
        best = np.maximum(best + gain, 0)
    return best
