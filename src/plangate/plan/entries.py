"""Where each typed note or duration stands in a plan's text."""

import functools
import re
from collections.abc import Iterator, Sequence

from plangate.melody.notes import words
from plangate.plan.document import Fault, Keys, Place, places_in
from plangate.source import Span

NOTE_KEYS: tuple[Keys, ...] = (("hook", "head_cell"), ("melody", "notes"))

_SHARP_AS_COMMENT = re.compile(r"[ \t]#(?:[A-Ga-g]\d\b|(?<=\b[A-Ga-g][ \t]#)\d\b)")


@functools.lru_cache(maxsize=16_384)
def entry_spans(text: str, keys: Keys) -> list[Span]:
    """One span for each entry of a string or a list of notes."""
    places = places_in(text)
    return [span for place in places.scalars(keys) for span in _word_spans(places.lines, place)]


def joined(spans: Sequence[Span], chosen: Sequence[int]) -> tuple[Span, ...]:
    """The chosen entries, with neighbours on one line made one stretch."""
    marks: list[Span] = []
    for position, entry in enumerate(chosen):
        span = spans[entry]
        if marks and chosen[position - 1] == entry - 1 and marks[-1].end_line == span.line:
            span = Span(*marks.pop()[:2], span.end_line, span.end_column)
        marks.append(span)
    return tuple(marks)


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


def _word_spans(lines: Sequence[str], place: Place) -> Iterator[Span]:
    row, column = place.value.line - 1, place.value.column - 1
    if lines[row][column : column + 1] in ("|", ">"):
        row, column = row + 1, 0
    last = min(place.value.end_line, len(lines))
    for word in words(place.text) or ([""] if not place.text else []):
        while row < last and (found := lines[row].find(word, column)) < 0:
            row, column = row + 1, 0
        if row < last and word:
            column = found + len(word)
            yield Span(row + 1, found + 1, row + 1, column + 1)
        else:
            yield place.value
