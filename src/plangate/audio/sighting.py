"""The places where a line fits a recording best, in its own rhythm or in any."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from plangate.audio import chain
from plangate.audio.network import LOWEST, PITCHES
from plangate.audio.partials import FRAMES_A_SECOND
from plangate.audio.salience import Recording
from plangate.audio.signs import Sighting, weigh
from plangate.audio.steps import Step, rows_of, written_lengths

_SLACK = 0.15
_QUICKEST_NOTE = 2.0
_SLOWEST_NOTES = 2.5 * FRAMES_A_SECOND
_SHUFFLES = 200
_SHUFFLES_BEATEN = 0.95
_LAST_NOTE = chain.ANY_GAP[1:6:2]


def sightings(recording: Recording, steps: Sequence[Step], beats: Sequence[float]) -> Iterator[Sighting]:
    """Yield places from the best score down. `beats` are the frames a beat to try; with none, rhythm is free."""
    timings = _rhythms(steps, beats) if beats else [_any_rhythm(steps)]
    if not timings or not recording.frames:
        return
    table, rows = chain.evidence(recording), rows_of(steps)
    by_timing = np.array([chain.slide(table, rows, timing) for timing in timings])
    scores = by_timing.max(axis=0) / (chain.FULL * len(steps))
    background = _background(scores)
    while scores[start := int(scores.argmax())] > 0:
        path = chain.trace(table, rows, timings[by_timing[:, start].argmax()], start)
        yield weigh(recording, steps, path, in_rhythm=bool(beats))._replace(background=background)
        # The same notes fit again from a little earlier or later.
        reach = max((path.frames[-2] - start) // 3, path.frames[1] - start, 6)
        scores[max(start - reach, 0) : start + reach] = 0


def as_written(recording: Recording, steps: Sequence[Step], beat: float) -> Sighting | None:
    """The best place for the line in its own key and in strict time, if its notes shuffled seldom fit as well.

    With no key or speed to choose there are few accidents, so this shows even the top notes of block chords.
    """
    lengths = np.diff(np.rint(np.cumsum([0, *written_lengths(steps) * beat]))).clip(min=2).astype(int)
    offsets = np.cumsum([0, *lengths, chain.LENGTHS[2]])
    rows = np.array(rows_of(steps))
    shifts = range((min(step.pitch for step in steps) - LOWEST) % 12, PITCHES - rows.max(), 12)
    if offsets[-2] >= recording.frames or not shifts:
        return None
    table, kept = chain.evidence(recording), [chain.length_of(length) for length in np.diff(offsets)]

    def scores(order: NDArray[np.int64]) -> chain.Scores:
        total = np.zeros((len(shifts), recording.frames - offsets[-2]), np.int16)
        for length, row, offset in zip(kept, order, offsets, strict=False):
            total += table[length, row + shifts.start :: 12, offset:][: len(shifts), : total.shape[1]]
        return total

    own, rng = scores(rows), np.random.default_rng(0)
    if (
        np.mean([scores(rng.permutation(rows)).max() < own.max() for _ in range(_SHUFFLES)])
        < _SHUFFLES_BEATEN
    ):
        return None
    octave, start = np.unravel_index(own.argmax(), own.shape)
    rows, frames = rows + shifts[octave], start + offsets
    evidence = (table[kept, rows, frames[:-1]] / chain.FULL).astype(np.float32)
    sighting = weigh(
        recording, steps, chain.Path(tuple(rows.tolist()), tuple(frames.tolist()), evidence), in_rhythm=True
    )
    return sighting._replace(background=_background(own.max(axis=0) / (chain.FULL * len(steps))))


def _background(scores: NDArray[np.float64]) -> float:
    sounding = scores[scores > 0]
    return max(float(np.quantile(sounding, 0.25)) if sounding.size else 0.0, 0.1)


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
