"""A passage that two cues share, with its verdict."""

from collections import Counter
from typing import NamedTuple

from plangate.licence import Verdict
from plangate.match.types import Passage
from plangate.melody import Melody
from plangate.plan.cue import Cue
from plangate.source import Location


class Side(NamedTuple):
    """One cue's notes in a shared passage."""

    cue: Cue
    line: int
    notes: tuple[int, ...]

    @property
    def melody(self) -> Melody:
        return self.cue.lines[self.line]

    @property
    def pitches(self) -> list[int]:
        return [self.melody.pitches[note] for note in self.notes]

    @property
    def stretch(self) -> tuple[int, ...]:
        """The pitches from the first shared note to the last, with any that lie between."""
        return self.melody.pitches[min(self.notes) : max(self.notes) + 1]

    @property
    def location(self) -> Location:
        return self.cue.locate_notes(self.line, self.notes)


class Reprise(NamedTuple):
    """`cue` is the one whose lines a finding goes on, and is the passage's side a."""

    cue: Cue
    other: Cue
    passage: Passage
    verdict: Verdict
    crowd: int = 0
    """How many partners this stands for, where `cue` has too many to report each; else 0."""

    @property
    def here(self) -> Side:
        return Side(self.cue, self.passage.line_a, self.passage.notes_a)

    @property
    def there(self) -> Side:
        return Side(self.other, self.passage.line_b, self.passage.notes_b)

    @property
    def size(self) -> int:
        return len(self.passage.notes_a)

    @property
    def transposition(self) -> int:
        """Semitones from the other cue up to this one, for most of the notes."""
        pairs = zip(self.here.pitches, self.there.pitches, strict=True)
        shifts = [mine - theirs for mine, theirs in pairs]
        return shifts[0] if self.passage.form == "inversion" else Counter(shifts).most_common(1)[0][0]

    @property
    def time_ratio(self) -> float | None:
        """This cue's note values over the other's, where both give a rhythm."""
        mine, theirs = (_gaps(side) for side in (self.here, self.there))
        ratios = [a / b for a, b in zip(mine, theirs, strict=False) if a and b]
        return round(sorted(ratios)[len(ratios) // 2], 2) if ratios else None

    def swapped(self) -> "Reprise":
        return self._replace(cue=self.other, other=self.cue, passage=self.passage.swapped())


def _gaps(side: Side) -> list[float]:
    onsets = side.melody.onsets
    return [abs(onsets[b] - onsets[a]) for a, b in zip(side.notes, side.notes[1:], strict=False) if onsets]
