"""The stretches of melody that the page draws and plays. Equal ones are kept once."""

from collections.abc import Sequence

from plangate.melody import Melody
from plangate.melody.notes import note_names
from plangate.plan.cue import Cue
from plangate.report.map.paths import Paths
from plangate.report.map.types import Excerpt, Roll
from plangate.reuse.reprise import Side

MOST_SHARED = 64
"""A longer passage is drawn up to here."""
_CONTEXT = 4
_OPENING = 16
_LONGEST_WAIT = 8.0


class Rolls:
    def __init__(self, paths: Paths) -> None:
        self._paths = paths
        self._numbers: dict[Roll, int] = {}

    @property
    def every(self) -> list[Roll]:
        return list(self._numbers)

    def passage(self, side: Side) -> Excerpt:
        notes, place = side.notes[:MOST_SHARED], side.location
        last = min(max(notes) + _CONTEXT + 1, len(side.melody.pitches))
        roll = _roll(side.melody, range(max(min(notes) - _CONTEXT, 0), last), notes)
        return Excerpt(self._number(roll), place.label, self._paths(place))

    def hook(self, cue: Cue) -> Excerpt | None:
        """The head cell or, where there is none, the melody's opening."""
        if not cue.has_notes:
            return None
        line, label, most = (
            (cue.head_cell, "head cell", MOST_SHARED)
            if cue.head_cell.pitches
            else (cue.melody, "opening", _OPENING)
        )
        roll = _roll(line, range(min(len(line.pitches), most)), ())
        return Excerpt(self._number(roll), label, self._paths(cue.path))

    def _number(self, roll: Roll) -> int:
        return self._numbers.setdefault(roll, len(self._numbers))


def _roll(melody: Melody, notes: range, marked: Sequence[int]) -> Roll:
    pitches = melody.pitches[notes.start : notes.stop]
    onsets, durations, now = [], [], 0.0
    for note in notes:
        length = melody.durations[note] if melody.durations else 1
        gap = melody.onsets[note + 1] - melody.onsets[note] if note + 1 < len(melody.onsets) else length
        onsets.append(_short(now))
        durations.append(_short(min(length, _LONGEST_WAIT)))
        # Forty bars' rest would squeeze the notes out of the picture.
        now += min(gap, _LONGEST_WAIT)
    shared = tuple(note - notes.start for note in marked)
    return Roll(pitches, tuple(onsets), tuple(durations), note_names(pitches), shared)


def _short(beats: float) -> float:
    return int(beats) if beats == int(beats) else round(beats, 4)
