import random

import pytest

from plangate.errors import UnreadableError
from tests.melody.makers import OTHER_TUNE, RHYTHM, TUNE, line, midi, track

KIT = [(beat / 2, 0.25, (36, 42, 38, 42)[beat % 4]) for beat in range(24)]
SAME_TUNE = {
    "drums on channel 10": midi(track(line() + [(*hit[:2], 81, 9) for hit in KIT])),
    "drums known by name alone": midi(track(KIT, b"Kit"), track(line())),
    "a title that mentions drums": midi(track(line(), b"War Drums")),
    "tapped keyswitches": midi(track([*line(), (0, 0.05, 24), (3.9, 0.05, 26)])),
    "held keyswitches": midi(track([*line(), (0, 4, 12), (4, 8, 14)])),
    "legato": midi(track([(onset, length + 0.2, pitch) for onset, length, pitch in line()])),
    "an impossible key signature": midi(track(line(), more=[(0, b"\xff\x59\x02\x09\xff")])),
    "a name in Shift-JIS": midi(track(line(), "旋律です".encode("shift-jis"))),
    "SMPTE time": midi(track(line()), division=0xE728),
    "a RIFF wrapper": b"RIFF\0\0\0\0RMIDdata\0\0\0\0" + midi(track(line())),
    "a channel for each note": midi(track([(*note, at % 8 + 1) for at, note in enumerate(line())])),
    "a change of sound": midi(track(line(), more=[(1, b"\xc0\x2d"), (5.5, b"\xc0\x28")])),
    "a last key never let go": midi(track(line()[:-1], more=[(10, b"\x90\x39\x50")])),
    "a high key never let go": midi(track(line()[:3] + line()[4:], more=[(2, b"\x90\x46\x50")])),
}


@pytest.mark.parametrize("case", SAME_TUNE)
def test_gives_the_tune_and_nothing_else(read, case):
    score = read(".mid", SAME_TUNE[case])
    assert [list(part.pitches) for part in (score.melody, *score.parts)] == [TUNE, TUNE]


def test_channels_that_sound_together_stay_apart(read):
    bass = [(beat, 1, 36 + 7 * (beat % 2), 1) for beat in range(12)]
    score = read(".mid", midi(track(line() + bass)))
    assert [part.parts[0] for part in score.parts] == ["part 1", "part 2"]


def test_a_key_struck_again_before_its_release_is_two_notes(names):
    events = b"\0\x90\x43\x50" + b"\x83\x60\x43\x50\0\x43\0" * 2 + b"\x83\x60\x43\0"
    assert names(".mid", midi(events)) == "G4 G4 G4"


def test_a_fast_run_is_a_line(read):
    run = list(range(84, 60, -1))
    assert list(read(".mid", midi(track(line(run, [1 / 16])))).melody.pitches) == run


@pytest.mark.parametrize("seed", range(8))
def test_loose_playing_gives_the_quantised_line(read, seed):
    rng, exact = random.Random(seed), line(TUNE + OTHER_TUNE + TUNE, start=4)
    loose = [(t + rng.uniform(-0.05, 0.05), d + rng.uniform(-0.04, 0.15), pitch) for t, d, pitch in exact]
    played, written = (read(".mid", midi(track(notes))).melody for notes in (loose, exact))
    assert (played.pitches, played.onsets) == (written.pitches, written.onsets)
    assert list(played.durations[:12]) == RHYTHM


def test_notes_keep_their_part_bar_and_beat(read):
    conductor = track([], more=[(0, b"\xff\x58\x04\x03\x02\x18\x08"), (0, b"\xff\x51\x03\x0f\x42\x40")])
    score = read(".mid", midi(conductor, track(line(TUNE[:5], [1]), b"Horn")))
    assert score.melody[3:] == (("Horn",) * 5, (1, 1, 1, 2, 2), (1, 2, 3, 1, 2))
    assert score.tempo == 60


def test_a_file_cut_anywhere_is_refused(read):
    whole = midi(track(line(TUNE[:4])), track(line(OTHER_TUNE[:4])))
    for size in range(len(whole)):
        with pytest.raises(UnreadableError, match="export it again"):
            read(".mid", whole[:size])


def test_drums_alone_are_no_melody(read):
    with pytest.raises(UnreadableError, match="no pitched notes"):
        read(".mid", midi(track(KIT, channel=9)))
