"""Which lines of which cues the alignment engine compares, and its answers as passages."""

from collections.abc import Collection, Iterator, Sequence
from typing import Literal

import numpy as np

from plangate.match.align import Search, align
from plangate.match.arrays import Ints, ranges
from plangate.match.constants import ACCOMPANIMENT_ODDS
from plangate.match.notes import Notes
from plangate.match.seeds import Meeting
from plangate.match.steps import RATIOS
from plangate.match.types import HEAD_CELL, MELODY, Lines, Passage

FORMS: tuple[Literal["prime", "inversion", "retrograde"], ...] = ("prime", "inversion", "retrograde")


class Soundtrack:
    """The lines of many cues, laid out for the engine."""

    def __init__(self, cues: Sequence[Lines]) -> None:
        self.notes = Notes([line for lines in cues for line in lines])
        counts = np.array([len(lines) for lines in cues], dtype=np.intp)
        self.cue: Ints = np.repeat(np.arange(len(cues)), counts)
        self.role: Ints = ranges(np.zeros_like(counts), counts)
        self.rank: Ints = self._ranks(len(cues))
        """An order of the cues by content. The lower is always side a, so no result depends on their order."""

    def passages(
        self, focus: Collection[int] | None, rarity: float, *, turned: bool = True
    ) -> Iterator[tuple[int, int, Passage]]:
        """Each head cell and each melody against every line of each other cue."""
        cell, melody, part = self.role == HEAD_CELL, self.role == MELODY, self.role > MELODY
        size, rank = self.notes.size, self.rank[self.cue]
        # A line has a chance of luck in every part that it meets, so each is held to the bar for them all.
        pooled = np.where(cell, size, np.bincount(self.cue, size * ~cell).astype(np.intp)[self.cue])

        def chances(a: Ints, b: Ints) -> tuple[Ints, Ints]:
            return np.where(cell[b] | part[a], pooled[a], size[a]), np.where(
                cell[a] | part[b], pooled[b], size[b]
            )

        meetings = [Meeting(cell, cell), Meeting(cell, ~cell), Meeting(~cell, cell), Meeting(melody, melody)]
        yield from self._found(Search(meetings, rank, rarity, chances, turned), focus, 1)
        if part.any():
            meetings = [Meeting(melody, part), Meeting(part, melody)]
            search = Search(meetings, rank, rarity * ACCOMPANIMENT_ODDS, chances, turned=False)
            yield from self._found(search, focus, ACCOMPANIMENT_ODDS)

    def _found(
        self, search: Search, focus: Collection[int] | None, discount: int
    ) -> Iterator[tuple[int, int, Passage]]:
        if focus is not None:
            asked = np.isin(self.cue, list(focus))
            halves = [(Meeting(a & asked, b), Meeting(a & ~asked, b & asked)) for a, b in search.meetings]
            search = search._replace(meetings=[meeting for both in halves for meeting in both])
        cue, role = self.cue.tolist(), self.role.tolist()
        for a, b, notes_a, notes_b, form, odds, doubtful in align(self.notes, search):
            passage = Passage(
                role[a],
                role[b],
                notes_a,
                notes_b,
                "alignment",
                (),
                FORMS[form],
                None,
                odds / discount,
                doubtful,
            )
            yield cue[a], cue[b], passage

    def _ranks(self, cues: int) -> Ints:
        notes, codes = self.notes, self.notes.codes
        symbol = codes.interval.astype(np.int64) * RATIOS + codes.ratio
        mixed = symbol * (symbol + notes.depth * 40_503 + 1) * (notes.depth * 2_654_435_761 + 97)
        sounding = np.flatnonzero(notes.count)
        digest = np.zeros(cues, dtype=np.int64)
        np.add.at(
            digest,
            self.cue[sounding],
            np.add.reduceat(mixed, notes.start[sounding]) * (self.role[sounding] * 2 + 1),
        )
        return np.argsort(np.argsort(digest, kind="stable"))
