import pytest

from plangate.audio.replays import Reference, find_replays, recorded_reference
from plangate.audio.salience import hear_samples
from plangate.melody import Melody
from tests.audio.players import FLUTE, Track, passage, tune, wander

SONG = wander(1, 120)
OTHERS = [Reference(f"other {seed}", wander(seed, 120), 120) for seed in range(2, 12)]


@pytest.fixture(scope="module")
def track():
    return Track(30).play(passage(SONG, 40, 72), 6, shift=-2, beat=0.55).heard()


def test_a_passage_is_placed_in_both_with_its_change(track):
    (replay,) = find_replays(track, [*OTHERS, Reference("song", SONG, 120)])
    first, last = SONG.onsets[40], SONG.onsets[72]
    assert (replay.reference, replay.transposition, replay.confidence) == ("song", -2, "high")
    assert replay.time_ratio == pytest.approx(1.1, abs=0.03)
    assert [replay.start, replay.end] == pytest.approx([6, 6 + (last - first) * 0.55], abs=1.5)
    assert [replay.reference_start, replay.reference_end] == pytest.approx([first / 2, last / 2], abs=1.5)
    assert [replay.notes.start, replay.notes.stop] == pytest.approx([40, 72], abs=2)


def test_a_score_without_a_tempo(track):
    (replay,) = find_replays(track, [Reference("song", SONG)])
    assert (replay.transposition, replay.time_ratio, replay.reference_start) == (-2, None, None)


def test_a_recording_of_the_melody_on_another_instrument(track):
    original = Track(45).play(passage(SONG, 0, 80), 1, colour=FLUTE).heard()
    (replay,) = find_replays(track, [*OTHERS, recorded_reference("song", original)])
    assert (replay.reference, replay.transposition) == ("song", -2)
    assert replay.reference_start == pytest.approx(1 + SONG.onsets[40] / 2, abs=1.5)


def test_other_melodies_and_odd_references_are_not_found(track):
    odd = [
        Melody(()),
        Melody(SONG.pitches[:3]),
        tune(SONG.pitches, [0] * 120),
        tune([0, 127] * 30, [900, 1] * 30),
    ]
    assert find_replays(track, [*OTHERS, *(Reference("odd", melody, 120) for melody in odd)]) == []
    assert find_replays(track, []) == find_replays(hear_samples([]), OTHERS) == []


def test_a_scale_is_nobodys_melody():
    scale = tune([60, 62, 64, 65, 67, 69, 71, 72, 71, 69, 67, 65, 64, 62, 60], [1] * 15)
    assert find_replays(Track(10).play(scale, 1).heard(), [Reference("scale", scale, 120)]) == []


def test_a_long_replay_is_one_finding_and_a_later_one_is_another():
    song = wander(20, 200)
    track = Track(130, backing=0.5).play(passage(song, 0, 190), 2).play(passage(song, 30, 60), 110, shift=3)
    long, later = find_replays(track.heard(), [Reference("song", song, 120)])
    assert [long.start, long.end] == pytest.approx([2, 2 + song.onsets[190] / 2], abs=2)
    assert (round(later.start / 5), later.transposition) == (22, 3)
