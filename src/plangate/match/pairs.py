"""Which lines of which cues the alignment engine compares, and its answers as passages.

Lines that are the same but for their key are aligned once, however many cues have them.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import Literal

import numpy as np

from plangate.match.align import Search, align
from plangate.match.arrays import Flags, Floats, Ints, earlier, ranges
from plangate.match.constants import ACCOMPANIMENT_BITS, IDIOM_BITS
from plangate.match.idiom import running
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
        luck, rank = _Luck(self), self.rank[self.cue]
        asked = np.ones_like(cell) if focus is None else np.isin(self.cue, list(focus))
        twins, role = _Twins(self, luck.pooled, luck.idiom, asked), self.role.tolist()
        searches = (
            ([(cell, cell), (cell, ~cell), (~cell, cell), (melody, melody)], turned),
            ([(melody, part), (part, melody)], False),
        )
        for sides, turn in searches[: 1 + part.any()]:
            halves = [((a & asked, b), (a & ~asked, b & asked)) for a, b in sides]
            meetings = [Meeting(a & twins.lowest, b & twins.highest) for both in halves for a, b in both]
            search = Search(meetings, rank, rarity, luck.chances, turn, luck.commoner)
            for a, b, in_a, in_b, form, odds, spare in align(self.notes, search):
                passage = Passage(
                    role[a], role[b], in_a, in_b, "alignment", (), FORMS[form], None, odds, spare
                )
                yield twins.pairs(a, b), passage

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


class _Luck:
    """What a line's own cue adds to its chance of matching by luck."""

    def __init__(self, soundtrack: Soundtrack) -> None:
        notes, cue, melody = soundtrack.notes, soundtrack.cue, soundtrack.role == MELODY
        self._size, self._cell, self._part = (
            notes.size,
            soundtrack.role == HEAD_CELL,
            soundtrack.role > MELODY,
        )
        whole_cue = np.bincount(cue, notes.size * ~self._cell).astype(np.intp)
        self.pooled: Ints = np.where(self._cell, notes.size, whole_cue[cue])
        self.idiom: Floats = running(notes, melody)[melody][cue]

    def chances(self, a: Ints, b: Ints) -> tuple[Ints, Ints]:
        """A line has a chance in every part that it meets, so each is held to the bar for them all."""
        return (
            np.where(self._cell[b] | self._part[a], self.pooled[a], self._size[a]),
            np.where(self._cell[a] | self._part[b], self.pooled[b], self._size[b]),
        )

    def commoner(self, a: Ints, b: Ints) -> Floats:
        """Two head cells are judged on their own notes alone."""
        cell_a, cell_b = self._cell[a], self._cell[b]
        accompaniment = (self._part[a] | self._part[b]) & ~(cell_a | cell_b)
        idiom = np.minimum(self.idiom[a], self.idiom[b]) * ~(cell_a & cell_b)
        bits: Floats = ACCOMPANIMENT_BITS * accompaniment + IDIOM_BITS * idiom
        return bits


class _Twins:
    """Lines with one role, one `setting` and the same steps. The lowest in rank is side a for all, the highest b."""

    def __init__(self, soundtrack: Soundtrack, *setting: Ints | Floats | Flags) -> None:
        notes, rank = soundtrack.notes, soundtrack.rank[soundtrack.cue]
        steps = notes.pitch - earlier(notes.pitch)
        lines = np.flatnonzero(notes.count)
        lines = lines[np.argsort(rank[lines], kind="stable")]
        columns = (notes.start, notes.start + notes.count, soundtrack.role, *setting)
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
