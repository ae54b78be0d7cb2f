"""The notes by which a cue is listened for."""

from typing import NamedTuple

from plangate.audio.extract import extract_hook
from plangate.audio.salience import Recording
from plangate.draft.head import propose
from plangate.match.types import HEAD_CELL, MELODY
from plangate.melody import Melody
from plangate.plan.cue import Cue
from plangate.source import Location
from plangate.wording import times


class Hook(NamedTuple):
    cue: Cue
    melody: Melody
    tempo: float | None
    location: Location
    start: float | None = None
    """Where it stands in the render, if it was taken from there."""

    @property
    def extracted(self) -> bool:
        return self.start is not None


def planned_hook(cue: Cue) -> Hook | None:
    """The head cell or, where the plan has only a melody, the phrase that `init` would propose."""
    line = HEAD_CELL if cue.head_cell.pitches else MELODY
    notes = range(len(cue.head_cell.pitches)) if line == HEAD_CELL else propose(cue.melody)
    if not notes:
        return None
    melody = Melody._make(column[notes.start : notes.stop] for column in cue.lines[line])
    return Hook(cue, melody, cue.tempo, cue.locate_notes(line, notes))


def heard_hook(cue: Cue, recording: Recording) -> Hook | None:
    if (found := extract_hook(recording)) is None:
        return None
    # Its onsets are in seconds, which are beats at 60 to the minute.
    return Hook(
        cue, found.melody, 60, cue.locate("render")._replace(label=times(found.start, found.end)), found.start
    )
