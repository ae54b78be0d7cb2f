"""The first pass: slide each block of a track along a reference, under each likely change, to get leads.

Blocks are correlated through a short Fourier transform along time, which makes the work one matrix product.
"""

import functools
import itertools
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from plangate.audio.read import Floats, stream
from plangate.audio.samples.texture import LARGEST_CELL, texture
from plangate.audio.samples.views import VIEWS, View, Warp, band_centres
from plangate.audio.spectrum import cached, magnitudes, triangular_bands

RATE = 8000
FRAME_RATE = 10
_SIZE = 2048
_HOP = RATE // FRAME_RATE
_BLOCK = 16
_TRANSFORM = 96
# A texture holds next to nothing as slow as the transform's first terms, so they are left out.
_SLOWEST = 6
_STRIDE = _TRANSFORM - _BLOCK
_LONGEST_CHAIN = 3
_STEPS_PER_UNIT = 127 // LARGEST_CELL  # a reference's texture is kept as bytes
_TRACK_PIECE = 90 * FRAME_RATE
_REFERENCE_PIECE = 200 * FRAME_RATE
# Warps are taken a few at a time, which keeps the products small enough for the processor's cache.
_GROUP = 6
_BATCH = 600 * FRAME_RATE
_OVERLAP = 6 * FRAME_RATE


class Lead(NamedTuple):
    """A stretch of the track, in seconds, that resembles the reference from `reference_start` on."""

    strength: float  # 1 is just worth a closer look
    start: float
    end: float
    reference_start: float
    warp: Warp
    pitch_doubt: float


_Spectra = NDArray[np.complexfloating[Any, Any]]


class _Run(NamedTuple):
    first: int
    frames: Floats


class _Part(NamedTuple):
    reference: int
    first: int
    cells: NDArray[np.int8]


class _Blocks(NamedTuple):
    """A piece of track under a few warps: each warp's blocks, one after another, transformed along time."""

    spectra: _Spectra  # frequency, block, band
    starts: NDArray[np.float64]  # in seconds
    warps: list[Warp]


class Piece(NamedTuple):
    """A stretch of the track from `start` seconds on, ready to be slid along references."""

    start: float
    views: list[list[_Blocks]]


def reference_texture(path: Path) -> NDArray[np.int8]:
    """Both views of a reference, side by side."""
    return cached(path, "sample-texture", _reference_texture)


def track_pieces(path: Path) -> Iterator[Piece]:
    # Frames come twice as often as a reference's, so that a change of tempo can pick between them.
    for run in _runs(magnitudes(stream(path, RATE), _SIZE, _HOP // 2), 2 * _TRACK_PIECE, 2 * _OVERLAP):
        yield Piece(run.first / 2 / FRAME_RATE, [list(_groups(run, view)) for view in VIEWS])


def leads(piece: Piece, references: Sequence[NDArray[np.int8]]) -> Iterator[tuple[Lead, int]]:
    """Each lead, with the index of its reference."""
    edges = np.cumsum([0, *(len(band_centres(view)) for view in VIEWS)])
    for batch in _batches(references):
        for view, groups, (low, high) in zip(VIEWS, piece.views, itertools.pairwise(edges), strict=True):
            segments = [_segments(part.cells[:, low:high]) for part in batch]
            spectra = np.concatenate(segments, axis=1).swapaxes(1, 2)
            cuts = np.cumsum([run.shape[1] for run in segments])[:-1]
            for blocks in groups:
                for part, products in zip(
                    batch, np.split(blocks.spectra @ spectra, cuts, axis=2), strict=True
                ):
                    found = _chains(_scores(products), blocks, view, part.first - _BLOCK)
                    yield from ((lead, part.reference) for lead in found)


def _batches(references: Sequence[NDArray[np.int8]]) -> Iterator[list[_Part]]:
    """The matrix product runs at full speed only on several minutes of reference at once."""
    batch: list[_Part] = []
    for index, cells in enumerate(references):
        for first in range(0, max(len(cells) - _OVERLAP, 1), _REFERENCE_PIECE - _OVERLAP):
            batch.append(_Part(index, first, cells[first : first + _REFERENCE_PIECE]))
            if sum(len(part.cells) + _TRANSFORM for part in batch) > _BATCH:
                yield batch
                batch = []
    if batch:
        yield batch


def _runs(runs: Iterable[Floats], length: int, overlap: int) -> Iterator[_Run]:
    first, pending = 0, []
    for run in runs:
        pending.append(run)
        if sum(map(len, pending)) > length + overlap:
            frames = np.concatenate(pending)
            yield _Run(first, frames[:length])
            first, pending = first + length - overlap, [frames[length - overlap :]]
    yield _Run(first, np.concatenate(pending))


def _banded(frames: Floats, view: View, pitch: float) -> Floats:
    centres = band_centres(view) * pitch * _SIZE / RATE
    bins = int(centres[-1] * (1 + view.width)) + 2
    return frames[:, :bins] @ triangular_bands(bins, centres, np.gradient(centres))


def _reference_texture(path: Path) -> NDArray[np.int8]:
    parts: list[NDArray[np.int8]] = []
    for run in _runs(magnitudes(stream(path, RATE), _SIZE, _HOP), _TRACK_PIECE, _OVERLAP):
        cells = np.hstack([texture(_banded(run.frames, view, 1), FRAME_RATE, mixed=False) for view in VIEWS])
        if parts:
            parts[-1], cells = parts[-1][: -_OVERLAP // 2], cells[_OVERLAP // 2 :]
        parts.append(np.rint(cells * _STEPS_PER_UNIT).astype(np.int8))
    return np.concatenate(parts)


def _groups(run: _Run, view: View) -> Iterator[_Blocks]:
    banded = {pitch: _banded(run.frames, view, pitch) for pitch in {warp.pitch for warp in view.warps}}
    # Most samples are not warped at all, so that case gets a second try, half a frame and half a block on.
    tries = [(warp, skip) for warp in view.warps for skip in ((0, _BLOCK + 1) if warp == (1, 1) else (0,))]
    for first in range(0, len(tries), _GROUP):
        blocks, starts, warps = [], [], []
        for warp, skip in tries[first : first + _GROUP]:
            picks = np.arange(min(skip, len(run.frames) - 1), len(run.frames) - 0.5, 2 / warp.tempo)
            cells = texture(banded[warp.pitch][np.rint(picks).astype(int)], FRAME_RATE, mixed=True)
            # Blocks of silence end each warp, so that no chain runs on into the next.
            cells = np.pad(cells, ((0, -len(cells) % _BLOCK + (_LONGEST_CHAIN - 1) * _BLOCK), (0, 0)))
            count = len(cells) // _BLOCK
            blocks.append(cells.reshape(count, _BLOCK, -1))
            starts.append((run.first + picks[0]) / 2 + np.arange(count) * _BLOCK / warp.tempo)
            warps += [warp] * count
        spectra = np.tensordot(_transform()[:, :_BLOCK].conj(), np.concatenate(blocks), (1, 1))
        yield _Blocks(spectra, np.concatenate(starts) / FRAME_RATE, warps)


def _segments(part: NDArray[np.int8]) -> _Spectra:
    """Overlapping stretches of a reference, from one block before its start: frequency, stretch, band."""
    cells = np.pad(part, ((_BLOCK, _TRANSFORM), (0, 0))).astype(np.float32)
    cells /= _STEPS_PER_UNIT * np.sqrt(_BLOCK * cells.shape[1], dtype=np.float32)
    return np.tensordot(_transform(), sliding_window_view(cells, _TRANSFORM, axis=0)[::_STRIDE], (1, 2))


def _scores(products: _Spectra) -> Floats:
    """Each block's score at each frame of a reference."""
    planes = np.concatenate([products.real, products.imag]).reshape(2 * len(products), -1)
    scores: Floats = (planes.T @ _inverse_transform()).reshape(products.shape[1], -1)
    return scores


@functools.cache
def _transform() -> _Spectra:
    """At this size, a matrix is faster than the FFT."""
    return np.fft.rfft(np.eye(_TRANSFORM), axis=0)[_SLOWEST:].astype(np.complex64)


@functools.cache
def _inverse_transform() -> Floats:
    """From real parts followed by imaginary ones, to the frames that don't wrap round."""
    units = np.eye(_TRANSFORM // 2 + 1)[_SLOWEST:]
    return np.fft.irfft(np.vstack([units, 1j * units]))[:, :_STRIDE].astype(np.float32)


def _chains(scores: Floats, blocks: _Blocks, view: View, first: int) -> Iterator[Lead]:
    """Sum runs of blocks that follow each other in both recordings, and keep each run's best place."""
    # Some blocks, such as a lone chord, resemble much of any recording, so they must stand higher.
    deviations = scores[:, ::3].std(axis=1).clip(0.8, 3)
    sums = scores
    for length in range(1, _LONGEST_CHAIN + 1):
        if length > 1:
            sums = sums[:-1, :-_BLOCK] + scores[length - 1 :, (length - 1) * _BLOCK :]
        places = sums.argmax(axis=1)
        spreads = np.sqrt(np.convolve(deviations, np.ones(length), "valid"))
        strengths = sums[np.arange(len(sums)), places] / spreads / view.threshold
        for row in np.flatnonzero(strengths >= 1):
            warp, start = blocks.warps[row], float(blocks.starts[row])
            end = start + length * _BLOCK / FRAME_RATE / warp.tempo
            place = (first + int(places[row])) / FRAME_RATE
            yield Lead(float(strengths[row]), start, end, place, warp, view.pitch_doubt)
