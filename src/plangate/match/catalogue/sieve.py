"""From the many places in a catalogue that begin like a place in a cue, the few that are worth aligning.

Two sieves lay the notes round two such places side by side. The coarse one counts the surprise of the steps that
agree, in step or a note or two out of it. The fine one counts the notes that fall at the same time on the same
pitch, which added and dropped notes don't disturb. Both are rough, and far quicker than a walk.
"""

import math
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from plangate.match.arrays import Flags, Floats, Ints, opens, places
from plangate.match.catalogue.shelf import MARGIN, RHYTHM, Index, Shelf, steps_of, words_at
from plangate.match.notes import Notes
from plangate.match.seeds import SEED_STEPS
from plangate.match.surprise import BIT

PLAIN = 90
"""A lead of this worth is always kept."""

_REACH, _BAND, _FINE_BAND = 13, 2, 3
"""How many notes each way are compared, and by how many the two lines may fall out of step."""
# The coarse sieve's prices, in half bits, and the fine one's, in eighths.
_MISS, _OUT_OF_STEP, _IN_TIME = np.int8(3), 4, np.int8(3)
_NOTE, _NEARLY, _NO_NOTE = np.int16(4), np.int16(40), np.int16(24)
_MOST_BITS = 8 * BIT
_ON_TIME = np.float32(0.04)
# A line shares out this many seeds among its places, but each has from so few to so many on either side.
_SEEDS, _FEWEST, _MOST = 36_000, 48, 512
_SEEDS_AT_ONCE = 1 << 14
# The least worth, for each bit of the chances that the line and the catalogue have: with rhythm, and without.
_LEAST, _LEAST_UNTIMED = 0.9, 0.6
_MOST_FOR_TWO_LINES = 8
# What each sieve lets through: a line's best leads, and the best of every few notes, so that no passage crowds
# out another. Some pass by the coarse sieve alone, as a copy need not keep the time.
_NEARBY = 8
_COARSE, _FINE, _COARSE_ALONE = (2500, 40), (130, 3), (30, 0)
_NO_RHYTHM, _ANY_RHYTHM = (150, 3), (40, 1)

_Array = TypeVar("_Array", Ints, Floats)


class Leads(NamedTuple):
    """Seeds: a place in a cue's notes, a note of one of the shelf's lines, and the coarse sieve's bits."""

    place: Ints
    line: Ints
    note: Ints
    worth: Ints

    def pick(self, rows: Ints | Flags) -> "Leads":
        return Leads(*(column[rows] for column in self))


class Sieve:
    def __init__(self, shelf: Shelf, notes: Notes) -> None:
        self._shelf, self._notes, self._steps = shelf, notes, steps_of(notes)
        self._line, self._pitch = np.pad(notes.line, MARGIN), np.pad(notes.pitch, MARGIN)
        self._onset = np.pad(notes.onset, MARGIN).astype(np.float32)
        self._bits = [np.pad(b.clip(0, _MOST_BITS), MARGIN) for b in (notes.pitch_bits, notes.rhythm_bits)]
        self._earns = [(bits * k // BIT).astype(np.int8) for bits, k in zip(self._bits, (2, 3), strict=True)]

    def leads(self, line: int, at: Ints, effort: float) -> Leads:
        """The leads from these places of one line, in the order of the shelf. Full effort is 1."""
        reach = int(np.clip(effort * _SEEDS / max(len(at), 1), _FEWEST, _MOST))
        shelf, timed = self._shelf, bool(self._notes.timed[line])
        by_pitch = self._seeded(
            line, at, [(shelf.no_rhythm, reach), (shelf.any_rhythm, reach // (1 + 5 * timed))]
        )
        found = [self._best(by_pitch, by_pitch.worth, _ANY_RHYTHM if timed else _NO_RHYTHM, effort)]
        if timed:
            leads = self._seeded(
                line, at, [(shelf.in_rhythm, reach), (shelf.any_rhythm, reach // 8)], timed=True
            )
            some = self._best(leads, leads.worth, _COARSE, effort)
            found.append(self._best(some, some.worth + self._fine(line, some), _FINE, effort))
            found.append(self._best(leads, leads.worth, _COARSE_ALONE, effort))
        leads = Leads(*map(np.concatenate, zip(*found, strict=True)))
        leads = leads.pick(np.lexsort((-leads.worth, leads.place, leads.note, leads.line)))
        return leads.pick(opens(leads.line, leads.note, leads.place))

    def _seeded(self, line: int, at: Ints, where: list[tuple[Index, int]], *, timed: bool = False) -> Leads:
        """The seeds that the coarse sieve passes: the best of each passage, and a few for each two lines."""
        least = math.log2(1 + len(at) * self._shelf.places) * (_LEAST if timed else _LEAST_UNTIMED)
        seeds = len(at) * sum(min(2 * reach, len(index.places)) for index, reach in where)
        pieces = np.array_split(at, seeds // _SEEDS_AT_ONCE + 1)
        found = (self._coarse(line, some, where, least, timed=timed) for some in pieces)
        place, there, worth = map(np.concatenate, zip(*found, strict=True))
        theirs = self._shelf.start.searchsorted(there, side="right") - 1
        leads = Leads(place, theirs, there - self._shelf.start[theirs], worth)
        leads = leads.pick(np.lexsort((-worth, there - place, theirs)))
        leads = leads.pick(opens(leads.line, leads.note - leads.place))
        leads = leads.pick(np.lexsort((-leads.worth, leads.line)))
        return leads.pick(places(opens(leads.line)) < _MOST_FOR_TWO_LINES)

    def _best(self, leads: Leads, worth: Ints, share: tuple[int, int], effort: float) -> Leads:
        leads = leads.pick(np.argsort(-worth, kind="stable"))
        near = self._notes.depth[leads.place] // _NEARBY
        order, chosen = np.argsort(near, kind="stable"), np.arange(len(near)) < share[0] * effort
        chosen[order] |= places(opens(near[order])) < share[1]
        return leads.pick(chosen | (leads.worth >= PLAIN))

    def _coarse(
        self, line: int, at: Ints, where: list[tuple[Index, int]], least: float, *, timed: bool
    ) -> tuple[Ints, Ints, Ints]:
        words = words_at(self._steps, at + MARGIN)
        found = (index.neighbours(words, reach) for index, reach in where)
        row, there = map(np.concatenate, zip(*found, strict=True))
        middle = at + MARGIN + 2
        own = _around(self._line, middle, _REACH + 1) == line
        ours = [(_around(one, middle, _REACH + 1) * own).take(row, 1) for one in (self._steps, *self._earns)]
        theirs = _around(self._shelf.steps, there + 2, _REACH + 1 + _BAND)
        worth = _agreement(theirs if timed else theirs & ~np.uint8(RHYTHM), *ours)
        kept = np.flatnonzero(worth > least)
        return at[row[kept]], there[kept], worth[kept]

    def _fine(self, line: int, leads: Leads) -> Ints:
        here, there = leads.place + MARGIN + 1, self._shelf.start[leads.line] + leads.note + 1
        pitch, onset = _from_middle(self._pitch, self._onset, here, _REACH)
        their_pitch, their_onset = _from_middle(
            self._shelf.pitch, self._shelf.onset, there, _REACH + _FINE_BAND
        )
        struck, same, nearly = np.zeros((3, *pitch.shape), dtype=np.bool_)
        for shift in range(2 * _FINE_BAND + 1):
            rows = slice(shift, shift + len(pitch))
            together, apart = np.abs(their_onset[rows] - onset) < _ON_TIME, np.abs(their_pitch[rows] - pitch)
            struck |= together
            same |= together & (apart == 0)
            nearly |= together & ((apart == 1) | (apart == 12))
        pitch_bits, rhythm_bits = (_around(bits, here, _REACH) for bits in self._bits)
        gain = (
            (same | nearly) * (pitch_bits + _NOTE + _NO_NOTE) - nearly * _NEARLY + struck * (rhythm_bits >> 1)
        )
        return _best_stretch(gain * (_around(self._line, here, _REACH) == line) - _NO_NOTE) // BIT


def _around(values: _Array, at: Ints, reach: int) -> _Array:
    """By offset and place: the values on both sides of each place."""
    return np.ascontiguousarray(sliding_window_view(values, 2 * reach + 1)[at - reach].T)


def _from_middle(pitch: Ints, onset: Floats, at: Ints, reach: int) -> tuple[Ints, Floats]:
    """The notes round each place, so that key and speed drop out: the next two steps are the unit of time."""
    pitches, onsets = _around(pitch, at, reach).astype(np.int16), _around(onset, at, reach)
    onsets = onsets - onsets[reach]
    return pitches - pitches[reach], onsets / np.maximum(onsets[reach + 2], np.float32(1e-6))


def _agreement(theirs: Ints, ours: Ints, for_pitch: Ints, for_rhythm: Ints) -> Ints:
    """A step agrees only along with a neighbour. Where it doesn't, its rhythm may: the note was changed."""
    sounds, timed = ours > RHYTHM, (ours[1:-1] & RHYTHM) > 0
    for_pitch, for_rhythm = for_pitch[1:-1] + _MISS, for_rhythm[1:-1]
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
    worth: Ints = _best_stretch(gain - _MISS) * seeded // 2
    return worth


def _best_stretch(gains: Ints) -> Ints:
    """In each column, the most that rows round the middle one add up to."""
    best = np.zeros((2, gains.shape[1]), dtype=np.int16)
    for ends in np.stack([gains[:_REACH], gains[:_REACH:-1]], axis=1):
        best = np.maximum(best + ends, 0)
    total: Ints = best[0] + best[1] + gains[_REACH]
    return total
