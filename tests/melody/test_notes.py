import pytest
from hypothesis import given
from hypothesis import strategies as st

from plangate.melody.notes import REST, note_name, parse_duration, parse_note, typed_melody, words


@pytest.mark.parametrize("word", ["Bb3", "B♭3", "B-3", "bb3", "BB3", "A#3", "a♯3", "58", "58.0", "Cbb4"])
def test_every_spelling_of_a_note(word):
    assert parse_note(word) == 58


@pytest.mark.parametrize(
    ("word", "cause"),
    [
        ("F#", "no octave"),
        ("bb", "no octave"),
        ("H4", "B4"),
        ("128", "range"),
        ("-1", "range"),
        ("60.5", "not a"),
    ],
)
def test_a_bad_note_names_its_cause(word, cause):
    with pytest.raises(ValueError, match=cause):
        parse_note(word)


def test_barlines_and_commas_only_separate():
    assert words("|: C4, D4 | E4;F4 :|| G4 |]") == ["C4", "D4", "E4", "F4", "G4"]


@pytest.mark.parametrize("word", ["0", "-1", "1/0", "nan", "inf", "half", "1e400"])
def test_bad_durations(word):
    with pytest.raises(ValueError, match="not a duration"):
        parse_duration(word)


def test_a_rest_takes_time_and_is_not_a_note():
    melody = typed_melody([60, REST, 64], [parse_duration("1/2"), 1, 2])
    assert (melody.pitches, melody.onsets, melody.durations) == ((60, 64), (0, 1.5), (0.5, 2))


@given(st.integers(0, 127))
def test_names_read_back(pitch):
    assert parse_note(note_name(pitch)) == pitch


@given(st.text(max_size=8))
def test_any_text_is_a_note_or_a_value_error(word):
    try:
        assert REST <= parse_note(word) <= 127
    except ValueError as error:
        assert word in str(error)
