"""Reduce all that was found between two cues to each piece of material, once."""

from collections import defaultdict
from collections.abc import Sequence
from functools import reduce
from operator import itemgetter, sub

from plangate.match.constants import FEWEST_ALIGNED_NOTES
from plangate.match.types import Lines, Passage

# Two passages are one copy if no more than this lies between them, and about as much in both cues.
_WIDEST_BREAK = 8
_UNEVEN_BREAK = 4
# A passage is material of its own if this share of it is new, or this many notes. Figures recur by luck.
_NEW_BY_PLACE, _NEW_BY_FIGURE = 1 / 2, 1 / 3
_PLAINLY_NEW = 12
_FIGURE = 4


def spelled(pitches: Sequence[int]) -> bytes:
    """The intervals, in a form that can be searched."""
    return bytes([step % 256 for step in map(sub, pitches[1:], pitches)])


def distinct(a: Lines, b: Lines, found: list[Passage]) -> list[Passage]:
    """The passages that are material of their own, longest first."""
    passages = [_folded(a, passage) for passage in (_joined(found) if len(found) > 1 else found)]
    if len(passages) == 1:
        return passages
    passages.sort(key=_precedence)
    if _nested(passages):
        return [reduce(_with_evidence, passages)]
    firsts: list[Passage] = []
    # For each passage that seemed new, the earliest that has since proved to be the same material.
    kin: list[int] = []
    claims = _Claims(a, b)
    for passage in passages:
        owners = claims.owners_of(passage)
        if not owners:
            owners = [len(firsts)]
            firsts.append(passage)
            kin += owners
        first, second = min(kin[owner] for owner in owners), max(kin[owner] for owner in owners)
        # A theme and its variant may each stand in both cues. That they also match crosswise shows them to be one.
        if (
            first != second
            and passage.form == "prime"
            and 3 * len(passage.notes_a) >= 2 * len(firsts[second].notes_a)
        ):
            kin = [first if one == second else one for one in kin]
        firsts[owners[0]] = _with_evidence(firsts[owners[0]], passage)
        claims.add(passage, owners[0])
    return sorted(_eldest(firsts, kin), key=lambda passage: -len(passage.notes_a))


def _nested(passages: list[Passage]) -> bool:
    """Whether each lies within an earlier one, in one cue or the other. That is the usual case, and quick to see."""
    for at in range(1, len(passages)):
        line_a, line_b, in_a, in_b = passages[at][:4]
        for outer in passages[:at]:
            if outer.line_a == line_a and outer.notes_a[0] <= in_a[0] and in_a[-1] <= outer.notes_a[-1]:
                break
            if outer.line_b == line_b and outer.notes_b[0] <= in_b[0] <= in_b[-1] <= outer.notes_b[-1]:
                break
        else:
            return False
    return True


def _eldest(firsts: list[Passage], kin: list[int]) -> list[Passage]:
    kept = {at: passage for at, passage in enumerate(firsts) if kin[at] == at}
    for passage, at in zip(firsts, kin, strict=True):
        kept[at] = _with_evidence(kept[at], passage)
    return list(kept.values())


def _with_evidence(kept: Passage, other: Passage) -> Passage:
    """A passage speaks for all its material: it takes on any run's excess, and the highest rarity."""
    if kept.excess is None and other.excess is not None:
        return kept._replace(excess=other.excess)
    if kept.rarity and other.rarity and other.rarity > kept.rarity and other.form == kept.form:
        return kept._replace(rarity=other.rarity)
    return kept


def _precedence(passage: Passage) -> tuple[object, ...]:
    """A run stands unless alignment is sure of more notes."""
    engine = ("run", "same-cell", "alignment").index(passage.found_by)
    return (
        passage.form != "prime",
        passage.spare - len(passage.notes_a),
        engine,
        -(passage.rarity or 0),
        passage[:4],
        passage.form,
    )


class _Claims:
    """The notes that earlier passages hold, and their figures, each with the passage that it went to."""

    def __init__(self, a: Lines, b: Lines) -> None:
        self._cues = a, b
        self._notes: dict[tuple[int, int], dict[int, int]] = defaultdict(dict)
        self._tunes: list[tuple[bytes, int]] = []
        self._unspelled: list[tuple[Passage, int]] = []

    def add(self, passage: Passage, owner: int) -> None:
        for side in (0, 1):
            line, span = _span(passage, side)
            self._notes[side, line] = dict.fromkeys(span, owner) | self._notes[side, line]
        self._unspelled.append((passage, owner))

    def owners_of(self, passage: Passage) -> list[int]:
        """The earlier passage that holds most of this one in each cue: in the same place, or else anywhere."""
        spans = [_span(passage, side) for side in (0, 1)]
        held = [list(map(self._notes[side, line].get, span)) for side, (line, span) in enumerate(spans)]
        found = [owner for owners in held if (owner := _main(owners, _NEW_BY_PLACE)) is not None]
        if found or not (self._tunes or self._unspelled):
            return found
        for side, owners in enumerate(held):
            heard = self._heard(self._spelled(passage, side))
            owners = [heard.get(at, owner) for at, owner in enumerate(owners)]
            if (owner := _main(owners, _NEW_BY_FIGURE)) is not None:
                return [owner]
        return []

    def _heard(self, tune: bytes) -> dict[int, int]:
        self._tunes += [
            (self._spelled(one, side), owner) for one, owner in self._unspelled for side in (0, 1)
        ]
        self._unspelled.clear()
        size, owners = min(_FIGURE, len(tune)), {}
        for at in range(len(tune) - size + 1):
            figure = tune[at : at + size]
            if (owner := next((owner for known, owner in self._tunes if figure in known), None)) is not None:
                owners.update(dict.fromkeys(range(at, at + size + 1), owner))
        return owners

    def _spelled(self, passage: Passage, side: int) -> bytes:
        line, span = _span(passage, side)
        return spelled(self._cues[side][line].pitches[span.start : span.stop])


def _main(owners: list[int | None], new_share: float) -> int | None:
    """The owner of most of the notes, unless enough of them have none."""
    if owners.count(None) >= min(len(owners) * new_share, _PLAINLY_NEW):
        return None
    return max(sorted({owner for owner in owners if owner is not None}), key=owners.count)


def _span(passage: Passage, side: int) -> tuple[int, range]:
    line, notes = (passage.line_b, passage.notes_b) if side else (passage.line_a, passage.notes_a)
    return line, range(min(notes[0], notes[-1]), max(notes[0], notes[-1]) + 1)


def _joined(found: list[Passage]) -> list[Passage]:
    """A copy that a rough patch has broken in two is mended."""
    whole: list[Passage] = []
    open_ends: list[Passage] = []
    for passage in sorted(found, key=lambda one: (one[:4], one.form, one.rarity or 0, one.spare)):
        if passage.found_by != "alignment" or passage.form == "retrograde":
            whole.append(passage)
            continue
        whole += [one for one in open_ends if not _in_reach(one, passage)]
        open_ends = [one for one in open_ends if _in_reach(one, passage)]
        at = next((at for at, one in enumerate(open_ends) if _leads_to(one, passage)), None)
        if at is None:
            open_ends.append(passage)
        else:
            open_ends[at] = _mended(open_ends[at], passage)
    return whole + open_ends


def _in_reach(first: Passage, second: Passage) -> bool:
    return first[:2] == second[:2] and second.notes_a[0] - first.notes_a[-1] <= _WIDEST_BREAK + 1


def _leads_to(first: Passage, second: Passage) -> bool:
    break_a, break_b = second.notes_a[0] - first.notes_a[-1], second.notes_b[0] - first.notes_b[-1]
    onward = second.notes_a[-1] - first.notes_a[-1], second.notes_b[-1] - first.notes_b[-1]
    even = abs(break_a - break_b) <= _UNEVEN_BREAK
    return first.form == second.form and even and min(onward) >= FEWEST_ALIGNED_NOTES - 1


def _mended(first: Passage, second: Passage) -> Passage:
    pairs = zip(second.notes_a, second.notes_b, strict=True)
    more_a, more_b = zip(
        *((i, j) for i, j in pairs if i > first.notes_a[-1] and j > first.notes_b[-1]), strict=True
    )
    # The notes in the break answer one another as far as they go: they are changed notes.
    between = min(more_a[0] - first.notes_a[-1], more_b[0] - first.notes_b[-1]) - 1
    return first._replace(
        notes_a=(*first.notes_a, *range(more_a[0] - between, more_a[0]), *more_a),
        notes_b=(*first.notes_b, *range(more_b[0] - between, more_b[0]), *more_b),
        rarity=max(first.rarity or 0, second.rarity or 0),
        spare=max(first.spare, second.spare),
    )


def _folded(a: Lines, passage: Passage) -> Passage:
    """A theme that both cues play twice over is still one theme, and one licence covers it."""
    if passage.found_by != "alignment" or len(passage.notes_a) < 2 * _FIGURE:
        return passage
    pitches = a[passage.line_a].pitches
    tune = spelled(itemgetter(*passage.notes_a)(pitches))
    again = tune.find(tune[: _FIGURE - 1], _FIGURE)
    while again > 0:
        theme = next(size for size in range(again - 1, 0, -1) if tune.startswith(tune[:size], again))
        if again - theme <= _UNEVEN_BREAK and _recurs(tune, tune[:theme]):
            return passage._replace(spare=max(passage.spare, len(tune) - theme))
        again = tune.find(tune[: _FIGURE - 1], again + 1, len(tune) // 2 + 2 * _FIGURE) if again < 256 else -1
    return passage


def _recurs(tune: bytes, theme: bytes) -> bool:
    """Whether the tune is nothing but the theme, with short links. The last time may break off."""
    _, *links, last = tune.split(theme)
    ends = len(last) < _FIGURE or any(theme.startswith(last[link:]) for link in range(1, _UNEVEN_BREAK + 1))
    return bool(links) and ends and all(len(link) <= _UNEVEN_BREAK for link in links)
