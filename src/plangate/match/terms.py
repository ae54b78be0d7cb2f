"""What can be said for and against each move of a path. `weigh` adds these up with the frozen weights.

Every array has one entry for each pair of notes, and describes the move into that pair.
"""

from typing import NamedTuple

import numpy as np

from plangate.match.arrays import Flags, Ints, earlier, opens
from plangate.match.habits import habits_at
from plangate.match.notes import SHORT_LINE, Notes
from plangate.match.seeds import INVERSION, PRIME, RETROGRADE
from plangate.match.surprise import BIT
from plangate.match.walk import Paths, timing

Terms = dict[str, Ints]
"""Amounts by name, in eighths."""

# A step that both lines saw coming is worth nothing at all, so no length of ostinato adds up to a finding.
_FORESEEN = BIT // 2
_RARE = 5 * BIT
_TAME = 3 * BIT
_WILDEST = 8 * BIT
_NEAR = 4


class Reading(NamedTuple):
    """Terms for each move, and for a passage that opens or closes at each pair."""

    pitch: Terms
    rhythm: Terms
    opening: Terms
    closing: Terms
    literal: Flags
    out_of_time: Flags


class _Moves:
    def __init__(self, notes: Notes, paths: Paths) -> None:
        self.path = paths.owner
        self.moved, self.form = ~opens(self.path), paths.form[self.path]
        self.a, self.b = paths.a, paths.b
        self.from_a, self.from_b = (np.where(self.moved, earlier(at), at) for at in (self.a, self.b))
        self.take_a, self.take_b = self.a - self.from_a, np.abs(self.b - self.from_b)
        backwards = self.form == RETROGRADE
        self.step_b = self.b + backwards
        """The place that holds the codes of the last step that b takes."""
        self.inner_b = self.step_b - 1 + backwards
        self.sign = np.where(self.form == INVERSION, -1, 1).astype(np.int16)
        self.shift = notes.pitch[self.b] * self.sign - notes.pitch[self.a]
        self.slip = (self.shift - earlier(self.shift)) * self.moved
        self.semitone, self.octave = np.abs(self.slip) == 1, np.abs(self.slip) == 12
        self.landed = self.moved & (self.slip == 0) | self.semitone | self.octave
        self.plain = (self.take_a == 1) & (self.take_b == 1)
        self.changed = (self.take_a == 2) & (self.take_b == 2)
        self.literal = self.plain & (self.slip == 0)
        self.bits = notes.pitch_bits[self.a], notes.pitch_bits[self.step_b]
        self.live = self.landed & (np.maximum(*self.bits) >= _FORESEEN)


def read(notes: Notes, paths: Paths) -> Reading:
    moves = _Moves(notes, paths)
    rhythm, out_of_time = _rhythm(notes, moves, paths)
    pitch = _agreement(notes, moves) | _edits(notes, moves) | _habits(notes, moves)
    return Reading(pitch, rhythm, *_anchors(notes, moves), moves.literal, out_of_time)


def _habits(notes: Notes, moves: _Moves) -> Terms:
    """Luck needs a habit in both lines, so the lesser counts."""
    a, b = habits_at(notes, moves.a), habits_at(notes, moves.step_b)
    least = np.minimum(*moves.bits)
    wild = np.maximum(np.minimum(a.surprise, b.surprise) - _TAME, 0) * moves.live
    return {
        "wild lines": wild,
        "wild step": np.minimum(np.maximum(least - _TAME, 0) * wild // BIT, _WILDEST),
        "habit": np.maximum(least - np.maximum(a.own, b.own), 0) * moves.live,
    }


def _agreement(notes: Notes, moves: _Moves) -> Terms:
    least = np.minimum(*moves.bits) * moves.live
    heard, confirmed = _mapping(moves.path, notes.pitch[moves.a], moves.shift)
    first, drift = _turns(moves.path, moves.slip * moves.semitone)
    respelled = notes.codes.degree[moves.a] != notes.codes.degree[moves.step_b]
    return {
        "step": _each(moves.live),
        "lesser surprise": least,
        "greater surprise": np.maximum(*moves.bits) * moves.live,
        "rare step": np.maximum(least - _RARE, 0),
        "new pitch": _each(moves.live & ~heard),
        "semitone": _each(moves.semitone & ~confirmed),
        "first semitone": _each(first),
        "semitone drift": _each(drift),
        "semitone respelled": _each(moves.semitone & moves.plain & respelled & (moves.form == PRIME)),
        "octave": _each(moves.octave),
        "astray": _each(moves.moved & ~moves.landed),
    }


def _edits(notes: Notes, moves: _Moves) -> Terms:
    pitch = notes.pitch
    inner_a, inner_b = pitch[moves.a - 1], pitch[moves.inner_b]
    off = np.abs(inner_b * moves.sign - inner_a - moves.shift)
    added = moves.take_a + moves.take_b == 3
    repeats_a = (inner_a == pitch[moves.from_a]) | (inner_a == pitch[moves.a])
    repeats_b = (inner_b == pitch[moves.from_b]) | (inner_b == pitch[moves.b])
    split = added & np.where(moves.take_a == 2, repeats_a, repeats_b)
    skips = moves.moved & ~moves.plain
    return {
        "changed a little": _each(moves.changed & (off <= _NEAR)),
        "changed by an octave": _each(moves.changed & (off == 12)),
        "changed by a leap": _each(moves.changed & (off > _NEAR) & (off != 12)),
        "split": _each(split),
        "added": _each(added & ~split),
        "wide edit": _each(skips & ~moves.changed & ~added),
        "edit on edit": _each(moves.moved & ~moves.literal & earlier(skips) | skips & moves.semitone),
    }


def _rhythm(notes: Notes, moves: _Moves, paths: Paths) -> tuple[Terms, Flags]:
    onset, a, b, speed = notes.onset, moves.a, moves.b, paths.speed[moves.path]
    in_time, out_of_time = timing(onset[a] - onset[moves.from_a], (onset[b] - onset[moves.from_b]) * speed)
    in_place = moves.changed & in_time & timing(onset[a] - onset[a - 1], (onset[b] - onset[b - 1]) * speed)[0]
    in_time &= moves.live
    bits = notes.rhythm_bits[a], notes.rhythm_bits[b]
    terms = {
        "in time": _each(in_time),
        "lesser rhythm": np.minimum(*bits) * in_time,
        "greater rhythm": np.maximum(*bits) * in_time,
        "changed in place": _each(in_place),
        "changed note's rhythm": np.minimum(notes.rhythm_bits[a - 1], notes.rhythm_bits[b - 1]) * in_place,
        "out of time": _each(out_of_time & ~earlier(out_of_time)),
        "still out of time": _each(out_of_time & earlier(out_of_time)),
        "edit out of time": _each(out_of_time & ~moves.literal),
    }
    return terms, out_of_time


def _anchors(notes: Notes, moves: _Moves) -> tuple[Terms, Terms]:
    """A copy of a head cell tends to start and stop where the cell does. Luck doesn't care."""
    (start_a, end_a), (start_b, end_b) = _cell_ends(notes, moves.a), _cell_ends(notes, moves.b)
    start_b, end_b = np.where(moves.form == RETROGRADE, (end_b, start_b), (start_b, end_b))
    return (
        {"opens a cell": _each(start_a | start_b), "opens both cells": _each(start_a & start_b)},
        {"closes a cell": _each(end_a | end_b), "closes both cells": _each(end_a & end_b)},
    )


def _cell_ends(notes: Notes, at: Ints) -> tuple[Flags, Flags]:
    count, depth = notes.count[notes.line[at]], notes.depth[at]
    return (count <= SHORT_LINE) & (depth == 0), (count <= SHORT_LINE) & (depth == count - 1)


def _each(flags: Flags) -> Ints:
    return flags * np.int16(BIT)


def _mapping(path: Ints, pitch: Ints, shift: Ints) -> tuple[Flags, Flags]:
    """Where a pitch class of a has stood before in its path, and where it is also answered as it was then."""
    keyed = np.sort((path * 12 + pitch % 12) << 32 | np.arange(len(path)))
    order = keyed & 0xFFFFFFFF
    heard, same = np.zeros((2, len(path)), dtype=np.bool_)
    heard[order], same[order] = ~opens(keyed >> 32), ~opens(shift[order] % 12)
    return heard, heard & same


def _turns(path: Ints, slip: Ints) -> tuple[Flags, Flags]:
    """A path's first slip of a semitone, and each that goes the way of the last. In a new mode they alternate."""
    at = np.flatnonzero(slip)
    first, drift = np.zeros((2, len(path)), dtype=np.bool_)
    first[at], drift[at] = opens(path[at]), ~opens(path[at], slip[at])
    return first, drift
