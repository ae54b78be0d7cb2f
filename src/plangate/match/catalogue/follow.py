"""Walks cues' leads into a catalogue, with the engine, on excerpts of its lines."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from plangate.match.arrays import Ints, opens
from plangate.match.catalogue.shelf import Shelf, seed_places
from plangate.match.catalogue.sieve import PLAIN, Leads, Sieve
from plangate.match.notes import Notes
from plangate.match.seeds import PRIME, Seeds
from plangate.match.types import Line
from plangate.match.walk import Paths, walk

_ROOM = 40
"""The notes on each side of a lead. A plain one is followed through the whole of the catalogue's line."""


class Followed(NamedTuple):
    """`notes` holds the lines that were asked about, and then excerpts of the shelf's."""

    notes: Notes
    paths: Paths
    asked: Ints
    """By path: the line that was asked about."""
    line: Ints
    first: Ints
    """By path: the shelf's line, and the note of it that the excerpt starts with."""


def follow(shelf: Shelf, lines: Sequence[Line], efforts: Sequence[float] = ()) -> Followed:
    """No line's paths depend on the other lines. `efforts` are the shares of a full search that they get."""
    own, every = Notes(lines), list(lines)
    columns = [np.zeros((6, 0), dtype=np.intp)]
    sieve, at = Sieve(shelf, own), seed_places(own)
    for asked, some in enumerate(np.split(at, at.searchsorted(own.start[1:]))):
        leads = sieve.leads(asked, some, efforts[asked] if efforts else 1)
        excerpts, excerpt = _excerpts(shelf, leads)
        first = np.array([start for _, start, _ in excerpts], dtype=np.intp)[excerpt]
        rows = (
            np.full(len(first), asked),
            leads.line,
            first,
            leads.place,
            excerpt + len(every),
            leads.note - first,
        )
        columns.append(np.array(rows, dtype=np.intp))
        every += [shelf.excerpt(*bounds) for bounds in excerpts]
    asked_in, line, first, place, excerpt, note = np.hstack(columns)
    notes = Notes(every)
    seeds = Seeds(place, notes.start[excerpt] + note, np.full(len(place), PRIME, dtype=np.int8))
    paths = walk(notes, seeds) if len(place) else Paths(place, place, place, np.zeros(0), place)
    return Followed(notes, paths, asked_in, line, first)


def _excerpts(shelf: Shelf, leads: Leads) -> tuple[list[tuple[int, int, int]], Ints]:
    """Stretches of lines that don't overlap, as (line, first, stop), and which of them each lead is in."""
    length = shelf.length[leads.line]
    room = np.where(np.isin(leads.line, leads.line[leads.worth >= PLAIN]), length, _ROOM)
    first, stop = np.maximum(leads.note - room, 0), np.minimum(leads.note + room, length)
    new = opens(leads.line)
    new[1:] |= first[1:] > stop[:-1]
    bounds = leads.line[new].tolist(), first[new].tolist(), stop[np.roll(new, -1)].tolist()
    return list(zip(*bounds, strict=True)), np.cumsum(new) - 1
