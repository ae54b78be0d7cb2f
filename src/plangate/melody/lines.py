"""Untangle a part into lines that have one note at a time."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from plangate.melody.sheet import BEAT, Note, Part

_MAX_LAYERS = 4
_MAX_STAVES = 4
_FEWEST_NOTES = 4
_BACKING_DEPTH = 10
"""Semitones under the top of a chord from which a note is accompaniment, not the tune's own harmony."""
_NEARBY_BEATS = 4
_DIP = 5
"""Semitones by which a note must lie under the tune to be out of its way."""
_SINK = 0.5
"""Semitones a beat by which the memory of a high note fades."""


class Line(NamedTuple):
    name: str
    part: int
    """The number of the part that it comes from, counted from 1."""
    notes: list[Note]
    source: list[Note]
    """Every note of its staff, its own among them."""
    inner: bool = False
    """It runs beneath another line of its staff."""
    program: int | None = None


class Passage(NamedTuple):
    """A stretch of one line."""

    name: str
    notes: list[Note]


def lines(part: Part, number: int, performed: bool) -> Iterator[Line]:
    """The top line of each staff, and the lines under it, where a tune can hide."""
    staves = sorted({note.staff for note in part.notes})
    for staff in staves:
        notes = part.notes if len(staves) == 1 else [note for note in part.notes if note.staff == staff]
        labels = [] if staff == staves[0] else [f"staff {staff}"]
        top = top_line(notes, performed)
        yield Line(_name(part.name, labels), number, top, notes, program=part.program)
        if len(top) < len(notes) and staff in staves[:_MAX_STAVES]:
            for label, inner in _inner_lines(notes, top, performed):
                yield Line(_name(part.name, [*labels, label]), number, inner, notes, True, part.program)


def _name(part: str, labels: list[str]) -> str:
    return f"{part} ({', '.join(labels)})" if labels else part


def _inner_lines(notes: list[Note], top: list[Note], performed: bool) -> Iterator[tuple[str, list[Note]]]:
    voices = sorted({note.voice for note in notes})
    if len(voices) > 1:
        found = [
            (f"voice {rank}", top_line([note for note in notes if note.voice == voice], performed))
            for rank, voice in enumerate(voices[:_MAX_LAYERS], 1)
        ]
    else:
        found, layer, rest = [], top, notes
        for rank in range(2, _MAX_LAYERS):
            taken = set(layer)
            rest = [note for note in rest if note not in taken]
            layer = _unmasked(_highest(rest), performed)
            found.append((f"voice {rank}", layer))
    found.append(("lowest voice", _unmasked(_lowest(notes), performed, sign=-1)))
    seen = [_shape(top)]
    for label, line in found:
        if len(line) >= _FEWEST_NOTES and (shape := _shape(line)) not in seen:
            seen.append(shape)
            yield label, line


def _shape(line: list[Note]) -> list[int]:
    return [note.pitch - line[0].pitch for note in line]


def top_line(notes: list[Note], performed: bool) -> list[Note]:
    if all(a.onset + a.duration <= b.onset for a, b in pairwise(notes)):
        return notes
    tops = _highest(notes)
    if performed and _is_one_voice(tops, notes):
        return tops
    line = _unmasked(tops, performed)
    return line if len(line) == len(notes) else _without_leaks(line, notes, performed)


def _is_one_voice(tops: list[Note], notes: list[Note]) -> bool:
    """However much a player lets the keys overlap, a lone voice has no chords and no notes inside others."""
    chords = len(notes) - len(tops)
    inside = sum(a.onset + a.duration >= b.onset + max(0.8 * b.duration, BEAT / 3) for a, b in pairwise(tops))
    return chords + inside <= len(notes) // 30


def _without_leaks(line: list[Note], notes: list[Note], performed: bool) -> list[Note]:
    """Leave out the accompaniment that is uncovered while the tune breathes.

    Such a note lies where the accompaniment has been heard nearby, and well under the tune on both sides.
    """
    tune = {note.onset: note.pitch for note in line}
    backing: dict[int, int] = {}
    for onset, _, pitch, *_ in notes:
        above = tune.get(onset)
        if above is None or (performed and above - pitch >= _BACKING_DEPTH and above - pitch != 12):
            backing[onset // BEAT] = max(pitch, backing.get(onset // BEAT, 0))
    ceilings: dict[int, int] = {}
    for beat, pitch in backing.items():
        for near in range(beat - _NEARBY_BEATS, beat + _NEARBY_BEATS + 1):
            if ceilings.get(near, 0) < pitch:
                ceilings[near] = pitch
    before, after = _crests(line), _crests(line[::-1])[::-1]
    kept, ends = [], -BEAT
    for note, left, right in zip(line, before, after, strict=True):
        # Under the tail of a held note, it doesn't matter where the tune goes next, or whether it does.
        dip = (left if note.onset < ends else min(left, right)) - note.pitch
        if dip < _DIP or note.pitch > ceilings.get(note.onset // BEAT, -1):
            kept.append(note)
            ends = note.onset + note.duration + (note.duration // 8 if note.duration > BEAT else 0)
    return kept


def _crests(line: list[Note]) -> list[float]:
    """For each note, the height of the line before it: the last high note's, sinking as time passes."""
    crests, height, then = [], 0.0, line[0].onset
    for onset, _, pitch, *_ in line:
        height -= abs(onset - then) * _SINK / BEAT
        crests.append(height)
        then = onset
        if pitch > height - _DIP:
            height = pitch
    return crests


def _highest(notes: list[Note]) -> list[Note]:
    tops = notes[:1]
    for note in notes:
        if note.onset != tops[-1].onset:
            tops.append(note)
        elif note.pitch > tops[-1].pitch:
            tops[-1] = note
    return tops


def _lowest(notes: list[Note]) -> list[Note]:
    bottoms = notes[:1]
    for note in notes:
        if note.onset != bottoms[-1].onset:
            bottoms.append(note)
        elif note.pitch < bottoms[-1].pitch:
            bottoms[-1] = note
    return bottoms


def _unmasked(notes: list[Note], performed: bool, sign: int = 1) -> list[Note]:
    """Leave out what is struck under a held note (over one, with a `sign` of -1). Legato is not holding."""
    line: list[Note] = []
    pitch = end = 0
    for note in notes:
        overlap = end - note.onset
        if overlap > 0 and sign * (pitch - note.pitch) > 0:
            legato = min(0.7 * note.duration, 0.55 * BEAT, 0.5 * line[-1].duration) if performed else 0
            if overlap > legato:
                continue
        line.append(note)
        pitch, end = note.pitch, note.onset + note.duration
    return line
