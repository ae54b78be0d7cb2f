"""How alike two tunes are from end to end. This ranks pairs for `compare`, and never gates.

Variants of one tune may share no passage that is rare by itself, yet keep the same pitches on the same strong
beats throughout. So the two are brought into one key, and each in turn is explained by the other: every note is
paired or skipped, and at a price the reading may jump, as when only one of them repeats a phrase. A pair of notes
scores for closeness in pitch, more so on long and strong notes, and pays for differing in length and in metric
weight. Metre is inferred from the onsets, since plans have no barlines. The worse of the two readings counts.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from plangate.match.arrays import Floats, Ints, batches
from plangate.match.types import Line

MOST_NOTES = 96
"""Only a tune's opening is read. What long cues share later on is for the local search to find."""

# Prices, where a perfect match of pitch earns 32.
_MATCH = 32
_NEAR, _FAR = 15, 8
_PAIRED = 8
_REPEATED = 3
_NO_RHYTHM = 20
_LENGTH = 9
_ACCENT = 21
_WEIGHT_BY_LENGTH = 0.15
_WEIGHT_BY_ACCENT = 0.15
_SKIP = 15
_SKIP_BY_LENGTH = 0.8
_LATE_START = 15
_JUMP = 160
_NEVER = 3000

_KEYS = 3
_SHIFTS = np.arange(-7, 8, dtype=np.int16)
_COMPASS = 24
_CELLS = 1 << 22
_TICKS = 12
_BARS = slice(2 * _TICKS, 8 * _TICKS + 1)
_PERIODS = 4


class _Tunes(NamedTuple):
    """A row for each note and a column for each tune. All but pitch are already at their prices."""

    pitch: Ints
    length: Ints
    accent: Ints
    weight: Ints
    paired: Ints
    skip: Ints

    def pick(self, tunes: Ints, notes: int) -> "_Tunes":
        return _Tunes(*(plane[:notes].take(tunes, axis=1) for plane in self))


def resemblance(lines: Sequence[Line], a: Ints, b: Ints) -> Floats:
    """For each pair of lines, about 1 if they are one tune, and near 0 if they are nothing alike."""
    count = np.array([min(len(line.pitches), MOST_NOTES) for line in lines], dtype=np.intp)
    timed = np.array([len(line.onsets) > 0 for line in lines], dtype=np.int16)
    tunes, time_on = _laid_out(lines, count)
    scores = np.zeros(len(a))
    # The shorter is always a, so that pairs of like size share a batch.
    a, b = np.where(count[a] > count[b], (b, a), (a, b))
    order = np.lexsort((count[a], count[b] // 8))
    order = order[count[a[order]] > 1]
    for rows in batches(count[b[order]] * (count[b[order]] + 32), _CELLS):
        if len(some := order[rows]):
            i, j, m, n = a[some], b[some], count[a[some]], count[b[some]]
            x, y = tunes.pick(i, m.max()), tunes.pick(j, n.max())
            pairs = _pair_scores(x, y, _shifts(time_on[:, i], time_on[:, j]), timed[i] * timed[j])
            one, other = _explained(pairs, x, y, m, n), _explained(pairs.swapaxes(0, 1), y, x, n, m)
            scores[some] = np.minimum(one, other) / (_MATCH + 2 * _PAIRED)
    return scores


def _laid_out(lines: Sequence[Line], count: Ints) -> tuple[_Tunes, Ints]:
    """The tunes, and the share of its time that each spends on each pitch."""
    planes = np.zeros((len(_Tunes._fields), count.max(initial=0), len(lines)), dtype=np.int16)
    time_on = np.zeros((2 * _COMPASS + 1, len(lines)), dtype=np.int16)
    for column in np.flatnonzero(count > 1).tolist():
        pitch, onsets = np.array(lines[column].pitches[:MOST_NOTES]), lines[column].onsets[:MOST_NOTES]
        pitch -= np.sort(pitch)[len(pitch) // 2]
        length, accent = _rhythm(np.array(onsets)) if onsets else np.zeros((2, len(pitch)))
        weight = 16 * np.maximum(1 + _WEIGHT_BY_LENGTH * length + _WEIGHT_BY_ACCENT * accent, 0.2)
        paired = _PAIRED - _REPEATED * (np.diff(pitch, prepend=1000) == 0)
        skip = _SKIP * np.exp2(_SKIP_BY_LENGTH * length)
        planes[:, : len(pitch), column] = np.rint(
            (pitch, length * _LENGTH, accent * _ACCENT, weight, paired, skip)
        )
        spent = np.bincount(np.clip(pitch, -_COMPASS, _COMPASS) + _COMPASS, np.exp2(length / 2), len(time_on))
        time_on[:, column] = np.rint(spent / spent.sum() * 10_000)
    return _Tunes(*planes), time_on


def _rhythm(onsets: Floats) -> tuple[Floats, Floats]:
    """Each note's length in doublings from the usual, and its metric weight in standard deviations."""
    lengths = np.diff(onsets)
    by_size = np.sort(lengths)
    # The last note has no next onset. It ends a phrase, so it is taken to be a long one.
    lengths = np.append(lengths, by_size[len(lengths) * 19 // 20]) / max(by_size[len(lengths) // 2], 1e-9)
    lengths = np.clip(lengths.round(4), 1 / 8, 8)
    ticks = np.rint((np.cumsum(lengths) - lengths) * _TICKS).astype(np.intp)
    stress = np.sqrt(lengths)
    # The spans of time after which the rhythm recurs are its bars and beats.
    spans = np.bincount(np.abs(ticks[:, None] - ticks).ravel(), np.outer(stress, stress).ravel())
    recurs = spans / np.maximum(1 - np.arange(len(spans)) / len(spans), 0.3)
    accent = np.zeros(len(onsets))
    for period in np.argsort(-recurs[_BARS], kind="stable")[:_PERIODS] + _BARS.start:
        phases = np.bincount(ticks % period, stress)
        accent += phases[ticks % period] / phases.max() * recurs[period]
    doublings = np.log2(lengths)
    return doublings - doublings.mean(), (accent - accent.mean()) / (
        accent.std() + accent.mean() / 100 + 1e-9
    )


def _shifts(ours: Ints, theirs: Ints) -> Ints:
    """The transpositions of ours under which the two spend most time on the same pitches."""
    padded = np.pad(theirs, ((_SHIFTS[-1],) * 2, (0, 0)))
    overlap = np.array(
        [np.minimum(ours, padded[at : at + len(ours)]).sum(axis=0) for at in range(len(_SHIFTS))]
    )
    best: Ints = _SHIFTS[np.argsort(-overlap, axis=0, kind="stable")[:_KEYS]]
    return best


def _pair_scores(x: _Tunes, y: _Tunes, shifts: Ints, timed: Ints) -> Ints:
    """By note of x, note of y, key and pair. A note of x at a time stays in the processor's cache."""
    ours, theirs = x.pitch[:, None] + shifts, np.repeat(y.pitch[:, None], _KEYS, axis=1)
    paired, floor = x.paired - _NO_RHYTHM * (1 - timed), np.full_like(theirs, -_MATCH)
    x, y = (tunes._replace(length=tunes.length * timed, accent=tunes.accent * timed) for tunes in (x, y))
    scores: Ints = np.empty((len(ours), *theirs.shape), dtype=np.int16)
    for note, row in enumerate(scores):
        apart = np.abs(theirs - ours[note])
        np.maximum(_MATCH - _NEAR * apart, np.maximum(-_FAR * apart, floor), out=row)
        row *= (y.weight + x.weight[note])[:, None]
        row >>= 5
        unlike = np.abs(y.length - x.length[note]) + np.abs(y.accent - x.accent[note])
        row += (y.paired + paired[note] - unlike)[:, None]
    return scores


def _explained(pairs: Ints, x: _Tunes, y: _Tunes, m: Ints, n: Ints) -> Floats:
    """The best score for each note of x, read against y. Between two notes, it may pass over two of y's."""
    columns = np.arange(pairs.shape[1], dtype=np.int16)[:, None, None]
    past_end, skip_y = (columns >= n) * np.int16(_NEVER), y.skip[:, None]
    best = np.repeat(-np.minimum(columns * _LATE_START, _JUMP) - past_end, _KEYS, axis=1)
    total = np.zeros(len(m))
    for row, scores in enumerate(pairs):
        jumped = best.max(axis=0) - _JUMP
        np.maximum(best, jumped, out=best)
        arriving = np.concatenate([best[:1] if row == 0 else jumped[None], best[:-1]])
        for _ in (1, 2):
            np.maximum(arriving[2:], arriving[1:-1] - skip_y[1:-1], out=arriving[2:])
        best = np.maximum(arriving + scores - past_end, best - x.skip[row])
        if len(ending := np.flatnonzero(m == row + 1)):
            total[ending] = best[..., ending].max(axis=(0, 1))
    return total / m
