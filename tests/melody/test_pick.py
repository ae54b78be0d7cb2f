from itertools import permutations

import pytest

from plangate.errors import UnreadableError
from tests.melody.makers import OTHER_TUNE, TUNE, line, midi, track

BASS = line([36, 43, 41, 43] * 12, [1])
PAD = [(4 * bar, 4, 53 + step + 2 * (bar % 2)) for bar in range(12) for step in (0, 4, 7)]
OSTINATO = line([84, 88, 91, 88] * 24, [0.5])
BAND = midi(track(line(TUNE * 3, start=8), b"Horn"), track(BASS, b"Cello"))


def test_the_tune_is_found_in_any_order_of_nameless_tracks(read):
    for order in permutations([line(TUNE * 3, start=8), BASS, PAD, OSTINATO]):
        assert list(read(".mid", midi(*map(track, order))).melody.pitches) == TUNE * 3


def test_the_tune_is_followed_between_instruments(read):
    flute, horn = track(line(OTHER_TUNE * 2), b"Flute"), track(line(TUNE * 2, start=24), b"Horn")
    melody = read(".mid", midi(track(OSTINATO), horn, track(BASS), flute, track(PAD))).melody
    assert list(melody.pitches) == OTHER_TUNE * 2 + TUNE * 2
    assert melody.parts == ("Flute",) * 24 + ("Horn",) * 24


def test_a_pianists_left_hand_stays_out_of_the_tune(read):
    left = line([36, 43, 48, 43] * 12, [0.5])
    assert list(read(".mid", midi(track(line(OTHER_TUNE * 2) + left))).melody.pitches) == OTHER_TUNE * 2


def test_inner_and_lower_voices_are_kept_among_the_parts(read):
    descant, bass = line([84, 86, 88] * 4), line([36, 38, 43, 41] * 3)
    score = read(".mid", midi(track(descant + line() + bass, b"Strings")))
    assert [list(part.pitches) for part in score.parts] == [[84, 86, 88] * 4, TUNE, [36, 38, 43, 41] * 3]


@pytest.mark.parametrize("part", ["Cello", " cello", 2, "2"])
def test_a_part_by_name_or_number(read, part):
    assert set(read(".mid", BAND, part=part).melody.parts) == {"Cello"}


def test_bars_narrow_the_melody_and_the_parts(read):
    score = read(".mid", BAND, bars=(3, 5))
    assert list(score.melody.pitches) == TUNE
    assert {bar for part in score.parts for bar in part.bars} == {3, 4, 5}


@pytest.mark.parametrize(
    ("key", "value", "cause"),
    [
        ("part", "Oboe", r"choose 1 \(Horn\) or 2 \(Cello\)"),
        ("bars", (40, 50), "choose within 1-12"),
        ("tune", 2, "only an ABC book"),
    ],
)
def test_a_miss_lists_the_choices_and_blames_its_key(read, key, value, cause):
    with pytest.raises(UnreadableError, match=cause) as raised:
        read(".mid", BAND, **{key: value})
    assert raised.value.key == key
