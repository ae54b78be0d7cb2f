import math
from collections import Counter
from itertools import combinations, pairwise, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plangate.match import run
from plangate.match.cell import same_cells
from plangate.melody import Melody

CELL = (62, 66, 69, 78, 71, 69)


def oracle(first, second):
    """The rule as it is worded, by brute force: (raw run, counted run, chance), runs in intervals."""
    a, b = ([y - x for x, y in pairwise(cell[:16])] for cell in (first, second))
    shared = [
        a[i : i + k]
        for i, j, k in product(range(len(a)), range(len(b)), range(1, 16))
        if i + k <= len(a) and a[i : i + k] == b[j : j + k]
    ]
    p = sum((count / (len(a) + len(b))) ** 2 for count in Counter(a + b).values())
    chance = math.log(len(a) * len(b)) / math.log(1 / p) if a and b and p < 1 else None
    counted = max((len(steps) for steps in shared if len(set(steps)) > 1), default=0)
    return max(map(len, shared), default=0), counted, chance


@st.composite
def related_cells(draw):
    """Cells cut from one source, so that long runs are common."""
    notes = st.sampled_from([60, 62, 64, 67, 72])
    source = draw(st.lists(notes, min_size=8, max_size=20))
    cells = []
    for _ in range(draw(st.integers(2, 5))):
        start, end, shift = draw(st.integers(0, 6)), draw(st.integers(0, 20)), draw(st.integers(-3, 3))
        around = st.lists(notes, max_size=4)
        cells.append(Melody(tuple(p + shift for p in draw(around) + source[start:end] + draw(around))))
    return cells


def test_known_answer():
    [found] = run.evidence([Melody(CELL)] * 2, [(0, 1)])
    assert (found.raw_run, found.counted_run, found.similarity, found.trigram_overlap) == (6, 6, 1, 1)
    assert (found.p, found.chance, found.excess) == pytest.approx((0.2, 2, 3))


@given(related_cells())
def test_evidence_agrees_with_the_oracle(cells):
    pairs = list(combinations(range(len(cells)), 2))
    for (a, b), found in zip(pairs, run.evidence(cells, pairs), strict=True):
        raw, counted, chance = oracle(cells[a].pitches, cells[b].pitches)
        assert (found.raw_run, found.counted_run) == (raw and raw + 1, counted and counted + 1)
        assert found.chance == (None if chance is None else pytest.approx(chance))
        assert 0 <= found.similarity <= 1


@given(related_cells(), st.sampled_from([0.353, 1.353, 2.353, 4.353]), st.none() | st.sets(st.integers(0, 1)))
def test_the_index_fires_where_the_oracle_does(cells, threshold, focus):
    expected = set()
    for a, b in combinations(range(len(cells)), 2):
        _, counted, chance = oracle(cells[a].pitches, cells[b].pitches)
        if counted >= 3 and counted - chance > threshold and (focus is None or focus & {a, b}):
            expected.add((a, b))
    assert {(fired.a, fired.b) for fired in run.firing_runs(cells, threshold, focus)} == expected


@pytest.mark.parametrize(
    ("onsets", "same"),
    [((), True), ((0, 2, 3, 4, 8), True), ((0, 0.67, 1, 1.33, 2.67), True), ((0, 1, 2, 3, 4), False)],
)
def test_same_cells_need_rhythms_in_proportion(onsets, same):
    cells = [Melody(CELL[:5], (0, 1, 1.5, 2, 4)), Melody(tuple(p + 3 for p in CELL[:5]), onsets)]
    assert list(same_cells(cells)) == ([(0, 1)] if same else [])


@pytest.mark.parametrize("pitches", [(60, 64, 67), (60, 60, 60, 60, 60), (60, 62, 64, 66, 68)])
def test_a_gesture_or_one_repeated_interval_is_not_a_cell(pitches):
    assert not list(same_cells([Melody(pitches)] * 2))
