"""Say what was done to the hook in each of its statements.

Key, speed and notes are measured from the head cell. A plan gives no instrument, and programs disagree about
which C is C4, so instrument and register are measured from the model: the first of the truest statements.
"""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from statistics import mode
from typing import NamedTuple

from plangate.match.changes import ALTERED_RHYTHM, NEW_RHYTHM, changes_in
from plangate.match.constants import RHYTHM_TOLERANCE
from plangate.match.motif.statements import Found
from plangate.match.types import HEAD_CELL, Passage
from plangate.melody import Melody
from plangate.presence.types import UNCHANGED, Statement

_ANOTHER_SPEED = 1.15
_PLAYERS_DRIFT = 0.06
"""Beats by which a note may be early or late with no change of rhythm."""
_OF_RHYTHM = {NEW_RHYTHM, ALTERED_RHYTHM}
_LAYER = re.compile(r" \((?:staff \d+|voice \d+|lowest voice|, )+\)$")
_CUT_SHORT = "its first or last notes left out"


class Manner(NamedTuple):
    """How a statement is played. Two statements in one manner are copies of each other."""

    transposition: int
    ratio: float | None
    pitches: tuple[int, ...]
    changes: tuple[str, ...]
    instruments: frozenset[str]


def manner_of(lines: Sequence[Melody], doubled: list[Found]) -> Manner:
    found, hook = doubled[0], lines[HEAD_CELL]
    line = lines[found.line]
    changes = changes_in(Passage(HEAD_CELL, found.line, found.ours, found.theirs, "alignment"), hook, line)
    if found.ratio and _drift(hook, line, found) <= _PLAYERS_DRIFT:
        changes = tuple(change for change in changes if change not in _OF_RHYTHM)
    if found.ours[-1] - found.ours[0] + 1 < len(hook.pitches):
        changes += (_CUT_SHORT,)
    return Manner(
        mode(line.pitches[b] - hook.pitches[a] for a, b in zip(found.ours, found.theirs, strict=True)),
        found.ratio and _simple(found.ratio),
        line.pitches[found.theirs[0] : found.theirs[-1] + 1],
        changes,
        frozenset(_LAYER.sub("", _part(lines[one.line], one)) for one in doubled),
    )


def _drift(hook: Melody, line: Melody, found: Found) -> float:
    late = [
        line.onsets[b] - hook.onsets[a] * (found.ratio or 1)
        for a, b in zip(found.ours, found.theirs, strict=True)
    ]
    return (max(late) - min(late)) / 2


def described(lines: Sequence[Melody], found: list[list[Found]]) -> Iterator[Statement]:
    if not found:
        return
    manners = [manner_of(lines, doubled) for doubled in found]
    model = manners[max(range(len(found)), key=lambda number: found[number][0].odds)]
    octave = (
        0 if any(manner.transposition == 0 for manner in manners) else 12 * round(model.transposition / 12)
    )
    for (one, *_), manner in zip(found, manners, strict=True):
        line, first = lines[one.line], one.theirs[0]
        yield Statement(
            round(one.start, 4),
            round(one.stop + (line.durations[one.theirs[-1]] if line.durations else 1), 4),
            manner.transposition,
            manner.ratio,
            _kinds(lines, one, manner, octave, model),
            _part(line, one),
            line.bars[first] if line.bars else None,
            round(line.beats[first], 2) if line.beats else None,
            manner.changes,
            manner == model,
        )


def _kinds(
    lines: Sequence[Melody], found: Found, manner: Manner, octave: int, model: Manner
) -> tuple[str, ...]:
    hook, line, ratio = lines[HEAD_CELL].pitches, lines[found.line].pitches, manner.ratio or 1
    kept = [line[b] - manner.transposition for b in found.theirs] == list(hook)
    differences = {
        "transposed": manner.transposition % 12 != 0,
        "augmented": ratio >= _ANOTHER_SPEED,
        "diminished": ratio <= 1 / _ANOTHER_SPEED,
        "ornamented": len(manner.pitches) > len(found.theirs),
        "varied": not kept or not _OF_RHYTHM.isdisjoint(manner.changes),
        "re-registered": abs(manner.transposition - octave) >= 12,
        "re-orchestrated": manner.instruments != model.instruments,
    }
    return tuple(kind for kind, differs in differences.items() if differs) or UNCHANGED


def _part(line: Melody, found: Found) -> str:
    return mode(line.parts[found.theirs[0] : found.theirs[-1] + 1]) if line.parts else ""


@lru_cache(maxsize=256)
def _simple(ratio: float) -> float:
    """A ratio as it would be written, where a player's timing or a typed 0.33 has blurred it."""
    if 1 / _ANOTHER_SPEED < ratio < _ANOTHER_SPEED:
        return 1.0
    turn = 1 if ratio > 1 else -1
    written = float(Fraction(ratio**turn).limit_denominator(3)) ** turn
    return round(written if abs(written - ratio) <= RHYTHM_TOLERANCE * ratio else ratio, 4)
