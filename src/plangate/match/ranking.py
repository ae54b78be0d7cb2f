"""One score for a pair of cues: their resemblance from end to end, lifted by the rarest passage they share."""

from collections.abc import Sequence

import numpy as np

from plangate.match.arrays import Ints
from plangate.match.pairs import Soundtrack
from plangate.match.types import HEAD_CELL, MELODY, Lines
from plangate.match.whole import resemblance

# The most that a passage adds to a resemblance, and the bits of rarity at which it adds half of that.
_LIFT, _HALF_LIFT = 0.1, 8
# The bits at which a passage scores a half by itself, however unlike the rest of the two cues is.
_HALF_ALIKE = 30


def scores(cues: Sequence[Lines], pairs: Sequence[tuple[int, int]], least_rarity: float) -> list[float]:
    """Whole melodies are compared where both cues give one, else head cells, else what each has."""
    used, at = np.unique(pairs, return_inverse=True)
    cues = [cues[cue] for cue in used.tolist()]
    soundtrack, (a, b) = Soundtrack(cues), at.reshape(-1, 2).T
    a, b = np.where(soundtrack.rank[a] < soundtrack.rank[b], (a, b), (b, a))
    lines = [lines[role] for lines in cues for role in (HEAD_CELL, MELODY)]
    cell, melody = np.array([len(line.pitches) > 0 for line in lines]).reshape(-1, 2).T
    cells = cell[a] & cell[b] & ~(melody[a] & melody[b])
    whole = resemblance(lines, 2 * a + (melody[a] & ~cells), 2 * b + (melody[b] & ~cells))
    # Beside two melodies, a head cell is mostly their opening again, which must not lift them twice.
    lifting: dict[tuple[int, int], float] = {}
    rarest: dict[tuple[int, int], float] = {}
    for x, y, passage in soundtrack.passages(_cover(a, b, len(cues)), least_rarity, turned=False):
        lifts = passage.line_a == passage.line_b == MELODY or not (melody[x] and melody[y])
        for found in (rarest, lifting) if lifts else (rarest,):
            found[x, y] = max(found.get((x, y), 0), passage.rarity or 0)
    keys = list(zip(a.tolist(), b.tolist(), strict=True))
    odds = np.array([[found.get(key, least_rarity) for key in keys] for found in (lifting, rarest)])
    lift, bits = np.log2(odds / least_rarity)
    lifted = whole + _LIFT * lift / (lift + _HALF_LIFT)
    best: list[float] = np.where(bits > 0, np.maximum(lifted, bits / (bits + _HALF_ALIKE)), lifted).tolist()
    return best


def _cover(a: Ints, b: Ints, cues: int) -> list[int] | None:
    """A few cues that between them are in every pair; None where it takes many."""
    busy = np.bincount(np.append(a, b))
    cover: list[int] = np.unique(np.where(busy[a] >= busy[b], a, b)).tolist()
    return cover if len(cover) * 2 < cues else None
