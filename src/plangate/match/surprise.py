"""The background model: how much each note adds to its line, in bits.

A note's chance is a mixture. One part is how often its interval follows the two before it, in music at large.
The others each recall one of the last sixteen notes and expect its pitch, or its interval, again; the longer
such an echo has held, the more it weighs. So a trill, a scale, a pedal or an ostinato is worth its first turn
and little more. Rhythm has a mixture of its own.
"""

from typing import NamedTuple

import numpy as np

from plangate.match import frozen
from plangate.match.arrays import Flags, Floats, Ints
from plangate.match.steps import Codes

BIT = 8
"""Surprise is kept in whole eighths of a bit, so sums are exact in any order."""
MEMORY = 16
STATES = 8
"""An echo's state is which of the three notes before bore it out."""
UNIT = 256
"""The weight of music at large. Whole weights add up exactly, too."""

# A wild leap is rare in the sample, but common in the kind of cue that has one.
_MOST_BITS = 8
_CHUNK = 1 << 13
_LAGS = np.arange(MEMORY, 0, -1, dtype=np.int8)[:, None]
_ROWS = (np.arange(MEMORY, dtype=np.uint8) * STATES + 1)[:, None]


class Echoes(NamedTuple):
    """By distance and place: the echo's cell in its table of weights (0 for none), and whether it is right."""

    cell: Ints
    right: Flags


def table(text: str) -> Ints:
    return np.frombuffer(bytes.fromhex(text), dtype=np.uint8).astype(np.int16)


_CHANCE = np.exp2(-np.arange(256) / BIT)
_INTERVAL_BITS, _RATIO_BITS = table(frozen.INTERVAL_BITS), table(frozen.RATIO_BITS)
_PITCH, _DEGREE, _LENGTH = (np.array(weights, dtype=np.int32) for weights in frozen.ECHO_WEIGHTS)


def surprise(pitch: Ints, codes: Codes, depth: Ints) -> tuple[Ints, Ints]:
    """The surprise of each step's interval, and of its length."""
    depth = np.clip(depth, 0, MEMORY + 4).astype(np.int8)
    melodic = _mixed(
        _INTERVAL_BITS.take(codes.interval_cells()),
        (pitch, depth, _PITCH),
        (codes.degree, depth - 1, _DEGREE),
    )
    rhythmic = np.zeros_like(melodic)
    if codes.ratio.any():
        rhythmic = _mixed(_RATIO_BITS.take(codes.ratio_cells()), (codes.length, depth - 1, _LENGTH))
    return melodic * (codes.interval > 0), rhythmic * (codes.ratio > 0)


def echoes_of(values: Ints, depth: Ints) -> Echoes:
    padded = np.concatenate([np.zeros(MEMORY, dtype=values.dtype), values])
    past = np.ndarray((MEMORY, len(values)), values.dtype, padded, strides=padded.strides * 2)
    heard = depth >= _LAGS
    right = (past == values) & heard
    held = right.view(np.uint8)
    cell = np.zeros_like(held)
    for back in (3, 2, 1):
        cell += cell
        cell[:, back:] += held[:, :-back]
    return Echoes((cell + _ROWS) * heard.view(np.uint8), right)


def _mixed(at_large: Ints, *memories: tuple[Ints, Ints, Ints]) -> Ints:
    chance: Floats = _CHANCE.take(at_large) * UNIT
    total = np.full(len(chance), UNIT)
    for start in range(0, len(chance), _CHUNK):
        lead = min(start, MEMORY + 3)
        some, with_lead = slice(start, start + _CHUNK), slice(start - lead, start + _CHUNK)
        for values, depth, weights in memories:
            cell, right = echoes_of(values[with_lead], depth[with_lead])
            weight = weights.take(cell)
            total[some] += weight.sum(axis=0, dtype=np.int32)[lead:]
            weight *= right
            chance[some] += weight.sum(axis=0, dtype=np.int32)[lead:]
    bits: Ints = np.minimum(np.log2(total / chance) * BIT, _MOST_BITS * BIT).astype(np.int16)
    return bits
