"""Propose a head cell: the phrase by which a listener would know a melody.

Each stretch of 6 to 12 notes is weighed. It gains by coming back after other music, by starting and ending
where phrases do, by coming early, and by a shape of its own. It loses by being a vamp, which comes back at
once, or a stock figure, such as a scale or a broken chord, which any cue might hold. The choice rests on the
one melody alone, so that a true reprise is never hidden by steering two cues apart.
"""

import functools
import math
from collections import defaultdict
from itertools import accumulate, groupby, pairwise
from statistics import median

from plangate.match.constants import FEWEST_SHARED_NOTES
from plangate.match.run import intervals
from plangate.melody import Melody

_LENGTHS = {6: -1.2, 7: -0.7, 8: -0.2, 9: -0.1, 10: 0.0, 11: -0.1, 12: -0.2}
"""What each length is worth. Short cells meet by chance, and long ones are hard to read."""
_NOTES_SEARCHED = 2_000
_VAMP_NOTES = 16
_VAMP_BEATS = 8
_LONG_SILENCE = 4
_TRIADS = [{(root + step) % 12 for step in (0, third, 7)} for root in range(12) for third in (3, 4)]


def propose(melody: Melody) -> range | None:
    """The notes of the head cell; None when the melody holds nothing but stock figures."""
    pitches = melody.pitches[:_NOTES_SEARCHED]
    if len(pitches) < FEWEST_SHARED_NOTES:
        return None
    steps = intervals(pitches)
    gaps = [b - a for a, b in pairwise(melody.onsets[: len(pitches)] or range(len(pitches)))]
    breaths, vamped = _breaths(melody, gaps), _vamped(steps, gaps)
    # A vamp of any length leaves the tune after it as early as it would have been.
    waited = list(accumulate((1 - share for share in vamped), initial=0.0))
    best, most = None, -math.inf
    for length, worth in (_LENGTHS if len(pitches) >= min(_LENGTHS) else {len(pitches): 0.0}).items():
        for shape, starts in _figures(steps, length).items():
            if (character := _character(shape)) is None:
                continue
            merit = worth + character + 1.6 * math.log2(min(_statements(starts, length), 3))
            merit -= 0.45 * math.log2(1 + waited[starts[0]] / 8)
            merit -= 6 * (1 - min(waited[start + length] - waited[start] for start in starts) / length)
            # A phrase is reached in more ways than one; the middle of a phrase is not.
            merit += 0.7 * (len({steps[start - 1] if start else None for start in starts}) > 1)
            for start in starts[:4]:
                stop = start + length
                own = merit + 2 * breaths[start] + 0.8 * breaths[stop] + _rhythm(gaps[start : stop - 1])
                if own > most:
                    first = next(at for at in starts if gaps[at : at + length - 1] == gaps[start : stop - 1])
                    best, most = range(first, first + length), own
    return best


def _figures(steps: tuple[int, ...], length: int) -> dict[tuple[int, ...], list[int]]:
    """Where each shape of `length` notes starts."""
    places = defaultdict(list)
    for start in range(len(steps) - length + 2):
        places[steps[start : start + length - 1]].append(start)
    return places


def _statements(starts: list[int], length: int) -> int:
    """How often a figure is heard, not counting a repeat that follows at once."""
    return 1 + sum(after - before >= length for before, after in pairwise(starts))


@functools.lru_cache(maxsize=4096)
def _character(shape: tuple[int, ...]) -> float | None:
    """How much a shape is its own; None for one that is all stock."""
    if len(set(shape)) < 2 or _is_scale(shape) or any(shape[lag:] == shape[:-lag] for lag in _lags(shape)):
        return None
    heights = [sum(shape[:at]) for at in range(len(shape) + 1)]
    classes = {height % 12 for height in heights}
    broken_chord = any(classes <= triad for triad in _TRIADS)
    variety = min(len(set(pairwise(shape))) / (len(shape) - 1), 0.9) + min(len(set(shape)), 6) / 6
    # Scales and turns are what unrelated tunes most often have in common.
    stepwise = max(
        (len(list(run)) for near, run in groupby(shape, lambda step: abs(step) <= 2) if near), default=0
    )
    # A wide leap is most often the seam between two voices.
    seams = sum(abs(step) > 12 for step in shape) + 0.3 * sum(abs(step) > 9 for step in shape)
    return 2 * variety + 0.6 * min(len(classes), 5) - 2 * broken_chord - 0.6 * max(stepwise - 3, 0) - seams


def _lags(shape: tuple[int, ...]) -> range:
    return range(1, min(len(shape) - 2, (len(shape) + 1) // 2) + 1)


def _is_scale(shape: tuple[int, ...]) -> bool:
    return set(shape) <= {1, 2} or set(shape) <= {-1, -2}


def _rhythm(gaps: list[float]) -> float:
    values = len({round(2 * math.log2(gap)) for gap in gaps})
    return 0.5 * min(values, 3) - 3 * (max(gaps) > max(_LONG_SILENCE, 4 * median(gaps)))


def _breaths(melody: Melody, gaps: list[float]) -> list[float]:
    """From 0 to 1, how plainly a phrase starts at each note, and after the last."""
    breaths = [1.0]
    for at, gap in enumerate(gaps, 1):
        usual = median(gaps[max(at - 5, 0) : at + 4])
        breath = 0.45 * max(math.log2(gap / usual), 0)
        if melody.durations:
            breath += 0.3 * (gap - melody.durations[at - 1] >= usual)
        if melody.beats:
            breath += 0.25 * (melody.beats[at] == 1) + (melody.parts[at] != melody.parts[at - 1])
        breaths.append(min(breath, 1))
    return [*breaths, 1.0]


def _vamped(steps: tuple[int, ...], gaps: list[float]) -> list[float]:
    """From 0 to 1, how far each note belongs to a figure of a bar or two that goes round and round."""
    vamped = [0.0] * (len(steps) + 1)
    for lag in range(1, _VAMP_NOTES + 1):
        start = 0
        for same, run in groupby(a == b for a, b in zip(steps, steps[lag:], strict=False)):
            size = len(list(run))
            stop = start + size + lag + 1
            if same and stop - start >= max(2 * lag, 8) and sum(gaps[start : start + lag]) <= _VAMP_BEATS:
                share = _plainness(steps[start : start + lag], gaps[start : start + lag])
                share *= 1 if start == 0 or stop - start >= 3 * lag else 0.5
                vamped[start:stop] = [max(share, old) for old in vamped[start:stop]]
            start += size
    return vamped


def _plainness(steps: tuple[int, ...], gaps: list[float]) -> float:
    """A theme may be repeated at once too. A vamp is short, even in rhythm, and keeps to a few notes."""
    few = len({height % 12 for height in accumulate(steps)}) <= 4
    return min(0.4 * (sum(gaps) <= _VAMP_BEATS / 2) + 0.4 * (max(gaps) < 1.2 * min(gaps)) + 0.4 * few, 1)
