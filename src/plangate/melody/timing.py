"""Put played-in notes on the beat grid.

Notes struck together become one chord. The part's constant lag is taken off. Each beat then takes the
division that best explains its notes, given how loosely the part is played and which divisions it favours.
A part that follows no grid, having been played without a click, keeps its own timing.
"""

import numpy as np
from numpy.typing import NDArray

from plangate.melody.sheet import BEAT

Ticks = NDArray[np.int64]
Beats = NDArray[np.float64]

_DIVISIONS = np.array([1, 2, 4, 3, 6, 8, 12])
_USUAL_SHARES = np.array([0.35, 0.35, 0.22, 0.05, 0.015, 0.012, 0.003])
_CHORD_SECONDS = 0.06
_CHORD_BEATS = 0.115
_NEVER = 1e9


def quantise(onsets: Ticks, durations: Ticks, tempo: float) -> Ticks:
    """New onsets for the notes of one part, which come in order of onset and keep that order."""
    if not np.any((onsets % (BEAT // 8) != 0) & (onsets % (BEAT // 12) != 0)):
        return onsets
    gaps = np.diff(onsets)
    spread = BEAT * min(_CHORD_BEATS, _CHORD_SECONDS * max(tempo, 100) / 60)
    # However fast a run is, each of its notes is let go soon after the next is struck.
    held_together = np.minimum(durations[:-1] - gaps, durations[1:]) > 1.5 * gaps
    chords = np.concatenate([[0], np.cumsum((gaps > 0) & ~((gaps <= spread) & held_together))])
    times = np.bincount(chords, onsets) / np.bincount(chords) / BEAT
    apart = np.concatenate([[True], ~held_together[np.diff(chords) > 0]])
    snapped = np.maximum.accumulate(np.maximum(_snap(times, apart), 0))
    return np.asarray(np.rint(snapped * BEAT)[chords], dtype=np.int64)


def _snap(times: Beats, apart: NDArray[np.bool_]) -> Beats:
    """`apart` marks the times that must not fall together with the one before."""
    grids = np.array([2, 4, 3, 6, 8])
    pulls = np.exp(2j * np.pi * grids[:, None] * times).mean(axis=1)
    best = int(np.abs(pulls).argmax())
    pull = float(np.abs(pulls[best]))
    if pull < 0.3:
        return times
    looseness = np.sqrt(-2 * np.log(min(pull, 1.0))) / (2 * np.pi * grids[best])
    lag = np.angle(pulls[best]) / (2 * np.pi * grids[best])
    if abs(lag) > 2 * looseness / np.sqrt(len(times)):
        times = times - lag
    nearest = np.rint(_DIVISIONS[:, None] * times) / _DIVISIONS[:, None]
    errors = nearest - times
    sigma = np.clip(1.25 * np.sqrt(np.mean(np.minimum(errors[2] ** 2, errors[3] ** 2))), 0.012, 0.07)

    costs = (errors / sigma) ** 2 / 2 + np.log(_DIVISIONS)[:, None] / 2
    costs[:, 1:] += (np.diff(nearest) == 0) * np.where(apart[1:], _NEVER, 1.0)
    # A downbeat that comes early still belongs to its own beat.
    new_beat = np.diff(np.floor(times + 0.15), prepend=-9) > 0
    by_beat = np.add.reduceat(costs, np.flatnonzero(new_beat), axis=1)
    first_choice = (by_beat - np.log(_USUAL_SHARES)[:, None]).argmin(axis=0)
    shares = np.bincount(first_choice, minlength=len(_DIVISIONS)) + 8 * _USUAL_SHARES
    choice = (by_beat - np.log(shares)[:, None]).argmin(axis=0)[np.cumsum(new_beat) - 1]
    snapped = nearest[choice, np.arange(len(times))]

    clash = np.concatenate([[False], (np.diff(snapped) <= 0) & apart[1:]])
    clash[:-1] |= clash[1:]
    return np.asarray(np.where(clash, times, snapped))
