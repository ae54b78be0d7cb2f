"""How far a melody keeps to the idiom of jigs and reels: even notes, by step and broken chord, on one scale.

There are few ways to write such a line, so two of them share stock phrases far more often than music at large does.
"""

import numpy as np

from plangate.match.arrays import Flags, Floats, earlier, ranges
from plangate.match.notes import SHORT_LINE, Notes
from plangate.match.steps import RATIOS

# Chosen on the tuning half. A share counts from nothing at the first figure to fully at the second. The compass,
# in semitones, goes the other way: an arpeggio figure that sweeps the keyboard is no dance tune.
_RUNNING = (0.3, 0.5)
_ON_ONE_SCALE = (0.92, 0.97)
_COMPASS = (24, 28)
_WIDEST_LEAP = 5
_SCALE = 7
_FEWEST_NOTES = 2 * SHORT_LINE


def running(notes: Notes, asked: Flags) -> Floats:
    """From 0 to 1 for each asked line. One that is short, or has no rhythm, shows no idiom."""
    lines = np.flatnonzero(asked & notes.timed & (notes.count >= _FEWEST_NOTES))
    count = notes.count[lines]
    at, owner = ranges(notes.start[lines], count), np.repeat(np.arange(len(lines)), count)
    pitch = notes.pitch[at]
    leap = np.abs(pitch - earlier(pitch))
    runs = (notes.codes.ratio[at] == RATIOS // 2) & (leap > 0) & (leap <= _WIDEST_LEAP)
    classes = np.bincount(owner * 12 + pitch % 12, minlength=12 * len(lines)).reshape(-1, 12)
    on_scale = np.sort(classes)[:, -_SCALE:].sum(axis=1) / count
    degree = np.zeros(len(asked))
    degree[lines] = np.interp(np.bincount(owner, runs) / count, _RUNNING, (0, 1))
    degree[lines] *= np.interp(on_scale, _ON_ONE_SCALE, (0, 1))
    starts = np.cumsum(count) - count
    compass = np.maximum.reduceat(pitch, starts) - np.minimum.reduceat(pitch, starts)
    degree[lines] *= np.interp(compass, _COMPASS, (1, 0))
    return degree
