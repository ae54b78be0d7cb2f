"""The run rule: head cell against head cell.

Cells are compared as semitone intervals, so transposition and augmentation need no search. A run is a
stretch of equal consecutive intervals; k intervals are k + 1 shared notes. It counts only if it
holds two distinct values. For cells of m and n intervals, with p the chance that two intervals drawn from
both cells are equal, chance = ln(m * n) / ln(1 / p), and excess = k - chance.

Runs come from an index of interval n-grams, so only cells that share one are ever paired.
"""

from collections.abc import Collection, Iterator, Sequence
from operator import sub
from typing import NamedTuple

import numpy as np

from plangate.match.arrays import Flags, Floats, Ints
from plangate.match.constants import FEWEST_SHARED_NOTES, RUN_RULE_NOTES
from plangate.match.types import Line

_END = -1
_WIDTH = RUN_RULE_NOTES + 1
_BATCH = 1 << 19


class Runs(NamedTuple):
    """One entry for each run, between cells a < b. Starts and lengths are in intervals."""

    a: Ints
    b: Ints
    start_a: Ints
    start_b: Ints
    length: Ints
    counts: Flags


class Run(NamedTuple):
    a: int
    b: int
    start_a: int
    start_b: int
    notes: int
    excess: float


class Evidence(NamedTuple):
    """All that the rule measures for one pair. Runs are in notes; chance is None where it has no meaning."""

    raw_run: int
    counted_run: int
    start_a: int
    start_b: int
    p: float | None
    chance: float | None
    excess: float | None
    similarity: float
    trigram_overlap: float


def intervals(pitches: Sequence[int]) -> tuple[int, ...]:
    return tuple(map(sub, pitches[1:], pitches))


class Cells:
    """Head cells as rows of interval codes, with an end mark before and after each."""

    def __init__(self, cells: Sequence[Line]) -> None:
        self.steps = [intervals(cell.pitches[:RUN_RULE_NOTES]) for cell in cells]
        self.sizes = np.array([len(row) for row in self.steps], dtype=np.int64)
        codes: dict[int, int] = {}
        flat = [codes.setdefault(step, len(codes)) for row in self.steps for step in row]
        self.rows = np.full((len(cells), _WIDTH), _END, dtype=np.int16)
        filled = np.arange(_WIDTH - 1) < self.sizes[:, None]
        self.rows[:, 1:][filled] = flat
        self.tally = np.zeros((len(cells), len(codes)), dtype=np.int16)
        np.add.at(self.tally, (np.nonzero(filled)[0], self.rows[:, 1:][filled]), 1)

    def p(self, a: Ints, b: Ints) -> Floats:
        pooled = self.tally[a] + self.tally[b]
        total = np.maximum(self.sizes[a] + self.sizes[b], 1)
        return np.asarray(np.einsum("ij,ij->i", pooled, pooled) / total**2, dtype=np.float64)

    def chance(self, a: Ints, b: Ints) -> Floats:
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.asarray(np.log(self.sizes[a] * self.sizes[b]) / np.log(1 / self.p(a, b)))

    def runs(self, shortest: int, focus: Collection[int] | None = None) -> Iterator[Runs]:
        """Every run of at least `shortest` intervals, in batches; with `focus`, those of these cells."""
        flat = self.rows.ravel()
        for x, y in self._seeds(shortest, focus):
            # A seed that the step before it extends is the middle of a run, not its start.
            opens = (x // _WIDTH != y // _WIDTH) & ((flat[x - 1] != flat[y - 1]) | (flat[x - 1] == _END))
            x, y = np.minimum(x, y)[opens], np.maximum(x, y)[opens]
            length, counts = np.zeros(len(x), dtype=np.int64), np.zeros(len(x), dtype=np.bool_)
            live, step = np.arange(len(x)), 0
            while len(live):
                length[live] += 1
                counts[live] |= flat[x[live] + step] != flat[x[live]]
                step += 1
                ahead = flat[x[live] + step]
                live = live[(ahead == flat[y[live] + step]) & (ahead != _END)]
            yield Runs(x // _WIDTH, y // _WIDTH, x % _WIDTH - 1, y % _WIDTH - 1, length, counts)

    def _seeds(self, size: int, focus: Collection[int] | None) -> Iterator[tuple[Ints, Ints]]:
        """Each pair of places that hold the same `size` intervals, once."""
        cell, start = np.nonzero(np.arange(_WIDTH) + size <= self.sizes[:, None])
        places = cell * _WIDTH + start + 1
        grams = np.zeros(len(places), dtype=np.int64)
        for step in range(size):
            grams = grams * 256 + self.rows.ravel()[places + step]
        passive = np.full(len(self.sizes), focus is not None)
        passive[list(focus or ())] = False
        # Within one n-gram the focused cells come first, and each is paired with all that follow it.
        order = np.lexsort((passive[cell], grams))
        places, grams = places[order], grams[order]
        first = np.flatnonzero(~passive[cell[order]])
        partners = np.searchsorted(grams, grams[first], side="right") - first - 1
        cuts = np.flatnonzero(np.diff(np.cumsum(partners) // _BATCH)) + 1
        for rows, sizes in zip(np.split(first, cuts), np.split(partners, cuts), strict=True):
            left = np.repeat(rows, sizes)
            rank = np.arange(len(left)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
            yield places[left], places[left + 1 + rank]


def firing_runs(cells: Sequence[Line], threshold: float, focus: Collection[int] | None = None) -> list[Run]:
    """Every counted run whose excess is over the threshold."""
    table = Cells(cells)
    # Chance is always over one interval, so a shorter run can't fire. Seeds past seven would overflow.
    shortest = min(max(FEWEST_SHARED_NOTES - 1, int(threshold) + 2), 7)
    found = []
    for runs in table.runs(shortest, focus):
        a, b, start_a, start_b, length = (column[runs.counts] for column in runs[:5])
        excess = length - table.chance(a, b)
        fires = excess > threshold
        columns = (column[fires].tolist() for column in (a, b, start_a, start_b, length + 1, excess))
        found += [Run(*row) for row in zip(*columns, strict=True)]
    return found


def evidence(cells: Sequence[Line], pairs: Sequence[tuple[int, int]]) -> list[Evidence]:
    """The rule's measurements for each pair (a < b), whatever the verdict."""
    table = Cells(cells)
    a, b = np.array(pairs, dtype=np.int64).reshape(-1, 2).T
    raw, counted, start_a, start_b = _longest(table, a, b)
    p, chance = table.p(a, b), table.chance(a, b)
    shorter = np.minimum(table.sizes[a], table.sizes[b])
    with np.errstate(divide="ignore", invalid="ignore"):
        similarity = np.where(counted > chance, np.clip((counted - chance) / (shorter - chance), 0, 1), 0)
    similarity[counted == shorter] = 1
    similarity[counted == 0] = 0
    trigrams = [set(zip(row, row[1:], row[2:], strict=False)) for row in table.steps]
    columns = (raw, counted, start_a, start_b, p, chance, similarity, np.isfinite(chance) & (shorter > 0))
    return [
        Evidence(
            raw_run=raw_k + 1 if raw_k else 0,
            counted_run=k + 1 if k else 0,
            start_a=i,
            start_b=j,
            p=pooled if defined else None,
            chance=expected if defined else None,
            excess=k - expected if defined else None,
            similarity=alike,
            trigram_overlap=len(trigrams[x] & trigrams[y]) / max(len(trigrams[x] | trigrams[y]), 1),
        )
        for (x, y), raw_k, k, i, j, pooled, expected, alike, defined in zip(
            pairs, *(column.tolist() for column in columns), strict=True
        )
    ]


def _longest(table: Cells, a: Ints, b: Ints) -> tuple[Ints, Ints, Ints, Ints]:
    """For each pair: the longest run, the longest that counts, and where that one first starts."""
    keys, slot = np.unique(a * len(table.sizes) + b, return_inverse=True)
    raw, best = np.zeros((2, len(keys)), dtype=np.int64)
    last = _WIDTH - 1
    for runs in table.runs(1, min(set(a.tolist()), set(b.tolist()), key=len)):
        found = runs.a * len(table.sizes) + runs.b
        at = np.minimum(np.searchsorted(keys, found), len(keys) - 1)
        asked = keys[at] == found
        np.maximum.at(raw, at[asked], runs.length[asked])
        packed = (runs.length * _WIDTH + last - runs.start_a) * _WIDTH + last - runs.start_b
        np.maximum.at(best, at[asked & runs.counts], packed[asked & runs.counts])
    best = best[slot]
    return raw[slot], best // _WIDTH**2, last - best // _WIDTH % _WIDTH, last - best % _WIDTH
