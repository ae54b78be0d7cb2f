"""A hook's statements in its own cue's notes."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from plangate.match.arrays import batches
from plangate.match.motif.statements import Found, statements
from plangate.match.types import MELODY
from plangate.melody import Melody
from plangate.plan.cue import Cue
from plangate.presence.kinds import described
from plangate.presence.types import Presence

LONGEST_HOOK = 64
"""A longer head cell is looked for by its opening. Time grows with the hook's length times the cue's."""

_NOTES_AT_ONCE = 1 << 19


class Stated(NamedTuple):
    cue: Cue
    lines: tuple[Melody, ...]
    """As they were searched, and numbered as the cue's are."""
    found: list[list[Found]]


def can_be_searched(cue: Cue) -> bool:
    return len(cue.head_cell.pitches) > 1 and bool(cue.melody.pitches)


def stated_in(cues: list[Cue]) -> Iterator[Stated]:
    lines = [_lines(cue) for cue in cues]
    sizes = np.array([sum(len(line.pitches) for line in own) for own in lines], dtype=np.intp)
    for some in batches(sizes, _NOTES_AT_ONCE):
        yield from map(Stated, cues[some], lines[some], statements(lines[some]))


def presence_in(cues: Iterable[Cue]) -> dict[Cue, Presence]:
    return {stated.cue: _presence(stated) for stated in stated_in(list(filter(can_be_searched, cues)))}


def _lines(cue: Cue) -> tuple[Melody, ...]:
    """A part that is the melody need not be searched twice."""
    hook = Melody._make(column[:LONGEST_HOOK] for column in cue.head_cell)
    return hook, cue.melody, *(Melody(()) if part == cue.melody else part for part in cue.lines[MELODY + 1 :])


def _presence(stated: Stated) -> Presence:
    cue, found = stated.cue, tuple(described(stated.lines, stated.found))
    if not cue.melody.onsets:
        return Presence(found, len(cue.melody.pitches), "notes")
    return Presence(found, _end(cue), "beats", minutes_of(cue))


def _end(cue: Cue) -> float:
    return max(line.onsets[-1] + line.durations[-1] for line in cue.lines[MELODY:] if line.onsets)


def minutes_of(cue: Cue) -> float | None:
    """From the cue's first note to the end of its last."""
    if not cue.tempo:
        return None
    return (_end(cue) - min(line.onsets[0] for line in cue.lines[MELODY:] if line.onsets)) / cue.tempo
