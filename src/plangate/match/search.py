"""What the rest of plangate asks of the engines."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from plangate.match.align import Search, align
from plangate.match.changes import changes_in
from plangate.match.constants import DEFAULT, FEWEST_SHARED_NOTES, Thresholds
from plangate.match.distinct import distinct
from plangate.match.literal import literal_sharings
from plangate.match.notes import Notes
from plangate.match.pairs import Soundtrack
from plangate.match.quotes import longest_run, roughly_quoted
from plangate.match.seeds import Meeting
from plangate.match.types import HEAD_CELL, MELODY, Line, Lines, Passage

# Where a plan has said what to look for, far less evidence will do than where every pair is searched.
_DECLARED_RARITY = 30.0
_PLAIN_QUOTATION = 7
_LONG_THEME, _NEARLY_ALL = 9, 0.8


class _Excerpt(NamedTuple):
    pitches: Sequence[int]
    onsets: Sequence[float]


def shared_passages(
    cues: Sequence[Lines], focus: Collection[int] | None = None, thresholds: Thresholds = DEFAULT
) -> dict[tuple[int, int], list[Passage]]:
    """Each distinct piece of material that two cues (a < b) share, longest first.

    With `focus`, only the pairs that involve one of those cues.
    """
    if len(cues) < 2:
        return {}
    soundtrack = Soundtrack(cues)
    cells, rank = [lines[HEAD_CELL] for lines in cues], soundtrack.rank.tolist()
    sharings = chain(
        soundtrack.sharings(focus, thresholds.rarity), literal_sharings(cells, rank, focus, thresholds.excess)
    )
    passages: list[Passage] = []
    found: dict[int, list[int]] = defaultdict(list)
    for number, (pairs, passage) in enumerate(sharings):
        passages.append(passage)
        for a, b in pairs:
            found[a * len(cues) + b if a < b else b * len(cues) + a].append(number)
    # In a crowd, many pairs share the very same passages.
    settled: dict[tuple[tuple[int, ...], bool], list[Passage]] = {}
    shared = {}
    for key in sorted(found):
        a, b = pair = divmod(key, len(cues))
        numbers, swapped = case = tuple(found[key]), rank[a] > rank[b]
        if case not in settled:
            sides = (cues[b], cues[a]) if swapped else (cues[a], cues[b])
            settled[case] = _settled(*sides, [passages[number] for number in numbers], swapped=swapped)
        shared[pair] = settled[case]
    return shared


def holds(ancestor: Lines, line: Line, notes: Sequence[int]) -> int:
    """How many of these notes, in a row, are the ancestor's own material, literal or altered."""
    literal = longest_run([line.pitches[note] for note in sorted(notes)], ancestor)
    if literal == len(notes):
        return literal
    low, high = min(notes), max(notes) + 1
    lines = [_Excerpt(line.pitches[low:high], line.onsets[low:high]), *ancestor]
    rank = np.arange(len(lines))
    sizes = [literal if literal >= FEWEST_SHARED_NOTES else 0]
    for found in align(Notes(lines), Search([Meeting(rank == 0, rank > 0)], rank, _DECLARED_RARITY)):
        sizes.append(sum(found.notes_a[0] <= note - low <= found.notes_a[-1] for note in notes))
    # Three versions of an altered theme never agree on exactly where it ends.
    nearly_all = max(sizes) > max(literal, _LONG_THEME) and max(sizes) >= _NEARLY_ALL * len(notes)
    return len(notes) if nearly_all else max(sizes)


def echoes(a: Lines, b: Lines, notes: int | None) -> bool:
    """Whether cue a holds anything of cue b, given a declared quotation of this many notes. It is lenient."""
    wanted = min(notes or _PLAIN_QUOTATION, _PLAIN_QUOTATION)
    cell, melody = b[HEAD_CELL].pitches, b[MELODY].pitches
    return bool(
        (cell and roughly_quoted(cell, a, min(wanted, len(cell))))
        or (melody and longest_run(melody, a, wanted) >= min(wanted, len(melody)))
        or shared_passages([a, b], thresholds=Thresholds(rarity=_DECLARED_RARITY))
    )


def likeness(cues: Sequence[Lines], pairs: Sequence[tuple[int, int]]) -> Sequence[float]:
    """For each pair, a score that is higher the more alike the two cues are: near 0 for strangers."""
    from plangate.match.ranking import scores

    return scores(cues, pairs, _DECLARED_RARITY) if pairs else []


def _settled(a: Lines, b: Lines, found: list[Passage], *, swapped: bool) -> list[Passage]:
    named = [_named(passage, a, b) for passage in distinct(a, b, found)]
    return [passage.swapped() for passage in named] if swapped else named


def _named(passage: Passage, a: Lines, b: Lines) -> Passage:
    if passage.found_by != "alignment":
        return passage
    return passage._replace(changes=changes_in(passage, a[passage.line_a], b[passage.line_b]))
