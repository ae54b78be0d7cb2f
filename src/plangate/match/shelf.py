"""A catalogue's lines as plain arrays, indexed once.

Every place is filed under the eight steps that follow it, as a word is in a dictionary. When a place in a cue is
looked up, its neighbours there are the places that go on most like it. So a look-up costs the same in any
catalogue, and a common figure has to match for longer than a rare one.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from plangate.match.arrays import Floats, Ints, batches, ranges
from plangate.match.notes import Notes
from plangate.match.seeds import SEED_STEPS
from plangate.match.types import Line

MARGIN = 32
"""Empty places at both ends of the steps, so that a window round any note fits."""
RHYTHM = 0x0F
"""A step is one byte: its size in scale steps and, in these bits, its length against the step before."""

_WORD = 8
# A word's first length is set against a step outside it, and so is left out.
_WITH_RHYTHM, _WITHOUT_RHYTHM = np.uint64(0xF0FF_FFFF_FFFF_FFFF), np.uint64(0xF0F0_F0F0_F0F0_F0F0)
_PAGE = 16
_NOTES_AT_ONCE = 1 << 18


class Excerpt(NamedTuple):
    pitches: Sequence[int]
    onsets: Sequence[float]


class Shelf(NamedTuple):
    """`steps`, `pitch` and `onset` are over places; `start` and `length` are over lines.

    Each index is places in the order of their words, with the first word of each page of them.
    """

    steps: Ints
    pitch: Ints
    onset: Floats
    start: Ints
    length: Ints
    in_rhythm: Ints
    in_rhythm_pages: Ints
    any_rhythm: Ints
    any_rhythm_pages: Ints
    no_rhythm: Ints
    no_rhythm_pages: Ints

    @property
    def places(self) -> int:
        """The notes without their repeats: the chances that the catalogue has of matching by luck."""
        return len(self.in_rhythm) + len(self.no_rhythm)

    def excerpt(self, line: int, first: int = 0, stop: int | None = None) -> Excerpt:
        some = slice(self.start[line] + first, self.start[line] + (stop or self.length[line]))
        timed = not np.isnan(self.onset[some.start])
        return Excerpt(self.pitch[some].tolist(), self.onset[some].tolist() if timed else ())


def shelve(lines: Sequence[Line]) -> Shelf:
    length = np.array([len(line.pitches) for line in lines], dtype=np.int32)
    columns, size = [], 0
    for rows in batches(length, _NOTES_AT_ONCE):
        notes = Notes(lines[rows])
        pitch, onset = notes.pitch.clip(0, 255).astype(np.uint8), notes.onset.astype(np.float32)
        over_places = (steps_of(notes), np.pad(pitch, MARGIN), np.pad(onset, MARGIN))
        columns.append((*over_places, *(at + size + MARGIN for at in (notes.start, seed_places(notes)))))
        size += len(over_places[0])
    steps, pitch, onset, start, places = map(np.concatenate, zip(*columns, strict=True))
    timed = ~np.isnan(onset[places])
    indexes = (
        *_index(steps, places[timed], _WITH_RHYTHM),
        *_index(steps, places[timed], _WITHOUT_RHYTHM),
        *_index(steps, places[~timed], _WITHOUT_RHYTHM),
    )
    return Shelf._make((steps, pitch, onset, start.astype(np.int32), length, *indexes))


def steps_of(notes: Notes) -> Ints:
    return np.pad(notes.codes.degree.astype(np.uint8) << 4 | notes.codes.ratio.astype(np.uint8), MARGIN)


def seed_places(notes: Notes) -> Ints:
    """Where a seed may start. What a line only repeats is left out."""
    places = np.flatnonzero(notes.fresh)
    kept: Ints = places[notes.codes.degree[places + SEED_STEPS] > 0]
    return kept


def words_at(steps: Ints, places: Ints) -> Ints:
    return sliding_window_view(steps, _WORD)[places + 1].view(">u8").ravel().astype(np.uint64)


def neighbours(shelf: Shelf, words: Ints, most: int, *, timed: bool) -> Iterator[tuple[Ints, Ints]]:
    """Which of the words, and a place that is filed near it: up to `most` on either side in each index."""
    for places, pages, mask, reach in (
        (shelf.in_rhythm, shelf.in_rhythm_pages, _WITH_RHYTHM, most * timed),
        (shelf.any_rhythm, shelf.any_rhythm_pages, _WITHOUT_RHYTHM, max(most // 8, _PAGE) if timed else most),
        (shelf.no_rhythm, shelf.no_rhythm_pages, _WITHOUT_RHYTHM, most),
    ):
        low, high = pages.searchsorted(words & mask), pages.searchsorted(words & mask, side="right")
        middle = (low + high - 1) * _PAGE // 2
        low, high = np.clip([middle - reach, middle + reach], 0, len(places))
        yield np.repeat(np.arange(len(words)), high - low), places[ranges(low, high - low)]


def _index(steps: Ints, places: Ints, mask: np.uint64) -> tuple[Ints, Ints]:
    words = words_at(steps, places) & mask
    order = np.argsort(words, kind="stable")
    return places[order].astype(np.int32), words[order[::_PAGE]]
