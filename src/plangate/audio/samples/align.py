"""Fine spectrograms of two excerpts, and the stretch along which their textures agree."""

from typing import NamedTuple

import numpy as np
import scipy.fft
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from plangate.audio.read import Floats
from plangate.audio.spectrum import hann

RATE = 12_000
FRAME_RATE = 20
_SIZE = 2304
BIN_HERTZ = RATE / _SIZE
_HIGHEST = 5000
# A filtered or bass-heavy sample lives in the low bins alone, where the rest would only dilute it.
_CEILINGS = (1400, 3000, _HIGHEST)
# Time stretchers wander, so the path may too: this many frames either way, at a price for each step.
_REACH = 8
_STEP_PRICE = 4
_FRAME_PRICE = 0.8
_PITCH_STEP = 0.001


class Alignment(NamedTuple):
    """Frames of the track, and those of the reference that they match."""

    track: NDArray[np.intp]
    reference: NDArray[np.intp]
    strength: float  # about 5 by chance
    bins: int


def spectrogram(audio: Floats, frames: int, speed: float = 1) -> Floats:
    """Frame i is centred `speed` * i / FRAME_RATE seconds into the audio."""
    starts = np.rint(np.arange(frames) * speed * RATE / FRAME_RATE).astype(int)
    padded = np.pad(audio, (_SIZE // 2, _SIZE + max(starts[-1] - len(audio), 0)))
    spectra = scipy.fft.rfft(sliding_window_view(padded, _SIZE)[starts] * hann(_SIZE))
    magnitudes: Floats = np.abs(spectra[:, : round(_HIGHEST / BIN_HERTZ)])
    return magnitudes


def detuning(track: Floats, reference: Floats, doubt: float) -> float:
    """The ratio, within `doubt` of 1, that best brings the reference's frequencies to the track's."""
    bins = np.arange(round(_CEILINGS[1] / BIN_HERTZ))
    ratios = 1 + _PITCH_STEP * np.arange(-round(doubt / _PITCH_STEP), round(doubt / _PITCH_STEP) + 1)
    below, share = np.divmod(bins * ratios[:, None], 1)
    rows = below.astype(int)
    scores = np.zeros(len(ratios))
    for lag in range(-2, 3):
        pairs = track[:, : rows.max() + 2].T @ np.roll(reference[:, : len(bins)], lag, axis=0)
        scores = np.maximum(
            scores, (pairs[rows, bins] * (1 - share) + pairs[rows + 1, bins] * share).sum(axis=1)
        )
    # The ratio that was tried is a usual one, so another has to beat it clearly.
    scores[len(ratios) // 2] *= 1.15
    return float(ratios[scores.argmax()]) if scores.any() else 1


def align(track: Floats, reference: Floats) -> Alignment | None:
    """Find the best stretch near the diagonal of two textures of one length."""
    rows = np.arange(len(track))[:, None]
    columns = rows + np.arange(-_REACH, _REACH + 1)
    inside = (columns >= 0) & (columns < len(reference))
    best = None
    for bins in (round(ceiling / BIN_HERTZ) for ceiling in _CEILINGS):
        scores = similarity(track[:, :bins], reference[:, :bins])[rows, columns * inside] * inside
        frames, offsets = _best_path(scores, _FRAME_PRICE)
        if not len(frames):
            continue
        # Beside a loud sample, chance agreement is worth more than the usual price, and would lengthen it.
        if (price := scores[frames, offsets].mean() / 4) > _FRAME_PRICE:
            frames, offsets = _best_path(scores, price)
        total = scores[frames, offsets].sum() - _STEP_PRICE * np.count_nonzero(np.diff(offsets))
        strength = float(total / np.sqrt(len(frames) + FRAME_RATE / 2))
        if best is None or strength > best.strength:
            best = Alignment(frames, columns[frames, offsets], strength, bins)
    return best


def similarity(track: Floats, reference: Floats) -> Floats:
    """Score every pair of frames; by chance, scores have a deviation of about 1."""
    products = track @ reference.T
    # Halfway between the deviation in theory and the one seen, which a true match raises.
    expected = np.sqrt(track.shape[1], dtype=np.float32)
    scores: Floats = products / np.sqrt(expected * max(products.std(), expected / 2))
    return scores


def _best_path(scores: Floats, price: float) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Local alignment: the rows and columns of the path with the most score, after paying for each row."""
    totals = np.zeros((len(scores) + 1, scores.shape[1] + 2))
    for before, after, gain in zip(totals, totals[1:], scores - price, strict=False):
        stepped = np.maximum(before[2:], before[:-2]) - _STEP_PRICE
        np.maximum(np.maximum(before[1:-1], stepped) + gain, 0, out=after[1:-1])
    row, column = divmod(int(totals.argmax()), totals.shape[1])
    columns = []
    while totals[row, column] > 0:
        columns.append(column - 1)
        row -= 1
        column += int(np.argmax(totals[row, column - 1 : column + 2] - (_STEP_PRICE, 0, _STEP_PRICE))) - 1
    return np.arange(row, row + len(columns)), np.array(columns[::-1], np.intp)
