"""Where an alignment is worth trying: places in two lines that begin the same word.

A word is three steps or more, spelled in scale steps, so a change of mode or a move along the scale keeps it.
It grows until it is rare enough: common figures make long words, and rare ones short words. Longer lines ask
for rarer words, as they ask for more evidence. A word depends on its own steps alone.
"""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from plangate.match import frozen
from plangate.match.arrays import Flags, Ints, batches, earlier, opens, places, ranges
from plangate.match.notes import GAP, SHORT_LINE, Notes
from plangate.match.steps import DEGREES, RATIOS
from plangate.match.surprise import BIT, table

PRIME, INVERSION, RETROGRADE = range(3)
SEED_STEPS = 3

# The bits that a word must reach when none, one or both of the two lines are long.
_IN_RHYTHM = (4, 7, 11)
_NO_RHYTHM = (4, 6, 10)
_ANY_RHYTHM = (9, 12, 15)
_TURNED = (9, 13, 16)
# A word is left out where its own line makes it this many bits less of a surprise: a trill, or a figure's return.
_SPARED = 8
_MOST_IN_A_LINE = 24
_BATCH = 1 << 13
_SYMBOLS = 256
_SIEVE = (1 << 18) - 1
_DEGREE_BITS, _RATIO_BITS = table(frozen.WORD_DEGREE_BITS), table(frozen.WORD_RATIO_BITS)


class Seeds(NamedTuple):
    """The places where a word starts, in the one line and in the other."""

    a: Ints
    b: Ints
    form: Ints

    def pick(self, rows: Ints | Flags | slice) -> "Seeds":
        return Seeds(self.a[rows], self.b[rows], self.form[rows])


class Meeting(NamedTuple):
    """Each `left` line, as a, meets each `right` line of a higher rank, as b."""

    left: Flags
    right: Flags


class _Spelling(NamedTuple):
    bits: int
    rhythm: bool = False
    form: int = PRIME


def seeds_of(notes: Notes, meetings: list[Meeting], rank: Ints, *, turned: bool = True) -> Iterator[Seeds]:
    """Every seed, in batches. With `turned`, those of inversions and retrogrades too."""
    spelled: dict[_Spelling, Ints] = {}
    rank = rank[notes.line]
    for spelling, (left, right) in _searches(notes, meetings, turned=turned):
        plain = spelling._replace(form=PRIME)
        for needed in {plain, spelling} - spelled.keys():
            spelled[needed] = _words(notes, needed)
        wanted, offered = spelled[plain], spelled[spelling]
        for a, b in _join(notes, wanted, offered, Meeting(left, right), spelling.form):
            kept = np.flatnonzero(rank[a] < rank[b])
            yield Seeds(a[kept], b[kept], np.full(len(kept), spelling.form, dtype=np.int8))


def _searches(notes: Notes, meetings: list[Meeting], *, turned: bool) -> Iterator[tuple[_Spelling, Meeting]]:
    timed, long = notes.timed, notes.count > SHORT_LINE
    by_length = ((notes.count > SEED_STEPS) & ~long, long)
    for meeting, long_a, long_b in product(meetings, (0, 1), (0, 1)):
        left, right, level = (
            meeting.left & by_length[long_a],
            meeting.right & by_length[long_b],
            long_a + long_b,
        )
        searches = [
            (_Spelling(_IN_RHYTHM[level], rhythm=True), left & timed, right & timed),
            (_Spelling(_ANY_RHYTHM[level]), left & timed, right & timed),
            (_Spelling(_NO_RHYTHM[level]), left & timed, right & ~timed),
            (_Spelling(_NO_RHYTHM[level]), left & ~timed, right),
            *(
                (_Spelling(_TURNED[level], form=form), left, right)
                for form in (INVERSION, RETROGRADE)
                if turned
            ),
        ]
        yield from ((spelling, Meeting(a, b)) for spelling, a, b in searches if a.any() and b.any())


def _words(notes: Notes, spelling: _Spelling) -> Ints:
    """A hash of the word that starts at each place, or 0."""
    degree, symbol = notes.codes.degree.astype(np.int16), notes.codes.scale_steps.astype(np.int32)
    own = notes.pitch_bits + notes.rhythm_bits * spelling.rhythm
    if spelling.form != PRIME:
        degree, symbol = (DEGREES - degree) % DEGREES, -symbol
    if spelling.form == RETROGRADE:
        degree, symbol, own = (earlier(steps[::-1]) for steps in (degree, symbol, own))
    symbol, first = symbol + _SYMBOLS // 2, _DEGREE_BITS.take(degree)
    second = later = _DEGREE_BITS.take(earlier(degree) * DEGREES + degree)
    full = symbol
    if spelling.rhythm:
        ratio = notes.codes.ratio.astype(np.int16)
        full = symbol + ratio * _SYMBOLS
        second, later = (
            second + _RATIO_BITS.take(ratio),
            later + _RATIO_BITS.take(earlier(ratio) * RATIOS + ratio),
        )
    words = np.zeros(len(degree), dtype=np.int32)
    word, bits, own_bits = (steps[1 : 1 - GAP].copy() for steps in (symbol, first, own))
    growing = degree[1 : 1 - GAP] > 0
    for step in range(2, GAP + 1):
        ahead = slice(step, step - GAP or None)
        growing &= degree[ahead] > 0
        word *= 40_503
        word += full[ahead]
        bits += (second if step == 2 else later)[ahead]
        own_bits += own[ahead]
        if step >= SEED_STEPS:
            done = growing & (bits >= spelling.bits * BIT) if step < GAP else growing
            words[:-GAP] += word * (done & (own_bits >= (spelling.bits - _SPARED) * BIT))
            growing = growing & ~done
    return (words[::-1] if spelling.form == RETROGRADE else words) * notes.fresh


def _join(
    notes: Notes, wanted: Ints, offered: Ints, meeting: Meeting, form: int
) -> Iterator[tuple[Ints, Ints]]:
    left, right = (
        np.flatnonzero(lines.take(notes.line) & (words != 0))
        for lines, words in zip(meeting, (wanted, offered), strict=True)
    )
    if len(left) < len(right):
        right = _sifted(right, offered, wanted[left])
    else:
        left = _sifted(left, wanted, offered[right])
    left, right = _sorted(notes, left, wanted), _sorted(notes, right, offered)
    index, keys = offered[right], wanted[left]
    low = np.searchsorted(index, keys)
    sizes = np.searchsorted(index, keys, side="right") - low
    # A seed that follows another lies on its path. A retrograde's seeds follow one another backwards in b.
    before_left = wanted[left - 1] - (wanted[left - 1] == 0)
    before_right = offered[right + (1 if form == RETROGRADE else -1)]
    for rows in batches(sizes, 4 * _BATCH):
        found = ranges(low[rows], sizes[rows])
        new = np.flatnonzero(np.repeat(before_left[rows], sizes[rows]) != before_right[found])
        yield np.repeat(left[rows], sizes[rows])[new], right[found[new]]


def _sifted(at: Ints, words: Ints, others: Ints) -> Ints:
    """The places whose word may be among the others. It saves sorting most of a project for one cue's sake."""
    sieve = np.zeros(_SIEVE + 1, dtype=np.bool_)
    sieve[others & _SIEVE] = True
    kept: Ints = at[sieve.take(words[at] & _SIEVE)]
    return kept


def _sorted(notes: Notes, at: Ints, words: Ints) -> Ints:
    """The places in order of their words. A line's endless variants of one figure are capped."""
    keyed = np.sort(words[at].astype(np.int64) << 32 | at)
    at = keyed & 0xFFFFFFFF
    return at[places(opens(keyed >> 32, notes.line[at])) < _MOST_IN_A_LINE]
