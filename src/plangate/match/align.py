"""The alignment engine: seed, glance, walk and weigh, in batches.

Lines meet as `Meeting`s say, so the same engine serves cue against cue, a hook against its own melody, and one
tune against a catalogue. Whatever happens to two lines depends on those two alone.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from plangate.match.arrays import Flags, Floats, Ints, batches, earlier, opens, ranges
from plangate.match.constants import ALIGNMENT_RARITY
from plangate.match.notes import SHORT_LINE, Notes
from plangate.match.seeds import SEED_STEPS, Meeting, Seeds, seeds_of
from plangate.match.walk import glance, walk
from plangate.match.weigh import Sizes, Weighed, bars, weigh

Chances = Callable[[Ints, Ints], tuple[Ints, Ints]]
"""For pairs of lines, how many notes on each side had the chance to match. The bar rises with them."""

_GLANCE_BATCH = 1 << 13
_WALK_BATCH = 1 << 18
# How far under the bar, in points, a glance may fall and still be followed up: without rhythm, and with.
_SLACK = np.array([16, 14])
_MOST_LEAD = 200
# For two lines, their seeds times the shorter one's notes.
_MOST_WALKED = 1 << 21


class Alignment(NamedTuple):
    """Note `notes_a[k]` of one line answers note `notes_b[k]` of the other."""

    line_a: int
    line_b: int
    notes_a: tuple[int, ...]
    notes_b: tuple[int, ...]
    form: int
    rarity: float
    doubtful: int
    """How many notes at the ends may be luck."""


class Search(NamedTuple):
    """Which lines meet, and what a passage must reach."""

    meetings: list[Meeting]
    rank: Ints
    rarity: float = ALIGNMENT_RARITY
    chances: Chances | None = None
    """By default, the two lines' sizes."""
    turned: bool = True
    """Whether to look for inversions and retrogrades too."""
    commoner: Callable[[Ints, Ints], Floats] | None = None
    """For pairs of lines, the bits by which luck is likelier there than where the bars were measured."""

    @property
    def least_lead(self) -> float:
        return math.log2(max(self.rarity, 1) / ALIGNMENT_RARITY)


def align(notes: Notes, search: Search) -> Iterator[Alignment]:
    """Every passage that is rarer than the search asks. One piece of material may come more than once."""
    waiting = _promising(notes, search)
    # The best seed of two lines usually covers the rest, which then need no walk of their own.
    for rounds_left in (2, 1, 0):
        if not len(waiting.a):
            return
        leads = opens(notes.line[waiting.a], notes.line[waiting.b], waiting.form)
        reach = np.minimum(*(notes.count[notes.line[at]] for at in waiting[:2]))
        chosen = np.flatnonzero(leads) if rounds_left else _affordable(notes, waiting, leads, reach)
        covered = np.zeros((4, len(chosen)), dtype=np.intp)
        for rows in batches(np.maximum(np.minimum(reach, 256), reach // 8)[chosen], _WALK_BATCH):
            found, weighed = _followed(notes, search, waiting.pick(chosen[rows]))
            paths = weighed.paths
            ends_b = np.sort([paths.b[paths.first], paths.b[paths.last]], axis=0)
            covered[:, rows][:, found] = paths.a[paths.first], paths.a[paths.last], *ends_b
            yield from listed(notes, weighed)
        if rounds_left:
            low_a, high_a, low_b, high_b = covered[:, np.cumsum(leads) - 1]
            inside = (
                (low_a <= waiting.a) & (waiting.a < high_a) & (low_b <= waiting.b) & (waiting.b <= high_b)
            )
            waiting = waiting.pick(~leads & ~inside)


def _affordable(notes: Notes, seeds: Seeds, leads: Flags, reach: Ints) -> Ints:
    """All the seeds, but where two long lines repeat one figure: each of its returns would meet every other.

    There, only the best seed of each different opening is kept, so that a second theme still has one.
    """
    pair = np.cumsum(leads) - 1
    crowded = np.bincount(pair)[pair] * reach > _MOST_WALKED
    rows = np.flatnonzero(crowded)
    if len(rows):
        steps = (notes.codes.interval[seeds.a[rows] + step] for step in range(1, SEED_STEPS + 1))
        rows = np.sort(rows[np.unique([pair[rows], *steps], axis=1, return_index=True)[1]])
        earlier_kept = np.arange(len(rows)) - np.searchsorted(pair[rows], pair[rows])
        crowded[rows[earlier_kept * reach[rows] < 2 * _MOST_WALKED]] = False
    return np.flatnonzero(~crowded)


def _sizes(notes: Notes, search: Search, seeds: Seeds) -> Sizes:
    a, b = notes.line[seeds.a], notes.line[seeds.b]
    m, n = np.log2(search.chances(a, b) if search.chances else (notes.size[a], notes.size[b]))
    long = (notes.count[a] > SHORT_LINE).astype(np.intp) + (notes.count[b] > SHORT_LINE)
    return Sizes(long, np.minimum(m, n), np.maximum(m, n))


def _promising(notes: Notes, search: Search) -> Seeds:
    """The seeds that pass a glance, by pair of lines and form, the best first."""
    kept, worths = [], []
    for seeds in _regrouped(seeds_of(notes, search.meetings, search.rank, turned=search.turned)):
        timed = notes.timed[notes.line[seeds.a]] & notes.timed[notes.line[seeds.b]]
        bar = bars(timed, _sizes(notes, search, seeds))
        worth = glance(notes, seeds)
        passed = worth >= bar.score + bar.halving * min(search.least_lead, 0) - _SLACK[timed.astype(np.intp)]
        kept.append(seeds.pick(passed))
        worths.append(worth[passed])
    seeds = _joined(kept)
    a, b, form = seeds
    return seeds.pick(np.lexsort((b, a, -np.concatenate([[], *worths]), form, notes.line[b], notes.line[a])))


def _regrouped(pieces: Iterable[Seeds]) -> Iterator[Seeds]:
    """The seeds in batches that are worth a call and fit the processor's cache."""
    held: list[Seeds] = []
    for piece in pieces:
        held.append(piece)
        while sum(len(some.a) for some in held) >= _GLANCE_BATCH:
            seeds = _joined(held)
            yield seeds.pick(slice(_GLANCE_BATCH))
            held = [seeds.pick(slice(_GLANCE_BATCH, None))]
    if len((seeds := _joined(held)).a):
        yield seeds


def _joined(pieces: list[Seeds]) -> Seeds:
    nothing = Seeds(*np.zeros((3, 0), dtype=np.int8))
    return Seeds(*map(np.concatenate, zip(nothing, *pieces, strict=True)))


def _followed(notes: Notes, search: Search, seeds: Seeds) -> tuple[Ints, Weighed]:
    a, b = notes.line[seeds.a], notes.line[seeds.b]
    bits = search.commoner(a, b) if search.commoner else np.zeros(len(a))
    rows, weighed = weigh(notes, walk(notes, seeds), _sizes(notes, search, seeds), search.least_lead + bits)
    return rows, weighed._replace(lead=weighed.lead - bits[rows])


def listed(notes: Notes, weighed: Weighed) -> Iterator[Alignment]:
    """A move over as many notes in one line as in the other pairs those notes too: they are changed notes."""
    paths, first = weighed.paths, weighed.paths.first
    step_b, pairs = paths.b - earlier(paths.b), paths.answered
    back = -ranges(1 - pairs, pairs)
    in_a = notes.depth[np.repeat(paths.a, pairs) - back].tolist()
    in_b = notes.depth[np.repeat(paths.b, pairs) - back * np.repeat(np.sign(step_b), pairs)].tolist()
    stops = np.cumsum(pairs)[paths.last]
    rarity = ALIGNMENT_RARITY * np.exp2(np.minimum(weighed.lead, _MOST_LEAD).round(2))
    lines = notes.line[paths.a[first]], notes.line[paths.b[first]]
    columns = (*lines, earlier(stops), stops, paths.form, rarity.round(), weighed.doubtful)
    for a, b, start, stop, *rest in zip(*(column.tolist() for column in columns), strict=True):
        yield Alignment(a, b, tuple(in_a[start:stop]), tuple(in_b[start:stop]), *rest)
