"""Name how two aligned passages differ. No name says which is the original, or depends on their keys."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from plangate.match.types import Line, Passage
from plangate.match.walk import TIME_TOLERANCE

# Transposed, the minor mode is the major moved along its scale, so the notes can't tell the two apart.
MODE = "a change of mode or a move along the scale"
KEY = "a change of key on the way"
REGISTER = "a change of octave on the way"
NEW_RHYTHM = "a new rhythm"
ALTERED_RHYTHM = "an altered rhythm"

_CHANGED = ("a changed note", "{} changed notes")
_OCTAVE = ("a note moved by an octave", "{} notes moved by an octave")
_SPLIT = ("a split note", "{} split notes")
_PASSING = ("a passing note", "{} passing notes")
_ADDED = ("a note added or dropped", "{} notes added or dropped")
_KINDS = (_CHANGED, _OCTAVE, _SPLIT, _PASSING, _ADDED)
_SETTLED = 4
_TOLERANCE = float(TIME_TOLERANCE)

_Counts = Counter[tuple[str, str]]


def changes_in(passage: Passage, a: Line, b: Line) -> tuple[str, ...]:
    counts: _Counts = Counter()
    sign = -1 if passage.form == "inversion" else 1
    ours, theirs = [a.pitches[i] for i in passage.notes_a], [b.pitches[j] for j in passage.notes_b]
    names = _of_pitch(ours, [sign * y - x for x, y in zip(ours, theirs, strict=True)], counts)
    _count_extras(a.pitches, passage.notes_a, counts)
    _count_extras(b.pitches, sorted(passage.notes_b), counts)
    names += [kind[counts[kind] > 1].format(counts[kind]) for kind in _KINDS if kind in counts]
    if a.onsets and b.onsets and passage.form != "retrograde":
        names += _of_rhythm(_lengths(a.onsets, passage.notes_a), _lengths(b.onsets, passage.notes_b))
    return tuple(names)


def _of_pitch(pitches: list[int], shifts: list[int], counts: _Counts) -> list[str]:
    if len(set(shifts)) == 1:
        return []
    names = []
    key = Counter(shifts).most_common(1)[0][0]
    if other := _other_mode(pitches, shifts, key):
        names.append(MODE)
        shifts = [shift - other if (shift - other - key) % 12 == 0 else shift for shift in shifts]
    keys = _keys(shifts, key)
    moves = {(after - before) % 12 > 0 for before, after in pairwise(keys) if after != before}
    names += [KEY if of_key else REGISTER for of_key in sorted(moves)]
    for shift, here in zip(shifts, keys, strict=True):
        if shift != here:
            counts[_CHANGED if (shift - here) % 12 else _OCTAVE] += 1
    return names


def _other_mode(pitches: list[int], shifts: list[int], key: int) -> int:
    """The semitone by which some pitch classes are moved wherever they stand, or 0."""
    for slip in (-1, 1):
        if shifts.count(key + slip) > 1:
            moved = [pitch % 12 for pitch, shift in zip(pitches, shifts, strict=True) if shift == key + slip]
            kept = {pitch % 12 for pitch, shift in zip(pitches, shifts, strict=True) if shift == key}
            if sum(pitch in kept for pitch in moved) * 3 < len(moved):
                return slip
    return 0


def _keys(shifts: list[int], usual: int) -> list[int]:
    """The transposition at each note: the last that held for several notes together."""
    keys: list[int] = []
    key = None
    for at, shift in enumerate(shifts):
        if shift != key and shifts[at : at + _SETTLED].count(shift) == _SETTLED:
            keys += [shift] * (at - len(keys))
            key = shift
        if key is not None:
            keys.append(key)
    return keys or [usual] * len(shifts)


def _count_extras(pitches: Sequence[int], notes: Sequence[int], counts: _Counts) -> None:
    if notes[-1] - notes[0] < len(notes):
        return
    for before, after in pairwise(notes):
        for note in range(before + 1, after):
            into, out = pitches[note] - pitches[note - 1], pitches[note + 1] - pitches[note]
            counts[
                _SPLIT if not into * out else _PASSING if into * out > 0 and abs(into + out) < 6 else _ADDED
            ] += 1


def _lengths(onsets: Sequence[float], notes: Sequence[int]) -> list[float]:
    return [onsets[after] - onsets[before] for before, after in pairwise(notes)]


def _of_rhythm(ours: list[float], theirs: list[float]) -> list[str]:
    speeds = sorted(x / y for x, y in zip(ours, theirs, strict=True) if x > 0 and y > 0)
    if not speeds:
        return []
    usual = speeds[len(speeds) // 2]
    off = sum(abs(speed - usual) > speed * _TOLERANCE for speed in speeds)
    return [NEW_RHYTHM if off * 3 > len(speeds) else ALTERED_RHYTHM] if off else []
