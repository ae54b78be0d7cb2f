"""How much of a passage a licence must cover.

A quotation stands among other notes, and now and then they resemble what comes next in the source. A composer
who counted the quotation rightly must not fail for that, and one who went two notes further must.
"""

import numpy as np

from plangate.match.arrays import Flags, Ints, earlier
from plangate.match.notes import Notes
from plangate.match.seeds import INVERSION, RETROGRADE
from plangate.match.walk import Paths

# Two notes very often agree somehow. They show a copy only in a key and at a distance that this many notes keep.
_SETTLED = 4
_FEWEST_MOVES = 3
_LUCKY_MOVES = 2


def sure_notes(notes: Notes, passages: Paths, edited: Flags, earned: Ints, lucky: int) -> Ints:
    """Each passage's notes, without the ends that hold no firm move and are short or earn less than `lucky`.

    `edited` and the running score `earned` have an entry for each pair.
    """
    owner, pair = passages.owner, np.arange(len(edited))
    first, last = passages.first[owner], passages.last[owner]
    firm = np.cumsum(_firm(notes, passages))

    def luck(start: Ints, stop: Ints) -> Flags:
        little = (earned[stop] - earned[start] < lucky) | (stop - start <= _LUCKY_MOVES)
        flags: Flags = little & (firm[start] == firm[stop])
        return flags

    may_end = luck(pair, last) & (pair >= first + _FEWEST_MOVES)
    end = np.minimum.reduceat(np.where(may_end, pair, last), passages.first)
    may_start = luck(first, pair) & (pair <= end[owner] - _FEWEST_MOVES)
    start = np.maximum.reduceat(np.where(may_start, pair, first), passages.first)
    answered, edits = np.cumsum(passages.answered), np.cumsum(edited)
    # Luck adds one matching note to about one quotation in ten. Only a literal one is held to its last note.
    moves = answered[end] - answered[start]
    sure: Ints = moves + 1 - ((edits[end] > edits[start]) & (moves > _FEWEST_MOVES))
    return sure


def _firm(notes: Notes, passages: Paths) -> Flags:
    """The moves of one note in each line, between two pairs that are in step with more of their passage."""
    owner = passages.owner
    form = passages.form[owner]
    shift = notes.pitch[passages.b] * np.where(form == INVERSION, -1, 1) - notes.pitch[passages.a]
    distance = passages.b * np.where(form == RETROGRADE, -1, 1) - passages.a
    stance = (owner << 36) + ((distance - distance[passages.first][owner]) << 10) + shift
    _, kind, times = np.unique(stance, return_inverse=True, return_counts=True)
    settled = times[kind] >= _SETTLED
    plain = (passages.a - earlier(passages.a) == 1) & (distance == earlier(distance))
    firm: Flags = plain & settled & earlier(settled)
    return firm
