"""A quick first search for any passage of a long melody in a stretch of a recording.

The melody is cut into blocks of a second or two. A block's notes keep strict time, and a little play is allowed
between blocks; the best run of blocks is found by local alignment. Octaves are folded together, and the
recording is laid out end to end at every speed, so that one addition tries a note at all keys, times and speeds.
"""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plangate.audio import chain
from plangate.audio.network import LOWEST, PITCHES
from plangate.audio.partials import FRAMES_A_SECOND
from plangate.audio.steps import Step

RATIOS = 2 ** (np.arange(-6, 7) / 6)
_TICK = 0.08
_BLOCK_TICKS = 16
_LONGEST_TICKS = 48
_MARGIN = _LONGEST_TICKS + _BLOCK_TICKS + 8
_LENGTHS = (0, 2, 4, 5)
"""The note lengths that are told apart, as indices into chain.LENGTHS."""
_UNIT = 16
_NOTE_COST = 5
_WALL = -1000


class Block(NamedTuple):
    steps: range
    notes: list[tuple[int, int, int]]
    """Each note's length, pitch class and ticks from the block's start."""
    ticks: int
    """Until the next block."""


class Catch(NamedTuple):
    score: float
    steps: range
    frames: tuple[int, ...]
    """Where each block starts in the stretch."""
    firsts: tuple[int, ...]
    """The first step of each block."""
    ratio: float


def blocks_of(steps: Sequence[Step], beat: float) -> list[Block]:
    """`beat` is in seconds."""
    ticks = [round((step.onset or 0.0) * beat / _TICK) for step in steps]
    ticks.append(ticks[-1] + 4)
    firsts = [0]
    for index in range(len(steps)):
        if ticks[index] - ticks[firsts[-1]] >= _BLOCK_TICKS:
            firsts.append(index)
    return [
        Block(
            range(first, last),
            [
                (
                    _length(ticks[index + 1] - ticks[index]),
                    steps[index].pitch % 12,
                    ticks[index] - ticks[first],
                )
                for index in range(first, last)
                if ticks[index + 1] > ticks[index]
            ],
            min(ticks[last] - ticks[first], _LONGEST_TICKS + _BLOCK_TICKS),
        )
        for first, last in itertools.pairwise([*firsts, len(steps)])
    ]


def _length(ticks: int) -> int:
    return (ticks >= 3) + (ticks >= 5) + (ticks >= 8)


class Net:
    """One stretch of a recording, ready for any number of melodies. Past 100 s, scores could overflow."""

    def __init__(self, table: chain.Scores) -> None:
        folded = np.zeros((len(table), 12, table.shape[2]), np.float32)
        for row in range(PITCHES):
            np.maximum(folded[:, (LOWEST + row) % 12], table[:, row], out=folded[:, (LOWEST + row) % 12])
        # What the average key would earn is no evidence.
        folded = (folded - folded.mean(axis=1, keepdims=True)) * (_UNIT / chain.FULL) - _NOTE_COST
        speeds = [_at_speed(folded, ratio) for ratio in RATIOS]
        self._edges = np.cumsum([0, *(speed.shape[2] for speed in speeds)])
        self._width = int(self._edges[-1])
        once = np.concatenate(speeds, axis=2)
        self._cells = np.concatenate([once, once], axis=1).reshape(len(_LENGTHS), -1)

    def best(self, blocks: Sequence[Block]) -> Catch | None:
        """The run of blocks that fits best."""
        tops = [(int(run[top := int(run.argmax())]), top) for run in self._runs(blocks, 0, 12 * self._width)]
        first = max(range(len(blocks)), key=lambda index: tops[index][0])
        score, cell = tops[first]
        if score <= 0:
            return None
        first = len(blocks) - 1 - first
        speed = int(np.searchsorted(self._edges, cell % self._width, "right")) - 1
        origin = cell - cell % self._width + int(self._edges[speed])
        size = int(self._edges[speed + 1] - self._edges[speed])
        runs = list(self._runs(blocks[first:], origin, size))[::-1]
        ticks = list(_follow(blocks[first:], runs, cell - origin))
        found = blocks[first : first + len(ticks)]
        return Catch(
            score / _UNIT,
            range(found[0].steps.start, found[-1].steps.stop),
            tuple(round(tick * _TICK * RATIOS[speed] * FRAMES_A_SECOND) for tick in ticks),
            tuple(block.steps.start for block in found),
            float(RATIOS[speed]),
        )

    def _runs(self, blocks: Sequence[Block], origin: int, size: int) -> Iterator[chain.Scores]:
        """From the last block back: the score of the best run that starts with it, at each cell."""
        later = np.zeros(size, np.int16)
        for block in reversed(blocks):
            run = np.zeros(size, np.int16)
            for gap in _gaps(block):
                np.maximum(run[:-gap], later[gap:], out=run[:-gap])
            for length, pitch, tick in block.notes:
                run += self._cells[length, origin + pitch * self._width + tick :][:size]
            yield (later := run)


def _gaps(block: Block) -> range:
    play = 1 + block.ticks // 24
    return range(block.ticks - play, block.ticks + play + 1) if block.ticks > play else range(1, 2)


def _follow(blocks: Sequence[Block], runs: Sequence[chain.Scores], tick: int) -> Iterator[int]:
    yield tick
    for block, later in zip(blocks, runs[1:], strict=False):
        gaps = _gaps(block)
        reached = later[tick + gaps.start : tick + gaps.stop]
        if reached.max(initial=0) <= 0:
            return
        yield (tick := tick + gaps.start + int(reached.argmax()))


def _at_speed(folded: NDArray[np.float32], ratio: float) -> chain.Scores:
    """The evidence at each tick, then a margin that no run gets across."""
    frames = folded.shape[2]
    at = np.arange(0, frames - 1, _TICK * ratio * FRAMES_A_SECOND).astype(int)
    lengths = [chain.length_of(chain.LENGTHS[length] * ratio) for length in _LENGTHS]
    cells = np.full((len(_LENGTHS), 12, len(at) + _MARGIN), _WALL, np.int16)
    cells[:, :, : len(at)] = np.rint(np.maximum(folded[lengths][:, :, at], folded[lengths][:, :, at + 1]))
    return cells
