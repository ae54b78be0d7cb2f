"""A catalogue's lines as plain arrays, indexed once.

Every place is filed under the eight steps that follow it, as a word is in a dictionary. When a place in a cue is
looked up, its neighbours there are the places that go on most like it. So a look-up costs the same in any
catalogue, and a common figure has to match for longer than a rare one.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from plangate.match.arrays import Floats, Ints, batches, ranges
from plangate.match.catalogue.idiom import counts_of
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


class Index(NamedTuple):
    places: Ints
    """In the order of their words."""
    pages: Ints
    """The first word of each page of them."""
    mask: Ints
    """The bits of a word that count."""

    def neighbours(self, words: Ints, reach: int) -> tuple[Ints, Ints]:
        """Which of the words, and a place that is filed within reach of it."""
        words, reach = words & self.mask, max(reach, _PAGE)
        middle = (self.pages.searchsorted(words) + self.pages.searchsorted(words, "right") - 1) * _PAGE // 2
        low, high = np.clip([middle - reach, middle + reach], 0, len(self.places))
        return np.repeat(np.arange(len(words)), high - low), self.places[ranges(low, high - low)]


class Shelf(NamedTuple):
    """`steps`, `pitch` and `onset` are over places; `start` and `length` are over lines."""

    steps: Ints
    pitch: Ints
    onset: Floats
    start: Ints
    length: Ints
    idiom: Ints
    """How often each step follows each other."""
    in_rhythm: Index
    any_rhythm: Index
    """The lines that have a rhythm, filed with it and without."""
    no_rhythm: Index

    @classmethod
    def of(cls, arrays: Sequence[Any]) -> "Shelf":
        indexes = (Index(*arrays[at : at + 3]) for at in range(6, len(arrays), 3))
        return cls._make((*arrays[:6], *indexes))

    @property
    def arrays(self) -> list[Any]:
        """All that `of` needs to make it again."""
        return [*self[:6], *self.in_rhythm, *self.any_rhythm, *self.no_rhythm]

    @property
    def places(self) -> int:
        """The notes without their repeats: the chances that the catalogue has of matching by luck."""
        return len(self.in_rhythm.places) + len(self.no_rhythm.places)

    def excerpt(self, line: int, first: int = 0, stop: int | None = None) -> Excerpt:
        some = slice(self.start[line] + first, self.start[line] + (stop or self.length[line]))
        timed = not np.isnan(self.onset[some.start])
        return Excerpt(self.pitch[some].tolist(), self.onset[some].tolist() if timed else ())


def shelve(lines: Sequence[Line]) -> Shelf:
    length = np.array([len(line.pitches) for line in lines], dtype=np.int32)
    columns, counts, size = [], [], 0
    for rows in batches(length, _NOTES_AT_ONCE):
        notes = Notes(lines[rows])
        pitch, onset = notes.pitch.clip(0, 255).astype(np.uint8), notes.onset.astype(np.float32)
        over_places = (steps_of(notes), np.pad(pitch, MARGIN), np.pad(onset, MARGIN))
        columns.append((*over_places, *(at + size + MARGIN for at in (notes.start, seed_places(notes)))))
        counts.append(counts_of(notes))
        size += len(over_places[0])
    steps, pitch, onset, start, places = map(np.concatenate, zip(*columns, strict=True))
    timed = ~np.isnan(onset[places])
    indexes = (
        _index(steps, places[timed], _WITH_RHYTHM),
        _index(steps, places[timed], _WITHOUT_RHYTHM),
        _index(steps, places[~timed], _WITHOUT_RHYTHM),
    )
    return Shelf._make((steps, pitch, onset, start.astype(np.int32), length, sum(counts), *indexes))


def steps_of(notes: Notes) -> Ints:
    return np.pad(notes.codes.degree.astype(np.uint8) << 4 | notes.codes.ratio.astype(np.uint8), MARGIN)


def seed_places(notes: Notes) -> Ints:
    """Where a seed may start. What a line only repeats is left out."""
    places = np.flatnonzero(notes.fresh)
    kept: Ints = places[notes.codes.degree[places + SEED_STEPS] > 0]
    return kept


def words_at(steps: Ints, places: Ints) -> Ints:
    return sliding_window_view(steps, _WORD)[places + 1].view(">u8").ravel().astype(np.uint64)


def _index(steps: Ints, places: Ints, mask: np.uint64) -> Index:
    words = words_at(steps, places) & mask
    order = np.argsort(words, kind="stable")
    return Index(places[order].astype(np.int32), words[order[::_PAGE]], np.array([mask]))
