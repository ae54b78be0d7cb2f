import pytest
from hypothesis import given
from hypothesis import strategies as st

from plangate.draft.head import propose
from plangate.draft.text import beats, head_cell
from plangate.melody.notes import REST, parse_duration, parse_note, typed_melody
from tests.melody.makers import OTHER_TUNE, RHYTHM, TUNE


@pytest.mark.parametrize("rounds", [2, 4, 16])
@pytest.mark.parametrize(
    "vamp", [[48, 55, 60, 55], [50, 50, 57, 50, 60, 50, 57, 55], [48, 52, 55, 60, 55, 52]]
)
def test_the_returning_phrase_is_proposed_not_the_vamp(vamp, rounds):
    opening = vamp * rounds
    melody = typed_melody(opening + TUNE + OTHER_TUNE + TUNE, [0.5] * len(opening) + RHYTHM * 3)
    notes = propose(melody)
    assert notes.start == len(opening)
    assert 6 <= len(notes) <= len(TUNE)


def test_a_phrase_that_returns_beats_an_opening_that_does_not():
    melody = typed_melody(OTHER_TUNE + TUNE + [pitch + 5 for pitch in TUNE] + TUNE, RHYTHM * 4)
    assert propose(melody).start == len(OTHER_TUNE)


def test_a_theme_repeated_at_once_is_no_vamp():
    theme = TUNE[:8]
    melody = typed_melody(theme * 3 + OTHER_TUNE, [*RHYTHM[:7], 1] * 3 + RHYTHM)
    assert propose(melody).start == 0


@pytest.mark.parametrize(
    "pitches", [[60] * 20, [60, 67] * 10, [60, 64, 67] * 8, list(range(60, 80)), TUNE[:3]]
)
def test_stock_figures_get_no_cell(pitches):
    assert propose(typed_melody(pitches)) is None


def test_a_short_sting_is_its_own_cell():
    assert propose(typed_melody(TUNE[:5])) == range(5)


ENTRIES = st.tuples(st.integers(55, 80) | st.just(REST), st.sampled_from([0.25, 1 / 3, 0.5, 1, 1.5, 3]))


@given(st.lists(ENTRIES, min_size=6, max_size=40))
def test_the_cell_reads_back_as_notes_that_the_melody_states(entries):
    melody = typed_melody(*zip(*entries, strict=True))
    if notes := propose(melody):
        fields, _ = head_cell(melody, notes)
        typed = [parse_note(word) for word in fields["head_cell"].split()]
        cell = typed_melody(typed, [parse_duration(word) for word in fields["durations"].split()])
        assert cell.pitches == melody.pitches[notes.start : notes.stop]
        onsets = [melody.onsets[at] - melody.onsets[notes.start] for at in notes]
        assert cell.onsets == pytest.approx(onsets, abs=1e-3)


def test_beats_as_a_composer_types_them():
    assert [beats(n) for n in (2.0, 0.75, 2 / 3, 0.51237, 1e-7)] == ["2", "0.75", "2/3", "0.5124", "0.001"]
