"""A passage that two cues share, with its verdict."""

from itertools import pairwise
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
        pitches = self.melody.pitches
        return [pitches[note] for note in self.notes]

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
    source: str = ""
    """What `other` declares that it has these notes from, if declaring that too would license them."""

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
        return shifts[0] if self.passage.form == "inversion" else max(dict.fromkeys(shifts), key=shifts.count)

    @property
    def time_ratio(self) -> float | None:
        """This cue's note values over the other's, where both give a rhythm."""
        mine, theirs = (
            self.cue.lines[self.passage.line_a].onsets,
            self.other.lines[self.passage.line_b].onsets,
        )
        steps = (
            pairwise(zip(self.passage.notes_a, self.passage.notes_b, strict=True)) if mine and theirs else ()
        )
        ratios = [
            abs((mine[k] - mine[i]) / gap) for (i, j), (k, m) in steps if (gap := theirs[m] - theirs[j])
        ]
        return round(sorted(ratios)[len(ratios) // 2], 2) if ratios else None

    def swapped(self) -> "Reprise":
        return self._replace(cue=self.other, other=self.cue, passage=self.passage.swapped(), source="")
