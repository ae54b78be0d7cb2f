"""The changes that the scan tries, and the two views of the spectrum in which it tries them.

A narrow-band view hears quiet samples, but only at the exact pitch it tries, so it tries the usual changes.
A broad-band view forgives a pitch that is slightly off, costs less, and covers those between and beyond.
"""

import functools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Warp(NamedTuple):
    """Ratios of the track's frequencies and speed to the reference's."""

    pitch: float
    tempo: float


class View(NamedTuple):
    narrowest: float  # Hz
    width: float  # of a band, as a share of its frequency
    highest: float  # Hz
    pitch_doubt: float  # how far a lead's true pitch ratio may lie from its warp's
    threshold: float
    warps: tuple[Warp, ...]


def _semitones(*steps: float) -> list[float]:
    return [2 ** (sign * step / 12) for step in steps for sign in (-1, 1)]


_TEMPOS = (0.9, 0.95, 1.05, 1.1)
_NARROW = View(
    narrowest=4.5,
    width=0.009,
    highest=2800,
    pitch_doubt=0.005,
    threshold=6,
    warps=(
        Warp(1, 1),
        *(Warp(1, tempo) for tempo in _TEMPOS),
        *(Warp(pitch, 1) for pitch in _semitones(1, 2)),
        *(Warp(speed, speed) for speed in (0.95, 1.05, *_semitones(1, 2))),
    ),
)
_BROAD = View(
    narrowest=9,
    width=0.024,
    highest=2400,
    pitch_doubt=0.013,
    threshold=7,
    warps=(
        *(Warp(1, tempo) for tempo in (0.8, 0.85, 1.16, 1.23)),
        *(Warp(pitch, 1) for pitch in _semitones(0.33, 0.66, 3, 4)),
        *(Warp(pitch, tempo) for pitch in _semitones(1, 2) for tempo in _TEMPOS if abs(pitch - tempo) > 0.03),
        *(Warp(speed, speed) for speed in _semitones(0.27, 0.57, 1.3, 1.65, 2.33, 2.66, 3, 4, 5)),
    ),
)
VIEWS = (_NARROW, _BROAD)


@functools.cache
def band_centres(view: View) -> NDArray[np.float64]:
    centres = [60.0]
    while centres[-1] < view.highest:
        centres.append(centres[-1] + max(view.narrowest, view.width * centres[-1]))
    return np.array(centres)
