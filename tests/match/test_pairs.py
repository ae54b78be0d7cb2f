import math
import random
from itertools import combinations

import pytest

from plangate.match.constants import ACCOMPANIMENT_BITS, IDIOM_BITS, Thresholds
from plangate.match.search import shared_passages
from tests.match.tunes import (
    LENGTHS,
    MAJOR,
    MINOR,
    NO_LINE,
    QUOTED,
    SECOND,
    THEME,
    between,
    cell,
    filler,
    line,
    melody,
    whole,
    within,
)

pytestmark = pytest.mark.filterwarnings("error")


def test_a_head_cell_is_found_in_an_inner_part():
    other = [line(SECOND[:8]), line(*filler(3, 80)), line(*filler(4, 80)), within(5, QUOTED)]
    (found,) = between(cell(THEME[:12], LENGTHS), other)
    assert (found.line_a, found.line_b, found.notes_b) == (0, 3, tuple(range(30, 42)))


def test_a_whole_short_cell_is_found_in_a_long_melody_without_rhythm():
    long = within(1, (THEME[:6], LENGTHS), apart=100)._replace(onsets=())
    (found,) = between(cell(THEME[:6], shift=3), [NO_LINE, long])
    assert (found.notes_b, found.changes) == (tuple(range(100, 106)), ())


@pytest.mark.parametrize("focus", [None, [0], [1]])
def test_the_middle_of_a_melody_is_found_in_an_inner_part(focus):
    source = [line(SECOND[:8]), within(1, QUOTED)]
    host = [
        NO_LINE,
        line(*filler(3, 80)),
        line(*filler(4, 80)),
        within(5, ([*THEME[:7], 67, *THEME[8:]], LENGTHS)),
    ]
    (found,) = between(source, host, focus=focus)
    assert (found.line_a, found.line_b, found.notes_b) == (1, 3, tuple(range(30, 46)))
    assert between(host, source, focus=focus) == [found.swapped()]


def test_a_part_needs_more_evidence_than_a_melody_does():
    source, copy = whole(1, QUOTED), within(2, QUOTED)
    (in_melody,), (in_part,) = between(source, [NO_LINE, copy]), between(source, [NO_LINE, NO_LINE, copy])
    assert in_part.rarity == pytest.approx(in_melody.rarity / 2**ACCOMPANIMENT_BITS, rel=0.01)
    assert not between(source, [NO_LINE, NO_LINE, copy], thresholds=Thresholds(rarity=in_part.rarity * 1.1))


def reel(seed, *, even=True):
    """Steps and thirds on one scale, round the theme. Only the theme's rhythm is the same when it isn't even."""
    rng, at, pitches = random.Random(seed), 12, []
    for _ in range(100):
        at = min(max(at + rng.choice((-2, -1, 1, 2)), 5), 19)
        pitches.append(MAJOR[at])
    lengths = [1] * 100 if even else [1] * 10 + [1, 2, 3] * 30
    return melody(pitches[:2] + THEME + pitches[2:], lengths[:2] + LENGTHS + lengths[2:])


def test_the_bar_is_higher_only_where_both_melodies_run_like_reels():
    both, one, neither = (
        between(reel(1, even=a), reel(2, even=b))[0].rarity
        for a, b in ((True, True), (True, False), (False, False))
    )
    assert math.log2(one / both) == pytest.approx(IDIOM_BITS, abs=0.5)
    assert math.log2(one / neither) == pytest.approx(0, abs=0.5)


def test_parts_are_not_compared_with_parts():
    a, b = ([NO_LINE, line(*filler(seed, 80)), within(seed + 10, QUOTED)] for seed in (1, 2))
    assert between(a, b) == []


@pytest.mark.parametrize("focus", [None, [2, 7]])
def test_a_crowd_with_lines_in_common_shares_what_each_pair_does_alone(focus):
    cells = [
        line(THEME[:8], LENGTHS),
        line(THEME[:8], LENGTHS, shift=3),
        line(THEME[:8]),
        line(MINOR[:9], LENGTHS),
    ]
    melodies = [NO_LINE, within(1, QUOTED), within(2, (SECOND, LENGTHS))]
    cues = [[one, other] for one in cells for other in melodies] + [[cells[0], melodies[2], melodies[1]]]
    asked = [pair for pair in combinations(range(len(cues)), 2) if focus is None or set(pair) & set(focus)]
    alone = {(a, b): found for a, b in asked if (found := between(cues[a], cues[b]))}
    assert len(alone) > len(asked) / 2
    assert shared_passages(cues, focus) == alone
