"""What the rest of plangate asks of the engines."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from plangate.match import run
from plangate.match.cell import same_cells
from plangate.match.constants import DEFAULT, Thresholds
from plangate.match.types import HEAD_CELL, Line, Lines, Passage


def shared_passages(
    cues: Sequence[Lines], focus: Collection[int] | None = None, thresholds: Thresholds = DEFAULT
) -> dict[tuple[int, int], list[Passage]]:
    """Each distinct piece of material that two cues (a < b) share, longest first.

    With `focus`, only the pairs that involve one of those cues.
    """
    cells = [lines[HEAD_CELL] for lines in cues]
    found: dict[tuple[int, int], list[Passage]] = defaultdict(list)
    for fired in run.firing_runs(cells, thresholds.excess, focus):
        found[fired.a, fired.b].append(_whole_run(cells[fired.a], cells[fired.b], fired))
    for a, b in same_cells(cells, focus):
        notes = tuple(range(len(cells[a].pitches)))
        found[a, b].append(Passage(HEAD_CELL, HEAD_CELL, notes, notes, "same-cell"))
    return {pair: _distinct(cells[pair[0]], passages) for pair, passages in found.items()}


def holds(ancestor: Lines, line: Line, notes: Sequence[int]) -> int:
    """How many of these notes, in a row, are the ancestor's own material."""
    wanted = _spelled([line.pitches[note] for note in notes])
    sources = [_spelled(source.pitches) for source in ancestor]
    longest = 0
    for start in range(len(wanted)):
        while start + longest < len(wanted) and any(
            wanted[start : start + longest + 1] in s for s in sources
        ):
            longest += 1
    return longest + 1 if longest else 0


def echoes(a: Lines, b: Lines, notes: int | None) -> bool:
    """Whether cue a holds anything of cue b, given a declared quotation of this many notes. It is lenient."""
    wanted = min(notes or 5, 5)
    return any(holds(b, line, range(len(line.pitches))) >= wanted for line in a)


def likeness(cues: Sequence[Lines], pairs: Sequence[tuple[int, int]]) -> Sequence[float]:
    """For each pair, a score that is higher the more alike the two cues are."""
    return [found.similarity for found in run.evidence([lines[HEAD_CELL] for lines in cues], pairs)]


def _whole_run(a: Line, b: Line, fired: run.Run) -> Passage:
    """The rule judges a cell's opening, but the licence must meet all of the copy."""
    shift = b.pitches[fired.start_b] - a.pitches[fired.start_a]
    both = zip(a.pitches[fired.start_a :], b.pitches[fired.start_b :], strict=False)
    size = [*(y - x == shift for x, y in both), False].index(False)
    notes_a, notes_b = (tuple(range(start, start + size)) for start in (fired.start_a, fired.start_b))
    return Passage(HEAD_CELL, HEAD_CELL, notes_a, notes_b, "run", excess=fired.excess)


def _distinct(cell: Line, passages: list[Passage]) -> list[Passage]:
    kept: dict[bytes, Passage] = {}
    for passage in sorted(
        passages, key=lambda p: (-len(p.notes_a), p.found_by != "run", p.notes_a, p.notes_b)
    ):
        material = _spelled([cell.pitches[note] for note in passage.notes_a])
        if not any(material in longer for longer in kept):
            kept[material] = passage
    return list(kept.values())


def _spelled(pitches: Sequence[int]) -> bytes:
    return bytes(step + 128 for step in run.intervals(pitches))
