import numpy as np
import pytest

from plangate.audio.samples import find_samples, scan, search
from tests.audio.samples.music import (
    RATE,
    cut,
    music,
    passed,
    planted,
    save,
    shifted,
    stretched,
    varispeed,
    voice,
)

SOURCE = music(1, 20)
HOST = music(2, 14)
SLICE = cut(SOURCE, 8, 13)


@pytest.fixture
def source(tmp_path):
    return save(tmp_path / "source.flac", SOURCE)


@pytest.fixture
def clear(tmp_path, source):
    def clear(audio, references=(source,), name="track.wav"):
        return find_samples(save(tmp_path / name, audio), references)

    return clear


def spans(sample):
    return sample.start, sample.end, sample.reference_start, sample.reference_end


@pytest.mark.parametrize(
    ("words", "change"),
    [
        ("unchanged", lambda audio: audio),
        ("up 2 semitones", lambda audio: shifted(audio, 2)),
        ("down 3 semitones", lambda audio: shifted(audio, -3)),
        ("at 108% tempo", lambda audio: stretched(audio, 1.08)),
        ("down 1 semitone, at 110% tempo", lambda audio: stretched(shifted(audio, -1), 1.1)),
        ("varispeed at 95% (down 0.9 semitones)", lambda audio: varispeed(audio, 0.95)),
        ("varispeed at 109% (up 1.5 semitones)", lambda audio: varispeed(audio, 1.09)),
        ("low-pass filtered", lambda audio: passed(audio, 0, 1500)),
        ("high-pass filtered", lambda audio: passed(audio, 500, RATE)),
    ],
)
def test_a_changed_slice_is_found_with_its_spans_and_its_change(clear, source, words, change):
    plant = change(SLICE)
    found = clear(planted(HOST, plant, 4, level=-3))
    (sample,) = found.samples
    assert (sample.reference, sample.change.words, found.problems) == (source, words, ())
    assert spans(sample) == pytest.approx((4, 4 + len(plant) / RATE, 8, 13), abs=0.4)


def test_a_quiet_slice_in_an_mp3_names_only_its_own_reference(clear, source, tmp_path):
    others = [save(tmp_path / f"other{seed}.ogg", music(seed, 8)) for seed in (3, 4)]
    (sample,) = clear(planted(HOST, SLICE, 4, level=-12), [*others, source], "track.mp3").samples
    assert (sample.reference, sample.confidence) == (source, "high")


@pytest.mark.parametrize(("low", "high"), [(0, 1100), (0, 2300), (1300, RATE), (400, 3000)])
def test_what_a_steep_filter_removes_is_not_held_against_a_sample(clear, low, high):
    (sample,) = clear(planted(HOST, passed(SLICE, low, high), 4, level=-9)).samples
    assert spans(sample) == pytest.approx((4, 9, 8, 13), abs=0.4)


def test_a_loop_is_one_sample(clear):
    (sample,) = clear(planted(HOST, np.tile(cut(SOURCE, 8, 9.2), 4), 4)).samples
    assert sample.change.words == "looped 4 times"
    assert spans(sample) == pytest.approx((4, 8.8, 8, 9.2), abs=0.3)


def test_two_slices_of_one_reference_are_two_samples(clear):
    track = planted(planted(HOST, cut(SOURCE, 14, 18), 1), cut(SOURCE, 2, 6), 9)
    first, second = clear(track).samples
    assert spans(first) + spans(second) == pytest.approx((1, 5, 14, 18, 9, 13, 2, 6), abs=0.4)


def test_unrelated_music_is_clean(clear):
    assert clear(HOST) == ((), ())


def test_a_shared_instrument_is_no_sample(clear, tmp_path):
    shared = voice(9, 14, 60)[: 5 * RATE]
    reference = save(tmp_path / "sibling.wav", planted(SOURCE, shared, 8, level=-9))
    assert clear(planted(HOST, shared, 4, level=-9), [reference]).samples == ()


def test_a_whole_copy_is_one_sample_across_pieces(clear, monkeypatch):
    monkeypatch.setattr(scan, "_TRACK_PIECE", 100)
    monkeypatch.setattr(scan, "_REFERENCE_PIECE", 130)
    (sample,) = clear(SOURCE).samples
    assert (sample.change.words, sample.confidence) == ("unchanged", "high")
    assert spans(sample) == pytest.approx((0, 20, 0, 20), abs=0.2)


def test_a_whole_copy_of_a_reference_that_repeats_itself_is_one_sample(clear, tmp_path):
    audio = np.tile(cut(SOURCE, 0, 4.03), 6)
    (sample,) = clear(audio, [save(tmp_path / "rounds.wav", audio)]).samples
    assert sample.change.words == "unchanged"
    assert spans(sample) == pytest.approx((0, 24.2, 0, 24.2), abs=0.2)


def test_a_very_short_track_is_searched(clear):
    (sample,) = clear(cut(SOURCE, 5, 6.2)).samples
    assert spans(sample) == pytest.approx((0, 1.2, 5, 6.2), abs=0.2)
    assert clear(cut(HOST, 5, 6.2)) == ((), ())


def test_a_very_short_reference_is_found(clear, tmp_path):
    sting = cut(SOURCE, 5, 6.5)
    (sample,) = clear(planted(HOST, sting, 4), [save(tmp_path / "sting.wav", sting)]).samples
    assert spans(sample) == pytest.approx((4, 5.5, 0, 1.5), abs=0.2)


@pytest.mark.parametrize(("kind", "audio"), [("silent", np.zeros(3 * RATE)), ("short", cut(SOURCE, 0, 0.5))])
def test_a_file_with_nothing_to_search_is_named(clear, source, tmp_path, kind, audio):
    as_track = clear(audio)
    as_reference = clear(SLICE, [save(tmp_path / "empty.wav", audio), source])
    assert [(p.path.name, p.kind, p.searched) for p in as_track.problems] == [("track.wav", kind, False)]
    assert [(p.path.name, p.kind) for p in as_reference.problems] == [("empty.wav", kind)]
    assert (len(as_track.samples), len(as_reference.samples)) == (0, 1)


def test_a_clipped_track_is_searched_and_named(clear):
    found = clear(np.clip(SLICE * 12, -1, 1))
    assert [(p.path.name, p.kind, p.searched) for p in found.problems] == [("track.wav", "clipped", True)]
    assert len(found.samples) == 1


def test_unreadable_files_are_named_and_stop_nothing_else(clear, source, tmp_path):
    broken = tmp_path / "broken.flac"
    broken.write_bytes(source.read_bytes()[:50_000])
    found = clear(SLICE, [source, tmp_path / "gone.wav", broken])
    assert [(p.path.name, p.kind) for p in found.problems] == [
        ("broken.flac", "unreadable"),
        ("gone.wav", "unreadable"),
    ]
    assert len(found.samples) == 1
    (problem,) = find_samples(broken, [source]).problems
    assert problem.path == broken and "truncated" in problem.message


def test_order_shelves_and_cache_change_nothing(clear, source, tmp_path, monkeypatch):
    host = save(tmp_path / "host.flac", HOST)
    track = planted(HOST, SLICE, 4)
    cold = clear(track, [source, host])
    assert [sample.reference for sample in cold.samples] == [host, source]
    monkeypatch.setattr(search, "_SHELF_SECONDS", 1)
    monkeypatch.setattr(scan, "_reference_texture", lambda path: pytest.fail("not cached"))
    assert clear(track, [host, source, host]) == cold


def test_progress_is_told(source):
    told = []
    find_samples(source, [source], lambda *step: told.append(step))
    assert told == [("Reading the catalogue", 0, 1), ("Searching source.flac", 0, 20)]
