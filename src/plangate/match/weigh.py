"""What a path is worth, and where its passage begins and ends.

Each move scores the weighted sum of its terms, and a passage is the stretch with the highest total. A path is
weighed with its rhythm and without, and each score is set against what unrelated lines of that size reach. That
gives its lead: the bits by which it is rarer than the shipped bar.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from plangate.match import frozen
from plangate.match.arrays import Flags, Floats, Ints, earlier, later, latest, opens
from plangate.match.constants import FEWEST_ALIGNED_NOTES
from plangate.match.notes import Notes
from plangate.match.seeds import PRIME
from plangate.match.surprise import BIT
from plangate.match.terms import Reading, Terms, read
from plangate.match.walk import Paths

WEIGHT = 32
"""Weights are whole numbers of this fraction, so that scores are exact."""
POINT = WEIGHT * BIT

_FEWEST_MOVES = 3
_FEWEST_PITCHES = 3
# Every further way to match is another chance of luck, paid for in bits.
_NEW_RHYTHM = 2
_TURNED = 3
# An altered end is shown if it earns this many points, and needs a licence if its notes alone earn the second.
_SHOWN_END = 6 * POINT
_SURE_END = 9 * POINT
_NEVER = -(1 << 30)


class Sizes(NamedTuple):
    """For pairs of lines: how many of the two are long, and log2 of the notes that could match by luck in each."""

    long: Ints
    smaller: Floats
    larger: Floats


class Bars(NamedTuple):
    """The score at the shipped rarity, and the further points that halve the chance: without rhythm, and with."""

    score: Floats
    halving: Floats


class Tally(NamedTuple):
    """At each pair: the running score, and what a passage gains by opening or closing there."""

    total: Ints
    opening: Ints
    closing: Ints


class Span(NamedTuple):
    """The first and the last pair of each path's passage."""

    first: Ints
    last: Ints


class Weighed(NamedTuple):
    paths: Paths
    lead: Floats
    doubtful: Ints
    """How many notes at the ends may be luck."""


def bars(timed: Flags, sizes: Sizes) -> Bars:
    base, by_smaller, by_larger, halving = np.array(frozen.BARS)[timed.astype(np.intp), sizes.long].T
    return Bars(base + by_smaller * sizes.smaller + by_larger * sizes.larger, halving)


def weigh(notes: Notes, paths: Paths, sizes: Sizes, least: float) -> tuple[Ints, Weighed]:
    """The paths whose lead is over `least`: their numbers, and their passages."""
    reading, owner, timed = read(notes, paths), paths.owner, ~np.isnan(paths.speed)
    cost = _TURNED * (paths.form != PRIME)
    tally = tally_of(reading, frozen.WITHOUT_RHYTHM)
    score, span = best_spans(paths, tally)
    bar = bars(np.zeros_like(timed), sizes)
    lead = (score / POINT - bar.score) / bar.halving - cost - _NEW_RHYTHM * timed
    halving, edited = bar.halving, ~reading.literal
    if timed.any():
        in_rhythm = tally_of(reading, frozen.WITH_RHYTHM)
        score, other = best_spans(paths, in_rhythm)
        bar = bars(timed, sizes)
        other_lead = (score / POINT - bar.score) / bar.halving - cost
        kept = timed & (other_lead > lead)
        lead, halving = np.where(kept, (other_lead, bar.halving), (lead, halving))
        span, tally = Span(*np.where(kept, other, span)), Tally(*np.where(kept[owner], in_rhythm, tally))
        # One step out of time is likelier to be luck than a change. In a new rhythm, any step may be.
        edited |= (
            reading.out_of_time
            & (kept & (_count(reading.out_of_time, span) * 4 < span.last - span.first))[owner]
        )
    span = _widened(span, edited)
    enough = (lead > least) & _substantial(notes, paths, span)
    margin = np.minimum(_SHOWN_END, (lead - least) * halving * POINT / 2)
    shown = _trimmed(paths, span, edited, tally, margin[owner])
    shown = Span(*np.where(_substantial(notes, paths, shown), shown, span))
    sure = _trimmed(paths, shown, edited, Tally(tally.total, *np.zeros_like(tally[1:])), _SURE_END)
    doubtful = _notes_in(paths, shown) - _notes_in(paths, sure)
    rows = np.flatnonzero(enough)
    cut = paths.cut(rows, shown.first[rows], (shown.last - shown.first + 1)[rows])
    return rows, Weighed(cut, lead[rows], doubtful[rows])


def tally_of(reading: Reading, weights: Mapping[str, int]) -> Tally:
    def summed(terms: Terms) -> Ints:
        total = np.zeros(len(reading.literal), dtype=np.int32)
        for name in terms.keys() & weights.keys():
            total += terms[name] * np.int32(weights[name])
        return total

    gain = summed(reading.pitch | reading.rhythm)
    return Tally(np.cumsum(gain), summed(reading.opening), summed(reading.closing))


def best_spans(paths: Paths, tally: Tally) -> tuple[Ints, Span]:
    """Each path's best stretch, with its score."""
    owner, first = paths.owner, paths.first
    # Lifting each path above all before it lets one running maximum serve them all.
    lift = owner << 36
    start = tally.opening - tally.total + lift
    highest = np.maximum.accumulate(start)
    score = earlier(highest - lift, _FEWEST_MOVES) + tally.total + tally.closing
    score[np.arange(len(owner)) - first[owner] < _FEWEST_MOVES] = _NEVER
    best = np.maximum.reduceat(score, first)
    last = np.maximum.reduceat(np.arange(len(owner)) * (score == best[owner]), first)
    return best, Span(latest(opens(highest))[np.maximum(last - _FEWEST_MOVES, first)], last)


def _widened(span: Span, edited: Flags) -> Span:
    """A literal copy goes on for as long as it is literal, however little its last notes add."""
    stops = np.append(np.flatnonzero(edited), len(edited))
    first, after = (np.searchsorted(stops, at, side="right") for at in span)
    return Span(stops[first - 1], stops[after] - 1)


def _trimmed(paths: Paths, span: Span, edited: Flags, tally: Tally, margin: Floats | int) -> Span:
    """Without the ends that lie beyond an edit and earn less than the margin."""
    owner, pair = paths.owner, np.arange(len(edited))
    first, last = span.first[owner], span.last[owner]
    end, start = tally.total + tally.closing, tally.opening - tally.total
    may_end = later(edited) & (pair >= first + _FEWEST_MOVES) & (end[last] - end < margin)
    new_last = np.minimum.reduceat(np.where(may_end & (pair < last), pair, last), paths.first)
    may_start = edited & (pair <= new_last[owner] - _FEWEST_MOVES) & (start[first] - start < margin)
    return Span(np.maximum.reduceat(np.where(may_start & (pair > first), pair, first), paths.first), new_last)


def _count(moves: Flags | Ints, span: Span) -> Ints:
    running = np.cumsum(moves)
    counted: Ints = running[span.last] - running[span.first]
    return counted


def _notes_in(paths: Paths, span: Span) -> Ints:
    """A changed note still answers a note, so a move counts the fewer of the notes that it takes."""
    return _count(np.minimum(paths.a - earlier(paths.a), np.abs(paths.b - earlier(paths.b))), span) + 1


def _substantial(notes: Notes, paths: Paths, span: Span) -> Flags:
    """Long enough, and of three pitches or more: nobody owns a trill."""
    reach = np.maximum(*(np.abs(at[span.last] - at[span.first]) for at in (paths.a, paths.b))) + 1
    pair, owner = np.arange(len(paths.a)), paths.owner
    inside = (pair >= span.first[owner]) & (pair <= span.last[owner])
    pitch = notes.pitch[paths.a]
    pitches = np.bitwise_or.reduceat(inside.astype(np.uint64) << (pitch % 64).astype(np.uint64), paths.first)
    enough: Flags = (reach >= FEWEST_ALIGNED_NOTES) & (np.bitwise_count(pitches) >= _FEWEST_PITCHES)
    return enough
