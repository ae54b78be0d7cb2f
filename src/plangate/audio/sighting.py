"""The places where a line fits a recording best, in its own rhythm or in any."""

from collections.abc import Iterator, Sequence

import numpy as np

from plangate.audio import chain
from plangate.audio.partials import FRAMES_A_SECOND
from plangate.audio.salience import Recording
from plangate.audio.signs import Sighting, weigh
from plangate.audio.steps import Step, rows_of, written_lengths

_SLACK = 0.15
_QUICKEST_NOTE = 2.0
_SLOWEST_NOTES = 2.5 * FRAMES_A_SECOND
_LAST_NOTE = chain.ANY_GAP[1:6:2]


def sightings(recording: Recording, steps: Sequence[Step], beats: Sequence[float]) -> Iterator[Sighting]:
    """Yield places from the best score down. `beats` are the frames a beat to try; with none, rhythm is free."""
    timings = _rhythms(steps, beats) if beats else [_any_rhythm(steps)]
    if not timings or not recording.frames:
        return
    table, rows = chain.evidence(recording), rows_of(steps)
    by_timing = np.array([chain.slide(table, rows, timing) for timing in timings])
    scores = by_timing.max(axis=0) / (chain.FULL * len(steps))
    if not (sounding := scores[scores > 0]).size:
        return
    background = max(float(np.quantile(sounding, 0.25)), 0.1)
    while scores[start := int(scores.argmax())] > 0:
        path = chain.trace(table, rows, timings[by_timing[:, start].argmax()], start)
        yield weigh(recording, steps, path, in_rhythm=bool(beats))._replace(background=background)
        # The same notes fit again from a little earlier or later.
        reach = max((path.frames[-2] - start) // 3, path.frames[1] - start, 6)
        scores[max(start - reach, 0) : start + reach] = 0


def in_rhythm(steps: Sequence[Step], beat: float, slack: float = _SLACK) -> chain.Timing:
    return [*([chain.gap_near(frames, slack)] for frames in written_lengths(steps) * beat), _LAST_NOTE]


def _any_rhythm(steps: Sequence[Step]) -> chain.Timing:
    shortest = (min(3 * len(step.notes), chain.LENGTHS[-1]) for step in steps[:-1])
    return [*([gap for gap in chain.ANY_GAP if gap.most >= least] for least in shortest), _LAST_NOTE]


def _rhythms(steps: Sequence[Step], beats: Sequence[float]) -> list[chain.Timing]:
    lengths = written_lengths(steps)
    # One grace note may be quicker than a frame; a quarter of the line may not.
    quick = np.quantile(lengths, 0.25)
    typical = np.median(lengths / [len(step.notes) for step in steps[:-1]])
    return [
        in_rhythm(steps, beat)
        for beat in beats
        if quick * beat >= _QUICKEST_NOTE and typical * beat <= _SLOWEST_NOTES
    ]
