import sys

import numpy as np
import pytest
import soundfile

from plangate import audio
from plangate.audio import read
from plangate.errors import PlangateError, UnreadableError


def sweep(rate, seconds=4):
    time = np.arange(round(seconds * rate)) / rate
    return (0.5 * np.sin(2 * np.pi * (200 * time + 100 * time**2))).astype(np.float32)


def save(path, sound, rate=22_050, subtype=None):
    soundfile.write(path, sound, rate, subtype)
    return path


def heard(path):
    return np.concatenate(list(read.stream(path, 8000)))


def error(actual, expected):
    return np.sqrt(np.mean((actual - expected) ** 2))


@pytest.mark.parametrize(
    ("name", "rate", "channels"),
    [
        ("a.wav", 8000, 1),
        ("a.WAV", 96_000, 6),
        ("a.flac", 48_000, 2),
        ("a.ogg", 44_100, 2),
        ("a.mp3", 32_000, 1),
    ],
)
def test_any_format_rate_and_channel_count_gives_the_same_mono_mix(tmp_path, name, rate, channels):
    path = save(tmp_path / name, np.tile(sweep(rate)[:, None], channels), rate)
    assert error(heard(path), sweep(8000)) < 0.02
    assert read.inspect(path).seconds == pytest.approx(4)
    assert read.inspect(path).remark is None


@pytest.mark.parametrize("suffix", audio.SUFFIXES)
def test_excerpts_are_exact_in_any_order_and_silent_outside(tmp_path, capfd, suffix):
    padded = np.pad(sweep(8000), 16_000)
    with read.excerpts(save(tmp_path / f"a{suffix}", sweep(22_050))) as excerpt:
        for start in (2, -1, 3, 1, 4):
            assert error(excerpt(start, start + 2, 8000), padded[(start + 2) * 8000 :][:16_000]) < 0.03
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("suffix", audio.SUFFIXES)
@pytest.mark.parametrize("share", [0.6, 0.95])
def test_a_truncated_file_is_refused(tmp_path, suffix, share):
    path = save(tmp_path / f"a{suffix}", np.random.default_rng(0).uniform(-0.3, 0.3, 200_000))
    data = path.read_bytes()
    path.write_bytes(data[: round(len(data) * share)])
    for reader in (heard, read.inspect):
        with pytest.raises(UnreadableError, match=r"truncated or damaged: the audio breaks off after \d"):
            reader(path)


def test_joined_mp3_files_are_not_half_heard(tmp_path):
    path = save(tmp_path / "a.mp3", np.random.default_rng(0).uniform(-0.3, 0.3, 200_000))
    path.write_bytes(path.read_bytes() * 2)
    with pytest.raises(UnreadableError, match="understates its length"):
        read.inspect(path)


def test_a_wav_file_that_was_written_to_a_pipe_is_whole(tmp_path):
    path = save(tmp_path / "a.wav", sweep(22_050))
    data = path.read_bytes()
    path.write_bytes(data[:4] + b"\xff" * 4 + data[8:40] + b"\xff" * 4 + data[44:])
    assert read.inspect(path).seconds == pytest.approx(4)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: None, "no such file"),
        (lambda path: path.mkdir(), "a folder"),
        (lambda path: path.write_bytes(b""), "not WAV, FLAC, OGG or MP3"),
        (lambda path: path.write_text("a list of cues\n" * 100), "not WAV, FLAC, OGG or MP3"),
        (lambda path: save(path, np.zeros(0)), "holds no audio"),
        (lambda path: save(path, np.full(100, np.nan), subtype="FLOAT"), "not numbers"),
    ],
)
def test_what_is_not_audio_is_refused_with_its_cause(tmp_path, make, cause):
    make(tmp_path / "a.wav")
    with pytest.raises(UnreadableError, match=cause):
        read.inspect(tmp_path / "a.wav")


def test_a_file_past_the_limit_is_refused_at_once(tmp_path):
    path = save(tmp_path / "a.wav", np.zeros(7 * 3600 * 10), rate=10)
    with pytest.raises(UnreadableError, match="limit of 6 hours"):
        next(read.stream(path, 100))


def test_silence_and_clipping_are_remarked_on(tmp_path):
    silent = read.inspect(save(tmp_path / "silent.wav", sweep(22_050) / 10_000))
    clipped = read.inspect(save(tmp_path / "clipped.wav", np.clip(sweep(22_050) * 3, -1, 1)))
    assert (silent.silent, silent.clipped, clipped.silent, clipped.clipped) == (True, False, False, True)
    assert "silent" in silent.remark and "clipped" in clipped.remark


def test_without_the_extra_the_error_says_how_to_install_it(monkeypatch):
    audio.require()
    monkeypatch.setitem(sys.modules, "soundfile", None)
    with pytest.raises(PlangateError, match=r"pip install .*\[audio\]"):
        audio.require()
