"""Slide a line of notes over a recording, at every pitch and frame at once.

A note's evidence is its attack and its pitch's prominence while it lasts, less some of the prominence just
before and after, so a held chord is poor evidence for any tune. A line's score is the best sum of its notes'
evidence over all the ways to time them, by dynamic programming from the last note back.
"""

import bisect
import functools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import maximum_filter1d

from plangate.audio.network import PITCHES
from plangate.audio.read import Floats
from plangate.audio.salience import Recording

LENGTHS = (3, 4, 6, 8, 12, 16, 24, 32)
"""The note lengths, in frames, for which evidence is kept."""
LONGEST = 150
"""The most frames from one note to the next."""
FULL = 128
"""The evidence of a lone note: 16-bit integers are several times quicker to search than floats."""
_IMPOSSIBLE = -20_000
_FRAMES_AT_ONCE = 8000

Scores = NDArray[np.int16]


class Gap(NamedTuple):
    """The next note may start `least` to `most` frames after this one, which is heard as LENGTHS[length]."""

    length: int
    least: int
    most: int


class Path(NamedTuple):
    rows: tuple[int, ...]
    frames: tuple[int, ...]
    """Where each note starts, then where the last ends."""
    evidence: Floats

    @property
    def spans(self) -> list[tuple[int, int, int]]:
        """Each note's row, first frame and end."""
        return list(zip(self.rows, self.frames, self.frames[1:], strict=False))


Timing = Sequence[Sequence[Gap]]
"""The gaps open to each note, from the narrowest to the widest."""

ANY_GAP = tuple(
    Gap(length, least, beyond - 1)
    for length, (least, beyond) in enumerate(zip((2, *LENGTHS[1:]), (*LENGTHS[1:], 72), strict=True))
)


def length_of(frames: float) -> int:
    return max(bisect.bisect(LENGTHS, frames + 0.5) - 1, 0)


def gap_near(frames: float, slack: float) -> Gap:
    least, most = round(frames * (1 - slack) - 0.4), round(frames * (1 + slack) + 0.4)
    return Gap(length_of(frames), min(max(least, 2), LONGEST), min(max(most, 2), LONGEST))


@functools.lru_cache(maxsize=1)
def evidence(recording: Recording) -> Scores:
    """By length, pitch and starting frame, with LONGEST spare frames. The last recording's is kept."""
    frames, margin = recording.frames, 2 * LENGTHS[-1]
    table = np.zeros((len(LENGTHS), PITCHES, frames + LONGEST), np.int16)
    sums = np.zeros((PITCHES, frames + 2 * margin), np.int32)
    sums[:, margin + 1 : margin + 1 + frames] = recording.prominence * FULL
    np.cumsum(sums, axis=1, out=sums)

    def mean(start: int, end: int) -> Floats:
        total = sums[:, margin + end :][:, :frames] - sums[:, margin + start :][:, :frames]
        return total.astype(np.float32) / np.float32(end - start)

    struck = np.sqrt(recording.starting, dtype=np.float32)
    struck *= FULL / np.maximum(maximum_filter1d(struck.max(axis=0), 9), 0.1)
    entry = 0.25 * struck - 0.15 * mean(-3, -1)
    for index, length in enumerate(LENGTHS):
        # A plucked note dies away, so its start counts for more. Reverb needs time to clear after its end.
        clear = length + 2 + length // 4
        level = 0.525 * mean(0, length) + 0.225 * mean(0, min(length, 8))
        table[index, :, :frames] = entry + level - 0.225 * mean(clear, clear + 4)
    return table


def slide(
    table: Scores, rows: Sequence[int], timing: Timing, start: int = 0, stop: int | None = None
) -> Scores:
    """The line's score in its best key, by starting frame, where `rows` are its pitches from 0."""
    last = min(stop or table.shape[2], table.shape[2] - LONGEST)
    pieces = [np.zeros(0, np.int16)]
    for first in range(start, last, _FRAMES_AT_ONCE):
        count = min(_FRAMES_AT_ONCE, last - first)
        *_, scores = _suffixes(_window(table, timing, first, count), rows, timing, keep=False)
        pieces.append(scores[:, :count].max(axis=0))
    return np.concatenate(pieces)


def _window(table: Scores, timing: Timing, first: int, count: int) -> Scores:
    """As much as the line can reach from `count` starting frames."""
    return np.ascontiguousarray(
        table[:, :, first : first + count + sum(g[-1].most for g in timing) + LONGEST]
    )


def trace(table: Scores, rows: Sequence[int], timing: Timing, start: int) -> Path:
    """The transposition and timing behind the best score at the frame `start`."""
    table = _window(table, timing, start, 1)
    whole, *later = reversed(list(_suffixes(table, rows, timing, keep=True)))
    shift = int(whole[:, 0].argmax())
    rows = [row + shift for row in rows]
    frames, heard = [0], []
    for row, gaps, scores in zip(rows, timing, [*later, np.zeros_like(whole)], strict=True):
        now = frames[-1]
        ahead = scores[shift, now:]
        gap = max(gaps, key=lambda gap: table[gap.length, row, now] + ahead[gap.least : gap.most + 1].max())
        heard.append(int(table[gap.length, row, now]) / FULL)
        frames.append(now + gap.least + int(ahead[gap.least : gap.most + 1].argmax()))
    return Path(tuple(rows), tuple(start + frame for frame in frames), np.array(heard, np.float32))


def _suffixes(table: Scores, rows: Sequence[int], timing: Timing, *, keep: bool) -> Iterator[Scores]:
    """Scores of the last note, the last two, and so on; without `keep`, only those of the whole line."""
    width, count = table.shape[2], table.shape[1] - max(rows)
    # Transpositions lie end to end in one array, where the spare frames keep them apart.
    scores = np.zeros(count * width, np.int16)
    for note in reversed(range(len(rows))):
        heard = table[:, rows[note] : rows[note] + count].reshape(len(LENGTHS), -1)
        scores = _prefixed(heard, timing[note], scores)
        by_row = scores.reshape(count, width)
        by_row[:, -LONGEST:] = _IMPOSSIBLE
        if keep or note == 0:
            yield by_row


def _prefixed(heard: Scores, gaps: Sequence[Gap], later: Scores) -> Scores:
    best = np.empty_like(later)
    window = 1
    for number, gap in enumerate(gaps):
        # A running maximum by doubling, which each wider gap takes over from the one before.
        while step := min(window, gap.most - gap.least + 1 - window):
            later = np.maximum(later[:-step], later[step:])
            window += step
        size = len(later) - gap.least
        if number:
            np.maximum(best[:size], later[gap.least :] + heard[gap.length, :size], out=best[:size])
        else:
            np.add(later[gap.least :], heard[gap.length, :size], out=best[:size])
    return best
