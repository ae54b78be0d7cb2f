"""What speaks for or against one player really stating a line along a path through a recording.

Any busy passage holds a line's pitches somewhere, in order. A real statement also strikes each note, moves
from each pitch to the next with nothing in between, keeps its loudness, and keeps time. The signs' weights are
logistic regressions on lines planted in real recordings, against the best places in unrelated ones.
"""

import functools
import json
import math
import pathlib
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import maximum_filter1d

from plangate.audio.chain import Path
from plangate.audio.read import Floats
from plangate.audio.salience import Recording
from plangate.audio.steps import Step, surprise, written_lengths

SCALES = pathlib.Path(__file__).with_name("scales.json")
_EARLY = 3
_ATTACK = 8
_NO_CHANCE = 0.002
_STRUCK = 0.15


class Signs(NamedTuple):
    score: float
    """The steps' mean evidence."""
    mass: float
    """The same, counting for more in a longer line."""
    length: float
    brevity: float
    surprise: float
    motion: float
    """The correlation of the line's own pitches with the line, counting for more in a longer one."""
    attack: float
    """How surely a note starts at each step."""
    repeats: float
    """How surely the repeated notes are struck again."""
    faintest: float
    strays: float
    """Clear notes nearby that are not the line's."""
    clutter: float
    """The same, with the faint ones: a busy accompaniment excuses some strays."""
    unsteadiness: float
    """The spread of the notes' loudness."""
    irregularity: float
    """How far each step's length is from the nearest of the others."""
    misfit: float
    """How far the lengths are from the written rhythm."""
    trawled: float = 0.0
    """For a replay, how well the passage fitted in strict time."""
    constant: float = 1.0


class Sighting(NamedTuple):
    path: Path
    signs: Signs
    attacks: Floats
    """For each step, the chance that a note starts there."""
    struck: list[int]
    """For each step, how many of its notes are heard to start."""
    harmonics: Floats
    """By step and harmonic."""
    background: float = 1.0
    """The score that the line reaches three times in four, anywhere in this recording."""


class Scale(NamedTuple):
    """How one kind of search weighs the signs, and the odds that it asks for."""

    weights: Signs
    high_bar: float
    low_bar: float

    def odds(self, signs: Signs) -> float:
        """The log odds of a real statement."""
        return math.fsum(sign * weight for sign, weight in zip(signs, self.weights, strict=True))


@functools.cache
def scale(search: Literal["free", "rhythm", "replay"]) -> Scale:
    """`python -m benchmarks.listen_fit` writes these."""
    saved = json.loads(SCALES.read_bytes())[search]
    return Scale(Signs(**saved["weights"]), saved["high_bar"], saved["low_bar"])


def weigh(recording: Recording, steps: Sequence[Step], path: Path, *, in_rhythm: bool) -> Sighting:
    spans, score, lengths = path.spans, float(path.evidence.mean()), np.diff(path.frames[:-1])
    opening = [(row, start, min(end, start + _ATTACK)) for row, start, end in spans]
    harmonics = np.array([recording.harmonics(*span) for span in opening]) + 1e-4
    faintest = min(float(recording.sounding[row, start:end].mean()) for row, start, end in opening)
    attacks, repeats, strays = _starts(recording, steps, path)
    logs = np.log(attacks + _NO_CHANCE)
    struck = [1 + int(np.sum(again > _STRUCK * np.median(attacks))) for again in repeats]
    apart = np.abs(np.log(lengths[:, None] / lengths)) + np.eye(len(lengths))
    signs = Signs(
        score=score,
        mass=(score - 0.45) * len(steps) ** 0.5,
        length=math.log(steps[-1].notes.stop - steps[0].notes.start),
        brevity=len(steps) ** -0.5,
        surprise=math.log(surprise(path.rows)),
        motion=(_motion(recording, path) - 0.5) * len(steps) ** 0.5,
        attack=float(logs.mean()),
        repeats=float(np.sum(np.log(np.concatenate(repeats) + _NO_CHANCE) - np.median(logs) + 1.5))
        / len(steps),
        faintest=math.log(faintest + _NO_CHANCE),
        strays=math.log((strays**2).sum() / ((attacks + _NO_CHANCE) ** 2).sum() + 0.03),
        clutter=math.log(strays.sum() / (attacks + _NO_CHANCE).sum() + 0.03),
        unsteadiness=float(np.log(harmonics.sum(axis=1)).std()),
        irregularity=float(np.minimum(apart.min(axis=1), 0.5).mean()),
        misfit=_misfit(written_lengths(steps), lengths) if in_rhythm else 0.0,
    )
    return Sighting(path, signs, attacks, struck, harmonics)


def _starts(recording: Recording, steps: Sequence[Step], path: Path) -> tuple[Floats, list[Floats], Floats]:
    """The chances of a start: at each step, at each repeated note, and off the line."""
    first = max(path.frames[0] - _EARLY, 0)
    starting = recording.starting[:, first : path.frames[-1] + _EARLY].astype(np.float32)
    peaks = starting * (starting == maximum_filter1d(starting, 5, axis=1))
    strays = peaks.copy()
    attacks, repeats = [], []
    for step, (row, start, end) in zip(steps, path.spans, strict=True):
        early = max(start - first - _EARLY, 0)
        attacks.append(starting[row, early : start - first + _EARLY].max())
        strongest = sorted(peaks[row, early : end - first - 1].tolist(), reverse=True)
        repeats.append(np.array(strongest + [0] * len(step.notes), np.float32)[1 : len(step.notes)])
        strays[row, early : end - first] = 0
    near = strays[max(min(path.rows) - 4, 0) : max(path.rows) + 5, _EARLY : path.frames[-2] - first + 2]
    return np.array(attacks, np.float32), repeats, near


def _motion(recording: Recording, path: Path) -> float:
    own, first = sorted(set(path.rows)), path.frames[0]
    heard = recording.prominence[own, first : path.frames[-1]]
    written = np.zeros_like(heard)
    for row, start, end in path.spans:
        written[own.index(row), start - first : end - first] = 1
    heard, written = (side - side.mean(axis=1, keepdims=True) for side in (heard, written))
    return float((heard * written).sum() / np.sqrt((heard**2).sum() * (written**2).sum() + 1e-9))


def _misfit(written: NDArray[np.float64], lengths: NDArray[np.int64]) -> float:
    logs = np.log((lengths + 1) / (1 + written * lengths.sum() / written.sum()))
    return float(np.abs(logs - np.median(logs)).mean())
