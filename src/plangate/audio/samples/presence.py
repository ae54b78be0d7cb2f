"""Is all of the reference there? Two aligned spectrograms answer, band by band.

Two pieces made with one instrument library share real audio, and align as well as a quiet sample does. But a
sample brings every partial of the reference with it, while a shared instrument leaves the others out.
"""

import itertools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plangate.audio.read import Floats
from plangate.audio.samples.align import BIN_HERTZ, FRAME_RATE
from plangate.audio.samples.found import Filter
from plangate.audio.samples.texture import across, along, detail

_EDGES = (50, 250, 500, 950, 1750, 3000, 5000)  # Hz
# Time stretching smears the bass, so it can't show that a partial is missing, and the next band barely can.
_BASS_BANDS = 2
# Ratios of the power that the sample would bring to the power that is there.
_MISSING = (5, 3.5, 3.5, 3.5)
_PROMINENT = 0.4
# Ratios of one band's gain to another's.
_DULL = 0.3
_FILTERED = 0.1
# Frames at each end whose windows reach outside the match, and more by which a match may overrun the sample.
_MARGIN = 3
_OVERRUN = 12
# Neighbouring cells overlap, so this many make one independent observation.
_CELLS_PER_OBSERVATION = 8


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
    powers = [np.square(side[inner] / side.max()) + np.float32(1e-10) for side in (track, reference)]
    edges = [round(hertz / BIN_HERTZ) for hertz in _EDGES]
    bands = [[power[:, low:high] for power in powers] for low, high in itertools.pairwise(edges)]
    gains = [_gain(*band) for band in bands]
    middle = gains[_BASS_BANDS]
    # Above a low-pass filter everything is missing, and any gain that is read there is chance.
    dull = sum(gain.estimate for gain in gains[-2:]) < _DULL * (middle.estimate - middle.error)
    missing, prominent = np.zeros((2, len(_MISSING), len(powers[0])))
    for index, limit in enumerate(_MISSING[:-2] if dull else _MISSING):
        (heard, offered), gain = bands[_BASS_BANDS + index], gains[_BASS_BANDS + index]
        # A shared instrument is only part of the reference, so its gain reads low: lean the other way.
        likely = gain.estimate + min(0.75 * gain.error, gain.estimate / 2)
        shares = likely * _smooth(offered, 3, 3) / _smooth(heard, 3, 3)
        missing[index], prominent[index] = np.sum(shares > limit, axis=1), np.sum(shares > _PROMINENT, axis=1)
    return Presence(_least_share(missing, prominent), _filter(gains))


def _least_share(missing: NDArray[np.float64], prominent: NDArray[np.float64]) -> float:
    """From counts by band and frame. A filter may cut through any one band, and the ends may be overrun."""
    ends = min(_OVERRUN, missing.shape[1] // 4) + 1

    def trimmed(counts: NDArray[np.float64]) -> NDArray[np.float64]:
        totals: NDArray[np.float64] = np.pad(counts.sum(axis=0) - counts, ((0, 0), (1, 0))).cumsum(axis=1)
        return totals[:, -ends:, None] - totals[:, None, :ends]

    # The added cells keep a few strays from counting when hardly anything is prominent.
    return float(np.min(trimmed(missing) / (trimmed(prominent) + 20)))


def _gain(heard: Floats, offered: Floats) -> _Gain:
    """Regress one's detail on the other's, trusting cells where the mix is quiet, but no few of them alone."""
    background = _smooth(heard, 7, 5).astype(np.float64)
    leverage = np.square(_smooth(offered, 7, 5) / background)
    weights = 1 / np.square(background) / (1 + leverage / np.quantile(leverage, 0.8))
    pattern, seen = detail(offered, FRAME_RATE), detail(heard, FRAME_RATE)
    weighted = weights * pattern / (np.sum(weights * pattern * pattern) + 1e-30)
    estimate = np.sum(weighted * seen)
    variance = np.sum(np.square(weighted * (seen - estimate * pattern)))
    return _Gain(estimate, np.sqrt(variance * _CELLS_PER_OBSERVATION))


def _smooth(power: Floats, frames: int, bins: int) -> Floats:
    # A running mean can round to below the least of its inputs.
    return across(along(power, frames), bins).clip(power.min())


def _filter(gains: list[_Gain]) -> Filter | None:
    """Name a filter only where the band would have been heard: a band that is merely masked says nothing."""

    def cut(stopped: list[_Gain], passed: list[_Gain]) -> bool:
        least = max(gain.estimate - gain.error for gain in passed)
        return any(max(gain.estimate, 0) + 2 * gain.error < _FILTERED * least for gain in stopped)

    low_pass, high_pass = cut(gains[4:], gains[1:3]), cut(gains[:2], gains[2:5])
    return None if low_pass == high_pass else "low-pass" if low_pass else "high-pass"
