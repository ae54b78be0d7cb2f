"""The two yardsticks for the alignment engine, each as a score for a pair of tunes."""

import functools
import math
from itertools import pairwise

import numpy as np
from music21 import note, search, stream
from music21.search import segment

from benchmarks.tunes import Tune


def run_excess(a: Tune, b: Tune) -> float:
    """The run rule's excess, taken over whole lines of any length."""
    ours, theirs = np.diff(a.pitches), np.diff(b.pitches)
    equal = ours[:, None] == theirs
    runs, varied, steps, longest = equal, np.zeros(len(ours), dtype=bool), 1, 0
    while runs.any():
        longest = steps if runs[varied].any() else longest
        runs = runs[:-1, :-1] & equal[steps:, steps:]
        varied = varied[:-1] | (ours[steps:] != ours[:-steps])
        steps += 1
    shares = np.unique(np.append(ours, theirs), return_counts=True)[1] / (len(ours) + len(theirs))
    return longest - math.log(equal.size) / -math.log(shares @ shares) if longest else -math.inf


def music21_ratio(a: Tune, b: Tune) -> float:
    """The best ratio that music21.search.segment finds, spelling intervals so that keys don't matter."""
    index = {
        "a": segments(a, search.translateIntervalsAndSpeed),
        "b": segments(b, search.translateIntervalsAndSpeed),
    }
    return max((row[-1] for row in segment.scoreSimilarity(index, minimumLength=5)), default=0)


@functools.cache
def segments(tune: Tune, algorithm=None) -> list[dict]:
    part = stream.Part()
    for pitch, (start, end) in zip(tune.pitches, pairwise((*tune.onsets, tune.onsets[-1] + 1)), strict=True):
        part.append(note.Note(pitch, quarterLength=max(round((end - start) * 48), 1) / 48))
    found, bars = segment.translateMonophonicPartToSegments(part, algorithm=algorithm)
    return [{"segmentList": found, "measureList": bars}]
