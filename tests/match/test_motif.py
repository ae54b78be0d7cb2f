"""The named controls of the search for a motif, and the breakages that each must notice."""

import math
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plangate.match.motif import placings
from plangate.match.motif.statements import Scope, statements
from plangate.melody import Melody
from tests.presence.cues import HOOK, LINKS, ORNAMENTED, line, linked, moved

WHOLE = Scope()


def search(notes, scope=WHOLE, hook=HOOK, rhythm=True):
    """Each statement's interval and time ratio."""
    cell, melody = line(hook, rhythm), line(notes, rhythm)
    found = [lines[0] for lines in statements([[cell, melody]], scope)[0]]
    return [(melody.pitches[one.theirs[0]] - cell.pitches[one.ours[0]], one.ratio) for one in found]


def exact_interval(scope):
    return search(linked(HOOK, moved(HOOK, 7), moved(HOOK, -3)), scope) == [(0, 1), (7, 1), (-3, 1)]


def exact_octave(scope):
    return search(linked(HOOK, moved(HOOK, 12), moved(HOOK, -24)), scope) == [(0, 1), (12, 1), (-24, 1)]


def exact_ratio(scope):
    return search(linked(HOOK, moved(HOOK, 0, 2), moved(HOOK, 0, 0.5)), scope) == [(0, 1), (0, 2), (0, 0.5)]


def through_composed(scope):
    return search(HOOK + LINKS[0] + LINKS[1] + LINKS[2] + moved(LINKS[1][::-1], 3), scope) == [(0, 1)]


def pure_loop(scope):
    return search(HOOK * 12, scope) == [(0, 1)] * 12


CONTROLS = (exact_interval, exact_octave, exact_ratio, through_composed, pure_loop)


@pytest.mark.parametrize("control", CONTROLS)
def test_the_controls(control):
    assert control(WHOLE)


@pytest.mark.parametrize(
    ("scope", "failing"),
    [
        pytest.param(Scope(semitones=0), {exact_interval, exact_octave}, id="no transposition search"),
        pytest.param(Scope(ratio=1), {exact_ratio}, id="no ratio search"),
        pytest.param(Scope(odds=-math.inf), {through_composed}, id="no threshold"),
    ],
)
def test_each_breakage_fails_its_control(scope, failing):
    assert not any(control(scope) for control in failing)
    assert pure_loop(scope)


@pytest.mark.parametrize("rhythm", [True, False])
@pytest.mark.parametrize(
    "variant",
    [
        pytest.param(ORNAMENTED, id="ornamented"),
        pytest.param(moved(ORNAMENTED, 0, 2), id="ornamented and slower"),
        pytest.param([(pitch - (pitch in (66, 78, 71)), beats) for pitch, beats in HOOK], id="in the minor"),
        pytest.param([*HOOK[:4], (73, 1), HOOK[5]], id="a changed note"),
        pytest.param([(pitch, 1) for pitch, _ in HOOK], id="a new rhythm"),
    ],
)
def test_a_variant_is_a_statement(variant, rhythm):
    assert [shift for shift, _ in search(linked(HOOK, moved(variant, 5)), rhythm=rhythm)] == [0, 5]


def test_four_notes_are_enough():
    fate = [(67, 0.5), (67, 0.5), (67, 0.5), (63, 2)]
    assert search(linked(fate, moved(fate, -2, 2)), hook=fate) == [(0, 1), (-2, 2)]


def test_a_few_notes_far_faster_are_figuration():
    slow = [(60, 2), (65, 2), (62, 2), (67, 2)]
    run = [(pitch + 2 * step, 0.25) for step in range(4) for pitch in (60, 65, 62, 67)]
    assert search(linked(slow, run), hook=slow) == [(0, 1)]


def test_a_figure_that_overlaps_itself_is_counted_once_a_turn():
    turn = [(60, 1), (64, 1), (62, 1)]
    melody = line(turn * 12)
    assert len(statements([[line(turn * 2), melody, melody]])[0]) == 6


def test_a_doubling_is_one_statement_and_a_canon_is_two():
    first, low = line(HOOK), line(moved(HOOK, -12))
    late = low._replace(onsets=tuple(onset + 2 for onset in low.onsets))
    doubled, canon = statements([[first, first, low], [first, first, late]])
    assert [[one.line for one in lines] for lines in doubled] == [[1, 2]]
    assert [lines[0].start for lines in canon] == [0, 2]


def test_nothing_to_search():
    assert statements([]) == []
    assert statements([[line(HOOK), line(HOOK[:2])], [line(HOOK), Melody(())]]) == [[], []]


notes = st.tuples(st.integers(48, 84), st.sampled_from([0.25, 1 / 3, 0.5, 1, 1.5, 4]))


@settings(max_examples=60)
@given(st.lists(notes, min_size=4, max_size=20), st.integers(-24, 24), st.sampled_from([0.5, 1, 1.5, 2, 4]))
def test_any_hook_is_found_in_any_key_and_at_any_speed(hook, semitones, ratio):
    assert search(moved(hook, semitones, ratio), hook=hook)[0] == (semitones, pytest.approx(ratio))


def test_a_cues_statements_do_not_depend_on_the_others(monkeypatch):
    rng = random.Random(0)
    tunes = [[(rng.randrange(60, 66), rng.choice((1 / 3, 0.5, 1))) for _ in range(80)] for _ in range(12)]
    cues = [[line(tune[: 3 + n], n % 3), line(tune * 2, n % 4)] for n, tune in enumerate(tunes)]
    alone = [statements([one])[0] for one in cues]
    assert all(alone)
    monkeypatch.setattr(placings, "_BATCH", 500)
    assert statements(cues[::-1]) == alone[::-1]
