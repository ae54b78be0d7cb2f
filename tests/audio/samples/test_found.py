import pytest

from plangate.audio.samples.found import Change


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (Change(0.02, 1.002), "unchanged"),
        (Change(-1), "down 1 semitone"),
        (Change(0.3), "up 0.3 semitones"),
        (Change(0.84, 1.05), "varispeed at 105% (up 0.8 semitones)"),
        (Change(2, 0.9, 3, "low-pass"), "up 2 semitones, at 90% tempo, low-pass filtered, looped 3 times"),
    ],
)
def test_words(change, words):
    assert change.words == words
