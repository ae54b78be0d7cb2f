"""Passages that a lyric shares with the catalogue: runs of equal words, joined across a few changed ones.

Line breaks in the lyric play no part. Each pair of words that the index knows is a start; starts with too
little in common around them are dropped together, and the rest grow both ways for as long as the next run
is worth more bits than the changes before it cost.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plangate.lyrics.catalogue import MOST_STARTS, UNKNOWN, Catalogue
from plangate.lyrics.rarity import in_catalogue, in_language
from plangate.lyrics.words import Word, fold

FEWEST_WORDS = 4
_CHANGE_BITS = (0.0, 1.5, 3.0, 14.0, 18.0)  # By the number of words changed in a row.
_SHIFT_BITS = 2.0  # For each word added or dropped.
_MOST_SHIFT = 2
_REACH = 7


class Run(NamedTuple):
    """Equal words from `start` in the lyric and from `place` in the catalogue."""

    start: int
    place: int
    length: int


class Pair(NamedTuple):
    """One shared word's place in the lyric and in the catalogue."""

    here: int
    there: int


class Lines(NamedTuple):
    """Where each line starts and ends, counted in words."""

    starts: Sequence[int]
    ends: Sequence[int]

    def around(self, place: int) -> range:
        number = bisect_right(self.starts, place) - 1
        return range(self.starts[number], self.ends[number])


class Gap(NamedTuple):
    """How many words each song has between two shared ones."""

    ours: int
    theirs: int

    @staticmethod
    def between(before: Pair, after: Pair) -> "Gap":
        return Gap(after.here - before.here - 1, after.there - before.there - 1)

    @property
    def changes(self) -> int:
        return max(self)

    @property
    def bits(self) -> float:
        return _CHANGE_BITS[self.changes] + _SHIFT_BITS * abs(self.ours - self.theirs)


class Search:
    def __init__(self, words: Sequence[Word], catalogue: Catalogue) -> None:
        self.keys = keys = [word.key for word in words]
        starts = np.flatnonzero(np.diff([word.line for word in words], prepend=0)).tolist()
        self.our_lines = Lines(starts, [*starts[1:], len(words)])
        self.their_lines = Lines(catalogue.index.line_starts.data, catalogue.index.line_ends.data)
        self.catalogue = catalogue
        self.general = in_language(keys)
        self.local = in_catalogue(keys, catalogue, self.general)
        self._ids = catalogue.ids_of(keys)
        self._ours: list[int] = self._ids.tolist()
        self._theirs = catalogue.index.ids.data
        sizes = range(len(_CHANGE_BITS))
        self._gaps = [Gap(a, b) for a in sizes for b in sizes if (a or b) and abs(a - b) <= _MOST_SHIFT]

    def passages(self, fewest_bits: float) -> Iterator[list[Pair]]:
        """Every passage that might hold `fewest_bits`."""
        grown: set[tuple[int, int]] = set()
        for start, place in self._starts(fewest_bits):
            if (start, place) in grown:
                continue
            back = self._equal_words(start - 1, place - 1, -1)
            first = Run(start - back, place - back, back + self._equal_words(start, place, 1))
            runs = [*reversed(self._grow(first, -1)), first, *self._grow(first, 1)]
            pairs = [Pair(run.start + step, run.place + step) for run in runs for step in range(run.length)]
            grown.update(pairs)
            if len(pairs) >= FEWEST_WORDS:
                yield pairs

    def changes(self, pairs: Sequence[Pair]) -> Iterator[tuple[Pair, Pair]]:
        """The pairs on each side of changed words. Other spacing ("for ever", "forever") is no change."""
        for before, after in pairwise(pairs):
            if after != (before.here + 1, before.there + 1):
                ours = self.keys[before.here + 1 : after.here]
                theirs = (
                    self.catalogue.vocabulary[word] for word in self._theirs[before.there + 1 : after.there]
                )
                if fold("".join(ours)) != fold("".join(theirs)):
                    yield before, after

    def _starts(self, fewest_bits: float) -> Iterator[tuple[int, int]]:
        index = self.catalogue.index
        ids = np.pad(self._ids, _REACH + 1, constant_values=UNKNOWN)
        bits = np.pad(self.general.bits[0], _REACH + 1)
        tried: Counter[int] = Counter()
        lows, highs = self.catalogue.ranges(self._ids, 2)
        for start in np.flatnonzero(highs > lows).tolist():
            low, high = int(lows[start]), int(highs[start])
            tried[low] += 1
            if tried[low] <= MOST_STARTS:
                places = index.places[low:high][index.starts_search[low:high]]
                around = slice(start + 1, start + 2 * _REACH + 3)
                shared = self._shared_around(ids[around], places)
                likely = (shared.sum(axis=1) >= FEWEST_WORDS) & (
                    (shared * bits[around]).sum(axis=1) >= fewest_bits
                )
                yield from ((start, place) for place in places[likely].tolist())

    def _shared_around(self, ours: NDArray[np.int32], places: NDArray[np.int32]) -> NDArray[np.bool_]:
        """For each place, which of our words stand at or near their position in the reference."""
        offsets = np.arange(-_REACH - _MOST_SHIFT, _REACH + _MOST_SHIFT + 2)
        theirs = self.catalogue.index.ids[places[:, None] + offsets]
        shared = np.zeros((len(places), len(ours)), dtype=np.bool_)
        for shift in range(2 * _MOST_SHIFT + 1):
            shared |= theirs[:, shift : shift + len(ours)] == ours
        return shared

    def _grow(self, run: Run, step: int) -> list[Run]:
        runs = []
        while choices := list(self._next_runs(run, step)):
            # Looking one run further keeps a long run from being reached over the head of a short one.
            _, run = max(choices, key=lambda choice: choice[0] + self._best_gain(choice[1], step))
            runs.append(run)
        return runs

    def _best_gain(self, run: Run, step: int) -> float:
        return max((gain for gain, _ in self._next_runs(run, step)), default=0.0)

    def _next_runs(self, run: Run, step: int) -> Iterator[tuple[float, Run]]:
        """Each run that could come next in the direction of `step`, with the bits that it would add."""
        edge = run.length if step > 0 else -1
        for gap in self._gaps:
            start, place = run.start + edge + step * gap.ours, run.place + edge + step * gap.theirs
            if length := self._equal_words(start, place, step):
                back = 0 if step > 0 else length - 1
                if (gain := self.general.of_run(start - back, length) - gap.bits) > 0:
                    yield gain, Run(start - back, place - back, length)

    def _equal_words(self, start: int, place: int, step: int) -> int:
        ours, theirs = self._ours, self._theirs
        at = start
        while 0 <= at < len(ours) and ours[at] == theirs[at - start + place]:
            at += step
        return abs(at - start)
