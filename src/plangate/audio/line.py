"""The leading line of a recording, as notes. In a dense mix it is often wrong, so no search relies on it alone.

It is the likeliest path through the salience that holds one pitch at a time, or rests, and pays for each move.
"""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import maximum_filter1d, uniform_filter1d

from plangate import cache
from plangate.audio.network import LOWEST, PITCHES
from plangate.audio.partials import FRAMES_A_SECOND
from plangate.audio.salience import Recording
from plangate.melody import Melody

_REST = PITCHES
_MOVE_COST = 2.0
_LEAP_COST = 0.2
_REST_COST = 2.5
_REST_LEVEL = 0.25
_FAINTEST = 0.02
_SHORTEST = 2


class Note(NamedTuple):
    pitch: int
    start: float
    end: float
    chance: float


def leading_line(recording: Recording) -> list[Note]:
    """Times are in seconds. The answer is cached by content."""
    name = cache.key("audio", "line", recording.features.tobytes())
    saved = cache.remember_json(name, lambda: list(_notes(recording)))
    return list(itertools.starmap(Note, saved))


def as_melody(notes: Sequence[Note]) -> Melody:
    """A melody whose beats are seconds."""
    return Melody(
        tuple(note.pitch for note in notes),
        tuple(note.start for note in notes),
        tuple(round(note.end - note.start, 2) for note in notes),
    )


def _notes(recording: Recording) -> Iterator[Note]:
    end = 0
    for row, run in itertools.groupby(_likeliest(recording) if recording.frames else ()):
        start, end = end, end + len(list(run))
        if row != _REST and end - start >= _SHORTEST:
            for first, last in itertools.pairwise([start, *_struck_again(recording, row, start, end), end]):
                chance = round(float(recording.sounding[row, first:last].max()), 3)
                yield Note(LOWEST + row, first / FRAMES_A_SECOND, last / FRAMES_A_SECOND, chance)


def _struck_again(recording: Recording, row: int, start: int, end: int) -> list[int]:
    starting = recording.starting[row, start:end].astype(np.float32)
    least = max(0.1, 0.5 * float(starting[:4].max()))
    peaks = np.flatnonzero((starting == maximum_filter1d(starting, 7)) & (starting > least))
    return [start + int(peak) for peak in peaks if 4 <= peak < end - start - 2]


def _likeliest(recording: Recording) -> list[int]:
    """Viterbi's method; the state after the last pitch is the rest."""
    level = np.sqrt(recording.sounding) * (0.05 + recording.prominence) ** 2
    rest = np.maximum(_REST_LEVEL * uniform_filter1d(level.max(axis=0), 3 * FRAMES_A_SECOND), _FAINTEST)
    held = np.log(np.vstack([level + 0.001, rest]).T)
    struck = np.log(
        np.vstack([(recording.starting + 0.001) / (recording.sounding + 0.002), np.ones_like(rest)]).T
    )
    struck = np.clip(0.7 * struck, -2, 0)
    moves, states = _moves(), np.arange(PITCHES + 1)
    came_from = np.empty(held.shape, np.int8)
    best = np.zeros(len(states), np.float32)
    for frame in range(len(held)):
        reached = best + moves
        source = reached.argmax(axis=1)
        moved = reached[states, source] + struck[frame]
        came_from[frame] = np.where(moved > best, source, states)
        best = np.maximum(moved, best) + held[frame]
        best -= best[_REST]
    path = [int(best.argmax())]
    for sources in came_from[:0:-1]:
        path.append(int(sources[path[-1]]))
    return path[::-1]


def _moves() -> NDArray[np.float32]:
    rows = np.arange(PITCHES + 1, dtype=np.float32)
    cost: NDArray[np.float32] = _MOVE_COST + _LEAP_COST * np.abs(rows[:, None] - rows)
    cost[_REST] = cost[:, _REST] = _REST_COST
    return -cost
