"""How much like a tune each line is, bar by bar and as a whole.

A tune moves by step, in a varied rhythm, one note at a time, near the top, and comes back. A bass is low, a
pad slow and thick, an arpeggio leaps evenly, and an ostinato says again what it has just said. The weights
were set by judgement, then adjusted on half of each set in `benchmarks/scores.py`.
"""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plangate.melody.lines import Line
from plangate.melody.sheet import BEAT, Note

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

_LEAD_NAME = re.compile(r"melod|\b(lead|solo|tune|theme|vocals?|voice|vox|soprano|cantus)\b", re.IGNORECASE)
_BACKING_NAME = re.compile(
    r"\b(bass|pads?|acc|accomp\w*|arps?|arpegg\w*|ost|ostinato|chords?|harmony|drone|backing|rhythm|counter\w*"
    r"|echo|lh|click)(?![a-z])",
    re.IGNORECASE,
)
_BASS_PROGRAMS = range(32, 40)
_OSTINATO_SPAN = 8 * BEAT


class Traits(NamedTuple):
    counts: Floats
    """The notes that start, by line and bar."""
    merit: Floats
    """How much like a tune those notes are, by line and bar."""
    standing: Floats
    """What speaks for each line as a whole."""
    presence: Floats
    """What speaks for each line's carrying most of the piece."""


def measure(lines: list[Line], starts: Ints, performed: bool) -> Traits:
    """`starts` are the bars' first ticks."""
    counts, heights, merit = np.zeros((3, len(lines), len(starts)))
    standing = np.array([_billing(line) for line in lines])
    for row, line in enumerate(lines):
        onsets, durations, pitches, velocities = (column(line.notes, field) for field in range(4))
        bars = bar_of(onsets, starts)
        counts[row] = np.bincount(bars, minlength=len(starts))
        each = np.maximum(counts[row], 1)
        heights[row] = np.bincount(bars, pitches, len(starts)) / each
        merit[row] = np.bincount(bars, _merit(onsets, durations, pitches, velocities), len(starts)) / each
        if len(line.source) > len(line.notes):
            struck = np.bincount(bar_of(column(line.source, 0), starts), minlength=len(starts))
            merit[row] -= 3 * (1 - each / np.maximum(struck, each))
            standing[row] -= 1.3 * np.sqrt(1 - len(line.notes) / len(line.source))
        standing[row] += _shapeliness(onsets, pitches)
    standing[0] += 0 if performed else 1.2  # An engraver puts the leading part at the top.
    return Traits(counts, merit + _register(heights, counts > 0), standing, _presence(counts > 0))


def column(notes: list[Note], field: int) -> Ints:
    return np.array([note[field] for note in notes], dtype=np.int64)


def bar_of(onsets: Ints, starts: Ints) -> Ints:
    return np.maximum(np.searchsorted(starts, onsets, "right") - 1, 0)


def figures(pitches: Ints, intervals: int) -> Ints:
    """For each note, a number that stands for the intervals that lead to it."""
    moves = np.diff(pitches, prepend=np.full(intervals, pitches[0])) + 128
    codes = np.zeros(len(pitches), dtype=np.int64)
    for back in range(intervals):
        codes = codes * 256 + moves[back : back + len(pitches)]
    return codes


def _merit(onsets: Ints, durations: Ints, pitches: Ints, velocities: Ints) -> Floats:
    size = np.abs(np.diff(pitches, prepend=pitches[0]))
    gaps = np.diff(onsets, append=onsets[-1] + durations[-1])
    before = np.concatenate([gaps[:1], gaps[:-1]])
    step = (size == 1) | (size == 2)
    leap = np.clip((size - 3) / 6, 0, 1)
    varied = np.abs(gaps - before) > 0.2 * np.maximum(gaps, before)
    slow = np.clip(np.log2(np.maximum(np.minimum(gaps, before), 1) / BEAT) / 2, 0, 1)
    stray = np.clip((np.abs(pitches - np.median(pitches)) - 5) / 7, 0, 1)
    tuneful = 1.8 * step + 1.4 * varied + velocities / 27
    return np.asarray(tuneful - 2 * leap - 3 * slow - stray - 3 * _just_said(onsets, pitches))


def _just_said(onsets: Ints, pitches: Ints) -> Floats:
    """Half for a figure that was heard in the last two bars or so, and half if it comes in the next."""
    codes = figures(pitches, 4)
    order = np.argsort(codes, kind="stable")
    close = (np.diff(codes[order]) == 0) & (np.diff(onsets[order]) <= _OSTINATO_SPAN)
    said = np.zeros(len(pitches))
    said[order[1:][close]] += 0.5
    said[order[:-1][close]] += 0.5
    return said


def _shapeliness(onsets: Ints, pitches: Ints) -> float:
    """A tune has many figures and several note values, and its phrases come back."""
    _, counts = np.unique(figures(pitches, 6), return_counts=True)
    returning = counts[counts > 1].sum() / len(pitches)
    wealth = min(len(np.unique(figures(pitches, 3))) / min(len(pitches) / 2, 40), 1)
    _, values = np.unique(np.diff(onsets, prepend=0), return_counts=True)
    even = np.clip((values.max() / len(onsets) - 0.8) / 0.15, 0, 1)
    return float(
        returning * wealth + 0.7 * np.log(wealth) - even * (1 + 2 * _just_said(onsets, pitches).mean())
    )


def _register(heights: Floats, sounding: NDArray[np.bool_]) -> Floats:
    highest = heights.max(axis=0)
    above_bass = heights > np.where(sounding, heights, 128).min(axis=0) + 2
    bottom = ~above_bass & (heights < highest)
    under = np.clip((highest - heights) / 12, 0, 1.5)
    low = np.clip((58 - heights) / 12, 0, 2)
    return np.asarray(
        0.4 * (heights == highest) - 0.4 * bottom - 0.9 * under - low * np.where(above_bass, 1, 2)
    )


def _presence(sounding: NDArray[np.bool_]) -> Floats:
    """The tune holds the middle of a piece; the opening bars are often another line's."""
    bars = np.flatnonzero(sounding.any(axis=0))
    middle = bars[len(bars) // 8 : len(bars) - len(bars) // 8]
    share = (sounding[:, middle].sum(axis=1) + 1) / (len(middle) + 1)
    opens = sounding[:, bars[:1]].any(axis=1) & (len(bars) > 24)
    return np.asarray(1.5 * np.log(np.minimum(share, 0.6)) - 0.9 * opens)


def _billing(line: Line) -> float:
    """What the line's name and instrument say of its job."""
    name = line.name.partition(" (")[0].replace("_", " ")
    named = -2.0 if _BACKING_NAME.search(name) else 2.0 if _LEAD_NAME.search(name) else 0.0
    return named - 1.0 * (line.program in _BASS_PROGRAMS)
