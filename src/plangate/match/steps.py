"""A step is the move into a note from the one before. Its codes survive transposition and augmentation."""

from typing import NamedTuple

import numpy as np

from plangate.match.arrays import Floats, Ints, earlier

SILENT = -1000
"""The pitch of a place that holds no note."""

WIDEST = 13
INTERVALS = 2 * WIDEST + 2
DEGREES = 16
RATIOS = 12
"""How many codes there are of each kind. Code 0 means that there is no such step."""

# Semitones to scale steps, so that major and minor spell alike. The tritone counts as a fourth.
_OCTAVE = (0, 1, 1, 2, 2, 3, 3, 4, 5, 5, 6, 6)
_UP = np.add.outer(7 * np.arange(11), _OCTAVE).ravel()[:128]
SCALE_STEPS = np.concatenate([_UP, -_UP[:0:-1]]).astype(np.int8)
# Just off the midpoints between written note values, so that rounding in their onsets can't change a code.
_NUDGE = np.float32(0.01)


class Codes(NamedTuple):
    interval: Ints
    scale_steps: Ints
    """The interval in scale steps, up or down, however wide."""
    degree: Ints
    """The same as a code, with all that pass an octave alike."""
    ratio: Ints
    """The step's length against that of the step before."""
    length: Ints
    """Only for telling whether two steps of one line are equally long."""

    def interval_cells(self) -> Ints:
        """Each step's place in a table by the two intervals before it and its own."""
        before = earlier(self.degree, 2).astype(np.int16) * INTERVALS + earlier(self.interval)
        return before * INTERVALS + self.interval

    def ratio_cells(self) -> Ints:
        before = earlier(self.ratio, 2).astype(np.int16) * RATIOS + earlier(self.ratio)
        return before * RATIOS + self.ratio


def codes_of(pitch: Ints, onset: Floats) -> Codes:
    sounds = pitch != SILENT
    sounds &= earlier(sounds)
    leap = np.clip(pitch - earlier(pitch), -127, 127)
    interval = ((np.clip(leap, -WIDEST, WIDEST) + WIDEST + 1) * sounds).astype(np.int8)
    scale_steps = SCALE_STEPS[leap]
    degree = (np.clip(scale_steps, 1 - DEGREES // 2, DEGREES // 2 - 1) + DEGREES // 2) * sounds
    with np.errstate(all="ignore"):
        octaves = np.log2(np.diff(onset, prepend=np.nan).astype(np.float32))
        halves = np.rint(2 * (octaves - earlier(octaves)) + _NUDGE)
    ratio = np.fmax(np.clip(halves, 1 - RATIOS // 2, RATIOS // 2 - 1) + RATIOS // 2, 0).astype(np.int8)
    length = np.fmax(np.clip(np.rint(octaves * 8), -100, 100), -101).astype(np.int8)
    return Codes(interval, scale_steps, degree, ratio, length)
