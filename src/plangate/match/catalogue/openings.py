"""A whole head cell that is the opening of a catalogue's tune, note for note.

A few notes are too few to align. But a catalogue has far fewer openings than notes, and a tune is known by its.
"""

from collections.abc import Iterator

import numpy as np

from plangate.match.arrays import Ints
from plangate.match.catalogue.shelf import Shelf
from plangate.match.cell import in_proportion
from plangate.match.notes import SHORT_LINE, Notes
from plangate.match.surprise import BIT
from plangate.match.types import MELODY, Passage

_FEWEST_NOTES, _FEWEST_PITCHES = 5, 3
_UPBEAT = 2
"""How many notes of the tune a cell may leave out before it."""
# In bits. Openings are more alike than music at large, and every further way to match is another chance of luck.
_CLICHE, _LATE, _NEW_RHYTHM = 1, 2, 2


def openings(
    shelf: Shelf, notes: Notes, role: Ints, roles: Ints, rarity: float
) -> Iterator[tuple[int, int, Passage]]:
    """For the first of the lines in `notes`, whose numbers in their cues are `role`: that line and the shelf's."""
    tunes = np.flatnonzero(roles <= MELODY)
    for asked in np.flatnonzero((role <= MELODY) & (notes.count[: len(role)] <= SHORT_LINE)).tolist():
        own = slice(notes.start[asked], notes.start[asked] + notes.count[asked])
        pitches, onsets = notes.pitch[own], notes.onset[own].tolist() if notes.timed[asked] else []
        for line, late, size in _alike(shelf, tunes, pitches):
            if len(set(pitches[:size].tolist())) < _FEWEST_PITCHES:
                continue
            bits = notes.pitch_bits[own][:size].sum() / BIT - _CLICHE - _LATE * bool(late)
            theirs = shelf.excerpt(line, late, late + size).onsets
            if not in_proportion(onsets[:size], theirs):
                bits -= _NEW_RHYTHM
            elif theirs:
                bits += notes.rhythm_bits[own][:size].sum() / BIT
            if (odds := float(2.0**bits / len(tunes))) > rarity:
                ours, there = tuple(range(size)), tuple(range(late, late + size))
                yield asked, line, Passage(0, 0, ours, there, "same-cell", rarity=float(round(odds)))


def _alike(shelf: Shelf, tunes: Ints, pitches: Ints) -> Iterator[tuple[int, int, int]]:
    """Each tune that opens with these notes or is all of their opening: the notes left out, and those shared."""
    for late in range(_UPBEAT + 1):
        lines = tunes[shelf.length[tunes] >= (len(pitches) + late if late else _FEWEST_NOTES)]
        for note in range(1, len(pitches)):
            start = shelf.start[lines] + late
            rise = shelf.pitch[start + note].astype(np.int16) - shelf.pitch[start]
            lines = lines[(rise == pitches[note] - pitches[0]) | (shelf.length[lines] <= note)]
        if len(pitches) >= _FEWEST_NOTES:
            yield from ((line, late, min(len(pitches), int(shelf.length[line]))) for line in lines.tolist())
