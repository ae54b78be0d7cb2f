"""How strongly a shared passage says "copied", in bits.

A passage is weighed whole, and again for each line of either song that it covers with at most two words
changed, since chance seldom gives a line from end to end. The strongest reading counts. Line breaks only
add evidence: a line that either song breaks elsewhere is still found.

`benchmarks.lyrics` measures any change to the weights.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from plangate.lyrics.passages import FEWEST_WORDS, Gap, Lines, Pair, Search

MOST_CHANGES = 2
# What a line must hold whatever the catalogue. Below it lie "I love you" and its like.
_STOCK_BITS = 33.0
_STOCK_BITS_PER_CHANGE = 3.5
_STOCK_FRAGMENT_BITS = 42.0
# Stock phrases strung together are still stock, up to the length of two lines.
_STOCK_BITS_PER_EXTRA_WORD = 2.0
FEWEST_BITS = _STOCK_BITS - MOST_CHANGES * _STOCK_BITS_PER_CHANGE
_WORD_BITS = 4.0
_MOST_WORDS_CREDITED = 8
_FRAGMENT_BITS = 26.0
_LOOSE_END_BITS = 16.0
# Four common words out of six are what unrelated songs of one genre share.
_CHANGE_BITS = 2.25
# Short lines meet by chance far more often, and pay for each word that they lack.
_FULL_LINE = 6
_SHORT_LINE_BITS = 6.0
# What the catalogue takes off a phrase counts half as much again: it marks the genre's own formulas.
_FORMULA_WEIGHT = 1.5
# However many references hold it, a long passage is no formula.
_LEAST_SHARE = 0.4


class Evidence(NamedTuple):
    """`general` is the words' rarity in the language, before the catalogue has its say."""

    bits: float
    general: float


class Reading(NamedTuple):
    """Shared words, what is taken off their evidence, and the rarity below which they are stock."""

    pairs: Sequence[Pair]
    cost: float
    stock_bits: float


def weigh(pairs: Sequence[Pair], search: Search) -> Evidence:
    changes = sum(Gap.between(*change).bits for change in search.changes(pairs))
    readings = [Reading(pairs, _FRAGMENT_BITS + changes, _STOCK_FRAGMENT_BITS + changes)]
    readings += _whole_lines(pairs, search.our_lines, search.their_lines)
    for reading in _whole_lines(_swapped(pairs), search.their_lines, search.our_lines):
        readings.append(reading._replace(pairs=_swapped(reading.pairs)))
    weights = [_weigh(reading, search) for reading in readings]
    return Evidence(max(weight.bits for weight in weights), max(weight.general for weight in weights))


def _swapped(pairs: Sequence[Pair]) -> list[Pair]:
    return [Pair(pair.there, pair.here) for pair in pairs]


def _weigh(reading: Reading, search: Search) -> Evidence:
    runs = []
    rows = enumerate(reading.pairs)
    for _, members in groupby(rows, lambda row: (row[1].here - row[0], row[1].there - row[0])):
        places = [pair.here for _, pair in members]
        runs.append(range(places[0], places[-1] + 1))
    general = search.general.of_passage(runs)
    extra_words = min(max(len(reading.pairs) - _FULL_LINE, 0), _FULL_LINE)
    if general < reading.stock_bits + _STOCK_BITS_PER_EXTRA_WORD * extra_words:
        return Evidence(0.0, 0.0)
    rarity = general - _FORMULA_WEIGHT * (general - search.local.of_passage(runs))
    credit = _WORD_BITS * min(len(reading.pairs), _MOST_WORDS_CREDITED)
    return Evidence(max(rarity + credit, _LEAST_SHARE * general) - reading.cost, general)


def _whole_lines(pairs: Sequence[Pair], here: Lines, there: Lines) -> Iterator[Reading]:
    """Each line of one song that is shared but for a word or two."""
    for line, members in groupby(pairs, lambda pair: here.around(pair.here)):
        held = list(members)
        if len(held) < FEWEST_WORDS:
            continue
        first, last = held[0], held[-1]
        facing = range(there.around(first.there).start, there.around(last.there).stop)
        inner = sum(Gap.between(*step).changes for step in pairwise(held))
        ends = [
            Gap(first.here - line.start, first.there - facing.start),
            Gap(line[-1] - last.here, facing[-1] - last.there),
        ]
        changed = inner + sum(end.ours for end in ends)
        if changed <= MOST_CHANGES:
            # A line's end counts as changed, not as missing, where the other song's line ends there too.
            agree = changed == 0 or inner + sum(end.changes for end in ends) <= MOST_CHANGES
            lacking = max(_FULL_LINE - min(len(line), len(facing)), 0)
            cost = _CHANGE_BITS * changed + _SHORT_LINE_BITS * lacking + (0.0 if agree else _LOOSE_END_BITS)
            yield Reading(held, cost, _STOCK_BITS - _STOCK_BITS_PER_CHANGE * changed)
