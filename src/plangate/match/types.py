"""What goes into the engines, and what comes out."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, Protocol

HEAD_CELL = 0
MELODY = 1
"""A cue's lines are numbered: the head cell, the melody, then each pitched part."""


class Line(Protocol):
    """MIDI pitches with their onsets in beats. `onsets` is empty where no rhythm is given."""

    @property
    def pitches(self) -> Sequence[int]: ...

    @property
    def onsets(self) -> Sequence[float]: ...


Lines = Sequence[Line]
"""All that one cue plays, in the order above. A line that the cue lacks has no notes."""


class Passage(NamedTuple):
    """One piece of material that cues a and b share: note `notes_a[k]` answers note `notes_b[k]`."""

    line_a: int
    line_b: int
    notes_a: tuple[int, ...]
    notes_b: tuple[int, ...]
    found_by: Literal["run", "same-cell", "alignment"]
    changes: tuple[str, ...] = ()
    """How the two differ beyond key and speed, in a musician's words. Empty for a literal copy."""
    form: Literal["prime", "inversion", "retrograde"] = "prime"
    excess: float | None = None
    """Intervals past chance, where the run rule gave the passage or a part of it."""
    rarity: float | None = None
    """Unrelated cues of this size share as much about once in this many pairs."""
    spare: int = 0
    """How many of the notes need no licence: altered ends that may be luck, and repeats of its own opening."""

    def swapped(self) -> "Passage":
        return Passage(self.line_b, self.line_a, self.notes_b, self.notes_a, *self[4:])
