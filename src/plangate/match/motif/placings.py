"""Where a motif might stand in its own cue's lines.

The aligner starts from a word that is rare, which a motif of four or five notes often lacks, and its walk needs
plain steps to follow. So beside that walk, a motif is simply held against every note: note for note, whatever the
rhythm; beat for beat, whatever lies between; and pitch for pitch, through ornaments. `motif` judges the results.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from plangate.match.arrays import Flags, Floats, Ints, batches, ranges
from plangate.match.notes import Notes
from plangate.match.seeds import PRIME, SEED_STEPS, Seeds
from plangate.match.steps import SILENT
from plangate.match.walk import REACH, Paths, walk

_BATCH = 1 << 18
OPENING = 6
"""The steps by which a placing is kept or dropped, before it is laid out in full."""
_LEEWAY = 0.25
"""How far a note may be from its place in time, as a share of the motif's shorter step beside it."""
_SPEEDS: Floats = np.array([1 / 4, 1 / 3, 1 / 2, 2 / 3, 3 / 4, 4 / 3, 3 / 2, 2, 3, 4])


class Starts(NamedTuple):
    """The motif's first note (`a`), a note of a line (`b`), and how many notes the motif has."""

    a: Ints
    b: Ints
    size: Ints

    def pick(self, rows: Ints | Flags | slice) -> "Starts":
        return Starts(self.a[rows], self.b[rows], self.size[rows])


def starts_of(notes: Notes, motif_of: Ints) -> Starts:
    """Every note of every line, with that line's motif. `motif_of` names it, and it is a line too."""
    lines = np.flatnonzero((motif_of != np.arange(len(motif_of))) & (notes.count[motif_of] > 1))
    motif = np.repeat(motif_of[lines], notes.count[lines])
    return Starts(notes.start[motif], ranges(notes.start[lines], notes.count[lines]), notes.count[motif])


def placings(notes: Notes, starts: Starts) -> Iterator[Paths]:
    """Paths from motifs (a) to lines (b), in batches."""
    timed = notes.timed[notes.line[starts.a]] & notes.timed[notes.line[starts.b]]
    clock = _Clock(notes)
    for rows in batches(starts.size, _BATCH):
        some = starts.pick(rows)
        found = [
            _note_for_note(notes, some),
            _beat_for_beat(notes, clock, some.pick(timed[rows])),
            _pitch_for_pitch(notes, some),
            _walked(notes, some.pick(some.size > SEED_STEPS + 1)),
        ]
        yield Paths(*map(np.concatenate, zip(*found, strict=True)))


def _note_for_note(notes: Notes, starts: Starts) -> Paths:
    """Where nearly every step of the opening is as wide as the motif's, in scale steps."""
    degree = notes.codes.degree
    steps = np.minimum(starts.size - 1, OPENING)
    wrong = np.zeros(len(steps), dtype=np.int8)
    for step in range(1, OPENING + 1):
        wrong += (degree[step:].take(starts.a) != degree[step:].take(starts.b)) & (step <= steps)
    starts = starts.pick(np.flatnonzero(wrong * 3 <= steps))
    line = notes.line[starts.b]
    starts = starts.pick(notes.depth[starts.b] + starts.size <= notes.count[line])
    return _paths(ranges(starts.a, starts.size), ranges(starts.b, starts.size), starts.size)


class _Clock:
    """Every place's time, rising through all the lines, so that one search finds the note at a time."""

    def __init__(self, notes: Notes) -> None:
        gaps = np.diff(notes.onset, prepend=np.nan)
        self.leeway: Floats = np.fmin(gaps, np.roll(gaps, -1)) * _LEEWAY
        # Whole ticks add up exactly, so a line's results don't depend on the lines before it.
        self.time: Ints = np.cumsum(self.ticks(np.nan_to_num(gaps, nan=0.0).clip(0, 1e6)))
        self.time += notes.line << 36

    @staticmethod
    def ticks(beats: Floats) -> Ints:
        return np.rint(beats * 20160).astype(np.int64)

    def note_at(self, a: Ints, first_a: Ints, first_b: Ints, speed: Floats) -> Ints:
        """The note that falls where note `a` of the motif does, or 0."""
        slow = (self.time.take(a) - self.time.take(first_a)) / speed
        due, leeway = self.time.take(first_b) + slow.astype(np.int64), self.ticks(self.leeway.take(a) / speed)
        found = np.searchsorted(self.time, due - leeway)
        return np.where(np.abs(self.time.take(found, mode="clip") - due) <= leeway, found, 0)


def _beat_for_beat(notes: Notes, clock: _Clock, starts: Starts) -> Paths:
    """At the motif's own speed, and at any other that its first interval suggests."""
    rows: list[Ints] = [np.arange(len(starts.a))]
    speeds: list[Floats] = [np.ones(len(starts.a))]
    for hits, reach in _landings(notes, starts.a, starts.b):
        a, b = starts.a[hits], starts.b[hits]
        with np.errstate(all="ignore"):
            implied = (notes.onset[a + 1] - notes.onset[a]) / (notes.onset[b + reach] - notes.onset[b])
        nearest = _SPEEDS[np.searchsorted(np.sqrt(_SPEEDS[1:] * _SPEEDS[:-1]), implied)]
        simple = np.abs(implied - nearest) < 0.08 * nearest
        rows.append(hits[simple])
        speeds.append(nearest[simple])
    starts, speed = _kept_in_time(notes, clock, starts.pick(np.concatenate(rows)), np.concatenate(speeds))
    owner = np.repeat(np.arange(len(speed)), starts.size)
    a = ranges(starts.a, starts.size)
    b = clock.note_at(a, starts.a[owner], starts.b[owner], speed[owner])
    b[np.cumsum(starts.size) - starts.size] = starts.b
    met = notes.pitch.take(b, mode="clip") != SILENT
    return _paths(a[met], b[met], np.bincount(owner[met], minlength=len(speed)))


def _kept_in_time(notes: Notes, clock: _Clock, starts: Starts, speed: Floats) -> tuple[Starts, Floats]:
    """Drop a start once its opening has too many faults. Another speed is allowed hardly any."""
    pitch = notes.pitch
    room = np.where(speed == 1, 2 * np.minimum(starts.size - 1, OPENING), 3)
    last_a, last_b = pitch[starts.a], pitch[starts.b]
    for step in range(1, OPENING + 1):
        due = step < starts.size
        a = starts.a + step * due
        ours, theirs = pitch.take(a), pitch.take(clock.note_at(a, starts.a, starts.b, speed), mode="clip")
        met, leap_a, leap_b = theirs != SILENT, ours - last_a, theirs - last_b
        faults = np.where(met, (np.abs(leap_a - leap_b) > 1) * (1 + 2 * (leap_a * leap_b <= 0)), 4)
        room = room - faults * due
        kept = np.flatnonzero(room >= 0)
        last_a, last_b = np.where(met, ours, last_a)[kept], np.where(met, theirs, last_b)[kept]
        starts, speed, room = starts.pick(kept), speed[kept], room[kept]
    return starts, speed


def _landings(notes: Notes, a: Ints, b: Ints) -> Iterator[tuple[Ints, int]]:
    """The rows where the motif's next interval is reached in one note of the line, in two, and in three."""
    goal = notes.pitch.take(b) + notes.pitch[1:].take(a) - notes.pitch.take(a)
    for reach in range(1, REACH + 1):
        yield np.flatnonzero(notes.pitch[reach:].take(b) == goal), reach


def _pitch_for_pitch(notes: Notes, starts: Starts) -> Paths:
    """Where all the motif's pitches come in order, in one key, with a note or two between some of them."""
    rows, at = np.arange(len(starts.a)), starts.b
    trail, whole = [(rows, at)], np.zeros(len(rows), dtype=np.bool_)
    while len(rows):
        ahead = np.zeros(len(rows), dtype=np.intp)
        for hits, reach in reversed(list(_landings(notes, starts.a[rows] + len(trail) - 1, at))):
            ahead[hits] = reach
        rows, at = rows[going := np.flatnonzero(ahead)], (at + ahead)[going]
        trail.append((rows, at))
        done = starts.size[rows] == len(trail)
        whole[rows[done]] = (at - starts.b[rows] >= len(trail))[done]
        rows, at = rows[~done], at[~done]
    rows, at = (
        np.concatenate(some) for some in zip(*((r[whole[r]], b[whole[r]]) for r, b in trail), strict=True)
    )
    starts = starts.pick(whole)
    return _paths(ranges(starts.a, starts.size), at[np.argsort(rows, kind="stable")], starts.size)


def _walked(notes: Notes, starts: Starts) -> Paths:
    """The aligner's walk, from wherever the motif's first three steps stand, or its last three."""
    a, b = [], []
    interval = notes.codes.interval
    for opening in (starts.a, starts.a + starts.size - 1 - SEED_STEPS):
        rows = np.flatnonzero(interval[1:].take(opening) == interval[1:].take(starts.b))
        for step in range(2, SEED_STEPS + 1):
            rows = rows[interval[opening[rows] + step] == interval[starts.b[rows] + step]]
        a.append(opening[rows])
        b.append(starts.b[rows])
    if not (size := sum(map(len, a))):
        return _paths(a[0], b[0], a[0])
    paths = walk(notes, Seeds(np.concatenate(a), np.concatenate(b), np.full(size, PRIME, dtype=np.int8)))
    return _paths(paths.a, paths.b, paths.count)


def _paths(a: Ints, b: Ints, count: Ints) -> Paths:
    paths = Paths(a, b, count, np.ones(len(count)), np.full(len(count), PRIME, dtype=np.int8))
    return paths.pick(np.flatnonzero(count > 1))
