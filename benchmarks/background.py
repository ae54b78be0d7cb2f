"""Fit the background model: how likely each interval and note length is, and what each echo weighs."""

import numpy as np

from benchmarks.tunes import Tune
from plangate.match.arrays import earlier
from plangate.match.notes import Notes
from plangate.match.steps import DEGREES, INTERVALS, RATIOS
from plangate.match.surprise import BIT, MEMORY, STATES, UNIT, echoes_of

# A context's counts are mixed with this many draws from the shorter context's model.
PRIOR_DRAWS = 30
ROUNDS = 40
CELLS = MEMORY * STATES + 1


def fit(styles: list[tuple[list[Tune], float]]) -> dict[str, object]:
    """The frozen tables by name, from each style's tunes and its share."""
    notes = Notes([tune for tunes, _ in styles for tune in tunes])
    style = np.repeat(np.arange(len(styles)), [len(tunes) for tunes, _ in styles])[notes.line]
    # Repeats are left out, or one long ostinato would teach the model its own figure.
    sizes = np.bincount(style[notes.fresh])
    count = notes.fresh * (np.array([share for _, share in styles]) * sizes.sum() / sizes)[style]
    codes, depth = notes.codes, notes.depth
    intervals, melodic = _mixture(
        codes.interval_cells(),
        (DEGREES, INTERVALS, INTERVALS),
        count * (codes.interval > 0),
        [echoes_of(notes.pitch, depth), echoes_of(codes.degree, depth - 1)],
    )
    ratios, rhythmic = _mixture(
        codes.ratio_cells(), (RATIOS,) * 3, count * (codes.ratio > 0), [echoes_of(codes.length, depth - 1)]
    )
    return {
        "INTERVAL_BITS": _hex(intervals),
        "RATIO_BITS": _hex(ratios),
        "ECHO_WEIGHTS": tuple(tuple(np.rint(row * UNIT).astype(int).tolist()) for row in melodic + rhythmic),
        "WORD_DEGREE_BITS": _hex(_after_one(codes.degree, DEGREES, count)),
        "WORD_RATIO_BITS": _hex(_after_one(codes.ratio, RATIOS, count)),
    }


def _mixture(cells, shape, count, memories):
    """Maximum likelihood, by multiplicative updates of the echoes' weights."""
    used = np.flatnonzero(count)
    cells, count = cells[used], count[used]
    memories = [(cell[:, used].astype(np.intp), right[:, used]) for cell, right in memories]
    weights = [np.append(0, np.full(CELLS - 1, 0.02)) for _ in memories]
    unexplained = count
    for _ in range(ROUNDS):
        table = _smoothed(np.bincount(cells, unexplained, np.prod(shape)).reshape(shape))
        at_large = table.ravel()[cells]
        chance, total = at_large.copy(), np.ones(len(cells))
        for weight, (cell, right) in zip(weights, memories, strict=True):
            chance += (weight[cell] * right).sum(axis=0)
            total += weight[cell].sum(axis=0)
        for weight, (cell, right) in zip(weights, memories, strict=True):
            earned = np.bincount(cell.ravel(), (right * (count / chance)).ravel(), CELLS)
            spent = np.bincount(cell.ravel(), np.tile(count / total, MEMORY), CELLS)
            weight *= (earned + 1) / (spent + 1)
        unexplained = count * at_large / chance
    return table, weights


def _after_one(codes, size, count):
    """Each code's chance after the one before it. Row 0 holds its chance anywhere."""
    seen = np.bincount(earlier(codes).astype(int) * size + codes, count, size * size).reshape(size, size)
    seen[0] = seen.sum(axis=0)
    return _smoothed(seen)


def _smoothed(counts):
    counts[..., 0] = 0
    chance = np.full(counts.shape[-1], 1 / counts.shape[-1])
    for dropped in range(counts.ndim - 1, -1, -1):
        seen = counts.sum(axis=tuple(range(dropped)))
        chance = (seen + PRIOR_DRAWS * chance) / (seen.sum(axis=-1, keepdims=True) + PRIOR_DRAWS)
    return chance


def _hex(chance) -> str:
    return np.rint(np.minimum(-np.log2(chance), 12) * BIT).astype(np.uint8).tobytes().hex()
