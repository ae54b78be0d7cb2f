"""Looking for a quotation that a plan has declared. It may be too short to stand out from chance by itself."""

import re
from collections.abc import Sequence

import numpy as np

from plangate.match.constants import FEWEST_ALIGNED_NOTES
from plangate.match.distinct import spelled
from plangate.match.steps import SCALE_STEPS
from plangate.match.types import Lines

# A quotation is looked for in this many stretches of a head cell, from its start.
_MOST_STRETCHES = 24


def longest_run(pitches: Sequence[int], lines: Lines, enough: int | None = None) -> int:
    """The most of these notes in a row that stand in one of the lines, in any key. It stops at `enough`."""
    wanted, sources = spelled(pitches), [spelled(line.pitches) for line in lines]
    if any(wanted in source for source in sources):
        return min(enough or len(pitches), len(pitches))
    steps, most = 0, (enough or len(pitches)) - 1
    for start in range(len(wanted)):
        while steps < min(most, len(wanted) - start) and any(
            wanted[start : start + steps + 1] in s for s in sources
        ):
            steps += 1
    return steps + 1


def roughly_quoted(cell: Sequence[int], lines: Lines, notes: int) -> bool:
    """Whether this many notes of the cell stand in a line in any mode and octaves or, if six, with one edit."""
    stretches = [cell[at : at + notes] for at in range(len(cell) - notes + 1)[:_MOST_STRETCHES]]
    in_scale = [_in_scale(line.pitches) for line in lines]
    if any(_in_scale(stretch) in line for stretch in stretches for line in in_scale):
        return True
    steps = [spelled(line.pitches) for line in lines]
    return notes >= FEWEST_ALIGNED_NOTES and any(
        _with_one_edit(spelled(stretch), steps) for stretch in stretches
    )


def _in_scale(pitches: Sequence[int]) -> bytes:
    whole = np.array(pitches, dtype=np.intp)
    return (SCALE_STEPS.take(whole[1:] - whole[:-1]) % 7).tobytes()


def _with_one_edit(wanted: bytes, lines: list[bytes]) -> bool:
    """The two steps round a note may be one, two or three others that cover the same interval."""
    for note in range(1, len(wanted)):
        before, after, leap = wanted[: note - 1], wanted[note + 1 :], sum(wanted[note - 1 : note + 1])
        for steps in (1, 2, 3):
            pattern = re.compile(b"(?=%b(.{%d})%b)" % (re.escape(before), steps, re.escape(after)), re.DOTALL)
            if any((sum(found) - leap) % 256 == 0 for line in lines for found in pattern.findall(line)):
                return True
    return False
