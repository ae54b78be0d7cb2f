"""What a path is worth, and where its passage begins and ends.

Each move scores the weighted sum of its terms, and a passage is the stretch with the highest total. A path is
weighed with its rhythm and without, and each score is set against what unrelated lines of that size reach. That
gives its lead: the bits by which it is rarer than the shipped bar.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from plangate.match import frozen
from plangate.match.arrays import Flags, Floats, Ints, earlier, later, latest, opens, ranges
from plangate.match.constants import FEWEST_ALIGNED_NOTES
from plangate.match.ends import sure_notes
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
_LONGEST_VAMP = 4
_VAMP_MOVES, _VAMP_STRAYS = 11, 6
# Every further way to match is another chance of luck, paid for in bits.
_NEW_RHYTHM = 2
_TURNED = 3
# A whole head cell, unchanged, can stand in a long line in few ways, so it is rarer than its score says.
_WHOLE_CELL = 3
# An altered end counts if it earns this many points.
_SHOWN_END = 6 * POINT
# Luck adds this much to a literal quotation about once in a hundred times, so less needs no licence.
_LUCKY_POINTS = 15 * POINT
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


def weigh(notes: Notes, paths: Paths, sizes: Sizes, least: Floats | float) -> tuple[Ints, Weighed]:
    """The paths whose lead is over `least`: their numbers, and their passages."""
    lead, halving, span, tally, edited = _judged(read(notes, paths), paths, sizes)
    span = _widened(span, edited)
    lead = lead + _WHOLE_CELL * ((sizes.long == 1) & _is_whole_cell(notes, paths, span, edited))
    # A head cell may be one, though: a plan that names it as its hook has made it a tune.
    vamps = (sizes.long > 0) & _is_vamp(notes, paths, span)
    rows = np.flatnonzero((lead > least) & _substantial(notes, paths, span) & ~vamps)
    # An end that the passage needs in order to clear the bar is always shown.
    margin = np.minimum(_SHOWN_END, (lead - least) * halving * POINT / 2)
    shown = _trimmed(paths, span, edited, tally, margin[paths.owner])
    shown = Span(*np.where(_substantial(notes, paths, shown), shown, span))
    first, count = shown.first[rows], (shown.last - shown.first + 1)[rows]
    cut, pairs = paths.cut(rows, first, count), ranges(first, count)
    sure = sure_notes(notes, cut, edited[pairs], tally.total[pairs], _LUCKY_POINTS)
    return rows, Weighed(cut, lead[rows], np.add.reduceat(cut.answered, cut.first) - sure)


def _judged(reading: Reading, paths: Paths, sizes: Sizes) -> tuple[Floats, Floats, Span, Tally, Flags]:
    """The lead, halving, span and tally of each path's better reading, and which moves are edits in it."""
    owner, timed = paths.owner, ~np.isnan(paths.speed)
    cost = _TURNED * (paths.form != PRIME)
    tally = tally_of(reading, frozen.WITHOUT_RHYTHM)
    score, span = best_spans(paths, tally)
    bar = bars(np.zeros_like(timed), sizes)
    lead = (score / POINT - bar.score) / bar.halving - cost - _NEW_RHYTHM * timed
    if not timed.any():
        return lead, bar.halving, span, tally, ~reading.literal
    other_tally = tally_of(reading, frozen.WITH_RHYTHM)
    score, other_span = best_spans(paths, other_tally)
    other_bar = bars(timed, sizes)
    other_lead = (score / POINT - other_bar.score) / other_bar.halving - cost
    kept = timed & (other_lead > lead)
    span = Span(*np.where(kept, other_span, span))
    # Where the rhythm holds, a step out of time is an edit. In a new rhythm it is nothing special.
    holds = timed & (_count(reading.out_of_time, span) * 4 < span.last - span.first)
    return (
        np.where(kept, other_lead, lead),
        np.where(kept, other_bar.halving, bar.halving),
        span,
        Tally(*np.where(kept[owner], other_tally, tally)),
        ~reading.literal | reading.out_of_time & holds[owner],
    )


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


def _trimmed(paths: Paths, span: Span, edited: Flags, tally: Tally, margin: Floats) -> Span:
    """Without the ends that lie beyond an edit and earn less than the margin."""
    owner, pair = paths.owner, np.arange(len(edited))
    first, last = span.first[owner], span.last[owner]
    end, start = tally.total + tally.closing, tally.opening - tally.total
    may_end = later(edited) & (pair >= first + _FEWEST_MOVES) & (end[last] - end < margin)
    new_last = np.minimum.reduceat(np.where(may_end & (pair < last), pair, last), paths.first)
    may_start = edited & (pair <= new_last[owner] - _FEWEST_MOVES) & (start[first] - start < margin)
    return Span(np.maximum.reduceat(np.where(may_start & (pair > first), pair, first), paths.first), new_last)


def _count(moves: Flags | Ints, span: Span) -> Ints:
    running = np.cumsum(moves, dtype=np.intp)
    counted: Ints = running[span.last] - running[span.first]
    return counted


def _substantial(notes: Notes, paths: Paths, span: Span) -> Flags:
    """Long enough, and of three pitches or more: nobody owns a trill."""
    reach = np.maximum(*(np.abs(at[span.last] - at[span.first]) for at in (paths.a, paths.b))) + 1
    pair, owner = np.arange(len(paths.a)), paths.owner
    inside = (pair >= span.first[owner]) & (pair <= span.last[owner])
    pitch = notes.pitch[paths.a]
    pitches = np.bitwise_or.reduceat(inside.astype(np.uint64) << (pitch % 64).astype(np.uint64), paths.first)
    enough: Flags = (reach >= FEWEST_ALIGNED_NOTES) & (np.bitwise_count(pitches) >= _FEWEST_PITCHES)
    return enough


def _is_whole_cell(notes: Notes, paths: Paths, span: Span, edited: Flags) -> Flags:
    shorter = np.minimum(*(notes.count[notes.line[at[span.first]]] for at in (paths.a, paths.b)))
    whole: Flags = (
        (span.last - span.first + 1 == shorter) & (_count(edited, span) == 0) & (paths.form == PRIME)
    )
    return whole


def _is_vamp(notes: Notes, paths: Paths, span: Span) -> Flags:
    """Nothing but a figure of a few notes, going round and round: an Alberti bass, a broken chord."""
    pitch, moves = notes.pitch[paths.a], span.last - span.first
    strays = [
        _count(pitch != earlier(pitch, turn), Span(np.minimum(span.first + turn, span.last), span.last))
        for turn in range(_FEWEST_PITCHES, _LONGEST_VAMP + 1)
    ]
    vamp: Flags = (moves >= _VAMP_MOVES) & (np.min(strays, axis=0) <= np.minimum(moves // 8, _VAMP_STRAYS))
    return vamp
