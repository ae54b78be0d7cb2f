"""Where each typed note or duration stands in a plan's text."""

import functools
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from plangate.melody.notes import words
from plangate.plan.document import Fault, Keys, Place, places_in
from plangate.source import Span

NOTE_KEYS: tuple[Keys, ...] = (("hook", "head_cell"), ("melody", "notes"))

# The fields of a Span. A melody has hundreds, and a plain tuple is far quicker to make.
_Stretch = tuple[int, int, int, int]

_SHARP_AS_COMMENT = re.compile(r"[ \t]#(?:[A-Ga-g]\d\b|(?<=\b[A-Ga-g][ \t]#)\d\b)")


@functools.lru_cache(maxsize=16_384)
def entry_spans(text: str, keys: Keys) -> list[_Stretch]:
    """One span for each entry of a string or a list of notes."""
    places = places_in(text)
    return [span for place in places.scalars(keys) for span in _word_spans(places.lines, place)]


def joined(spans: Sequence[_Stretch], chosen: Sequence[int]) -> tuple[Span, ...]:
    """The chosen entries, with neighbours on one line made one stretch."""
    breaks = [at for at, (a, b) in enumerate(pairwise(chosen), 1) if b != a + 1 or spans[a][2] != spans[b][0]]
    stretches = pairwise([0, *breaks, len(chosen)])
    return tuple(Span(*spans[chosen[start]][:2], *spans[chosen[stop - 1]][2:]) for start, stop in stretches)


def lost_sharps(text: str) -> Iterator[tuple[Keys, Fault]]:
    """In `D4 F #4 A4`, YAML takes all from the sharp on for a comment, and the tune would be cut short."""
    if not _SHARP_AS_COMMENT.search(text):
        return
    places = places_in(text)
    for keys in NOTE_KEYS:
        for place in places.scalars(keys):
            line, column = place.value.end_line, place.value.end_column
            if place.text and _SHARP_AS_COMMENT.match(places.lines[line - 1], column - 1):
                message = "a space before `#` starts a comment, so the notes stop here"
                yield keys, Fault(Span(line, column, line, column + 3), message, "Write a sharp as in `F#4`.")


def _word_spans(lines: Sequence[str], place: Place) -> Iterator[_Stretch]:
    row, column = place.value.line - 1, place.value.column - 1
    if lines[row][column : column + 1] in ("|", ">"):
        row, column = row + 1, 0
    last = min(place.value.end_line, len(lines))
    for word in words(place.text) or ([""] if not place.text else []):
        while row < last and (found := lines[row].find(word, column)) < 0:
            row, column = row + 1, 0
        if row < last and word:
            column = found + len(word)
            yield row + 1, found + 1, row + 1, column + 1
        else:
            yield place.value
