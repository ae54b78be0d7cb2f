"""Many lines laid end to end as arrays, with what each note adds to its line."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from plangate.match.arrays import Flags, Floats, Ints, ranges
from plangate.match.steps import RATIOS, SILENT, codes_of
from plangate.match.surprise import surprise
from plangate.match.types import Line

GAP = 8
"""Empty places before and after every line, so that nothing that looks ahead reaches the next line."""

SHORT_LINE = 24
"""The most notes in a line that is one idea, as a head cell is."""

_STALE_AFTER = 12


class Notes:
    """Arrays over places, but for `start`, `count`, `timed` and `size`, which are over lines."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self.count: Ints = np.array([len(line.pitches) for line in lines], dtype=np.intp)
        self.timed: Flags = np.array([len(line.onsets) > 0 for line in lines], dtype=np.bool_)
        room = self.count + GAP * (self.count > 0)
        self.start: Ints = np.cumsum(room) - room + GAP
        sounding = ranges(self.start, self.count)
        self.line: Ints = np.zeros(room.sum() + GAP, dtype=np.intp)
        self.line[GAP:] = np.repeat(np.arange(len(lines)), room)
        self.pitch: Ints = np.full(len(self.line), SILENT, dtype=np.int16)
        self.pitch[sounding] = np.fromiter(chain.from_iterable(line.pitches for line in lines), np.int16)
        self.onset: Floats = np.full(len(self.line), np.nan)
        with_time = ranges(self.start[self.timed], self.count[self.timed])
        self.onset[with_time] = np.fromiter(chain.from_iterable(line.onsets for line in lines), np.float64)
        self.codes = codes_of(self.pitch, self.onset)
        self.depth: Ints = np.arange(len(self.line)) - self.start[self.line] if lines else self.line
        """How many notes of its line come before each note."""
        self.pitch_bits, self.rhythm_bits = surprise(
            self.pitch, self.codes, self.depth * (self.pitch != SILENT)
        )
        self.fresh: Flags = self._fresh(sounding)
        """The notes whose surroundings have not stood earlier in their line."""
        self.size: Ints = np.bincount(self.line[self.fresh], minlength=len(lines))
        """A line's notes without its repeats: the chances that it has of matching by luck."""

    def _fresh(self, sounding: Ints) -> Flags:
        symbols = self.codes.interval.astype(np.int64) * RATIOS + self.codes.ratio
        word = self.line[GAP:-GAP].astype(np.int64)
        for offset in range(2 * GAP - _STALE_AFTER, 2 * GAP):
            word *= 1_000_003
            word += symbols[offset : offset - 2 * GAP]
        fresh = np.zeros(len(self.line), dtype=np.bool_)
        fresh[sounding[np.unique(word[sounding - GAP], return_index=True)[1]]] = True
        return fresh
