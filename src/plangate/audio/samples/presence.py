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
# Time stretching smears the bass, so it takes a greater shortfall to call a low partial missing.
# These are ratios of the power that the sample would bring to the power that is there, band by band.
_MISSING = (np.inf, np.inf, 5, 3.5, 3.5, 3.5)
_PROMINENT = 0.4
_FILTERED = 0.1
# Frames at each end whose windows reach outside the match, and more by which a match may overrun the sample.
_MARGIN = 3
_OVERRUN = 12
# Neighbouring cells overlap, so this many make one independent observation.
_CELLS_PER_OBSERVATION = 8
_EQUALISER_BINS = 31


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
    edges = [round(hertz / BIN_HERTZ) for hertz in _EDGES]
    gains = [_gain(heard[:, low:high], offered[:, low:high]) for low, high in itertools.pairwise(edges)]
    widths = np.diff([0, *edges[1:]])
    # A shared instrument is only part of the reference, so its gain reads low: lean the other way.
    by_bin = np.repeat([gain.estimate + min(0.75 * gain.error, gain.estimate / 2) for gain in gains], widths)
    # A steep filter can cut within a band. Where the track is quieter throughout, so was the sample.
    heard_mean, offered_mean = (
        _smooth(side.mean(axis=0)[None], 1, _EQUALISER_BINS) for side in (heard, offered)
    )
    shares = np.minimum(by_bin, heard_mean / offered_mean) * _smooth(offered, 3, 3) / _smooth(heard, 3, 3)
    return Presence(_missing(shares, np.repeat(_MISSING, widths)), _filter(gains))


def _missing(shares: Floats, limits: NDArray[np.float64]) -> float:
    """The least share of missing cells that trimming the ends can give."""
    counted = shares > limits, (shares > _PROMINENT) & np.isfinite(limits)
    missing, prominent = (np.cumsum([0, *cells.sum(axis=1)]) for cells in counted)
    ends = min(_OVERRUN, len(shares) // 4) + 1
    # The added cells keep a few strays from counting when hardly anything is prominent.
    return float(
        np.min((missing[-ends:, None] - missing[:ends]) / (prominent[-ends:, None] - prominent[:ends] + 20))
    )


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
    return across(along(power, frames), bins).clip(power.min())


def _filter(gains: list[_Gain]) -> Filter | None:
    """Name a filter only where the band would have been heard: a band that is merely masked says nothing."""

    def cut(stopped: list[_Gain], passed: list[_Gain]) -> bool:
        least = max(gain.estimate - gain.error for gain in passed)
        return any(max(gain.estimate, 0) + 2 * gain.error < _FILTERED * least for gain in stopped)

    low_pass, high_pass = cut(gains[4:], gains[1:3]), cut(gains[:2], gains[2:5])
    return None if low_pass == high_pass else "low-pass" if low_pass else "high-pass"
