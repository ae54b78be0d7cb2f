"""The texture of a spectrogram: how each cell departs from its neighbours in frequency and in time.

Level, equalisation and held notes are what two pieces in one key have in common, so they are taken out.
What is left belongs to one performance, and survives under other music.
"""

import numpy as np
from scipy.ndimage import uniform_filter1d

from plangate.audio.read import Floats

# Below this magnitude (-110 dB) a cell is rounding noise, and is not raised to full weight.
_FLOOR = 3e-6
# A frame with no partial above -80 dB is the end of a fade, and one codec leaves the same pattern in them all.
_INAUDIBLE = 1e-4
_PEAK_BANDS = 7
_SPREAD_BANDS = 11
_ENVELOPE_BANDS = 41
_HELD_SECONDS = 0.6
_SPREAD_SECONDS = 0.5
_REFERENCE_EMPHASIS = 0.4
_MIX_EMPHASIS = -0.3
LARGEST_CELL = 5


def texture(magnitudes: Floats, frame_rate: float, *, mixed: bool) -> Floats:
    """Return cells with a mean square of about 1, and 0 in silence.

    A sample is heard best where it has a partial and the mix has none, so a reference's partials are
    stressed, and those of the track that may hold it (`mixed`) are played down.
    """
    held, spread = (round(seconds * frame_rate) | 1 for seconds in (_HELD_SECONDS, _SPREAD_SECONDS))
    peaks = magnitudes / (across(magnitudes, _PEAK_BANDS) + _FLOOR)
    cells = detail(peaks * np.sqrt(np.abs(peaks)), frame_rate)
    cells /= np.sqrt(np.abs(along(across(np.square(cells), _SPREAD_BANDS), spread)) + 0.01)
    level = np.log(np.abs(along(magnitudes, held)) + _FLOOR)
    cells *= np.exp(
        (_MIX_EMPHASIS if mixed else _REFERENCE_EMPHASIS) * (level - across(level, _ENVELOPE_BANDS))
    )
    cells /= np.sqrt(np.abs(along(np.square(cells).mean(axis=1, keepdims=True), spread)) + 0.2)
    cells[magnitudes.max(axis=1) < _INAUDIBLE] = 0
    return cells.clip(-LARGEST_CELL, LARGEST_CELL, out=cells)


def detail(cells: Floats, frame_rate: float) -> Floats:
    """Take out what is smooth in frequency, and then what is held in time."""
    peaks = cells - across(cells, _PEAK_BANDS)
    return peaks - along(peaks, round(_HELD_SECONDS * frame_rate) | 1)


def along(cells: Floats, frames: int) -> Floats:
    mean: Floats = uniform_filter1d(cells, frames, axis=0)
    return mean


def across(cells: Floats, bands: int) -> Floats:
    mean: Floats = uniform_filter1d(cells, bands, axis=1)
    return mean
