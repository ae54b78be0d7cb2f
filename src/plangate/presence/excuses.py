"""When a cue owes its hook nothing more: it is a sting, it goes round as a loop, or it quotes a partner."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from plangate.licence import Licences
from plangate.match.distinct import spelled
from plangate.match.motif.statements import Found
from plangate.match.types import HEAD_CELL
from plangate.melody import Melody
from plangate.plan.cue import Cue
from plangate.presence.written import minutes_of
from plangate.reuse.sharing import Shared

# Judgements. A sting has too little room, beside its hook, to leave it and come back.
STING_NOTES = 16
STING_SECONDS = 10
_SECOND_ENDING = 0.15
"""The share of a pass through a loop that may differ from the pass before."""
_MOST_IN_A_PASS = 64


class Excuses:
    def __init__(self, licences: Licences, shared: Sequence[Shared]) -> None:
        self._licences, self._passages = licences, shared

    def cover(self, cue: Cue, *, stated: bool) -> bool:
        """A sting must still state its hook, unless all that it does is quote."""
        hook, partners = len(cue.head_cell.pitches), self._partners(cue)
        quoted = self._quoted(cue, partners) if partners else Counter()
        own = len(cue.melody.pitches) - max((n for line, n in quoted.items() if line != HEAD_CELL), default=0)
        if not stated:
            return own < min(hook + STING_NOTES, len(cue.melody.pitches) / 2)
        minutes = minutes_of(cue)
        if own < hook + max(hook, STING_NOTES) or (minutes is not None and minutes * 60 < STING_SECONDS):
            return True
        cell = spelled(cue.head_cell.pitches)
        return quoted[HEAD_CELL] >= 0.75 * hook or any(
            cell in spelled(line.pitches) for partner in partners for line in partner.lines[:2]
        )

    def _partners(self, cue: Cue) -> set[Cue]:
        named = self._licences.named
        return {other for name in cue.declared_names() for other in named.get(name, ()) if other is not cue}

    def _quoted(self, cue: Cue, partners: set[Cue]) -> Counter[int]:
        """How many notes of each of the cue's lines are its partners'."""
        notes = {
            note
            for others, shared in self._shared.get(cue, ())
            if not partners.isdisjoint(others)
            for note in shared
        }
        return Counter(line for line, _ in notes)

    @cached_property
    def _shared(self) -> dict[Cue, list[tuple[list[Cue], list[tuple[int, int]]]]]:
        """For each cue, some other cues and the (line, note) of what it shares with them."""
        found: dict[Cue, list[tuple[list[Cue], list[tuple[int, int]]]]] = {}
        for a, b, passages in self._passages:
            for cues, others, own in ((a, b, passages), (b, a, [passage.swapped() for passage in passages])):
                notes = [(passage.line_a, note) for passage in own for note in passage.notes_a]
                for cue in cues:
                    found.setdefault(cue, []).append((others, notes))
        return found


def is_looped(lines: Sequence[Melody], found: list[Found]) -> bool:
    """Whether every return comes of a repeat sign, or of a whole passage that goes round again."""
    written: set[tuple[int, float]] = set()
    until = -1.0
    for number, one in enumerate(found):
        line, at = lines[one.line], one.theirs[0]
        place = (line.bars[at], line.beats[at]) if line.bars else (number, 0)
        if number and place not in written and one.start > until:
            times = line.onsets or range(len(line.pitches))
            earlier = (
                bisect_left(times, other.start)
                for other in reversed(found[max(number - _MOST_IN_A_PASS, 0) : number])
            )
            ends = (_end_of_loop(line.pitches, at, at - before) for before in earlier if before < at)
            if (end := next((end for end in ends if end > at), None)) is None:
                return False
            until = times[end - 1]
        written.add(place)
    return True


def _end_of_loop(pitches: Sequence[int], at: int, period: int) -> int:
    """Where the last whole pass ends, of the stretch round this note that repeats after `period` notes."""
    start = stop = at
    while start > period and pitches[start - 1] == pitches[start - 1 - period]:
        start -= 1
    while stop < len(pitches) and pitches[stop] == pitches[stop - period]:
        stop += 1
    return min(start + period * int((stop - start) / period + _SECOND_ENDING), stop)
