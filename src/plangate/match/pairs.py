"""Which lines of which cues the alignment engine compares, and its answers as passages.

Lines that are the same but for their key are aligned once, however many cues have them.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import Literal

import numpy as np

from plangate.match.align import Search, align
from plangate.match.arrays import Ints, earlier, ranges
from plangate.match.constants import ACCOMPANIMENT_ODDS
from plangate.match.notes import Notes
from plangate.match.seeds import Meeting
from plangate.match.steps import RATIOS
from plangate.match.types import HEAD_CELL, MELODY, Lines, Passage

FORMS: tuple[Literal["prime", "inversion", "retrograde"], ...] = ("prime", "inversion", "retrograde")

Sharing = tuple[list[tuple[int, int]], Passage]
"""Pairs of cues (a, b), and a passage that each pair shares."""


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
        """The same as `sharings`, a pair at a time."""
        for pairs, passage in self.sharings(focus, rarity, turned=turned):
            yield from ((a, b, passage) for a, b in pairs)

    def sharings(
        self, focus: Collection[int] | None, rarity: float, *, turned: bool = True
    ) -> Iterator[Sharing]:
        """Each head cell and each melody against every line of each other cue."""
        cell, melody, part = self.role == HEAD_CELL, self.role == MELODY, self.role > MELODY
        size, rank = self.notes.size, self.rank[self.cue]
        # A line has a chance of luck in every part that it meets, so each is held to the bar for them all.
        pooled = np.where(cell, size, np.bincount(self.cue, size * ~cell).astype(np.intp)[self.cue])

        def chances(a: Ints, b: Ints) -> tuple[Ints, Ints]:
            return (
                np.where(cell[b] | part[a], pooled[a], size[a]),
                np.where(cell[a] | part[b], pooled[b], size[b]),
            )

        asked = np.ones_like(cell) if focus is None else np.isin(self.cue, list(focus))
        twins = _Twins(self, pooled * 2 + asked)
        role = self.role.tolist()

        def found(meetings: list[Meeting], discount: int, *, turned: bool) -> Iterator[Sharing]:
            halves = [(Meeting(a & asked, b), Meeting(a & ~asked, b & asked)) for a, b in meetings]
            meetings = [Meeting(a & twins.lowest, b & twins.highest) for both in halves for a, b in both]
            search = Search(meetings, rank, rarity * discount, chances, turned)
            for a, b, notes_a, notes_b, form, odds, doubtful in align(self.notes, search):
                evidence = FORMS[form], None, odds / discount, doubtful
                yield (
                    twins.pairs(a, b),
                    Passage(role[a], role[b], notes_a, notes_b, "alignment", (), *evidence),
                )

        meetings = [Meeting(cell, cell), Meeting(cell, ~cell), Meeting(~cell, cell), Meeting(melody, melody)]
        yield from found(meetings, 1, turned=turned)
        if part.any():
            yield from found([Meeting(melody, part), Meeting(part, melody)], ACCOMPANIMENT_ODDS, turned=False)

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


class _Twins:
    """Lines with one role, one `setting` and the same steps. The lowest in rank is side a for all, the highest b."""

    def __init__(self, soundtrack: Soundtrack, setting: Ints) -> None:
        notes, rank = soundtrack.notes, soundtrack.rank[soundtrack.cue]
        steps = notes.pitch - earlier(notes.pitch)
        lines = np.flatnonzero(notes.count)
        lines = lines[np.argsort(rank[lines], kind="stable")]
        columns = (notes.start, notes.start + notes.count, soundtrack.role, setting)
        alike = defaultdict(list)
        for line, start, stop, *key in zip(
            lines.tolist(), *(one[lines].tolist() for one in columns), strict=True
        ):
            alike[steps[start + 1 : stop].tobytes(), notes.onset[start:stop].tobytes(), *key].append(line)
        self.lowest, self.highest = np.zeros((2, len(rank)), dtype=np.bool_)
        self.lowest[[some[0] for some in alike.values()]] = True
        self.highest[[some[-1] for some in alike.values()]] = True
        self._twins = {line: some for some in alike.values() if len(some) > 1 for line in (some[0], some[-1])}
        self._cue, self._rank = soundtrack.cue.tolist(), rank.tolist()

    def pairs(self, a: int, b: int) -> list[tuple[int, int]]:
        """The pairs of cues that two lines stand for."""
        cue, rank = self._cue, self._rank
        if a not in self._twins and b not in self._twins:
            return [(cue[a], cue[b])]
        theirs = self._twins.get(b, [b])
        return [
            (cue[x], cue[y])
            for x in self._twins.get(a, [a])
            for y in theirs[bisect_right(theirs, rank[x], key=rank.__getitem__) :]
        ]
