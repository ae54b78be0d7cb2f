"""Name how two aligned passages differ. No name says which is the original, or depends on their keys."""

import functools
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from operator import itemgetter, sub, truediv

from plangate.match.types import Line, Passage
from plangate.match.walk import TIME_TOLERANCE

# Transposed, the minor mode is the major moved along its scale, so the notes can't tell the two apart.
MODE = "a change of mode or a move along the scale"
KEY = "a change of key on the way"
REGISTER = "a change of octave on the way"
NEW_RHYTHM = "a new rhythm"
ALTERED_RHYTHM = "an altered rhythm"

_Kind = tuple[str, str]
_CHANGED = ("a changed note", "{} changed notes")
_OCTAVE = ("a note moved by an octave", "{} notes moved by an octave")
_SPLIT = ("a split note", "{} split notes")
_PASSING = ("a passing note", "{} passing notes")
_ADDED = ("a note added or dropped", "{} notes added or dropped")
_KINDS = (_CHANGED, _OCTAVE, _SPLIT, _PASSING, _ADDED)

_SETTLED = 4
_WIDEST_PASSING = 5
_TOLERANCE = float(TIME_TOLERANCE)


def changes_in(passage: Passage, a: Line, b: Line) -> tuple[str, ...]:
    of_a, of_b = itemgetter(*passage.notes_a), itemgetter(*passage.notes_b)
    ours, theirs = of_a(a.pitches), of_b(b.pitches)
    shifts = list(map(sub, [-pitch for pitch in theirs] if passage.form == "inversion" else theirs, ours))
    names, kinds = _of_pitch(ours, shifts)
    kinds += _extras(a.pitches, passage.notes_a) + _extras(b.pitches, sorted(passage.notes_b))
    timed = a.onsets and b.onsets and passage.form != "retrograde"
    return (*names, *_counted(tuple(kinds)), *(_of_rhythm(of_a(a.onsets), of_b(b.onsets)) if timed else ()))


@functools.lru_cache(maxsize=1024)
def _counted(kinds: tuple[_Kind, ...]) -> tuple[str, ...]:
    counts = Counter(kinds)
    return tuple(kind[counts[kind] > 1].format(counts[kind]) for kind in _KINDS if kind in counts)


def _of_pitch(pitches: Sequence[int], shifts: list[int]) -> tuple[list[str], list[_Kind]]:
    """Changes throughout, and one kind for each note that still differs."""
    if shifts.count(shifts[0]) == len(shifts):
        return [], []
    names = []
    key = max(dict.fromkeys(shifts), key=shifts.count)
    if slip := _other_mode(pitches, shifts, key):
        names.append(MODE)
        shifts = [shift - slip if (shift - slip - key) % 12 == 0 else shift for shift in shifts]
    keys = [key] * len(shifts)
    if len(shifts) - shifts.count(key) >= _SETTLED:
        keys = _keys(shifts) or keys
        moves = {(after - before) % 12 > 0 for before, after in pairwise(keys) if after != before}
        names += [KEY if of_key else REGISTER for of_key in sorted(moves)]
    return names, [_CHANGED if off % 12 else _OCTAVE for off in map(sub, shifts, keys) if off]


def _other_mode(pitches: Sequence[int], shifts: list[int], key: int) -> int:
    """The semitone by which some pitch classes are moved wherever they stand, or 0."""
    for slip in (-1, 1):
        if shifts.count(key + slip) > 1:
            moved = [pitch % 12 for pitch, shift in zip(pitches, shifts, strict=True) if shift == key + slip]
            kept = {pitch % 12 for pitch, shift in zip(pitches, shifts, strict=True) if shift == key}
            if sum(pitch in kept for pitch in moved) * 3 < len(moved):
                return slip
    return 0


def _keys(shifts: list[int]) -> list[int]:
    """The transposition at each note: the last that held for several notes together. Empty if none did."""
    keys: list[int] = []
    key = None
    for at, shift in enumerate(shifts):
        if shift != key and shifts[at : at + _SETTLED].count(shift) == _SETTLED:
            keys += [shift] * (at - len(keys))
            key = shift
        if key is not None:
            keys.append(key)
    return keys


def _extras(pitches: Sequence[int], notes: Sequence[int]) -> list[_Kind]:
    """The kind of each note that lies within the passage and answers none."""
    if notes[-1] - notes[0] < len(notes):
        return []
    kinds = []
    for note in set(range(notes[0], notes[-1])).difference(notes):
        into, out = pitches[note] - pitches[note - 1], pitches[note + 1] - pitches[note]
        passes = into * out > 0 and abs(into + out) <= _WIDEST_PASSING
        kinds.append(_PASSING if passes else _ADDED if into and out else _SPLIT)
    return kinds


def _of_rhythm(ours: Sequence[float], theirs: Sequence[float]) -> tuple[str, ...]:
    try:
        speeds = sorted(map(truediv, map(sub, ours[1:], ours), map(sub, theirs[1:], theirs)))
    except ZeroDivisionError:
        return ()
    if speeds[-1] <= speeds[0] * (1 + _TOLERANCE):
        return ()
    usual = speeds[len(speeds) // 2]
    off = sum(abs(speed - usual) > speed * _TOLERANCE for speed in speeds)
    return (NEW_RHYTHM if off * 3 > len(speeds) else ALTERED_RHYTHM,) if off else ()
