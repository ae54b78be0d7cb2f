"""The texture of a spectrogram: how each cell departs from its neighbours in frequency and in time.

Level, equalisation and held notes are what two pieces in one key have in common, so they are taken out. What is
left belongs to one performance, and survives under other music.
"""

import numpy as np
from scipy.ndimage import uniform_filter1d

from plangate.audio.read import Floats

# Below this magnitude (-110 dB) a cell is rounding noise, and fades out rather than being raised to full weight.
_FLOOR = 3e-6
_PEAK_BANDS = 7
_SPREAD_BANDS = 15
_ENVELOPE_BANDS = 41
_HELD_SECONDS = 0.9
_SPREAD_SECONDS = 0.5
_EMPHASIS = 0.4


def texture(magnitudes: Floats, frame_rate: float, *, mixed: bool) -> Floats:
    """Return cells with a mean square of about 1, and 0 in silence.

    A sample is heard best where it has a partial and the mix has none, so a reference's partials are stressed,
    and those of the track that may hold it (`mixed`) are played down.
    """
    held, spread = (int(seconds * frame_rate) | 1 for seconds in (_HELD_SECONDS, _SPREAD_SECONDS))
    cells = np.square(magnitudes / (_across(magnitudes, _PEAK_BANDS) + _FLOOR))
    cells -= _across(cells, _PEAK_BANDS)
    cells -= _along(cells, held)
    cells /= np.sqrt(np.abs(_along(_across(np.square(cells), _SPREAD_BANDS), spread)) + 1e-3)
    level = np.log(np.abs(_along(magnitudes, held)) + _FLOOR)
    cells *= np.exp((-_EMPHASIS if mixed else _EMPHASIS) * (level - _across(level, _ENVELOPE_BANDS)))
    cells /= np.sqrt(np.abs(_along(np.square(cells).mean(axis=1, keepdims=True), spread)) + 1e-2)
    return cells


def _along(cells: Floats, frames: int) -> Floats:
    mean: Floats = uniform_filter1d(cells, frames, axis=0)
    return mean


def _across(cells: Floats, bands: int) -> Floats:
    mean: Floats = uniform_filter1d(cells, bands, axis=1)
    return mean
