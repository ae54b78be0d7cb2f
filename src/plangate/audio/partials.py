"""A recording's spectrum in thirds of a semitone, 25 times a second, free of its loudness and its tuning.

There are two channels. The first holds the peaks that stand above their surroundings, placed more finely than
the transform resolves them. The second is the plain level, against the loudness of the seconds around it.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import uniform_filter1d

from plangate.audio.read import SILENT_PEAK, Floats
from plangate.audio.spectrum import log_bands, magnitudes

RATE = 11025
FRAMES_A_SECOND = 25
BINS_A_SEMITONE = 3
LOWEST_BIN = 40
"""The MIDI pitch of bin 0."""
SEMITONES = 72

_WINDOW = 1280
_BINS = SEMITONES * BINS_A_SEMITONE
_BASS_HERTZ = 250
_QUIETEST = SILENT_PEAK / 300

Partials = NDArray[np.float16]


def partials(blocks: Iterable[Floats]) -> Partials:
    """By channel, bin and frame, from mono samples at RATE."""
    bands = log_bands(_WINDOW, RATE, 440 * 2 ** ((LOWEST_BIN - 69) / 12), 12 * BINS_A_SEMITONE, _BINS)
    runs, loudness = [np.zeros((2, _BINS, 0), np.float16)], [np.zeros(0, np.float32)]
    for spectra in magnitudes(blocks, _WINDOW, RATE // FRAMES_A_SECOND):
        level = (spectra @ bands).T
        loudness.append(level[_BINS // 5 :].mean(axis=0) + _QUIETEST)
        runs.append(np.array([_peaks(spectra / loudness[-1][:, None]), level / loudness[-1]], np.float16))
    found = np.concatenate(runs, axis=2)
    runs.clear()
    # Frames were scaled one by one to fit 16 bits. Now a note's attack and decay are given back.
    frames = np.concatenate(loudness)
    around = uniform_filter1d(frames, 2 * FRAMES_A_SECOND + 1)
    # Without a floor, the hiss of a pause would be scaled up into notes.
    gain = frames / np.maximum(around, 0.03 * frames.max(initial=0))
    for row in found.reshape(2 * _BINS, len(frames)):
        row[:] = np.log1p(row * gain)
    return found


def tuning(found: Partials) -> float:
    """Semitones from A = 440 Hz."""
    turns = np.exp(2j * np.pi * np.arange(_BINS) / BINS_A_SEMITONE)
    return round(float(np.angle(found[0].sum(axis=1, dtype=np.float64) @ turns)) / (2 * np.pi), 2)


def retuned(found: Partials, semitones: float) -> Floats:
    whole, share = divmod(semitones * BINS_A_SEMITONE, 1)
    padded = np.pad(found.astype(np.float32), ((0, 0), (BINS_A_SEMITONE,) * 2, (0, 0)))
    moved = padded[:, BINS_A_SEMITONE + int(whole) :]
    return moved[:, :_BINS] * np.float32(1 - share) + moved[:, 1 : _BINS + 1] * np.float32(share)


def _peaks(spectra: Floats) -> NDArray[np.float64]:
    floor = uniform_filter1d(spectra, 41, axis=1) / 2
    inner = spectra[:, 1:-1]
    frame, index = np.nonzero((inner > spectra[:, :-2]) & (inner >= spectra[:, 2:]))
    below, peak, above = (spectra[frame, index + step] for step in range(3))
    around = floor[frame, index + 1]
    # Exact for a steady tone under a Hann window.
    hertz = (index + 1 + 2 * (above - below) / (below + 2 * peak + above)) * RATE / _WINDOW
    strength = np.maximum(peak - around, 0) / np.sqrt(around + 0.02) / (1 + (_BASS_HERTZ / hertz) ** 2)
    place = (69 + 12 * np.log2(hertz / 440) - LOWEST_BIN) * BINS_A_SEMITONE
    kept = (place >= 0) & (place < _BINS - 1)
    share, lower = np.modf(place[kept])
    cell, size = frame[kept] * _BINS + lower.astype(int), len(spectra) * _BINS
    grid = np.bincount(cell, strength[kept] * (1 - share), size)
    grid = grid + np.bincount(cell + 1, strength[kept] * share, size)
    return grid.reshape(-1, _BINS).T.astype(np.float64)
