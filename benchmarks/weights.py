"""Fit what each term of a path weighs, and the score that unrelated lines of each size reach."""

import random
from typing import NamedTuple

import numpy as np

from benchmarks import generated, plants
from benchmarks.tunes import Tune, kin
from plangate.match.arrays import opens
from plangate.match.constants import ALIGNMENT_RARITY
from plangate.match.notes import SHORT_LINE, Notes
from plangate.match.seeds import Meeting, Seeds, seeds_of
from plangate.match.surprise import BIT
from plangate.match.terms import Reading, read
from plangate.match.walk import Paths, glance, walk
from plangate.match.weigh import POINT, WEIGHT, best_spans, tally_of

# The sizes of the two lines and of the planted passage.
TRIALS = ((8, 8, 8), (12, 12, 12), (16, 16, 10), (10, 200, 10), (60, 60, 12), (200, 200, 16))
KINDS = (
    *plants.ALTERATIONS,
    "literal",
    "literal",
    "mixed, time not kept",
    "mode and mixed",
    "rough",
    "rough",
)
PLANTS = 3600
# By how many of the two lines are long: the sizes at which unrelated pairs are measured.
SIZES = (
    ((6, 6), (8, 8), (12, 12), (16, 16), (24, 24)),
    ((8, 50), (16, 50), (8, 200), (16, 200)),
    ((32, 32), (60, 60), (120, 120), (200, 200)),
)
# The share of the shipped rate that each kind may spend, without rhythm and with. A head cell meets the other
# cue's lines in both directions. Two cells with rhythm have evidence to spare, and other rules judge them too.
RATES = np.array([[1, 1 / 2, 1], [1 / 2, 1 / 2, 1]]) / ALIGNMENT_RARITY
EXCERPTS, FIT_EXCERPTS = 900, 450
# Where the fit starts, and what it is drawn back to: the walker's own prices, in points.
PRIOR = {
    **dict.fromkeys(
        ("step", "lesser surprise", "greater surprise", "in time", "lesser rhythm", "greater rhythm"), 0.5
    ),
    **dict.fromkeys(("semitone", "first semitone", "semitone drift", "split", "changed by an octave"), -2),
    **dict.fromkeys(("out of time", "still out of time", "edit out of time"), -1.5),
    **dict.fromkeys(("octave", "changed a little", "added"), -4),
    **dict.fromkeys(("astray", "changed by a leap", "wide edit"), -7),
}
# Every plant has edits and most fill a cell, so a free fit would count an edit as evidence, and lean on the ends.
CEILING = {
    **dict.fromkeys(("split", "changed by an octave"), -1),
    **dict.fromkeys(("added", "edit on edit"), -2),
    **dict.fromkeys(("opens a cell", "opens both cells", "closes a cell", "closes both cells"), 2.25),
    "wide edit": -5,
    "semitone": -0.5,
    "rare step": 1.25,
    "edit out of time": 0,
}
# The fit looks at the scores within this many points of what one unrelated pair in a thousand reaches.
FIT_RATE, FIT_WIDTH = 1e-3, 15
MISSED = 0.08
PULL = 3.0
FIT_ROUNDS = 9


class Style(NamedTuple):
    tunes: list[Tune]
    share: float


class Sample(NamedTuple):
    """The paths of some pairs of lines, and which pair each is of."""

    paths: Paths
    reading: Reading
    pair: np.ndarray
    pairs: int
    sizes: tuple[float, float]
    """log2 of the mean size of the lines on each side."""

    def best(self, weights: dict[str, int]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each pair's best score in points, with the ends of its passage."""
        score, span = best_spans(self.paths, tally_of(self.reading, weights))
        rows = np.lexsort((-score, self.pair))
        rows = rows[opens(self.pair[rows])]
        return score[rows] / POINT, span.first[rows], span.last[rows]

    def amounts(self, names: list[str], first: np.ndarray, last: np.ndarray) -> np.ndarray:
        running = {name: np.cumsum(term) for name, term in (self.reading.pitch | self.reading.rhythm).items()}
        found = {name: total[last] - total[first] for name, total in running.items()}
        found |= {name: term[first] for name, term in self.reading.opening.items()}
        found |= {name: term[last] for name, term in self.reading.closing.items()}
        return np.array([found[name] for name in names]).T / BIT


class _Group(NamedTuple):
    sample: Sample
    trial: int
    label: int
    count: float


def fit_weights(styles: list[Style], *, timed: bool) -> dict[str, int]:
    """Logistic regression of planted copies against unrelated pairs. Each round picks the best passages anew.

    At each size all styles meet one bar, so the weights must make up for a style in which luck is common.
    """
    rows = []
    for number, sizes in enumerate(TRIALS):
        for tunes, share in styles:
            strangers = unrelated(tunes, sizes[:2], timed, FIT_EXCERPTS)
            rows.append(_Group(strangers, number, 0, share * MISSED * PLANTS / (FIT_RATE * strangers.pairs)))
            rows.append(_Group(planted(tunes, sizes, timed, int(PLANTS * share)), number, 1, 1))
    reading = rows[0].sample.reading
    names = [*reading.pitch, *(reading.rhythm if timed else ()), *reading.opening, *reading.closing]
    prior = np.array([PRIOR.get(name, 0) for name in names], dtype=float)
    ceiling = np.array([CEILING.get(name, np.inf) for name in names])
    points, pull = prior, np.full(len(names), PULL)
    leading = [row.sample for row in rows[:: 2 * len(styles)]]
    bars = np.array([reached(one.best(_whole(names, points))[0], FIT_RATE * one.pairs) for one in leading])
    for _ in range(FIT_ROUNDS):
        table = np.vstack([_near_the_bar(row, names, points, bars) for row in rows])
        fitted = _logistic(table, np.append(points, bars), np.append(prior, bars), pull)
        prior, pull = np.where(fitted[: len(names)] > ceiling, (ceiling, pull + 1e5), (prior, pull))
        points, bars = np.split(0.4 * np.append(points, bars) + 0.6 * fitted, [len(names)])
    return _whole(names, np.minimum(points, ceiling))


def _near_the_bar(group: _Group, names: list[str], points: np.ndarray, bars: np.ndarray) -> np.ndarray:
    """A row for each pair: its amounts, which bar it meets, its label and its count."""
    score, first, last = group.sample.best(_whole(names, points))
    near = np.abs(score - bars[group.trial]) < FIT_WIDTH
    fixed = np.tile([*-np.eye(len(bars))[group.trial], group.label, group.count], (near.sum(), 1))
    return np.hstack([group.sample.amounts(names, first[near], last[near]), fixed])


def fit_bars(
    styles: list[Style], weights: dict[str, int], *, timed: bool
) -> tuple[list[tuple[float, ...]], int]:
    """For each number of long lines: the bar's base and slopes by size, and its halving. Also the pairs used.

    A line is fitted through each style's percentiles, and the bar holds the rate over the styles by their shares.
    """
    bars, pairs = [], 0
    for level, (sizes, rate) in enumerate(zip(SIZES, RATES[int(timed)], strict=True)):
        measured = []
        for tunes, _ in styles:
            samples = [unrelated(tunes, size, timed) for size in sizes]
            pairs += sum(sample.pairs for sample in samples)
            measured.append(np.array([_tail(one, weights, rate) for one in samples if one.pairs * rate >= 2]))
        # The slopes come from the first style, which has pairs enough at every size.
        smaller, larger, at, _ = measured[0].T
        if level == 1:
            slopes = np.linalg.lstsq(np.array([smaller, larger, np.ones(len(at))]).T, at)[0][:2]
        else:
            slopes = np.repeat(np.polyfit(smaller + larger, at, 1)[0], 2)
        shares = np.array([share for _, share in styles])
        bases = np.array([np.mean(rows[:, 2] - rows[:, :2] @ slopes) for rows in measured])
        halving = shares @ [rows[:, 3].mean() for rows in measured]
        base = halving * np.log2(shares @ np.exp2(bases / halving))
        bars.append(tuple(round(float(value), 2) for value in (base, *slopes, halving)))
    return bars, pairs


def _tail(sample: Sample, weights: dict[str, int], rate: float) -> tuple[float, ...]:
    scores = sample.best(weights)[0]
    at, below = (reached(scores, times * rate * sample.pairs) for times in (1, 8))
    return *sample.sizes, at, (at - below) / 3


def reached(scores: np.ndarray, pairs: float) -> float:
    """The score that this many pairs pass."""
    return np.sort(scores)[::-1][min(int(pairs), len(scores) - 1)]


def planted(tunes: list[Tune], sizes: tuple[int, int, int], timed: bool, copies: int) -> Sample:
    rng = random.Random(repr(sizes))
    lines = [line for at in range(copies) for line in plants.trial(tunes, sizes, KINDS[at % len(KINDS)], rng)]
    number = np.arange(len(lines))
    return _sample(lines, number % 2 == 0, number % 2 == 1, number[:, None] // 2 == number // 2, timed)


def unrelated(tunes: list[Tune], sizes: tuple[int, ...], timed: bool, most: int = EXCERPTS) -> Sample:
    sides = [excerpts(tunes, size)[:most] for size in dict.fromkeys(sizes)]
    lines = [line for side in sides for line in side]
    left = np.arange(len(lines)) < len(sides[0])
    group = np.unique([kin(line) for line in lines], return_inverse=True)[1]
    # Generated tunes meet only those of their own kind, with which they have most in common.
    kind = np.unique([line.album * (line.album in generated.KINDS) for line in lines], return_inverse=True)[1]
    allowed = (group[:, None] != group) & (kind[:, None] == kind)
    return _sample(lines, left, ~left if len(sides) > 1 else left, allowed, timed)


def excerpts(tunes: list[Tune], size: int) -> list[Tune]:
    """The openings, which have clichés of their own, and then later stretches that don't overlap."""
    gap = max(size, 2 * SHORT_LINE)
    cuts = [tune.cut(start, size) for start in range(0, 8 * gap, gap) for tune in tunes]
    return [cut for cut in cuts if len(cut.pitches) >= size * 0.6]


def _sample(lines: list[Tune], left, right, allowed, timed: bool) -> Sample:
    notes = Notes(lines if timed else [line.untimed() for line in lines])
    allowed = np.triu(allowed & left[:, None] & right, 1)
    kept = []
    for seeds in seeds_of(notes, [Meeting(left, right)], np.arange(len(lines)), turned=False):
        seeds = seeds.pick(allowed[notes.line[seeds.a], notes.line[seeds.b]])
        size = np.log2(notes.size[notes.line[seeds.a]] * notes.size[notes.line[seeds.b]])
        kept.append(seeds.pick(glance(notes, seeds) >= size * (1.5 if timed else 1.25) - 1))
    paths = walk(notes, Seeds(*map(np.concatenate, zip(*kept, strict=True))))
    pair = notes.line[paths.a[paths.first]] * len(lines) + notes.line[paths.b[paths.first]]
    sizes = np.log2(notes.size[left].mean()), np.log2(notes.size[right].mean())
    return Sample(paths, read(notes, paths), pair, int(allowed.sum()), sizes)


def _logistic(rows: np.ndarray, points: np.ndarray, prior: np.ndarray, pull: np.ndarray) -> np.ndarray:
    """Newton's method. A point is half a unit of log odds."""
    amounts, label, count = rows[:, :-2] / 2, rows[:, -2], rows[:, -1]
    pull = np.pad(pull, (0, len(points) - len(pull)), constant_values=1e-3)
    for _ in range(6):
        chance = 1 / (1 + np.exp(-amounts @ points))
        curve = (amounts.T * (count * chance * (1 - chance))) @ amounts + np.diag(pull)
        slope = amounts.T @ (count * (chance - label)) + pull * (points - prior)
        points = points - 0.7 * np.linalg.solve(curve, slope)
    return points


def _whole(names: list[str], points: np.ndarray) -> dict[str, int]:
    return dict(zip(names, np.rint(points * WEIGHT).astype(int).tolist(), strict=True))
