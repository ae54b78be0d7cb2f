import itertools

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from plangate.audio import chain
from plangate.audio.steps import surprise

GAPS = st.sampled_from([chain.ANY_GAP[:1], chain.ANY_GAP[:3], [chain.gap_near(7, 0.15)]])
FRAMES = 40


def brute_force(table, rows, timing, start):
    choices = [
        [(gap.length, wait) for gap in gaps for wait in range(gap.least, gap.most + 1)] for gaps in timing
    ]
    scores = []
    for shift, chosen in itertools.product(range(table.shape[1] - max(rows)), itertools.product(*choices)):
        frames = itertools.accumulate((wait for _, wait in chosen), initial=start)
        notes = zip(chosen, rows, frames, strict=False)
        scores.append(sum(int(table[length, row + shift, frame]) for (length, _), row, frame in notes))
    return max(scores)


@settings(max_examples=25)
@given(
    st.integers(0, 99),
    st.lists(st.tuples(st.integers(0, 3), GAPS), min_size=1, max_size=3),
    st.integers(0, 11),
)
def test_the_best_timing_is_that_of_brute_force(seed, notes, start):
    table = np.zeros((len(chain.LENGTHS), 5, FRAMES + chain.LONGEST), np.int16)
    table[:, :, :FRAMES] = np.random.default_rng(seed).integers(0, 128, (len(chain.LENGTHS), 5, FRAMES))
    rows, timing = zip(*notes, strict=True)
    best = brute_force(table, rows, timing, start)
    assert chain.slide(table, rows, timing)[start] == best
    assert chain.trace(table, rows, timing, start).evidence.sum() * chain.FULL == best


def test_scales_trills_and_sequences_are_less_surprising_than_a_tune():
    figures = ([60, 62, 64, 65, 67, 69, 71, 72], [60, 62] * 4, [60, 64, 62, 66, 64, 68, 66, 70])
    assert max(map(surprise, figures)) < 0.75 * surprise([67, 72, 71, 74, 69, 65, 64, 70])
