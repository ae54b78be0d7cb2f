"""Is all of the reference there? Two aligned spectrograms answer, band by band.

Two pieces made with one instrument library share real audio, and align as well as a quiet sample does. But a
sample brings every partial of the reference with it, while a shared instrument leaves the others out.
"""

import itertools
from typing import NamedTuple

import numpy as np

from plangate.audio.read import Floats
from plangate.audio.samples.align import BIN_HERTZ, FRAME_RATE
from plangate.audio.samples.found import Filter
from plangate.audio.samples.texture import across, along, detail

_EDGES = (50, 250, 500, 950, 1750, 3000, 5000)  # Hz
# Time stretching smears the bass, so only the bands from this one up can show that a partial is missing.
_FIRST_RELIABLE_BAND = 2
# Frames at each end, whose windows reach outside the sample.
_MARGIN = 4
# Neighbouring cells overlap, so this many make one independent observation.
_CELLS_PER_OBSERVATION = 8
# Ratios of the power that the sample would bring to the power that is there.
_PROMINENT = 0.4
_MISSING = 2.5
_FILTERED = 0.1


class Presence(NamedTuple):
    missing: float  # the share of the reference's prominent cells that the track lacks
    filter: Filter | None


class _Gain(NamedTuple):
    """The power of the sample in one band of the track, relative to the reference's."""

    estimate: float
    error: float


def presence(track: Floats, reference: Floats) -> Presence:
    """Compare magnitudes whose frames are aligned one to one."""
    margin = min(_MARGIN, len(track) // 4)
    inner = slice(margin, len(track) - margin)
    heard, offered = (np.square(side[inner] / side.max()) + np.float32(1e-10) for side in (track, reference))
    bands = [
        np.s_[:, round(low / BIN_HERTZ) : round(high / BIN_HERTZ)] for low, high in itertools.pairwise(_EDGES)
    ]
    gains = [_gain(heard[band], offered[band]) for band in bands]
    ratios = _smooth(offered, 9, 1) / _smooth(heard, 9, 1)
    shares = np.hstack(
        [ratios[band] * gain.estimate for band, gain in zip(bands, gains, strict=True)][_FIRST_RELIABLE_BAND:]
    )
    # The added cells keep a few strays from counting when hardly anything is prominent.
    return Presence(float(np.sum(shares > _MISSING) / (np.sum(shares > _PROMINENT) + 20)), _filter(gains))


def _gain(heard: Floats, offered: Floats) -> _Gain:
    """Regress one's detail on the other's, trusting cells where the mix is quiet, but no few of them alone."""
    background = _smooth(heard, 7, 5).astype(np.float64)
    leverage = np.square(_smooth(offered, 7, 5) / background)
    weights = 1 / np.square(background) / (1 + leverage / np.quantile(leverage, 0.8))
    pattern = detail(offered, FRAME_RATE)
    products = weights * pattern * detail(heard, FRAME_RATE)
    total = np.sum(weights * pattern * pattern) + 1e-30
    return _Gain(products.sum() / total, np.sqrt(np.square(products).sum() * _CELLS_PER_OBSERVATION) / total)


def _smooth(power: Floats, frames: int, bins: int) -> Floats:
    # A running mean can round to below the least of its inputs.
    return np.maximum(across(along(power, frames), bins), power.min())


def _filter(gains: list[_Gain]) -> Filter | None:
    """Name a filter only where the band would have been heard: a band that is merely masked says nothing."""

    def cut(stopped: list[_Gain], passed: list[_Gain]) -> bool:
        least = max(gain.estimate - gain.error for gain in passed)
        return any(max(gain.estimate, 0) + 2 * gain.error < _FILTERED * least for gain in stopped)

    low_pass, high_pass = cut(gains[4:], gains[1:3]), cut(gains[:2], gains[2:5])
    return None if low_pass == high_pass else "low-pass" if low_pass else "high-pass"
