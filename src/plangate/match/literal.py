"""What the run rule and the same-cell rule find among head cells, worked out once for each tune."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import combinations, product

from plangate.match import run
from plangate.match.cell import same_cells
from plangate.match.pairs import Sharing
from plangate.match.types import HEAD_CELL, Line, Passage


def literal_sharings(
    cells: Sequence[Line], rank: Sequence[int], focus: Collection[int] | None, excess: float
) -> Iterator[Sharing]:
    """As in alignment, the cue of lower rank is side a."""
    steps, asked = (
        [run.intervals(cell.pitches) for cell in cells],
        set(range(len(cells)) if focus is None else focus),
    )
    alike = defaultdict(list)
    for cue in sorted(range(len(cells)), key=rank.__getitem__):
        alike[steps[cue], cue in asked].append(cue)
    # A second entry lets a tune meet itself.
    tunes = [*alike.values(), *(cues for cues in alike.values() if len(cues) > 1)]
    chosen = [at for at, cues in enumerate(tunes) if cues[0] in asked]
    for fired in run.firing_runs([cells[cues[0]] for cues in tunes], excess, chosen):
        ours, theirs = tunes[fired.a], tunes[fired.b]
        if ours is theirs or fired.b < len(alike):
            passage = _whole_run(cells[ours[0]], cells[theirs[0]], fired)
            yield from _by_rank(
                combinations(ours, 2) if ours is theirs else product(ours, theirs), passage, rank
            )
    same = defaultdict(list)
    for a, b in same_cells(cells, None if focus is None else asked):
        same[steps[a]].append((a, b))
    for tune, pairs in same.items():
        notes = tuple(range(len(tune) + 1))
        yield from _by_rank(pairs, Passage(HEAD_CELL, HEAD_CELL, notes, notes, "same-cell"), rank)


def _by_rank(pairs: Iterable[tuple[int, int]], passage: Passage, rank: Sequence[int]) -> Iterator[Sharing]:
    rising, falling = [], []
    for a, b in pairs:
        if rank[a] < rank[b]:
            rising.append((a, b))
        else:
            falling.append((b, a))
    if rising:
        yield rising, passage
    if falling:
        yield falling, passage.swapped()


def _whole_run(a: Line, b: Line, fired: run.Run) -> Passage:
    """The rule judges a cell's opening, but the licence must meet all of the copy."""
    shift = b.pitches[fired.start_b] - a.pitches[fired.start_a]
    both = zip(a.pitches[fired.start_a :], b.pitches[fired.start_b :], strict=False)
    size = [*(y - x == shift for x, y in both), False].index(False)
    notes_a, notes_b = (tuple(range(start, start + size)) for start in (fired.start_a, fired.start_b))
    return Passage(HEAD_CELL, HEAD_CELL, notes_a, notes_b, "run", excess=fired.excess)
