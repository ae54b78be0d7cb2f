"""What cues hold of a catalogue's lines.

The engine walks and reads each lead as it does between two cues, but the terms weigh differently here. Among a
million notes almost any figure turns up, so what counts is how surprising the passage is in the cue. The bar
rises with the catalogue, with the cue, and with how much the rest of the cue sounds like the catalogue.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from plangate.match.align import listed
from plangate.match.arrays import Flags, Floats, Ints, batches, earlier, opens, ranges
from plangate.match.catalogue.figuration import is_figuration
from plangate.match.catalogue.follow import Followed, follow
from plangate.match.catalogue.idiom import surprise_by
from plangate.match.catalogue.openings import openings
from plangate.match.catalogue.shelf import Shelf
from plangate.match.catalogue.weights import BARS, WITH_RHYTHM, WITHOUT_RHYTHM
from plangate.match.notes import SHORT_LINE
from plangate.match.surprise import BIT
from plangate.match.terms import Reading, Terms, read
from plangate.match.types import HEAD_CELL, MELODY, Line, Lines, Passage
from plangate.match.weigh import POINT, Sizes, best_spans, tally_of, weigh

RARITY = 120.0
"""A passage is reported if fewer than one unrelated cue in this many shares as much with the catalogue."""
SURE_RARITY = 400.0

FULL_SIZE = (128, 700_000)
"""The notes without repeats in a cue and in a catalogue, where the fitted bars stand."""
# Points for each doubling. The catalogue's is low because a small one is usually in the cue's own style.
_BY_CUE, _BY_CATALOGUE = 1.5, 1.1
# A common figure is no more someone's own for being in a tiny catalogue.
_SMALLEST_CATALOGUE = 500
# A cue is in the catalogue's idiom if most of its notes lie in passages that reach this share of the bar. Its bar
# rises by what they reach beyond that, up to the second share. One passage could be most of a shorter line.
_IDIOM_FROM, _IDIOM_MOST, _ONE_PASSAGE = 0.5, 0.18, 32
# Or a passage loses what it scored for steps that the catalogue would have expected, between these shares.
_SURPLUS_FROM, _SURPLUS_MOST = 0.08, 0.3
# Every further way to match is another chance of luck, paid for in bits. Accompaniments are much alike.
_NEW_RHYTHM, _TWO_PARTS = 1, 12
_NOTES_AT_ONCE = 3_000
_MOST_LEAD = 200


class Hit(NamedTuple):
    line: int
    """The shelf's."""
    passage: Passage
    """Side a is the cue. Its rarity counts cues against the whole catalogue, not pairs."""


def screen(shelf: Shelf, roles: Ints, cues: Sequence[Lines]) -> Iterator[list[Hit]]:
    """Each cue's hits. `roles` numbers each of the shelf's lines as a cue's are numbered."""
    sizes = np.array([sum(len(line.pitches) for line in lines) + SHORT_LINE for lines in cues], dtype=np.intp)
    for rows in batches(sizes, _NOTES_AT_ONCE):
        asked = [(cue, *found) for cue, lines in enumerate(cues[rows]) for found in different(lines)]
        hits: list[list[Hit]] = [[] for _ in cues[rows]]
        if asked and len(roles):
            cue, role, lines = zip(*asked, strict=True)
            # A cue's parts share the effort of one line, so that an orchestra takes little longer than a tune.
            parts = Counter(cue[at] for at, number in enumerate(role) if number > MELODY)
            followed = follow(shelf, lines, [1 / parts[c] if r > MELODY else 1 for c, r, _ in asked])
            for at, line, passage in (
                *_aligned(shelf, followed, np.array(cue), np.array(role), roles),
                *openings(shelf, followed.notes, np.array(role), roles, RARITY),
            ):
                if passage.found_by == "same-cell" or not is_figuration(lines[at], passage.notes_a):
                    hits[cue[at]].append(
                        Hit(line, passage._replace(line_a=role[at], line_b=int(roles[line])))
                    )
        yield from hits


def different(lines: Lines) -> list[tuple[int, Line]]:
    """The lines that have notes, by number. A melody is most often one of the parts too."""
    first: dict[object, tuple[int, Line]] = {}
    for role, line in enumerate(lines):
        if line.pitches:
            first.setdefault((tuple(line.pitches), tuple(line.onsets)), (role, line))
    return list(first.values())


def reading_of(followed: Followed) -> Reading:
    """The engine's terms, and the surprise of each step in the cue alone."""
    notes, paths = followed.notes, followed.paths
    reading, a = read(notes, paths), paths.a
    live, in_time = reading.pitch["step"] > 0, reading.rhythm["in time"] > 0
    extra = (a - earlier(a) - paths.b + earlier(paths.b)) * ~opens(paths.owner)
    pitch, rhythm = notes.pitch_bits[a] * live, notes.rhythm_bits[a] * in_time
    in_rhythm = {
        "our rhythm": rhythm,
        "our ornament's rhythm": notes.rhythm_bits[a - 1] * (in_time & (extra == 1)),
        "our rhythm after an edit": rhythm * (earlier(extra) != 0),
        "edit in time": (in_time & (extra != 0)) * np.int16(BIT),
    }
    in_pitch = {"our surprise": pitch, "our first bit": np.minimum(pitch, BIT)}
    return reading._replace(pitch=reading.pitch | in_pitch, rhythm=reading.rhythm | in_rhythm)


def allowance(notes: Ints, places: int) -> Floats:
    """The points by which the bar stands higher for cues and a catalogue of these sizes."""
    places = max(places, _SMALLEST_CATALOGUE)
    points: Floats = _BY_CUE * np.log2(notes / FULL_SIZE[0]) + _BY_CATALOGUE * np.log2(places / FULL_SIZE[1])
    return points


def _aligned(
    shelf: Shelf, followed: Followed, cue: Ints, role: Ints, roles: Ints
) -> Iterator[tuple[int, int, Passage]]:
    notes, paths, asked, line, first = followed
    if not len(asked):
        return
    size, cell = notes.size[: len(cue)], role == HEAD_CELL
    # A cue has a chance of luck in every part, so each is held to the bar for them all.
    pooled = np.where(cell, size, np.bincount(cue, size * ~cell)[cue])
    raised, reading = allowance(pooled, shelf.places)[asked], reading_of(followed)
    timed, surplus = ~np.isnan(paths.speed), _surplus(shelf, followed, reading)
    lead = np.maximum(
        _lead(followed, reading, surplus, raised, timed=False) - _NEW_RHYTHM * timed,
        np.where(timed, _lead(followed, reading, surplus, raised, timed=True), -np.inf),
    )
    two_parts: Flags = (role[asked] > MELODY) & (roles[line] > MELODY)
    lead -= two_parts * _TWO_PARTS
    if not len(rows := np.flatnonzero(lead > 0)):
        return
    # The engine settles where each passage begins and ends, as it would between two cues.
    logs = np.log2(pooled[asked[rows]])
    kept, weighed = weigh(notes, paths.pick(rows), Sizes(np.ones_like(rows), logs, logs), -_MOST_LEAD)
    rarity = (RARITY * np.exp2(np.minimum(lead, _MOST_LEAD).round(2))).round()
    for row, found in zip(rows[kept], listed(notes, weighed), strict=True):
        theirs = tuple(note + int(first[row]) for note in found.notes_b)
        passage = Passage(0, 0, found.notes_a, theirs, "alignment", rarity=float(rarity[row]))
        yield int(asked[row]), int(line[row]), passage


def _surplus(shelf: Shelf, followed: Followed, reading: Reading) -> Terms:
    """By how much more each step surprises music at large than it does the catalogue."""
    pitch, rhythm = (
        bits[followed.paths.a].astype(np.int32) for bits in surprise_by(shelf.idiom, followed.notes)
    )
    return {
        "our surprise": reading.pitch["our surprise"] - pitch * (reading.pitch["step"] > 0),
        "our rhythm": reading.rhythm["our rhythm"] - rhythm * (reading.rhythm["in time"] > 0),
    }


def _lead(followed: Followed, reading: Reading, surplus: Terms, raised: Floats, *, timed: bool) -> Floats:
    """The bits by which each path is rarer than the bar, weighed with its rhythm or without."""
    weights, (base, halving) = WITH_RHYTHM if timed else WITHOUT_RHYTHM, BARS[timed]
    score, span = best_spans(followed.paths, tally_of(reading, weights))
    start, stop = followed.paths.a[span.first], followed.paths.a[span.last] + 1
    best = np.zeros(len(followed.notes.line))
    np.maximum.at(best, ranges(start, stop - start), np.repeat(score / POINT / base, stop - start))
    of_cue = np.clip(_usual(followed, best) - _IDIOM_FROM, 0, _IDIOM_MOST)[followed.asked]
    total = tally_of(reading._replace(pitch=surplus, rhythm={}), weights).total / POINT / base
    of_passage = np.minimum(total[span.last] - total[span.first] - _SURPLUS_FROM, _SURPLUS_MOST)
    lead: Floats = (score / POINT - base * (1 + np.maximum(of_cue, of_passage)) - raised) / halving
    return lead


def _usual(followed: Followed, best: Floats) -> Floats:
    """For each line that was asked about, how near to the bar the best passage through its usual note comes.

    What is plainly borrowed is left out, so that one borrowing can't hide another.
    """
    notes, usual = followed.notes, np.zeros(followed.asked.max() + 1)
    counted = notes.fresh & (best < 1 + _IDIOM_MOST)
    for line in range(len(usual)):
        own = slice(notes.start[line], notes.start[line] + notes.count[line])
        if len(values := np.sort(best[own][counted[own]])) > _ONE_PASSAGE:
            usual[line] = values[len(values) // 2]
    return usual
