"""Spectrograms of streamed audio, and their place in the cache. Time is the first axis throughout."""

import io
import itertools
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import scipy.fft
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from plangate import cache
from plangate.audio.read import Floats, digest


def hann(size: int) -> Floats:
    """A window under which a full-scale sine reads 1."""
    return (np.hanning(size + 1)[:-1] * 4 / size).astype(np.float32)


def magnitudes(blocks: Iterable[Floats], size: int, hop: int) -> Iterator[Floats]:
    """Yield runs of Hann-windowed frames. Frame i is centred on sample i * hop."""
    window = hann(size)
    pending = margin = np.zeros(size // 2, np.float32)
    for block in itertools.chain(blocks, [margin]):
        pending = np.concatenate([pending, block])
        if len(pending) >= size:
            frames = sliding_window_view(pending, size)[::hop]
            yield np.abs(scipy.fft.rfft(frames * window))
            pending = pending[len(frames) * hop :]


def log_bands(size: int, rate: int, lowest: float, per_octave: int, count: int) -> Floats:
    """A matrix that averages a frame's bins into `count` triangular bands, evenly spaced in pitch."""
    centres = lowest * 2 ** (np.arange(count) / per_octave) * size / rate
    return triangular_bands(size // 2 + 1, centres, centres * (2 ** (1 / per_octave) - 1))


def triangular_bands(bins: int, centres: NDArray[Any], widths: NDArray[Any]) -> Floats:
    """A matrix that averages bins into bands, whose centres and half-widths are counted in bins."""
    weights = np.maximum(1 - np.abs(np.arange(bins)[:, None] - centres) / np.maximum(widths, 1), 0)
    bands: Floats = (weights / weights.sum(axis=0)).astype(np.float32)
    return bands


def cached(path: Path, feature: str, compute: Callable[[Path], NDArray[Any]]) -> NDArray[Any]:
    """Return `compute(path)`, kept under the name `feature` and the recording's content."""

    def serialise() -> bytes:
        buffer = io.BytesIO()
        np.save(buffer, compute(path), allow_pickle=False)
        return buffer.getvalue()

    data = cache.remember(cache.key("audio", feature, digest(path)), serialise)
    array: NDArray[Any] = np.load(io.BytesIO(data), allow_pickle=False)
    return array
