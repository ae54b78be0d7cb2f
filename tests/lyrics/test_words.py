import pytest
from hypothesis import given
from hypothesis import strategies as st

from plangate.lyrics.words import keys_of, split_words


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Don’t STOP!", "dont stop"),
        ("heav'n wander'd o'er", "heaven wandered over"),
        ("rollin' colours", "rolling colors"),
        ("blesséd cœur", "blessed coeur"),
        ("cafe\u0301", "café"),
        ("STRASSE", "straße"),
        ("salt-white—sails", "salt white sails"),
        ("カモメ", "かもめ"),
    ],
)
def test_spellings_of_the_same_words_meet(one, other):
    assert keys_of(one) == keys_of(other) != []


def test_different_words_stay_apart():
    assert len(set(keys_of("sin sing our or bed bad"))) == 6


def test_each_character_of_an_unspaced_script_is_a_word():
    assert keys_of("海の灯、ok") == ["海", "の", "灯", "ok"]


@given(st.text())
def test_words_know_their_place(text):
    words = split_words(text)
    assert [word.key for word in words] == keys_of(text)
    for word in words:
        assert text.split("\n")[word.line - 1][word.column - 1 :].startswith(text[word.start : word.end])
