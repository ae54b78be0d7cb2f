"""Whole head cells that are the same tune, however short. The run rule passes many of these as chance."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, combinations, pairwise, product

from plangate.match.constants import FEWEST_SHARED_NOTES, RHYTHM_TOLERANCE
from plangate.match.run import intervals
from plangate.match.types import Line


def same_cells(cells: Sequence[Line], focus: Collection[int] | None = None) -> Iterator[tuple[int, int]]:
    alike: dict[tuple[int, ...], dict[tuple[float, ...], list[int]]] = defaultdict(lambda: defaultdict(list))
    for number, cell in enumerate(cells):
        steps = intervals(cell.pitches)
        if len(cell.pitches) >= FEWEST_SHARED_NOTES and len(set(steps)) > 1:
            alike[steps][tuple(cell.onsets)].append(number)
    for rhythms in alike.values():
        pairs: list[Iterable[tuple[int, int]]] = [combinations(numbers, 2) for numbers in rhythms.values()]
        pairs += [product(rhythms[x], rhythms[y]) for x, y in combinations(rhythms, 2) if in_proportion(x, y)]
        for a, b in chain.from_iterable(pairs):
            if focus is None or a in focus or b in focus:
                yield (a, b) if a < b else (b, a)


def in_proportion(onsets_a: Sequence[float], onsets_b: Sequence[float]) -> bool:
    """Whether one rhythm is the other at another speed. A rhythm that is not given fits any."""
    if not onsets_a or not onsets_b:
        return True
    span_a, span_b = onsets_a[-1] - onsets_a[0], onsets_b[-1] - onsets_b[0]
    return all(
        math.isclose((a1 - a0) * span_b, (b1 - b0) * span_a, rel_tol=RHYTHM_TOLERANCE)
        for (a0, a1), (b0, b1) in zip(pairwise(onsets_a), pairwise(onsets_b), strict=True)
    )
