import random
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plangate.match.changes import KEY, MODE, NEW_RHYTHM
from plangate.match.constants import Thresholds
from plangate.match.search import echoes, holds, likeness, shared_passages
from plangate.melody import Melody
from tests.match.tunes import (
    LENGTHS,
    MAJOR,
    MINOR,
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

A_THIRD_UP = [MAJOR[MAJOR.index(pitch) + 2] for pitch in THEME]


def edited(at, pitches, lengths, instead_of=1):
    return THEME[:at] + pitches + THEME[at + instead_of :], LENGTHS[:at] + lengths + LENGTHS[
        at + instead_of :
    ]


DISGUISES = {
    "a changed note": edited(7, [67], [1]),
    "a note moved by an octave": edited(7, [76], [1]),
    "a split note": edited(6, [72, 72], [1, 1]),
    "a passing note": edited(11, [60, 62], [0.25, 0.25]),
    "a note added or dropped": edited(6, [72], [3], instead_of=2),
    MODE: (MINOR, LENGTHS),
    NEW_RHYTHM: (THEME, [2, 0.5, 1, 0.25, 2, 1, 0.5, 3] * 2),
    KEY: (THEME[:8] + [pitch + 3 for pitch in THEME[8:]], LENGTHS),
}


@pytest.mark.parametrize("change", DISGUISES)
def test_a_disguise_in_the_middle_of_two_cues_is_found_once_and_named(change):
    (found,) = between(whole(1, QUOTED), whole(2, DISGUISES[change]))
    assert found.changes == (change,)
    assert (found.notes_a[0], found.form) == (30, "prime")
    assert found.notes_a[-1] == (44 if change == MODE else 45), "an altered last note is too little to count"
    assert found.rarity > 5000


@pytest.mark.parametrize("lengths", [LENGTHS, None])
@pytest.mark.parametrize("copy", [MINOR, A_THIRD_UP])
def test_a_cell_in_another_mode_is_found_with_rhythm_or_without(copy, lengths):
    (found,) = between(cell(THEME[:10], lengths), cell(copy[:10], lengths, shift=5, speed=2))
    assert (found.notes_a, found.changes) == (tuple(range(10)), (MODE,))


@pytest.mark.parametrize("notes", range(10, 17))
def test_a_literal_quotation_has_exact_ends_and_no_changes(notes):
    quoted = [90, *THEME[:notes], 40], [1, *LENGTHS[:notes], 1]
    slower = [45, *(pitch - 2 for pitch in THEME[:notes]), 88], [1, *(n * 2 for n in LENGTHS[:notes]), 1]
    (found,) = between(whole(1, quoted), whole(2, slower))
    assert found.notes_a == found.notes_b == tuple(range(31, 31 + notes))
    assert (found.changes, found.spare) == ((), 0)


@pytest.mark.parametrize("notes", [4, 5, 6])
def test_cues_that_quote_one_theme_and_go_their_own_ways_owe_no_more_than_the_quotation(notes):
    tails = [filler(seed, 3) for seed in range(60)]
    cues = [cell(THEME[:notes] + tail, LENGTHS[:notes] + longer) for tail, longer in tails]
    parting = [(a, b) for a, b in combinations(range(60), 2) if tails[a][0][0] != tails[b][0][0]]
    found = shared_passages(cues)
    owed = [len(one.notes_a) - one.spare for pair in parting for one in found.get(pair, [])]
    assert owed
    assert sum(size > notes for size in owed) <= len(parting) / 100


def owed(seed, notes, changed):
    """What a licence must cover of the theme's opening, with one note changed, among unrelated notes."""
    pitches = [pitch + (at == changed) for at, pitch in enumerate(THEME[:notes])]
    (found,) = between(melody(*QUOTED), whole(seed, (pitches, LENGTHS)))
    return len(found.notes_a) - found.spare


def test_an_altered_quotation_owes_no_more_than_its_own_notes_whatever_follows_it():
    assert sum(owed(seed, 12, 2 + seed % 8) > 12 for seed in range(100)) <= 2


@pytest.mark.parametrize("changed", range(2, 12))
def test_an_altered_quotation_that_goes_on_for_two_notes_owes_more(changed):
    assert all(owed(seed, 14, changed) > 12 for seed in range(4))


def test_one_theme_in_cell_melody_and_parts_is_one_passage_however_often_it_returns():
    a, b = (within(seed, QUOTED, (MINOR, LENGTHS), QUOTED) for seed in (1, 2))
    (found,) = between([line(THEME[:8], LENGTHS), a, a], [line(THEME[:8], LENGTHS), b, b])
    assert len(found.notes_a) - found.spare == 16


def test_two_themes_are_two_passages_and_the_longer_is_first():
    second = SECOND[:13], LENGTHS[::-1]
    found = between(whole(1, QUOTED, second), whole(2, second, QUOTED))
    assert [(one.notes_a[0], len(one.notes_a) - one.spare) for one in found] == [(30, 16), (76, 13)]


def test_a_theme_that_both_play_twice_over_owes_one_statement():
    twice = THEME[:10] * 2, LENGTHS[:10] * 2
    (found,) = between(melody(*twice), melody(*twice, shift=3))
    assert (len(found.notes_a), found.spare) == (20, 10)


def test_a_rough_patch_does_not_split_a_copy():
    a, b = (
        melody(THEME + patch + SECOND, LENGTHS + [1] * 6 + LENGTHS) for patch in (THEME[5::-1], [40, 90] * 3)
    )
    (found,) = between(a, b)
    assert found.notes_a == tuple(range(38))


def test_the_run_rule_keeps_its_verdict():
    (found,) = between(cell([62, 66, 69, 78, 71, 69]), cell([62, 66, 69, 78, 71, 69], shift=2))
    assert (found.found_by, found.excess) == ("run", pytest.approx(3))


def test_an_alignment_that_outgrows_a_run_keeps_its_excess():
    (found,) = between(cell(*QUOTED), cell(*edited(8, [65], [0.75])))
    assert (found.found_by, len(found.notes_a), found.changes) == ("alignment", 16, ("a changed note",))
    assert found.excess > 2.353


@pytest.mark.parametrize(
    ("form", "copy", "notes_b"),
    [
        ("inversion", [130 - pitch for pitch in THEME], range(16)),
        ("retrograde", THEME[::-1], range(15, -1, -1)),
    ],
)
def test_turned_copies_are_marked(form, copy, notes_b):
    (found,) = between(cell(THEME), cell(copy))
    assert (found.form, found.changes) == (form, ())
    assert sorted(zip(found.notes_a, found.notes_b, strict=True)) == list(enumerate(notes_b))


@pytest.mark.parametrize(
    "figure",
    [[60] * 60, [60, 62] * 30, MAJOR[3:18], list(range(50, 80)), [48, 55, 52, 55] * 15, [60, 64, 67] * 20],
)
def test_stock_figures_belong_to_nobody(figure):
    assert between(*(whole(seed, (figure, [0.25] * 60)) for seed in (1, 2))) == []


@pytest.mark.parametrize(("shape", "notes"), [(cell, 8), (melody, 120)])
def test_unrelated_tunes_seldom_match(shape, notes):
    found = shared_passages([shape(*filler(seed, notes)) for seed in range(100)])
    assert len(found) <= 8, "of 4,950 pairs"


def test_the_rarity_threshold_is_the_bar():
    a, b = cell(THEME[:10], LENGTHS), cell(MINOR[:10], LENGTHS)
    (found,) = between(a, b)
    assert between(a, b, thresholds=Thresholds(rarity=found.rarity * 0.9))
    assert not between(a, b, thresholds=Thresholds(rarity=found.rarity * 1.1))


def test_a_long_ostinato_is_one_passage():
    a, b = (melody(THEME[:8] * 250, LENGTHS[:8] * 250, shift=shift) for shift in (0, 4))
    (found,) = between(a, b)
    assert (len(found.notes_a), found.spare) == (2000, 1992)


@st.composite
def lines(draw):
    """Pieces of two themes among any notes, so that many pairs share something."""
    piece = st.builds(
        lambda tune, at, size: tune[at : at + size],
        st.sampled_from([THEME, MINOR, SECOND]),
        st.integers(0, 6),
        st.integers(0, 16),
    )
    pieces = draw(st.lists(piece | st.lists(st.integers(0, 120), max_size=4), max_size=5))
    pitches = [pitch for some in pieces for pitch in some]
    return line(pitches, draw(st.sampled_from([None, LENGTHS * 6, [1] * 90, [0, 1e6, 1e-6] * 30])))


CUES = st.lists(st.lists(lines(), min_size=2, max_size=3), min_size=2, max_size=4, unique_by=repr)


def outline(passages):
    """Two cues with the same intervals have no side a of their own."""
    return sorted((len(one.notes_a), one.spare, one.form, one.found_by, one.rarity or 0) for one in passages)


@settings(max_examples=40)
@given(CUES, st.integers(0, 7))
def test_a_pair_depends_on_neither_the_other_cues_nor_their_order_nor_its_keys(cues, shift):
    together = shared_passages(cues)
    for a, b in combinations(range(len(cues)), 2):
        moved = [one._replace(pitches=tuple(pitch + shift for pitch in one.pitches)) for one in cues[b]]
        assert between(cues[a], cues[b]) == together.get((a, b), [])
        assert outline(between(moved, cues[a])) == outline(together.get((a, b), []))
    assert shared_passages(cues, [1]) == {pair: found for pair, found in together.items() if 1 in pair}


@settings(max_examples=40)
@given(CUES)
def test_every_passage_is_well_formed(cues):
    for (a, b), passages in shared_passages(cues).items():
        sizes = [len(one.notes_a) for one in passages]
        assert sizes == sorted(sizes, reverse=True)
        for one in passages:
            assert 0 <= one.spare <= len(one.notes_a) - 4
            assert len(set(one.notes_a)) == len(one.notes_a) == len(set(one.notes_b)) == len(one.notes_b)
            assert set(one.notes_a) <= set(range(len(cues[a][one.line_a].pitches)))
            assert set(one.notes_b) <= set(range(len(cues[b][one.line_b].pitches)))
            assert holds(cues[a], cues[a][one.line_a], one.notes_a) == len(one.notes_a)
        assert echoes(cues[a], cues[b], None)


@settings(max_examples=30)
@given(CUES)
def test_likeness_is_the_pairs_own(cues):
    pairs = list(combinations(range(len(cues)), 2))
    scores = likeness(cues, pairs)
    assert all(-20 < score < 2 for score in scores)
    assert scores == [likeness([cues[a], cues[b]], [(0, 1)])[0] for a, b in pairs]


def test_no_cues_and_empty_cues_share_nothing():
    assert shared_passages([]) == shared_passages([cell([]), cell([]), cell([60])]) == {}
    assert likeness([cell([]), cell([60])], [(0, 1)]) == [0]


def test_an_ancestor_holds_its_own_material_literal_or_altered_and_no_more():
    ancestor = cell(THEME[:10], LENGTHS)
    assert holds(ancestor, line(THEME[:4], shift=7), range(4)) == 4
    assert holds(ancestor, line(MINOR[:10], LENGTHS), range(10)) == 10
    assert holds(ancestor, line([*THEME[:6], 40, 90, 41, 88], LENGTHS), range(10)) == 6
    assert holds(ancestor, line(SECOND[:10], LENGTHS), range(10)) == 0
    assert holds(cell(THEME[:13], LENGTHS), line(MINOR[:14], LENGTHS), range(14)) == 14
    assert holds(cell(THEME[:13], LENGTHS), line(THEME[:14], LENGTHS), range(14)) == 13
    assert holds(cell([]), line(THEME), range(10)) == 0


@pytest.mark.parametrize(
    ("quoted", "notes"),
    [(THEME[:3], 3), (MINOR[:4], 4), ([60, 67, 77, 64, 69], 5), ([60, 67, 62, 64, 69, 71], 6), (MINOR, None)],
)
def test_a_short_or_altered_quotation_bears_out_its_reference(quoted, notes):
    assert echoes(melody([40, 41, 40, *quoted, 90, 91]), cell(THEME), notes)


def test_a_melody_with_nothing_of_its_partner_does_not():
    assert not echoes(melody(SECOND, LENGTHS), cell(THEME[:8], LENGTHS), 6)
    assert not echoes(melody(*filler(1, 40)), [line(THEME[:8]), line(THEME)], None)


def test_likeness_ranks_a_copy_over_a_variant_over_a_stranger():
    varied = [*THEME[:3], 65, *THEME[4:9], 71, *THEME[10:13], 76, *THEME[14:]]
    cues = [
        melody(*QUOTED),
        melody(*QUOTED, shift=5, speed=2),
        melody(varied, LENGTHS),
        melody(*filler(1, 16)),
    ]
    copy, variant, stranger = likeness(cues, [(0, 1), (0, 2), (0, 3)])
    assert copy > variant > 0.5 > stranger


def test_likeness_sees_a_passage_far_into_two_cues():
    cues = [whole(1, QUOTED, apart=120), whole(2, QUOTED, apart=120), whole(3, apart=250)]
    sharing, strangers = likeness(cues, [(0, 1), (0, 2)])
    assert sharing > strangers + 0.2


def test_a_second_theme_is_found_beside_a_varied_ostinato(monkeypatch):
    monkeypatch.setattr("plangate.match.align._MOST_WALKED", 60_000)
    draw = random.Random(1)
    figure, theme = ([draw.randrange(50, 80) for _ in range(size)] for size in (16, 24))

    def varied():
        return [pitch + 2 * (draw.random() < 0.08) for pitch in figure * 60]

    a, b = ((Melody(()), Melody(tuple(line))) for line in ([*theme, *varied()], [*varied(), *theme]))
    assert any(set(range(2, 22)) <= set(found.notes_a) for found in shared_passages([a, b])[0, 1])
