"""The first pass: slide each block of a track along a reference, under each likely change, to get leads.

A narrow-band view hears quiet samples, but only at the exact pitch it tries, so it tries the usual changes.
A broad-band view forgives a pitch that is slightly off, costs less, and covers those between and beyond.
Blocks are correlated through a short Fourier transform along time, which makes the work one matrix product.
"""

import functools
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import scipy.fft
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from plangate.audio.read import Floats, stream
from plangate.audio.samples.texture import LARGEST_CELL, texture
from plangate.audio.spectrum import cached, magnitudes, triangular_bands

RATE = 8000
FRAME_RATE = 10
_SIZE = 2048
_HOP = RATE // FRAME_RATE
_BLOCK = 16
_TRANSFORM = 64
_STRIDE = _TRANSFORM - _BLOCK
_LONGEST_CHAIN = 3
_STEPS_PER_UNIT = 127 // LARGEST_CELL  # a reference's texture is kept as bytes
_TRACK_PIECE = 90 * FRAME_RATE
_REFERENCE_PIECE = 200 * FRAME_RATE
_OVERLAP = 6 * FRAME_RATE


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


class Lead(NamedTuple):
    """A stretch of the track, in seconds, that resembles the reference from `reference_start` on."""

    strength: float  # 1 is just worth a closer look
    start: float
    end: float
    reference_start: float
    warp: Warp
    pitch_doubt: float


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
_VIEWS = (_NARROW, _BROAD)


class _Piece(NamedTuple):
    first: int
    frames: Floats


class Blocks(NamedTuple):
    """A piece of track in one view: each warp's blocks, one after another, transformed along time."""

    spectra: NDArray[np.complex64]  # frequency, block, band
    starts: NDArray[np.float64]  # in seconds
    warps: NDArray[np.intp]


def reference_texture(path: Path) -> NDArray[np.int8]:
    """Both views of a reference, side by side."""
    return cached(path, "sample-texture", _reference_texture)


def track_pieces(path: Path) -> Iterator[list[Blocks]]:
    # Frames come twice as often as a reference's, so that a change of tempo can pick between them.
    for piece in _pieces(magnitudes(stream(path, RATE), _SIZE, _HOP // 2), 2 * _TRACK_PIECE, 2 * _OVERLAP):
        yield [_blocks(piece, view) for view in _VIEWS]


def leads(piece: list[Blocks], reference: NDArray[np.int8]) -> Iterator[Lead]:
    edges = np.cumsum([len(_centres(view)) for view in _VIEWS])
    for view, blocks, bands in zip(_VIEWS, piece, np.hsplit(reference, edges[:-1]), strict=True):
        for first in range(0, max(len(bands) - _OVERLAP, 1), _REFERENCE_PIECE - _OVERLAP):
            scores = _correlate(blocks, bands[first : first + _REFERENCE_PIECE])
            yield from _chains(scores, blocks, view, first - _BLOCK)


def _pieces(runs: Iterable[Floats], length: int, overlap: int) -> Iterator[_Piece]:
    first, pending = 0, []
    for run in runs:
        pending.append(run)
        if sum(map(len, pending)) > length + overlap:
            frames = np.concatenate(pending)
            yield _Piece(first, frames[:length])
            first, pending = first + length - overlap, [frames[length - overlap :]]
    yield _Piece(first, np.concatenate(pending))


@functools.cache
def _centres(view: View) -> NDArray[np.float64]:
    centres = [60.0]
    while centres[-1] < view.highest:
        centres.append(centres[-1] + max(view.narrowest, view.width * centres[-1]))
    return np.array(centres)


def _banded(frames: Floats, view: View, pitch: float) -> Floats:
    centres = _centres(view) * pitch * _SIZE / RATE
    bins = int(centres[-1] * (1 + view.width)) + 2
    return frames[:, :bins] @ triangular_bands(bins, centres, np.gradient(centres))


def _reference_texture(path: Path) -> NDArray[np.int8]:
    parts: list[NDArray[np.int8]] = []
    for piece in _pieces(magnitudes(stream(path, RATE), _SIZE, _HOP), _TRACK_PIECE, _OVERLAP):
        cells = np.hstack(
            [texture(_banded(piece.frames, view, 1), FRAME_RATE, mixed=False) for view in _VIEWS]
        )
        if parts:
            parts[-1], cells = parts[-1][: -_OVERLAP // 2], cells[_OVERLAP // 2 :]
        parts.append(np.rint(cells * _STEPS_PER_UNIT).astype(np.int8))
    return np.concatenate(parts)


def _blocks(piece: _Piece, view: View) -> Blocks:
    banded = {pitch: _banded(piece.frames, view, pitch) for pitch in {warp.pitch for warp in view.warps}}
    blocks, starts, warps = [], [], []
    for index, warp in enumerate(view.warps):
        # Most samples are not warped at all, so that case gets a second try, half a frame and half a block on.
        for skip in (0, _BLOCK + 1) if warp == (1, 1) else (0,):
            picks = np.arange(min(skip, len(piece.frames) - 1), len(piece.frames) - 0.5, 2 / warp.tempo)
            cells = texture(banded[warp.pitch][np.rint(picks).astype(int)], FRAME_RATE, mixed=True)
            # Blocks of silence end each warp, so that no chain runs on into the next.
            cells = np.pad(cells, ((0, -len(cells) % _BLOCK + (_LONGEST_CHAIN - 1) * _BLOCK), (0, 0)))
            count = len(cells) // _BLOCK
            blocks.append(cells.reshape(count, _BLOCK, -1))
            starts.append((piece.first + picks[0]) / 2 + np.arange(count) * _BLOCK / warp.tempo)
            warps.append(np.full(count, index))
    spectra = scipy.fft.rfft(np.concatenate(blocks).swapaxes(0, 1), _TRANSFORM, axis=0)
    return Blocks(np.conj(spectra, out=spectra), np.concatenate(starts) / FRAME_RATE, np.concatenate(warps))


def _correlate(blocks: Blocks, bands: NDArray[np.int8]) -> Floats:
    """Score each block at each frame of the reference, from one block before its start."""
    cells = np.pad(bands, ((_BLOCK, _TRANSFORM + _STRIDE), (0, 0))).astype(np.float32)
    cells /= _STEPS_PER_UNIT * np.sqrt(_BLOCK * bands.shape[1], dtype=np.float32)
    segments = sliding_window_view(cells, _TRANSFORM, axis=0)[::_STRIDE]
    products = blocks.spectra @ scipy.fft.rfft(segments.transpose(2, 0, 1), axis=0).swapaxes(1, 2)
    planes = np.concatenate([products.real, products.imag]).reshape(_TRANSFORM + 2, -1)
    scores: Floats = (planes.T @ _inverse_transform()).reshape(len(blocks.starts), -1)
    return scores


@functools.cache
def _inverse_transform() -> Floats:
    """As a matrix it is twice as fast as the FFT at this size, and leaves time as the last axis."""
    units = np.eye(_TRANSFORM // 2 + 1)
    return np.fft.irfft(np.vstack([units, 1j * units]))[:, :_STRIDE].astype(np.float32)


def _chains(scores: Floats, blocks: Blocks, view: View, first: int) -> Iterator[Lead]:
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
            warp, start = view.warps[blocks.warps[row]], float(blocks.starts[row])
            end = start + length * _BLOCK / FRAME_RATE / warp.tempo
            place = (first + int(places[row])) / FRAME_RATE
            yield Lead(float(strengths[row]), start, end, place, warp, view.pitch_doubt)
