"""Guess the hook of a recording that comes with no notes.

A hook is taken to be the opening of a phrase of the leading line that is clear, shapely, early, and heard again.
"""

import collections
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from plangate import cache
from plangate.audio.hooks import find_hook
from plangate.audio.line import Note, as_melody, leading_line
from plangate.audio.salience import Recording
from plangate.audio.steps import steps_of, surprise
from plangate.melody import Melody

_NOTES = 12
_FEWEST_NOTES = 6
_LONGEST_SECONDS = 14
_LONGEST_REST = 1.5
_WIDEST_LEAP = 12
_FIGURE = 4
_CLEAR = 0.15
_SHORTLIST = 8


class Extracted(NamedTuple):
    melody: Melody
    """Its beats are seconds, from 0, so its tempo is 60."""
    start: float
    end: float
    statements: int


def extract_hook(recording: Recording) -> Extracted | None:
    """None when the recording has no clear line. The answer is cached by content."""
    name = cache.key("audio", "hook", recording.features.tobytes())
    rows, statements = cache.remember_json(name, lambda: _best(recording))
    notes = [Note(*row) for row in rows]
    return Extracted(_from_zero(notes), notes[0].start, notes[-1].end, statements) if notes else None


def _best(recording: Recording) -> tuple[Sequence[Note], int]:
    """The hook's notes and the number of its statements."""
    shortlist = _shortlist(leading_line(recording))
    if not shortlist:
        return (), 0
    heard = [(merit, notes, _statements(recording, notes)) for merit, notes in shortlist]
    _, notes, statements = max(heard, key=lambda one: one[0] + math.log(min(one[2], 4)))
    return notes, statements


def _statements(recording: Recording, notes: Sequence[Note]) -> int:
    heard = find_hook(recording, _from_zero(notes), 60)
    return max(sum(2 * len(one.notes) > len(notes) for one in heard), 1)


def _from_zero(notes: Sequence[Note]) -> Melody:
    melody = as_melody(notes)
    return melody._replace(onsets=tuple(round(onset - notes[0].start, 2) for onset in melody.onsets))


def _shortlist(line: Sequence[Note]) -> list[tuple[float, Sequence[Note]]]:
    """The best phrases that don't overlap, each with its merit."""
    chosen: list[tuple[float, Sequence[Note]]] = []
    for merit, notes in sorted(_phrases(line), reverse=True):
        if all(notes[-1].end <= other[0].start or other[-1].end <= notes[0].start for _, other in chosen):
            chosen.append((merit, notes))
            if len(chosen) == _SHORTLIST:
                break
    return chosen


def _phrases(line: Sequence[Note]) -> Iterator[tuple[float, Sequence[Note]]]:
    everywhere = collections.Counter(_figures(line))
    for first in range(len(line)):
        notes = _phrase(line[first : first + _NOTES])
        pitches = [step.pitch for step in steps_of(as_melody(notes))]
        chances = np.log([note.chance + 0.01 for note in notes])
        if len(notes) < _FEWEST_NOTES or len(set(pitches)) < 3 or chances.mean() < math.log(_CLEAR):
            continue
        own = collections.Counter(_figures(notes))
        recurring = np.mean([everywhere[figure] > count for figure, count in own.items()] or [False])
        clear = 1.5 * chances.mean() + 0.5 * chances.min()
        shapely = 1.2 * math.log(min(surprise(pitches), 20))
        early = -0.4 * math.log(10 + notes[0].start)
        yield float(clear + shapely + early + recurring + _opens(line, first)), notes


def _phrase(notes: Sequence[Note]) -> Sequence[Note]:
    """Up to a long rest, or a leap so wide that it is likelier to be another player."""
    for count in range(1, len(notes)):
        before, note = notes[count - 1], notes[count]
        broken = note.start - before.end > _LONGEST_REST or abs(note.pitch - before.pitch) > _WIDEST_LEAP
        if broken or note.start - notes[0].start > _LONGEST_SECONDS:
            return notes[:count]
    return notes


def _opens(line: Sequence[Note], first: int) -> float:
    """From 0 to 1.5: how long the line has waited for this note, against its pace from here."""
    ahead = line[first : first + _FEWEST_NOTES]
    pace = (ahead[-1].start - ahead[0].start) / (len(ahead) - 1)
    clear = [note for note in line[max(first - 8, 0) : first] if note.chance > 0.4 * ahead[0].chance]
    waited = ahead[0].start - clear[-1].start if clear else math.inf
    return min(max(math.log(waited / pace), 0), 1.5)


def _figures(notes: Sequence[Note]) -> list[tuple[int, ...]]:
    intervals = np.diff([step.pitch for step in steps_of(as_melody(notes))]).tolist()
    return [tuple(intervals[first : first + _FIGURE]) for first in range(len(intervals) - _FIGURE + 1)]
