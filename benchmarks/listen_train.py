"""Train `plangate.audio.network`, and write its weights. Run `listen_fit` afterwards.

python -m benchmarks.listen_train OUT.npz FluidR3_GM.sf2 MuseScore_General_Lite.sf3
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.listen_lessons import FRAMES, Lesson, lessons
from plangate.audio.network import PITCHES, TAPS, at_harmonics, layers
from plangate.audio.partials import BINS_A_SEMITONE, SEMITONES

CHANNELS = 24
CROP = 80
CROPS = 4
# Starts are rare, and would otherwise be learnt last.
LOSS_WEIGHTS = np.array([1, 2], np.float32)[:, None, None]


def untrained(rng: np.random.Generator) -> list[np.ndarray]:
    silence = np.zeros((2, SEMITONES * BINS_A_SEMITONE, 1), np.float32)
    shapes = [(CHANNELS, len(at_harmonics(silence)))]
    shapes += [(CHANNELS, CHANNELS * len(taps) + 1) for taps in TAPS] + [(2, CHANNELS + 1)]
    weights = [(rng.normal(size=shape) * 0.6 / np.sqrt(shape[1])).astype(np.float32) for shape in shapes]
    weights[-1][:, -1] = -4.5
    return weights


def gradients(weights: Sequence[np.ndarray], batch: Lesson) -> tuple[float, list[np.ndarray]]:
    """The cross-entropy, and its slope for each weight, by back-propagation."""
    *earlier, (read, odds) = layers(batch.spectra, weights)
    loss = float(np.logaddexp(0, np.where(batch.truth, -odds, odds)).mean())
    slope = (0.5 + 0.5 * np.tanh(odds / 2) - batch.truth) * LOSS_WEIGHTS
    found = [_flat(slope) @ _flat(read).T]
    state = _back(weights[-1], slope)[0]
    for (read, answer), matrix, taps in reversed(list(zip(earlier, weights, [(), *TAPS], strict=False))):
        slope = state * (answer > 0)
        found.insert(0, _flat(slope) @ _flat(read).T)
        for (row, frame), part in zip(taps, _back(matrix, slope) if taps else (), strict=True):
            state[:, _inside(row), _inside(frame)] += part[:, _inside(-row), _inside(-frame)]
    return loss, found


def _flat(array: np.ndarray) -> np.ndarray:
    return array.reshape(len(array), -1)


def _back(matrix: np.ndarray, slope: np.ndarray) -> np.ndarray:
    return (matrix[:, :-1].T @ _flat(slope)).reshape(-1, CHANNELS, PITCHES, slope.shape[2])


def _inside(shift: int) -> slice:
    return slice(max(shift, 0), shift if shift < 0 else None)


def train(course: Sequence[Lesson], steps: int, rng: np.random.Generator) -> list[np.ndarray]:
    """Adam, with a rate that rises briefly and then falls to nothing."""
    weights = untrained(rng)
    means, squares = ([np.zeros_like(matrix) for matrix in weights] for _ in range(2))
    losses = []
    for step in range(1, steps + 1):
        loss, slopes = gradients(weights, _batch(course, rng))
        rate = 0.006 * min(step / 100, 1 - step / steps)
        for matrix, slope, mean, square in zip(weights, slopes, means, squares, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            matrix -= rate * mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-6)
        losses.append(loss)
        if step % 500 == 0:
            print(f"step {step}: loss {np.mean(losses[-500:]):.4f}", flush=True)
    return weights


def _batch(course: Sequence[Lesson], rng: np.random.Generator) -> Lesson:
    picks = zip(rng.integers(len(course), size=CROPS), rng.integers(FRAMES - CROP, size=CROPS), strict=True)
    crops = [[side[:, :, start : start + CROP] for side in course[index]] for index, start in picks]
    return Lesson(*(np.concatenate(side, axis=2, dtype=np.float32) for side in zip(*crops, strict=True)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("soundfonts", type=Path, nargs="+")
    parser.add_argument("--steps", type=int, default=7000)
    options = parser.parse_args()
    course = list(lessons(options.soundfonts, 2400, np.random.default_rng(0)))
    weights = train(course, options.steps, np.random.default_rng(1))
    np.savez(options.out, *(matrix.astype(np.float16) for matrix in weights))


if __name__ == "__main__":
    main()
