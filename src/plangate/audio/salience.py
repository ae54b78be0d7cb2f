"""How likely each pitch of a recording is to belong to a melodic line, 25 times a second.

Nothing is transcribed here: a line that is second in the mix is still there to be found.
"""

import functools
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import uniform_filter1d

from plangate.audio import network
from plangate.audio.network import LOWEST, PITCHES
from plangate.audio.partials import (
    BINS_A_SEMITONE,
    FRAMES_A_SECOND,
    LOWEST_BIN,
    RATE,
    SEMITONES,
    partials,
    retuned,
    tuning,
)
from plangate.audio.read import Condition, Floats, inspect, stream
from plangate.audio.spectrum import cached

_HARMONICS = np.array([0, 12, 19, 24, 28, 31, 34, 36])
_BETWEEN_HARMONICS = (-12, 7, 16)
_FRAMES_AT_ONCE = 500


@dataclass(frozen=True, eq=False)
class Recording:
    features: NDArray[np.float16]
    """The rows of `sounding`, of `starting`, and of the spectrum's peaks at each semitone, by frame."""

    @property
    def frames(self) -> int:
        return len(self.features[0])

    @property
    def sounding(self) -> NDArray[np.float16]:
        """The chance that a line sounds, by pitch from LOWEST and by frame."""
        return self.features[:PITCHES]

    @property
    def starting(self) -> NDArray[np.float16]:
        """The chance that one of its notes starts."""
        return self.features[PITCHES : 2 * PITCHES]

    @functools.cached_property
    def prominence(self) -> Floats:
        """How far each pitch stands out of its frame, from 0 to about 1.

        Half is the network's judgement. Half is a plain sum of harmonics, which no unfamiliar sound misleads.
        """
        judged = _standing_out(np.sqrt(self.sounding, dtype=np.float32), faintest=0.07)
        summed = _comb() @ np.power(self.features[2 * PITCHES :], 0.7, dtype=np.float32)
        return (judged + _standing_out(summed, faintest=0.5)) / np.float32(2)

    def harmonics(self, row: int, start: int, end: int) -> Floats:
        """The strength of a note's first harmonics between two frames."""
        bands = LOWEST - LOWEST_BIN + row + _HARMONICS[:6]
        found = self.features[2 * PITCHES + np.minimum(bands, SEMITONES - 1), start:end]
        strengths: Floats = found.mean(axis=1, dtype=np.float32) * (bands < SEMITONES)
        return strengths


def hear(path: Path) -> tuple[Recording, Condition]:
    """Analyse an audio file, or recall it from the cache. Raises UnreadableError."""
    condition = inspect(path)
    if condition.silent:
        return hear_samples([]), condition
    return Recording(cached(path, "salience", lambda _: hear_samples(stream(path, RATE)).features)), condition


def hear_samples(blocks: Iterable[Floats]) -> Recording:
    """Analyse mono samples at RATE."""
    found = partials(blocks)
    semitones, frames = tuning(found), found.shape[2]
    features = np.zeros((2 * PITCHES + SEMITONES, frames), np.float16)
    for start in range(0, frames, _FRAMES_AT_ONCE):
        first, end = max(start - network.REACH, 0), start + _FRAMES_AT_ONCE
        spectra = retuned(found[:, :, first : end + network.REACH], semitones)
        peaks = np.pad(np.expm1(spectra[0]), ((1, 0), (0, 0)))[:-1]
        by_semitone = peaks.reshape(SEMITONES, BINS_A_SEMITONE, -1).sum(axis=1)
        features[:, start:end] = np.vstack([*network.judge(spectra), by_semitone])[
            :, start - first : end - first
        ]
    return Recording(features)


def _comb() -> Floats:
    """From semitones to pitches. Peaks between a pitch's harmonics mean that the note is an octave lower."""
    comb = np.zeros((PITCHES, SEMITONES), np.float32)
    for weight, places in ((1.0, _HARMONICS.tolist()), (-0.5, _BETWEEN_HARMONICS)):
        for number, place in enumerate(places):
            comb += weight * 0.8**number * np.eye(PITCHES, SEMITONES, LOWEST - LOWEST_BIN + place)
    return comb


def _standing_out(level: Floats, faintest: float) -> Floats:
    """Less what a pitch holds for seconds on end, as a pad is no melody, and scaled to the frame's strongest."""
    level = np.maximum(level - level.mean(axis=0) / 2, 0)
    level = np.maximum(level - 0.8 * uniform_filter1d(level, 2 * FRAMES_A_SECOND + 1, axis=1), 0)
    top = level.max(axis=0)
    top = 0.85 * top + 0.15 * uniform_filter1d(top, FRAMES_A_SECOND)
    scaled: Floats = level / np.maximum(top, faintest)
    return scaled
