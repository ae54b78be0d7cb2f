"""A small convolutional network that says where a melodic line sounds, and where its notes start.

Every pitch is judged by the same weights, from the spectrum at its own harmonics and from its neighbours in
pitch and time, so the network knows no keys and no tunes. `python -m benchmarks.listen_train` makes the
weights. Arrays here are by channel, pitch and frame.
"""

import functools
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from scipy.special import expit

from plangate.audio.partials import BINS_A_SEMITONE, LOWEST_BIN
from plangate.audio.read import Floats

LOWEST = 43
PITCHES = 54
"""Row 0 is the MIDI pitch LOWEST (G2), and the last row is C7."""
WEIGHTS = Path(__file__).with_name("network.npz")
TAPS = (
    ((0, 0), (0, -1), (0, 1), (-1, 0), (1, 0)),
    ((0, 0), (0, -3), (0, 3), (-12, 0), (12, 0)),
    ((0, 0), (0, -7), (0, 7), (-2, 0), (2, 0)),
    ((0, 0), (0, -2), (0, 2), (0, -14), (0, 14)),
)
"""For each inner layer, the neighbours that it reads, in semitones and frames."""
REACH = 32
"""No answer depends on a frame further away than this."""

# Partials between the harmonics show that a note is really another note's overtone.
_HARMONICS = (1 / 3, 1 / 2, 2 / 3, 1, 3 / 2, 2, 5 / 2, 3, 4, 5, 6, 7, 8)
_BINS = sorted(
    {
        round(BINS_A_SEMITONE * (LOWEST - LOWEST_BIN + 12 * np.log2(harmonic))) + beside
        for harmonic in _HARMONICS
        for beside in ((-3, -1, 0, 1, 3) if harmonic in (1, 2, 3) else (-1, 0, 1) if harmonic > 3 else (0,))
    }
)


def judge(spectra: Floats) -> Floats:
    """The chances that a line is sounding (channel 0) and that one of its notes starts (channel 1)."""
    *_, (_, odds) = layers(spectra, _weights())
    chances: Floats = expit(odds)
    return chances


def layers(spectra: Floats, weights: Sequence[Floats]) -> Iterator[tuple[Floats, Floats]]:
    """What each layer reads and what it answers. Training needs them all."""
    first, *inner, last = weights
    read = at_harmonics(spectra)
    yield read, (answer := _apply(first, read))
    state = np.maximum(answer, 0)
    for matrix, taps in zip(inner, TAPS, strict=True):
        read = _gather(state, taps, 1)
        yield read, (answer := _apply(matrix, read))
        state += np.maximum(answer, 0)
    read = _gather(state, [(0, 0)], 1)
    yield read, _apply(last, read)


def at_harmonics(spectra: Floats) -> Floats:
    level = spectra[1]
    earlier = np.pad(level, ((0, 0), (3, 0)), mode="edge")
    rise = 2 * (level - (earlier[:, :-3] + earlier[:, 1:-2]) / 2)
    return _gather(np.concatenate([spectra, rise[None]]), [(index, 0) for index in _BINS], BINS_A_SEMITONE)


def _gather(source: Floats, taps: Sequence[tuple[int, int]], stride: int) -> Floats:
    """Shifted copies of the channels, then a channel of ones for the bias. Past an edge there are zeros."""
    channels, _, frames = source.shape
    read = np.zeros((len(taps) * channels + 1, PITCHES, frames), np.float32)
    read[-1] = 1
    for number, (row, frame) in enumerate(taps):
        skipped = max(-(row // stride), 0)
        shifted = source[:, row + skipped * stride :: stride, max(frame, 0) : max(frames + frame, 0)]
        shifted = shifted[:, : PITCHES - skipped]
        place = read[number * channels :, skipped:, max(-frame, 0) :]
        place[:channels, : shifted.shape[1], : shifted.shape[2]] = shifted
    return read


def _apply(matrix: Floats, read: Floats) -> Floats:
    return (matrix @ read.reshape(len(read), -1)).reshape(len(matrix), PITCHES, -1)


@functools.cache
def _weights() -> list[Floats]:
    with np.load(WEIGHTS, allow_pickle=False) as saved:
        return [saved[name].astype(np.float32) for name in saved.files]
